// What kernels print. As on a GPU, it appears when the host next waits for the device.
#pragma once

#include <stddef.h>

// `arguments` holds the values, each aligned to its size. Returns how many there were, or -1 for
// a null format. A bad pointer faults with no lock held. Output past `capacity` is written out
// early, where a GPU would lose it.
int output_printf(const char *format, const void *arguments, size_t capacity);

void output_flush(void);
