// What generated code and the CPU device know of each other. The device compiles a kernel with
//
//     heddle-codegen --kernel NAME --block X,Y,Z|any --features -NAME,... [--disable LIST]
//         -o OUTPUT.so INPUT.ptx|-
//
// which exits 0, or says why not on standard error. The shared object exports one CpuKernel, and
// does without the processor's features that are named. LIST is the value of HEDDLE_DISABLE.
// Nothing here is stable: Heddle's build is part of the cache key.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define CPU_KERNEL_SYMBOL "heddle_kernel"

// The value of a pointer to the module's function `index`. It is even, as C++ member pointers need.
#define CPU_FUNCTION_ID(index) (((uint64_t)(index) + 1) * 16)

#if defined(__x86_64__)
#define CPU_IS_X86 true
#else
#define CPU_IS_X86 false
#endif

// Whether the processor can flush subnormals as a GPU does, which decides after it has rounded.
#define CPU_CAN_FLUSH CPU_IS_X86
// Whether its ordinary loads keep their order, and it moves 16 aligned bytes in one piece.
#define CPU_HAS_STRONG_MEMORY CPU_IS_X86

enum {
    CPU_WARP_LANES = 32,
    CPU_MAX_BLOCK_WARPS = 32,
    CPU_MAX_SHARED_BYTES = 256 << 10,
    CPU_BARRIER_COUNT = 16,
    CPU_MAX_TOUCHES = 16,
    CPU_MAX_RUN_LENGTH = 1 << 20, // in blocks, so that its threads can be counted in 32 bits
    // Inactive lanes may read and write back this far outside a block's shared and local memory.
    CPU_MEMORY_SLACK = 64 << 10,
};

typedef uint32_t LaneMask;
typedef uint64_t CpuLanes[CPU_WARP_LANES];

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a declarator
#define EACH_LANE(lane, mask)                 \
    for (LaneMask lane##_rest = (mask), lane; \
         lane##_rest && (lane = __builtin_ctz(lane##_rest), true); lane##_rest &= lane##_rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

typedef enum CpuFault {
    CPU_FAULT_NONE,
    CPU_FAULT_TRAP,
    CPU_FAULT_ASSERT,
    CPU_FAULT_ADDRESS,
    CPU_FAULT_MISALIGNED,
    CPU_FAULT_INSTRUCTION, // an operand that the instruction forbids
    CPU_FAULT_CALL,        // through a pointer to no function of that signature
    CPU_FAULT_STACK,
    CPU_FAULT_DEADLOCK,
    CPU_FAULT_OUT_OF_MEMORY,
} CpuFault;

typedef struct CpuLaunch CpuLaunch;
typedef struct CpuDeferred CpuDeferred; // see abi/deferred.h
typedef struct CpuTouch CpuTouch;
typedef struct CpuBlock CpuBlock;

// See abi/probe.h.
typedef struct CpuProbeTable CpuProbeTable;
struct CpuSite;
typedef void CpuProbe(CpuBlock *block, const struct CpuSite *site, uint32_t warp, LaneMask lanes,
                      const CpuLanes *operands);

// What kernels ask of the device, for one thread at a time.
typedef struct CpuServices {
    int32_t (*vprintf)(const CpuLaunch *launch, const char *format, const void *arguments);
    void *(*malloc)(const CpuLaunch *launch, uint64_t size);
    void (*free)(const CpuLaunch *launch, void *pointer);
    void (*report_assert)(const CpuLaunch *launch, const uint32_t block[3],
                          const uint32_t thread[3], const char *condition, const char *file,
                          uint32_t line, const char *function);
    // For several lanes; see abi/image_request.h.
    void (*access_image)(uint64_t request, uint64_t handle, LaneMask lanes, CpuLanes *out,
                         const CpuLanes *in);
    uint64_t (*nanoseconds)(void);
    void (*fault)(const CpuLaunch *launch, CpuFault fault); // ends the kernel, and does not return
} CpuServices;

struct CpuLaunch {
    uint32_t grid[3], block[3];
    uint32_t shared_bytes; // static and dynamic
    uint32_t dynamic_shared_bytes;
    uint32_t stack_bytes; // cudaLimitStackSize
    uint32_t worker_count;
    uint32_t parameter_bytes;
    uint64_t grid_id;
    const void *params;
    const uint64_t *symbols; // the address of each module-scope variable, by its index
    const CpuServices *services;
    CpuProbe *const *probes; // by CpuEvent
    CpuDeferred *deferred;   // the worker's, if the kernel defers
    void *tool_state;
    uint64_t stream_id;                         // only with a tool
    const atomic_uint_least64_t *longest_array; // in bytes: bounds what one index can span
    bool may_defer;
    atomic_bool stopped; // after a fault: blocks that spin give up
};

// Why a group of lanes stopped running.
typedef enum CpuWait {
    CPU_WAIT_EXITED,
    CPU_WAIT_BLOCK,    // at the barrier that the whole block takes
    CPU_WAIT_STEP,     // only so that the block's warps keep in step
    CPU_WAIT_YIELD,    // in a loop that may be waiting for another thread
    CPU_WAIT_BARRIER,  // at any other barrier
    CPU_WAIT_EXCHANGE, // at a warp collective, for lanes that are elsewhere
} CpuWait;

// Lanes of one warp that run together. The kernel's frame, which holds the values that outlive a
// suspension, follows at CPU_FRAME_OFFSET.
typedef struct CpuGroup {
    struct CpuGroup *next; // in the list that CpuEntry sweeps
    uint32_t warp;
    LaneMask lanes;
    uint32_t point;  // where it resumes: 0 is the kernel's start, CPU_POINT_EXITED nowhere
    uint32_t result; // of its barrier, or `partners` of its first lane
    uint32_t is_ready;
    uint32_t barrier, barrier_threads;
    LaneMask votes;                    // the predicates that it brought to a counting barrier
    LaneMask partners[CPU_WARP_LANES]; // at an exchange: each lane's members, then those present
} CpuGroup;

#define CPU_POINT_EXITED UINT32_MAX
enum { CPU_FRAME_OFFSET = 192, CPU_FRAME_ALIGNMENT = 64 };
_Static_assert(sizeof(CpuGroup) <= CPU_FRAME_OFFSET, "the frame follows the group");

struct CpuBlock {
    const CpuLaunch *launch;
    uint32_t index[3];
    uint32_t worker;
    char *shared;
    char *local;           // of all threads, or of one warp if the kernel never suspends
    uint32_t local_stride; // from one thread to the next
    uint32_t run_length;   // if the kernel never suspends: blocks to run, along x from `index`
    CpuGroup *ready;
    LaneMask live[CPU_MAX_BLOCK_WARPS]; // includes lanes that have not been seen to exit
    // Suspends some lanes of a running group as a new group, with a copy of its frame.
    void (*split)(CpuBlock *block, CpuGroup *group, LaneMask lanes, uint32_t point);
    CpuDeferred *deferred; // the worker's, if the kernel defers
    void *tool_state;
};

// Runs each ready group until it suspends. While all of them stop for the same reason, and that is
// CPU_WAIT_BLOCK or CPU_WAIT_STEP, it goes round again if `alone` says that there are no others.
typedef void CpuEntry(CpuBlock *block, bool alone);

// A value in the frame.
typedef struct CpuSlot {
    uint32_t offset;
    uint16_t bytes;     // of the whole slot
    uint16_t lane_bits; // 0 if the lanes share the value: groups merge only where it is equal
} CpuSlot;

// A place where groups suspend.
typedef struct CpuPoint {
    uint32_t wait;                   // a CpuWait
    uint32_t first_slot, slot_count; // what is live there
    uint32_t key;           // exchanges meet if theirs are equal; barriers: 1 if it only arrives
    uint32_t operand_count; // of an exchange: the frame starts with as many uint64_t[32]
} CpuPoint;

typedef struct CpuKernel {
    CpuEntry *entry;
    const CpuPoint *points; // the first stands for the start
    const CpuSlot *slots;
    const CpuProbeTable *probes; // NULL unless it was compiled for a tool
    const CpuTouch *touches;
    uint32_t point_count; // 1 if the kernel never suspends
    uint32_t frame_bytes;
    uint32_t local_bytes; // for each thread, without a call stack
    uint32_t has_stack;
    uint32_t spins;   // it may wait for another block
    uint32_t flushes; // it must run with subnormals flushed
    uint32_t defers, touch_count;
} CpuKernel;

// The routines of src/codegen/routines are compiled to bitcode and linked into the kernels that
// name them. They hold no state. A lane routine is a pure function of uint64_t arguments that
// returns a uint64_t; a warp routine has the type below, and may read any lane of `in`. A word
// routine is a warp routine whose operands and results each start with 32 lanes of 32 bits.
typedef void CpuWarpRoutine(const CpuBlock *block, uint32_t warp, LaneMask active, CpuLanes *out,
                            const CpuLanes *in);
