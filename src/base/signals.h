// Lets a program that runs others remove its temporary files before a signal ends it.
#pragma once

// A terminal or make signals the children too. They end, so the work fails in the usual way.
void signals_defer(void);

// Puts back what was there before, and takes the signal that came meanwhile, if one did.
void signals_resume(void);
