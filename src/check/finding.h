// What the checker inside a program hands to `heddle check`. Each process writes files of its own
// into the folder that TOOL_FOLDER_VARIABLE names. Both sides are of one release.
#pragma once

#include <stdint.h>

#define CHECK_LEAKS_VARIABLE "HEDDLE_CHECK_LEAKS"
#define CHECK_COVERAGE_VARIABLE "HEDDLE_CHECK_COVERAGE"
#define CHECK_HANG_VARIABLE "HEDDLE_CHECK_HANG_SECONDS"

#define FINDINGS_PREFIX "findings-" // an array of Finding
#define COVERAGE_PREFIX "coverage-" // "COUNT LINE PATH", each followed by a NUL

// KIND(id, name, description)
// clang-format off
#define FINDING_KINDS(KIND)                                                                        \
    KIND(OUT_OF_BOUNDS, "out-of-bounds", "An access leaves its allocation or variable.")           \
    KIND(USE_AFTER_FREE, "use-after-free", "An access uses memory that has been freed.")           \
    KIND(MISALIGNED, "misaligned", "An address is no multiple of the access's size.")              \
    KIND(UNINITIALIZED, "uninitialized", "A read uses memory that nothing has written.")           \
    KIND(RACE, "race", "Two accesses use the same bytes, one writes, and nothing orders them.")    \
    KIND(BARRIER, "barrier", "The threads of a block disagree about a barrier.")                   \
    KIND(SYNC_MASK, "sync-mask", "The mask of a warp function does not match its callers.")        \
    KIND(DEADLOCK, "deadlock", "Threads wait for something that can no longer happen.")            \
    KIND(HOST_POINTER, "host-pointer", "A kernel uses ordinary host memory.")                      \
    KIND(DEVICE_POINTER, "device-pointer", "Host code uses device memory.")                        \
    KIND(LEAK, "leak", "An allocation is never freed.")                                            \
    KIND(REFUSED, "refused", "A launch, copy, fill or free is refused, and does nothing.")
// clang-format on

typedef enum FindingKind {
#define KIND(id, name, description) FINDING_##id,
    FINDING_KINDS(KIND)
#undef KIND
        FINDING_KIND_COUNT
} FindingKind;

// Longer text is cut.
enum { FINDING_PATH_BYTES = 4096, FINDING_TEXT_BYTES = 256, FINDING_FRAMES = 8 };

typedef struct SourceLine {
    char file[FINDING_PATH_BYTES]; // empty for a line of PTX
    uint32_t line;                 // 0 if there is none
} SourceLine;

typedef struct HostFrame {
    char object[FINDING_PATH_BYTES]; // an executable or a library; empty past the last frame
    uint64_t address;
} HostFrame;

// One of the things that together are the fault. It happens at a place, or else in host code.
typedef struct Step {
    SourceLine place, user_place; // see CpuSite, for these and the next
    uint32_t last_line;
    char text[FINDING_TEXT_BYTES];
    char kernel[FINDING_PATH_BYTES]; // empty if it is the finding's own
    HostFrame host_code[FINDING_FRAMES];
} Step;

typedef struct Finding {
    uint64_t count; // first, since it is written again as it grows
    uint64_t key;   // equal for the same kind at the same places
    uint32_t kind;  // a FindingKind
    uint32_t step_count;
    char summary[FINDING_TEXT_BYTES];
    char kernel[FINDING_PATH_BYTES]; // mangled, as is `variable`
    Step steps[2];
    char memory[FINDING_TEXT_BYTES]; // where the address lies
    char variable[FINDING_PATH_BYTES];
    HostFrame allocated_by[FINDING_FRAMES];
} Finding;
