// Probes the start of each line, in each block that has some of it.
#include "simt/probe/prober.h"

void probe_lines(IrFunction *kernel)
{
    Prober p = new_prober(kernel);
    VEC(IrLocation) seen = {0};
    IR_EACH_BLOCK (block, kernel) {
        seen.count = 0;
        IR_EACH_INST (inst, block) {
            bool is_new = inst->location.file && !inst->location.is_inherited;
            VEC_EACH (location, &seen)
                is_new &= !is_same_line(*location, inst->location);
            if (!is_new || inst->op == IR_PICK)
                continue;
            VEC_PUSH(kernel->arena, &seen, inst->location);
            IrBuilder b = ir_builder_before(kernel, inst);
            add_probe(&p, &b, CPU_EVENT_LINE, 0, NULL);
        }
    }
}
