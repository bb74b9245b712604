// Moves between variables and SSA values. Phis are placed on demand, by searching back from each
// read (Braun and others, "Simple and efficient construction of static single assignment form",
// 2013). The search also leaves a phi at each loop exit, which is how loops are closed.
#include "base/map.h"
#include "simt/build.h"
#include "simt/cfg.h"
#include "simt/passes.h"

typedef bool Escapes(const IrBlock *definition, const IrBlock *use);

static IrVariable store_after_definition(IrFunction *function, IrInst *value)
{
    IrBuilder b = ir_builder_after(function, value);
    IrVariable variable = ir_new_variable(function, value->bits);
    ir_set(&b, variable, value);
    return variable;
}

// With `only`, just for values that are defined in those blocks.
static void demote_if(IrFunction *function, Escapes *escapes, const Bitset *only)
{
    uint32_t *variable_plus_one = ARENA_ARRAY(function->arena, uint32_t, function->inst_count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (user, block)
            for (uint32_t i = 0; i < user->arg_count; i++) {
                IrInst *value = user->args[i];
                IrBlock *where = cfg_use_block(user, i);
                if (!escapes(value->block, where) || (only && !bitset_has(*only, value->block->id)))
                    continue;
                if (!variable_plus_one[value->id])
                    variable_plus_one[value->id] = store_after_definition(function, value) + 1;
                IrBuilder b = ir_builder_before(function, user->op == IR_PHI ? where->last : user);
                user->args[i] = ir_get(&b, variable_plus_one[value->id] - 1);
            }
}

static bool leaves_block(const IrBlock *definition, const IrBlock *use)
{
    return definition != use;
}

static bool leaves_loop(const IrBlock *definition, const IrBlock *use)
{
    return !ir_loop_has(definition->loop, use);
}

void demote_values(IrFunction *function)
{
    demote_if(function, leaves_block, NULL);
}

void demote_values_of(IrFunction *function, Bitset blocks)
{
    demote_if(function, leaves_block, &blocks);
}

void close_loops(IrFunction *function)
{
    demote_if(function, leaves_loop, NULL);
    promote_variables(function);
}

typedef struct Writes {
    uint32_t count;
    IrInst *value; // of the latest one
    IrBlock *block;
} Writes;

typedef struct Promoter {
    IrFunction *function;
    Writes *writes;         // by variable
    Map at_end, at_start;   // from a block and a variable to its value
    VEC(IrInst *) unfilled; // phis, whose imm is still their variable
} Promoter;

static void **value_slot(Promoter *p, Map *map, const IrBlock *block, IrVariable variable)
{
    uint32_t key[] = {block->id, variable};
    return map_slot(p->function->arena, map, key, sizeof key);
}

static IrInst *written_in(const Promoter *p, const IrBlock *block, IrVariable variable)
{
    uint32_t key[] = {block->id, variable};
    return map_get(&p->at_end, key, sizeof key);
}

static IrInst *value_at_start(Promoter *p, IrBlock *block, IrVariable variable)
{
    // Most registers are written once, and need no search.
    const Writes *writes = &p->writes[variable];
    if (writes->count == 1 && writes->block != block && !leaves_loop(writes->block, block) &&
        cfg_dominates(writes->block, block))
        return writes->value;

    while (block->predecessors.count == 1 && !leaves_loop(block->predecessors.items[0], block)) {
        block = block->predecessors.items[0];
        IrInst *written = written_in(p, block, variable);
        if (written)
            return written;
    }

    void **slot = value_slot(p, &p->at_start, block, variable);
    if (*slot)
        return *slot;
    IrBuilder b = ir_builder_before(p->function, block->first);
    unsigned bits = p->function->variable_bits.items[variable];
    if (!block->predecessors.count)
        return *slot = ir_const(&b, bits, 0);
    IrInst *phi = ir_emit(&b, IR_PHI, bits, variable, block->predecessors.count, NULL);
    VEC_PUSH(p->function->arena, &p->unfilled, phi);
    return *slot = phi;
}

static void fill_phi(Promoter *p, IrInst *phi)
{
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        IrBlock *from = phi->block->predecessors.items[i];
        IrInst *written = written_in(p, from, phi->imm);
        phi->args[i] = written ? written : value_at_start(p, from, phi->imm);
    }
    phi->imm = 0;
}

// Removes the writes, and the reads that follow one in the same block.
static void promote_within(Promoter *p, IrBlock *block)
{
    IR_EACH_INST (inst, block) {
        if (inst->op == IR_SET) {
            Writes *writes = &p->writes[inst->imm];
            *writes = (Writes){writes->count + 1, inst->args[0], block};
            *value_slot(p, &p->at_end, block, inst->imm) = inst->args[0];
            ir_remove(inst);
        } else if (inst->op == IR_GET && p->writes[inst->imm].block == block) {
            ir_replace(inst, p->writes[inst->imm].value);
        }
    }
}

void promote_variables(IrFunction *function)
{
    Promoter p = {.function = function};
    p.writes = ARENA_ARRAY(function->arena, Writes, function->variable_bits.count);
    IR_EACH_BLOCK (block, function)
        promote_within(&p, block);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            if (inst->op == IR_GET)
                ir_replace(inst, value_at_start(&p, block, inst->imm));
    while (p.unfilled.count)
        fill_phi(&p, VEC_POP(&p.unfilled));

    function->variable_bits.count = 0;
    while (remove_trivial_phis(function)) {
    }
    ir_resolve_all(function);
}

static IrInst *sole_operand(IrInst *phi)
{
    IrInst *sole = NULL;
    ir_resolve_args(phi);
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        if (phi->args[i] == phi)
            continue;
        if (sole && phi->args[i] != sole)
            return NULL;
        sole = phi->args[i];
    }
    return sole;
}

bool remove_trivial_phis(IrFunction *function)
{
    bool changed = false;
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (phi, block) {
            if (phi->op != IR_PHI)
                break;
            IrInst *sole = sole_operand(phi);
            if (sole && !leaves_loop(sole->block, block)) {
                ir_replace(phi, sole);
                changed = true;
            }
        }
    return changed;
}
