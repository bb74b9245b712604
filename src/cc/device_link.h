// Links the relocatable device code in objects and archives into one PTX module.
#pragma once

#include "cc/job.h"

// Writes an object that holds the module, and that the inputs register their kernels through. Also
// searches the archives that -l names. If there is nothing to link it writes nothing and returns
// false, unless the object `is_required`.
bool device_link(Job *job, Words inputs, const char *output, bool is_required);
