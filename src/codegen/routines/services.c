// What kernels ask of the device: printing, the heap, assertions and the time.
#include "codegen/routines/routine.h"

WARP_ROUTINE(routine_vprintf)
{
    const CpuLaunch *launch = block->launch;
    EACH_LANE (lane, active)
        out[0][lane] =
            launch->services->vprintf(launch, (const char *)in[0][lane], (const void *)in[1][lane]);
}

WARP_ROUTINE(routine_malloc)
{
    const CpuLaunch *launch = block->launch;
    EACH_LANE (lane, active)
        out[0][lane] = (uint64_t)launch->services->malloc(launch, in[0][lane]);
}

WARP_ROUTINE(routine_free)
{
    const CpuLaunch *launch = block->launch;
    EACH_LANE (lane, active)
        launch->services->free(launch, (void *)in[0][lane]);
}

// A conditional node's handle is the address of its value.
WARP_ROUTINE(routine_set_condition)
{
    EACH_LANE (lane, active)
        *(uint32_t *)in[0][lane] = in[1][lane];
}

// The condition, the file, the line and the function.
WARP_ROUTINE(routine_report_assert)
{
    const CpuLaunch *launch = block->launch;
    const uint32_t *size = launch->block;
    EACH_LANE (lane, active) {
        uint32_t rank = warp * CPU_WARP_LANES + lane;
        uint32_t thread[3] = {rank % size[0], rank / size[0] % size[1], rank / size[0] / size[1]};
        launch->services->report_assert(launch, block->index, thread, (const char *)in[0][lane],
                                        (const char *)in[1][lane], in[2][lane],
                                        (const char *)in[3][lane]);
    }
}

WARP_ROUTINE(routine_clock)
{
    uint64_t now = block->launch->services->nanoseconds();
    for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++)
        out[0][lane] = now;
}

// PTX allows any time from none to twice what was asked. The loop around it gives way to others.
WARP_ROUTINE(routine_nanosleep) {}
