// Where programs look for the `texture<>` template.
#pragma once

#include "texture_fetch_functions.h"
