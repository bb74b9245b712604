// Probes loads, stores and atomics, and tells of each what a checker needs to judge it.
#include "simt/probe/prober.h"

#include <string.h>

// How far a load's neighbours are looked for, in instructions and in bytes.
enum { RECORD_WINDOW = 256, MAX_RECORD_BYTES = 1024 };
enum { MAX_MERGED_LINES = 16 };

_Static_assert((int)IR_PARAM == CPU_SPACE_PARAM && (int)IR_SHARED == CPU_SPACE_SHARED,
               "the spaces have the same numbers");

static unsigned access_bytes(const IrInst *access)
{
    return ir_access_bits(access) / 8 * ir_access_count(access);
}

static const IrInst *split_address(const IrInst *address, int64_t *offset)
{
    for (*offset = 0; address->op == IR_ADD && address->args[1]->op == IR_CONST;
         address = address->args[0])
        *offset += sign_extend(address->args[1]->imm, address->bits);
    return address;
}

// A struct is copied by loads of one line, at constant distances from one another.
static void find_record(CpuSite *site, const IrInst *load)
{
    int64_t own, offset;
    const IrInst *base = split_address(load->args[0], &own), *other = load;
    int64_t start = own, end = own + access_bytes(load);
    for (unsigned i = 0; i < RECORD_WINDOW && other->previous; i++)
        other = other->previous;
    for (unsigned i = 0; i < 2 * RECORD_WINDOW && other; i++, other = other->next)
        if (other->op == IR_LOAD && is_same_line(other->location, load->location) &&
            split_address(other->args[0], &offset) == base &&
            (uint64_t)(offset - own + MAX_RECORD_BYTES) < 2 * MAX_RECORD_BYTES) {
            start = offset < start ? offset : start;
            end = offset + access_bytes(other) > end ? offset + access_bytes(other) : end;
        }
    site->record_offset = own - start;
    site->record_bytes = end - start;
}

static uint64_t bytes_with_bits(uint64_t bits)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; i < 8; i++)
        bytes |= (uint64_t)((bits >> 8 * i & 0xff) != 0) << i;
    return bytes;
}

// As in `old = *p; do ... while (atomicCAS(p, old, ...))`, or `if (x > *p) atomicMax(p, x)`.
static bool is_guess(const Prober *p, const IrInst *load)
{
    VEC_EACH (each, &p->demands[load->args[0]->id].users) {
        const IrInst *user = *each;
        bool compares = user->imm == IR_ATOMIC_CAS ||
                        (user->imm >= IR_ATOMIC_SMIN && user->imm <= IR_ATOMIC_UMAX);
        if (user->op == IR_ATOMIC && user->args[0] == load->args[0] && compares &&
            user->block->id >= load->block->id)
            return true;
    }
    return false;
}

// As in `while (!*word) {} value = *word;`.
static bool is_polled_elsewhere(const Prober *p, const IrInst *load)
{
    VEC_EACH (user, &p->demands[load->args[0]->id].users)
        if ((*user)->op == IR_LOAD && (*user)->ordering != IR_PLAIN &&
            p->demands[(*user)->id].decides && (*user)->block->loop &&
            (*user)->block->loop != load->block->loop)
            return true;
    return false;
}

static void describe_load(const Prober *p, CpuSite *site, const IrInst *load)
{
    for (const IrInst *pick = load->next; pick->op == IR_PICK; pick = pick->next) {
        const Demand *demand = &p->demands[pick->id];
        site->used_bytes |= bytes_with_bits(demand->used) << pick->imm * site->element_bytes;
        site->copied_bytes |= bytes_with_bits(demand->copied) << pick->imm * site->element_bytes;
        site->is_polled |= demand->decides;
    }
    site->is_polled |= site->is_volatile && is_polled_elsewhere(p, load);
    site->is_guess = site->is_polled && is_guess(p, load);
    // A large struct is copied by a loop that has no line, and that shows nothing of its size.
    if (load->location.is_inherited && site->bytes == 1)
        site->copied_bytes = 0;
    if (site->copied_bytes & ~site->used_bytes)
        find_record(site, load);
}

static void describe_address(const Prober *p, CpuSite *site, const IrInst *address, unsigned bytes)
{
    const Origins *origins = &p->origins[address->id];
    site->bytes = site->element_bytes = bytes;
    site->origin_count = origins->count;
    site->has_offsets = origins->has_offsets;
    memcpy(site->origins, origins->items, sizeof site->origins);
}

static void describe_access(const Prober *p, CpuSite *site, const IrInst *access)
{
    describe_address(p, site, access->args[0], access_bytes(access));
    site->element_bytes = ir_access_bits(access) / 8;
    site->space = access->space;
    site->is_ordered = access->ordering != IR_PLAIN;
    site->is_volatile = access->qualifiers & IR_VOLATILE;
    site->is_non_coherent = access->qualifiers & IR_NON_COHERENT;
    site->is_async = access->qualifiers & IR_ASYNC;
    site->is_block_scoped = access->qualifiers & IR_BLOCK_ONLY;
    site->acquires = access->ordering == IR_ACQUIRE || access->ordering == IR_ACQUIRE_RELEASE;
    site->releases = access->ordering >= IR_RELEASE;
    if (access->op == IR_LOAD)
        describe_load(p, site, access);
    if (access->op != IR_ATOMIC)
        return;
    site->is_polled = p->demands[access->id].users.count;
    if (site->is_polled || access->imm != IR_ATOMIC_EXCHANGE)
        site->used_bytes = low_bits(site->bytes);
}

// A load that the compiler has moved has lost its line, but what uses the value has one.
static IrLocation location_of(const Prober *p, const IrInst *access)
{
    const IrInst *inst = access;
    for (unsigned steps = 0; access->op == IR_LOAD && steps < 4; steps++) {
        if (!inst->location.is_inherited && inst->op != IR_PHI && inst->location.file)
            return inst->location;
        if (!p->demands[inst->id].users.count)
            break;
        inst = p->demands[inst->id].users.items[0];
    }
    return access->location;
}

// What chooses among a value's alternatives, or NULL.
static const IrInst *choice_behind(const IrInst *value)
{
    if (value->op == IR_SELECT)
        return value->args[0];
    if (value->op == IR_PHI && !ir_is_header(value->block))
        return value->block->dominator->last;
    if (value->op != IR_ADD && value->op != IR_SHL && value->op != IR_MUL && value->op != IR_SEXT &&
        value->op != IR_ZEXT && value->op != IR_TRUNC)
        return NULL;
    const IrInst *last = value->args[value->arg_count - 1];
    return last->op == IR_SELECT || last->op == IR_PHI ? choice_behind(last)
                                                       : choice_behind(value->args[0]);
}

// One access that the compiler has made of those in both arms of an `if` has no line. They lie
// between the condition's and that of what comes next.
static void find_merged_lines(const Prober *p, CpuSite *site, const IrInst *access)
{
    const IrInst *choice = choice_behind(access->args[0]), *next = access;
    if (!choice)
        choice = choice_behind(access->args[access->arg_count - 1]);
    while (next && (next->location.is_inherited || ir_is_leaf(next)))
        next = next->next;
    if (!choice || !next || !next->location.file || next->location.file != choice->location.file ||
        next->location.line - choice->location.line > MAX_MERGED_LINES || site->is_in_library)
        return;
    site->place = site->user_place = probe_place(p, choice->location);
    site->last_line = next->location.line;
}

static void probe_access(const Prober *p, IrInst *access)
{
    IrBuilder b = ir_builder_before(p->kernel, access);
    b.location = location_of(p, access);
    CpuSite *site;
    if (access->op == IR_LOAD) {
        IrInst *guard = guard_of_load(p->kernel, p->demands, access);
        IrInst *operands[] = {access->args[0], guard ? ir_ballot(&b, guard) : NULL};
        site = add_probe(p, &b, CPU_EVENT_LOAD, guard ? 2 : 1, operands);
        site->is_guarded = guard;
    } else if (access->op == IR_STORE) {
        site = add_probe(p, &b, CPU_EVENT_STORE, access->arg_count, access->args);
    } else {
        site = add_probe(p, &b, CPU_EVENT_ATOMIC, 1, access->args);
    }
    describe_access(p, site, access);
    if (access->location.is_inherited)
        find_merged_lines(p, site, access);

    bool observes = access->op == IR_LOAD ? site->is_ordered : site->is_polled || site->acquires;
    if (observes && p->reports_observations) {
        b = builder_after(p, access);
        describe_access(p, add_probe(p, &b, CPU_EVENT_OBSERVED, 1, access->args), access);
    }
}

static bool is_routine(const IrInst *inst, const char *name)
{
    return inst->op == IR_WARP_ROUTINE && !strcmp(inst->name, name);
}

static void probe_mbarrier_arrival(const Prober *p, IrInst *routine)
{
    IrBuilder b = ir_builder_before(p->kernel, routine);
    CpuSite *site = add_probe(p, &b, CPU_EVENT_ATOMIC, 1, routine->args);
    describe_address(p, site, routine->args[0], sizeof(uint64_t));
    site->used_bytes = low_bits(site->bytes);
    site->is_ordered = site->releases = site->is_block_scoped = true;
}

// Only the destination is reported, and zeros as what is written there.
static void probe_partial_copy(const Prober *p, IrInst *routine)
{
    IrBuilder b = ir_builder_before(p->kernel, routine);
    IrInst *zero = ir_const(&b, 32, 0), *operands[] = {routine->args[0], zero, zero, zero, zero};
    unsigned bytes = routine->args[3]->imm;
    CpuSite *site = add_probe(p, &b, CPU_EVENT_STORE, 1 + bytes / 4, operands);
    describe_address(p, site, routine->args[0], bytes);
    site->element_bytes = 4;
    site->is_async = true;
}

static void visit_access(Prober *p, IrInst *inst)
{
    if (ir_is_access(inst))
        probe_access(p, inst);
    else if (is_routine(inst, "routine_mbarrier_arrive"))
        probe_mbarrier_arrival(p, inst);
    else if (is_routine(inst, "routine_copy_and_fill"))
        probe_partial_copy(p, inst);
}

// Whether a loop only waits, with a fence or a sleep that keeps its loads from being hoisted.
static bool waits_through_fence(const IrFunction *kernel, const IrLoop *loop)
{
    bool has_fence = false;
    EACH_LOOP_INST (inst, kernel, loop) {
        if (inst->op == IR_STORE || inst->op == IR_ATOMIC || inst->op == IR_BARRIER)
            return false;
        has_fence |= inst->op == IR_FENCE || is_routine(inst, "routine_nanosleep");
    }
    return has_fence;
}

// Programs poll that way as they do with volatile. The first trip's load may lie before the loop.
static void make_polls_volatile(Prober *p, IrInst *inst)
{
    const IrLoop *loop = inst->block->loop;
    if (inst->op != IR_LOAD || inst->ordering != IR_PLAIN || !loop ||
        ir_loop_has(loop, inst->args[0]->block) || !p->demands[inst->id].decides ||
        !waits_through_fence(p->kernel, loop))
        return;
    VEC_EACH (user, &p->demands[inst->args[0]->id].users)
        if ((*user)->op == IR_LOAD && is_same_line((*user)->location, inst->location)) {
            (*user)->ordering = IR_RELAXED;
            (*user)->qualifiers = IR_VOLATILE;
        }
}

static bool has_fences(const IrFunction *kernel)
{
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INST (inst, block)
            if (inst->op == IR_FENCE || (ir_is_access(inst) && inst->ordering >= IR_RELEASE) ||
                is_routine(inst, "routine_mbarrier_arrive"))
                return true;
    return false;
}

void probe_accesses(IrFunction *kernel, uint32_t sets)
{
    Prober p = new_prober(kernel);
    OriginTable origins = find_origins(kernel);
    VEC_EACH (origin, &origins.all) {
        origin->place.name = probe_string(&p, origin->name);
        VEC_PUSH(kernel->arena, &p.probes->origins, origin->place);
    }
    p.origins = origins.values;
    p.demands = find_demands(kernel);
    p.reports_observations = sets & CPU_PROBE_SYNCS && has_fences(kernel);
    visit_all(&p, make_polls_volatile);
    visit_all(&p, visit_access);
}
