// Stands between Heddle and the C library, and refuses chosen requests for memory, mappings,
// descriptors, threads and processes. Those that the C library makes for Heddle count too.
#pragma once

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

// A call in a library, as a line that addr2line can use: "offset path".
typedef struct Site {
    char line[PATH_MAX];
} Site;

Site site_of(const void *return_address);

// Lies in memory that the sweep shares with the process that runs a scenario.
typedef struct Shortage {
    unsigned first; // the request to refuse, counted from 1
    bool lasts;     // so that all later ones are refused too
    int site_file;  // to which the site of each refusal is added, or -1
    atomic_uint request_count, refusal_count;
    Site first_site;
} Shortage;

void requests_init(Shortage *shared);

// Starts counting requests, and noting which blocks are Heddle's.
void shortage_begin(void);
void shortage_end(void);
