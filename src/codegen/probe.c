// Calls a tool's probes, and writes the table that describes their sites.
#include "simt/probe/probe.h"
#include "codegen/emitter.h"

static Ref add_sites(Emitter *e, IrProbes *probes)
{
    IR_EACH_BLOCK (block, e->kernel)
        IR_EACH_INST (inst, block)
            if (inst->op == IR_PROBE && inst->arg_count)
                probes->sites.items[inst->imm].is_uniform = ir_is_uniform(inst->args[0]);
    Ref sites = add_table(e->module, probes->sites.items, probes->sites.count * sizeof(CpuSite));
    LLVMSetAlignment(sites, _Alignof(CpuSite));
    return sites;
}

Ref add_probe_table(Emitter *e)
{
    IrProbes *probes = e->kernel->probes;
    if (!probes)
        return LLVMConstNull(pointer_type());
    Ref fields[] = {
        e->sites = add_sites(e, probes),
        add_table(e->module, probes->origins.items, probes->origins.count * sizeof(CpuOrigin)),
        add_table(e->module, probes->text.items, probes->text.count),
        const_int(32, probes->sites.count),
        const_int(32, probes->origins.count),
    };
    Ref table =
        add_constant(e->module, "probes",
                     LLVMConstStructInContext(llvm_context(), fields, COUNT_OF(fields), false));
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    return table;
}

void emit_probe(Emitter *e, const IrInst *inst)
{
    if (e->kernel->is_debugged) {
        emit_stop(e, inst->location);
        return;
    }
    Builder b = e->b;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref lanes = vector_of(e, inst->args[i]);
        write_all_lanes(b, scratch_at(b, e->scratch, i), i ? lanes : resize(b, lanes, 64, false));
    }
    uint8_t event = e->kernel->probes->sites.items[inst->imm].event;
    Ref probes = LOAD_POINTER(b, REGION_CONSTANT, e->launch, CpuLaunch, probes);
    Ref probe = load_from(b, REGION_CONSTANT, pointer_type(),
                          byte_offset(b, probes, event * sizeof(void *)), sizeof(void *));
    Type types[] = {pointer_type(), pointer_type(), int_type(32), int_type(32), pointer_type()};
    Ref args[] = {e->block, byte_offset(b, e->sites, inst->imm * sizeof(CpuSite)), e->warp, e->mask,
                  e->scratch};
    LLVMBuildCall2(b, LLVMFunctionType(void_type(), types, COUNT_OF(types), false), probe, args,
                   COUNT_OF(args), "");
}
