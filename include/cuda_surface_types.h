// Where programs look for the `surface<>` template.
#pragma once

#include "surface_functions.h"
