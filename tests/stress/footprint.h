// What a process holds, to show that repeating something does not make it grow. For C and C++.
#pragma once

#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

typedef struct Footprint {
    long heap_bytes, resident_bytes, mappings, descriptors;
} Footprint;

// A sanitizer keeps freed memory for a while, and finds leaks by itself.
static inline bool is_sanitized(void)
{
    return dlsym(RTLD_DEFAULT, "__sanitizer_get_heap_size");
}

static inline Footprint measure_footprint(void)
{
    Footprint now = {0, 0, 0, 0};
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder))
        now.descriptors++;
    closedir(folder);
    if (is_sanitized())
        return now;

    FILE *file = fopen("/proc/self/maps", "r");
    for (int letter; (letter = getc(file)) != EOF;)
        now.mappings += letter == '\n';
    fclose(file);
    malloc_trim(0);
    file = fopen("/proc/self/statm", "r");
    if (fscanf(file, "%*d %ld", &now.resident_bytes) == 1)
        now.resident_bytes *= sysconf(_SC_PAGESIZE);
    fclose(file);
    struct mallinfo2 heap = mallinfo2();
    now.heap_bytes = (long)(heap.uordblks + heap.hblkhd);
    return now;
}

// Prints the growth since `before`. The slack is for threads that the device starts when it first
// needs them, and does not depend on the number of repeats.
static inline bool has_stayed_flat(const char *what, long repeats, Footprint before)
{
    Footprint now = measure_footprint();
    long heap = now.heap_bytes - before.heap_bytes, mappings = now.mappings - before.mappings;
    long resident = now.resident_bytes - before.resident_bytes;
    long descriptors = now.descriptors - before.descriptors;
    bool is_flat = heap < 64 << 10 && resident < 8 << 20 && mappings < 48 && descriptors <= 0;
    printf("%s%ld %s: heap %+ld bytes, resident %+ld bytes, mappings %+ld, descriptors %+ld\n",
           is_flat ? "" : "GREW over ", repeats, what, heap, resident, mappings, descriptors);
    return is_flat;
}
