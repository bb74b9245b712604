// Finds what a kernel does with each bit of a value. A checker must not blame a load for bytes that
// the program drops, or for padding that it only carries along.
#include "simt/probe/demand.h"
#include "simt/build.h"
#include "simt/cfg.h"

enum { MAX_GUARD_DEPTH = 6, MAX_GUARD_STEPS = 64 };

static bool is_masking(const IrInst *inst)
{
    return inst->op == IR_AND && inst->args[1]->op == IR_CONST;
}

// The bits of an operand that become `bits` of the result. False unless they move unchanged.
static bool trace_back(const IrInst *inst, uint32_t index, uint64_t *bits)
{
    const IrInst *x = inst->args[index], *other = inst->args[inst->arg_count - 1 - index];
    switch (inst->op) {
    case IR_PHI:
    case IR_TRUNC:
    case IR_ZEXT: return true;
    case IR_SEXT: *bits |= (uint64_t)(*bits >> x->bits != 0) << (x->bits - 1); return true;
    case IR_SELECT: return index > 0;
    case IR_SHUFFLE: return index == 0;
    case IR_AND: *bits &= ~other->known_zeros; return other->op == IR_CONST;
    case IR_OR:
    case IR_ADD: return !(~x->known_zeros & ~other->known_zeros & low_bits(x->bits));
    case IR_SHL:
    case IR_LSHR:
        if (other->op != IR_CONST || other->imm >= x->bits)
            return false;
        *bits = inst->op == IR_SHL ? *bits >> other->imm : *bits << other->imm;
        return true;
    default: return false;
    }
}

static Demand demand_on_operand(const IrInst *inst, uint32_t index, Demand result)
{
    const IrInst *operand = inst->args[index];
    if (inst->op == IR_STORE && index > 0) {
        // Through shared memory, one thread may tell the block what it has seen.
        return (Demand){.copied = UINT64_MAX, .decides = inst->space == IR_SHARED};
    }
    bool is_condition = inst->op == IR_BRANCH || inst->op == IR_BARRIER ||
                        (inst->op == IR_SELECT && index == 0) ||
                        (inst->op == IR_ATOMIC && inst->imm == IR_ATOMIC_CAS && index == 1);
    Demand demand = {result.used, result.copied, is_condition, {0}};
    demand.decides |= result.decides && !ir_is_access(inst);
    // Setting a bit field keeps the word's other bits, which may be set later.
    if ((inst->op == IR_OR || inst->op == IR_ADD) && is_masking(operand) &&
        trace_back(inst, index, &(uint64_t){0}))
        demand.copied = 0;
    else if (!trace_back(inst, index, &demand.used) || !trace_back(inst, index, &demand.copied))
        demand =
            (Demand){.used = ir_is(inst, IR_EFFECT) || result.used || result.copied ? ~0ULL : 0,
                     .decides = demand.decides};
    return demand;
}

static bool add_demand(Demand *to, const IrInst *value, Demand more)
{
    uint64_t all = value->bits ? low_bits(value->bits) : UINT64_MAX;
    Demand old = *to;
    to->used |= more.used & all;
    to->copied |= more.copied & all;
    to->decides |= more.decides;
    return to->used != old.used || to->copied != old.copied || to->decides != old.decides;
}

static bool pass_back(Demand *demands, const IrInst *inst)
{
    // An exchange hands its operands on as they are, and the first says who takes part.
    if (inst->op == IR_PICK && inst->args[0]->op == IR_EXCHANGE) {
        const IrInst *brought = inst->args[0]->args[inst->imm];
        return add_demand(&demands[brought->id], brought, demands[inst->id]);
    }
    bool changed = false;
    for (uint32_t i = 0; i < (inst->op == IR_EXCHANGE ? 1 : inst->arg_count); i++)
        changed |= add_demand(&demands[inst->args[i]->id], inst->args[i],
                              demand_on_operand(inst, i, demands[inst->id]));
    return changed;
}

Demand *find_demands(IrFunction *function)
{
    Demand *demands = ARENA_ARRAY(function->arena, Demand, function->inst_count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_INST (inst, block)
            for (uint32_t i = 0; i < inst->arg_count; i++)
                VEC_PUSH(function->arena, &demands[inst->args[i]->id].users, inst);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = function->blocks.count; id-- > 0;)
            for (const IrInst *inst = function->blocks.items[id]->last; inst; inst = inst->previous)
                changed |= pass_back(demands, inst);
    }
    return demands;
}

// Guards

typedef struct Guard {
    IrBuilder b; // before the load
    const Demand *demands;
    IrInst *condition;
    unsigned steps;
} Guard;

static bool comes_before(const IrInst *value, const IrInst *place)
{
    if (value->block != place->block)
        return cfg_dominates(value->block, place->block);
    while (value && value != place)
        value = value->next;
    return value;
}

// The value or a copy of it, where the builder is; or NULL. A copy that is not used dies later.
static IrInst *make_available(IrBuilder *b, IrInst *value, unsigned depth)
{
    IrInst *args[3];
    if (value != b->before && comes_before(value, b->before))
        return value;
    if (!depth || !ir_is(value, IR_PURE) || value->arg_count > COUNT_OF(args))
        return NULL;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!(args[i] = make_available(b, value->args[i], depth - 1)))
            return NULL;
    return ir_clone(b, value, args);
}

static bool add_selection(Guard *guard, const IrInst *select, const IrInst *value)
{
    IrInst *condition = make_available(&guard->b, select->args[0], MAX_GUARD_DEPTH);
    if (!condition || select->args[0] == value || select->args[1] == select->args[2])
        return false;
    if (select->args[2] == value)
        condition = ir_not(&guard->b, condition);
    guard->condition = ir_binary(&guard->b, IR_OR, guard->condition, condition);
    return true;
}

// Whether the value only matters where some selection takes it.
static bool is_only_selected(Guard *guard, const IrInst *value)
{
    VEC_EACH (each, &guard->demands[value->id].users) {
        const IrInst *user = *each;
        if (guard->steps++ == MAX_GUARD_STEPS)
            return false;
        if (user->op == IR_SELECT && add_selection(guard, user, value))
            continue;
        bool passes_on = ir_is(user, IR_PURE) || user->op == IR_PICK ||
                         (user->op == IR_PHI && !ir_is_header(user->block));
        if (!passes_on || !is_only_selected(guard, user))
            return false;
    }
    return true;
}

IrInst *guard_of_load(IrFunction *function, const Demand *demands, IrInst *load)
{
    Guard guard = {.b = ir_builder_before(function, load), .demands = demands};
    guard.condition = ir_const(&guard.b, 1, 0);
    return is_only_selected(&guard, load) ? guard.condition : NULL;
}
