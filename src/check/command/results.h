// A run's findings, put into words once for the terminal and for SARIF.
#pragma once

#include "check/finding.h"
#include "cli/watch.h"

#include <stdio.h>

typedef struct Remark {
    const char *file; // relative below the working folder; NULL if it is about no line of source
    uint32_t line;
    const char *text;
    uint32_t last_line; // if not 0, it is about one of the lines up to here
} Remark;

typedef struct Result {
    FindingKind kind;
    uint64_t key, count;
    const char *summary;
    Remark place; // to blame; without a text
    VEC(Remark) remarks;
} Result;

typedef VEC(Result) Results;

typedef struct KindText {
    const char *name, *description;
} KindText;

extern const KindText KINDS[FINDING_KIND_COUNT];

// A program may expect a call to be refused, so that is no finding.
static inline bool is_warning(const Result *result)
{
    return result->kind == FINDING_REFUSED;
}

// results.c: merges what all of the program's processes found.
Results read_results(Arena *arena, const Watched *watched);

// text.c, sarif.c and lcov.c
void print_results(FILE *out, Arena *arena, Results results);
void write_sarif(FILE *out, Arena *arena, Results results);
void write_lcov(FILE *out, Arena *arena, const Watched *watched);
