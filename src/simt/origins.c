#include "simt/origins.h"

#include "base/map.h"

enum {
    UNSEEN,  // not reached yet, while the analysis runs
    NUMBER,  // or a pointer that came from memory, which looks the same
    POINTER, // from one of the origins
    UNKNOWN, // a mixture
};

typedef struct Search {
    Arena *arena;
    OriginTable table;
    Map numbers; // from a place to its index in the table, plus one
} Search;

static Origins only(Search *search, CpuOrigin place, const char *name)
{
    void **slot = map_slot(search->arena, &search->numbers, &place, sizeof place);
    if (!*slot) {
        VEC_PUSH(search->arena, &search->table.all, (Origin){place, name});
        *slot = (void *)(uintptr_t)search->table.all.count;
    }
    uintptr_t number = (uintptr_t)*slot - 1;
    return number > UINT16_MAX ? (Origins){.state = UNKNOWN}
                               : (Origins){POINTER, 1, .items = {number}};
}

// False where it lies in the frame of a recursive call.
static bool find_offset(const IrInst *inst, uint64_t *offset)
{
    if (inst->op == IR_CONST)
        *offset += inst->imm;
    else if (inst->op == IR_OBJECT || inst->op == IR_ZEXT)
        return find_offset(inst->args[0], offset);
    else if (inst->op == IR_ADD)
        return find_offset(inst->args[0], offset) && find_offset(inst->args[1], offset);
    return inst->op == IR_CONST;
}

static Origins of_object(Search *search, const IrInst *inst)
{
    const IrObject *object = inst->object;
    uint64_t offset = 0;
    if (!find_offset(inst, &offset))
        return (Origins){.state = UNKNOWN};
    if (object->space == IR_LOCAL)
        return only(search, (CpuOrigin){CPU_ORIGIN_LOCAL, offset, object->size, 0}, "");
    // All arrays of dynamic shared memory are one.
    if (!object->size)
        return only(search, (CpuOrigin){CPU_ORIGIN_DYNAMIC_SHARED, offset, 0, 0}, "");
    return only(search, (CpuOrigin){CPU_ORIGIN_SHARED, offset, object->size, 0}, object->name);
}

static Origins either(Origins a, Origins b)
{
    if (a.state == UNSEEN || b.state == UNSEEN)
        return a.state == UNSEEN ? b : a;
    if (a.state != b.state)
        return (Origins){.state = UNKNOWN};
    a.has_offsets |= b.has_offsets;
    for (unsigned i = 0; i < b.count; i++) {
        unsigned place = 0;
        while (place < a.count && a.items[place] != b.items[i])
            place++;
        if (place == CPU_MAX_ORIGINS)
            return (Origins){.state = UNKNOWN};
        a.items[place] = b.items[i];
        a.count += place == a.count;
    }
    return a;
}

// A parameter may as well be a size or an offset.
static bool may_be_number(const Search *search, Origins value)
{
    for (unsigned i = 0; i < value.count; i++)
        if (search->table.all.items[value.items[i]].place.kind != CPU_ORIGIN_PARAMETER)
            return false;
    return value.state != UNKNOWN;
}

static Origins sum(const Search *search, Origins a, Origins b)
{
    if (a.state == UNSEEN || b.state == UNSEEN)
        return (Origins){.state = UNSEEN};
    if (a.state == NUMBER || b.state == NUMBER)
        return a.state == NUMBER ? b : a;
    if (may_be_number(search, a) != may_be_number(search, b))
        return may_be_number(search, a) ? b : a;
    a.has_offsets = true; // only the launch can tell which parameter is the pointer
    return may_be_number(search, a) ? either(a, b) : (Origins){.state = UNKNOWN};
}

static Origins origins_of(Search *search, const IrInst *inst)
{
    const Origins number = {.state = NUMBER}, unknown = {.state = UNKNOWN};
    const Origins *values = search->table.values;
    Origins x = inst->arg_count ? values[inst->args[0]->id] : number;
    Origins y = inst->arg_count > 1 ? values[inst->args[1]->id] : number;
    switch (inst->op) {
    case IR_OBJECT: return of_object(search, inst);
    case IR_SYMBOL: return only(search, (CpuOrigin){CPU_ORIGIN_SYMBOL, inst->imm, 0, 0}, "");
    case IR_PARAMETER:
        if (inst->bits < 64)
            return number;
        return only(search, (CpuOrigin){CPU_ORIGIN_PARAMETER, inst->imm, 0, 0}, "");
    case IR_ADD:
    case IR_OR: return sum(search, x, y);
    case IR_SUB: return y.state <= NUMBER ? sum(search, x, y) : unknown;
    case IR_ZEXT:
    case IR_SEXT: return x;
    case IR_TRUNC: return x.state == POINTER && may_be_number(search, x) ? number : x;
    case IR_SELECT: return either(y, values[inst->args[2]->id]);
    case IR_PHI:
        for (uint32_t i = 1; i < inst->arg_count; i++)
            x = either(x, values[inst->args[i]->id]);
        return x;
    default: return number;
    }
}

OriginTable find_origins(const IrFunction *function)
{
    Origins *values = ARENA_ARRAY(function->arena, Origins, function->inst_count);
    Search search = {.arena = function->arena, .table.values = values};
    for (bool changed = true; changed;) {
        changed = false;
        IR_EACH_BLOCK (block, function)
            IR_EACH_INST (inst, block) {
                Origins old = values[inst->id];
                Origins now = values[inst->id] = either(old, origins_of(&search, inst));
                changed |= now.state != old.state || now.count != old.count ||
                           now.has_offsets != old.has_offsets;
            }
    }
    return search.table;
}
