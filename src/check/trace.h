// Where the program did something, in a form that outlasts the launch, its module and the call.
#pragma once

#include "abi/probe.h"

enum { STACK_DEPTH = 16, TRACE_BITS = 21 };

typedef struct HostStack {
    void *frames[STACK_DEPTH]; // return addresses
    int depth;
} HostStack;

typedef struct CodeAddress {
    const char *object; // the path of an executable or a library; NULL if that is gone
    uint64_t offset;
} CodeAddress;

typedef struct Place {
    const char *file; // empty if the line is one of the PTX
    uint32_t line;
} Place;

typedef struct Trace {
    const char *deed;   // as in "written"
    const char *kernel; // NULL for host code
    Place place, user_place;
    HostStack host_code;
    uint64_t hash;   // of its site or its stack
    uint32_t number; // from 1, and below 2^TRACE_BITS; 0 once those have run out
} Trace;

static inline Place place_in(const CpuProbeTable *table, CpuPlace place)
{
    return (Place){table->text + place.file, place.line};
}

HostStack host_stack(void);
CodeAddress code_address(void *address);

// These are the same in every process of a program.
uint64_t hash_stack(const HostStack *stack);
uint64_t hash_site(const char *kernel, const CpuProbeTable *table, const CpuSite *site);

// A trace lasts for ever, and is made once for each deed and place. The deed is a literal.
const Trace *trace_of_host(const char *deed, HostStack stack);
const Trace *trace_of_site(const char *kernel, const CpuProbeTable *table, const CpuSite *site);
const Trace *trace_numbered(uint32_t number);
