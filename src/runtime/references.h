// What the rest of the runtime needs of texture references.
#pragma once

#include "runtime/runtime.h"

// Passes on what the program has changed in those that are bound. Comes before each launch.
Status refresh_texture_references(void);

// Drops a reference's bindings in every context.
void forget_texture_reference(const void *reference);
