// What a tool may watch on the CPU device. Each hook may be NULL, and any thread may call it.
#pragma once

#include "abi/native.h"
#include "abi/probe.h"
#include "cpu/machine/fault.h"
#include "cpu/memory/memory.h"
#include "ptx/module.h"

typedef struct CpuTool {
    uint32_t probe_sets;               // of CpuProbeSet: what kernels are compiled to report
    CpuProbe *probes[CPU_EVENT_COUNT]; // one for each event of those sets

    void (*load_module)(const PtxModule *module);

    // Around all of a launch's blocks. The result becomes `launch->tool_state`; NULL means that
    // memory ran out.
    void *(*begin_launch)(const char *name, const CpuKernel *kernel, const CpuLaunch *launch);
    void (*end_launch)(const CpuLaunch *launch);

    // Only with probes. `block->tool_state` starts as NULL, and the launch's next block in the same
    // place finds what this one left. A block that faults or gives up has no end.
    void (*begin_block)(CpuBlock *block);
    void (*end_block)(CpuBlock *block);

    // On the thread that faulted, in a kernel or a native task.
    void (*fault)(Fault fault);

    // Before any part of a native task runs.
    void (*begin_native)(const NativeTask *task);

    // Asks for gaps between allocations, and that freed addresses stay unused for long.
    bool isolates_memory;
    // Both follow the order of the stream, if there is one. A range may be freed twice.
    void (*allocate)(const Allocation *allocation);
    void (*free)(const void *start);
    // Bytes that no kernel of this process writes: a copy's, or with no `from` any others.
    void (*write)(const void *to, const void *from, size_t size);
} CpuTool;

extern CpuTool cpu_tool;

#define TELL_TOOL(hook, ...) (cpu_tool.hook ? cpu_tool.hook(__VA_ARGS__) : (void)0)
