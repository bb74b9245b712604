/* What launch.cu shares with its twin. */
#include "../bench.h"

#define LAUNCHES 1000 /* so that the milliseconds for all are the microseconds for one */
