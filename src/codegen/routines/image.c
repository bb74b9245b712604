// Textures and surfaces, which the device serves. See abi/image_request.h.
#include "codegen/routines/routine.h"

// The request, the handle, and the request's operands. Lanes nearly always agree on the handle.
WARP_ROUTINE(routine_access_image)
{
    while (active) {
        unsigned first = __builtin_ctz(active);
        LaneMask lanes = 0;
        for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++)
            lanes |= (LaneMask)(in[1][lane] == in[1][first]) << lane;
        block->launch->services->access_image(in[0][first], in[1][first], lanes & active, out,
                                              in + 2);
        active &= ~lanes;
    }
}
