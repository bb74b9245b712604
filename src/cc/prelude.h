// Keeps the prelude precompiled, since parsing it is nearly all the time that a small source takes.
#pragma once

#include "cc/job.h"

// The path of a precompiled header for a Clang command that lacks only its action and its files, or
// NULL if the prelude is to be parsed as usual. The file is the caller's to remove.
const char *precompiled_prelude(Job *job, Words command);
