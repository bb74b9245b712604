// What the control groups of a process allow it: the least of its own group's limits and those of
// the groups above, in either version of the interface.
#pragma once

#include <stdint.h>

// `root` stands before /proc and /sys, and is empty outside tests. UINT64_MAX is no limit.
uint64_t quota_memory(const char *root);
uint64_t quota_cores(const char *root);
