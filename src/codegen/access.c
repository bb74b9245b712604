// Chooses the code for an access. Only its best case is written in place: all lanes active, and a
// few runs. Every other case is a call, and accesses of one kind share the function, since masked
// and scattered code is what LLVM compiles most slowly.
#include "codegen/access.h"

#include <assert.h>
#include <string.h>

enum {
    MIN_INLINE_RUN_LANES = 8,
    MIN_MASKED_RUN_LANES = 4,
    MIN_GATHER_LANES = 10, // below this many active lanes, a loop over them is quicker
    WARPS_PER_PREFETCH = 8,
    MAX_FIELDS = 2 + (1 + ADDRESS_MAX_TERMS + IR_MAX_ELEMENTS) * (2 + LANE_BITS),
};

static Ref all_lanes(void)
{
    return const_int(32, UINT32_MAX);
}

static Ref is_full(Builder b, Ref mask)
{
    return LLVMBuildICmp(b, LLVMIntEQ, mask, all_lanes(), "");
}

// Alternatives, tried in order. Each gives the access's results in its own way.
typedef struct Cases {
    Builder b;
    unsigned result_count;
    Ref locals[IR_MAX_ELEMENTS];
    Label otherwise, done;
} Cases;

static Cases begin_cases(Builder b, const Access *access)
{
    Cases cases = {b, access->result_count, .done = new_label(b, "accessed")};
    for (unsigned i = 0; i < cases.result_count; i++)
        cases.locals[i] = new_local(b, vector_type(access->bits));
    return cases;
}

static void begin_case(Cases *cases, Ref condition, bool is_likely)
{
    Label then = new_label(cases->b, "case");
    cases->otherwise = new_label(cases->b, "otherwise");
    if (is_likely)
        branch_likely(cases->b, condition, then, cases->otherwise);
    else
        LLVMBuildCondBr(cases->b, condition, then, cases->otherwise);
    LLVMPositionBuilderAtEnd(cases->b, then);
}

static void end_case(Cases *cases, const Ref *results)
{
    for (unsigned i = 0; i < cases->result_count; i++)
        LLVMBuildStore(cases->b, results[i], cases->locals[i]);
    LLVMBuildBr(cases->b, cases->done);
    LLVMPositionBuilderAtEnd(cases->b, cases->otherwise ? cases->otherwise : cases->done);
    cases->otherwise = NULL;
}

// Ends the last case, which has no condition.
static void end_cases(Cases *cases, Ref *results)
{
    end_case(cases, results);
    for (unsigned i = 0; i < cases->result_count; i++)
        results[i] = load_local(cases->b, cases->locals[i]);
}

static void access_runs(Builder b, const Access *access, const Runs *runs, Ref mask, Ref *results)
{
    if (is_record(access)) {
        Ref pointers[CPU_WARP_LANES];
        assert(!mask);
        find_pointers(b, access, runs, pointers);
        if (access->op == IR_LOAD)
            load_records(b, access, pointers, results);
        else
            store_records(b, access, pointers);
    } else if (access->op == IR_LOAD)
        load_runs(b, access, runs, mask, results);
    else
        store_runs(b, access, runs, mask);
}

static bool can_mask(const Access *access, const Runs *runs)
{
    return runs->lanes >= MIN_MASKED_RUN_LANES && (access->op == IR_LOAD || !runs->overlaps);
}

// Vector units mask only wide elements, and LLVM's masked accesses cannot be volatile.
static bool has_masked_instruction(const Access *access)
{
    return access->bits >= 32 && access->ordering == IR_PLAIN;
}

static bool is_mostly_in_place(const Access *access)
{
    return access->op != IR_ATOMIC && plan_runs(access).lanes >= MIN_INLINE_RUN_LANES;
}

// An index whose shape is unknown often turns out to count up with the lane: after a clamp, say, or
// in a block whose rows are no power of two. Gives that access, and whether it is the true one.
static bool guess_contiguous(Builder b, const Access *access, Access *guess, Ref *is_right)
{
    const Value *index = &access->indices[0];
    if (access->term_count != 1 || !index->vector || !is_uniform_value(&access->base) ||
        !LLVMIsAConstantInt(access->scales[0]))
        return false;
    uint64_t scale = LLVMConstIntGetZExtValue(access->scales[0]);
    uint64_t bytes = access->count * access->bits / 8;
    if (!scale || bytes % scale)
        return false;

    *guess = *access;
    Value *linear = &guess->indices[0];
    *linear = (Value){.base = const_int(element_bits(index->vector), 0)};
    for (int k = 0; k < LANE_BITS; k++)
        linear->steps[k] = const_like(linear->base, bytes / scale << k);
    Ref bases = LLVMBuildSub(b, index->vector, to_vector(b, linear), "");
    Ref first = INTRINSIC(b, "llvm.cttz", access->mask, const_int(1, 1));
    linear->base = LLVMBuildExtractElement(b, bases, first, "");
    Ref differs = LLVMBuildICmp(b, LLVMIntNE, bases, splat(b, linear->base, CPU_WARP_LANES), "");
    *is_right =
        LLVMBuildIsNull(b, LLVMBuildAnd(b, lanes_to_mask(b, differs), access->mask, ""), "");
    return true;
}

static void try_runs(Cases *cases, const Access *access, Ref applies, Ref *results)
{
    Builder b = cases->b;
    Runs runs = plan_runs(access);
    if (runs.lanes < MIN_MASKED_RUN_LANES || is_record(access))
        return;
    applies = LLVMBuildAnd(b, applies, runs_are_exact(b, access, &runs), "");
    begin_case(cases, LLVMBuildAnd(b, applies, is_full(b, access->mask), ""), false);
    access_runs(b, access, &runs, NULL, results);
    end_case(cases, results);
    if (can_mask(access, &runs) && has_masked_instruction(access)) {
        begin_case(cases, applies, false);
        access_runs(b, access, &runs, access->mask, results);
        end_case(cases, results);
    }
}

static void try_all_lanes(Cases *cases, const Access *access, Ref *results)
{
    Builder b = cases->b;
    Access unmasked = *access;
    unmasked.mask = all_lanes();
    if (access->op == IR_LOAD && access->ordering == IR_PLAIN) {
        Ref active = INTRINSIC(b, "llvm.ctpop", access->mask);
        Ref enough = const_int(32, MIN_GATHER_LANES / (is_record(access) ? access->count : 1));
        begin_case(cases, LLVMBuildICmp(b, LLVMIntUGE, active, enough, ""), false);
        gather(b, access, results);
    } else {
        begin_case(cases, is_full(b, access->mask), false);
        access_each_lane(b, &unmasked, results);
    }
    end_case(cases, results);
}

// The body of a shared function: right for every mask and address.
static void access_anyhow(Builder b, const Access *access, Ref *results)
{
    bool joins_list = access->deferred && access->addition >= CPU_ADD_FLOAT;
    if (access->op == IR_ATOMIC && has_uniform_address(access) && !joins_list) {
        results[0] = apply_atomic_together(b, access);
        return;
    }
    if (access->op == IR_STORE && is_record(access)) {
        scatter_records(b, access);
        return;
    }
    Cases cases = begin_cases(b, access);
    Access guess;
    Ref is_right;
    if (access->op != IR_ATOMIC && guess_contiguous(b, access, &guess, &is_right))
        try_runs(&cases, &guess, is_right, results);
    else if (access->op != IR_ATOMIC)
        try_runs(&cases, access, const_int(1, 1), results);
    if (!is_mostly_in_place(access) || is_record(access))
        try_all_lanes(&cases, access, results);
    access_each_lane(b, access, results);
    end_cases(&cases, results);
}

// The parts of an access that its function takes as arguments. Constant steps and scales are part
// of the function, and so is a full mask.
typedef struct Fields {
    Ref *places[MAX_FIELDS];
    unsigned count;
} Fields;

static void add_field(Fields *fields, Ref *place, bool even_if_constant)
{
    if (even_if_constant || !LLVMIsConstant(*place))
        fields->places[fields->count++] = place;
}

static void add_value_fields(Fields *fields, Value *value)
{
    add_field(fields, value->vector ? &value->vector : &value->base, true);
    for (int k = 0; k < LANE_BITS && !value->vector; k++)
        add_field(fields, &value->steps[k], false);
}

static Fields list_fields(Access *access)
{
    Fields fields = {0};
    add_field(&fields, &access->mask, false);
    if (access->deferred)
        add_field(&fields, &access->deferred, true);
    add_value_fields(&fields, &access->base);
    for (unsigned i = 0; i < access->term_count; i++) {
        add_value_fields(&fields, &access->indices[i]);
        add_field(&fields, &access->scales[i], false);
    }
    for (unsigned i = 0; i < access->value_count; i++)
        add_value_fields(&fields, &access->values[i]);
    return fields;
}

// Takes the results' memory, then the fields. Rewrites `access` in terms of its parameters.
static Ref define_access_function(Emitter *e, Access *access, const Fields *fields)
{
    Type types[1 + MAX_FIELDS] = {pointer_type()};
    for (unsigned i = 0; i < fields->count; i++)
        types[1 + i] = LLVMTypeOf(*fields->places[i]);
    const char *name = access->op == IR_LOAD ? "load" : access->op == IR_STORE ? "store" : "atomic";
    Builder b = LLVMCreateBuilderInContext(llvm_context());
    Ref function =
        begin_function(b, e->module, arena_printf(e->arena, "%s.%s", e->kernel->name, name), types,
                       1 + fields->count);
    LLVMSetFunctionCallConv(function, LLVMFastCallConv);
    add_attribute(function, "noinline");
    for (unsigned i = 0; i < fields->count; i++)
        *fields->places[i] = LLVMGetParam(function, 1 + i);

    Ref results[IR_MAX_ELEMENTS];
    access_anyhow(b, access, results);
    for (unsigned i = 0; i < access->result_count; i++)
        write_all_lanes(b, scratch_at(b, LLVMGetParam(function, 0), i), results[i]);
    LLVMBuildRetVoid(b);
    LLVMDisposeBuilder(b);
    return function;
}

static void call_access_function(Emitter *e, const Access *access, Ref *results)
{
    // With each argument replaced by a token of its type, what is left says which function it is.
    Access kind;
    memcpy(&kind, access, sizeof kind);
    Fields fields = list_fields(&kind);
    Ref args[1 + MAX_FIELDS] = {e->scratch};
    for (unsigned i = 0; i < fields.count; i++) {
        args[1 + i] = *fields.places[i];
        *fields.places[i] = LLVMGetPoison(LLVMTypeOf(args[1 + i]));
    }
    void **function = map_slot(e->arena, &e->outlined, &kind, sizeof kind);
    if (!*function)
        *function = define_access_function(e, &kind, &fields);

    call_function(e->b, *function, args, 1 + fields.count);
    for (unsigned i = 0; i < access->result_count; i++)
        results[i] = read_all_lanes(e->b, scratch_at(e->b, e->scratch, i), access->bits);
}

static void access_once(Emitter *e, const IrInst *inst, const Access *access, Ref *results)
{
    Ref pointer = address_in_lane(e->b, access, 0);
    if (access->op == IR_ATOMIC) {
        Ref operands[] = {scalar_of(e, inst->args[1]),
                          scalar_of(e, inst->args[inst->arg_count - 1])};
        results[0] = apply_atomic(e->b, access, pointer, operands);
    } else if (access->op == IR_LOAD) {
        load_lane(e->b, access, pointer, results);
    } else {
        Ref elements[IR_MAX_ELEMENTS];
        for (unsigned i = 0; i < access->count; i++)
            elements[i] = in_first_active_lane(e, inst->args[1 + i]);
        store_lane(e->b, access, elements, pointer);
    }
}

void prepare_accesses(Emitter *e)
{
    Builder b = e->b;
    Ref pointer = LOAD_POINTER(b, REGION_CONSTANT, e->launch, CpuLaunch, longest_array);
    Ref longest = load_from(b, REGION_STATE, int_type(64), pointer, sizeof(uint64_t));
    LLVMSetOrdering(longest, LLVMAtomicOrderingMonotonic);
    for (unsigned k = 0; k < INDEX_SCALE_COUNT; k++) {
        Ref jump = const_int(64, (UINT64_C(1) << (32 + k)) - CPU_MEMORY_SLACK);
        e->indices_cannot_wrap[k] = LLVMBuildICmp(b, LLVMIntULT, longest, jump, "");
    }
}

// If a lone 32-bit index wraps between two active lanes, their addresses lie 2^32 scales apart. No
// valid kernel does that unless some array is so long, which is one test for all its accesses.
static Ref is_best_case(Emitter *e, const Access *access, const Runs *runs)
{
    Builder b = e->b;
    Ref are_exact = runs_are_exact(b, access, runs);
    if (!LLVMIsConstant(are_exact) && access->term_count == 1 && is_uniform_value(&access->base) &&
        LLVMIsAConstantInt(access->scales[0])) {
        unsigned k = trailing_zeros(LLVMConstIntGetZExtValue(access->scales[0]));
        are_exact = e->indices_cannot_wrap[min_u64(k, INDEX_SCALE_COUNT - 1)];
    }
    return LLVMBuildAnd(b, is_full(b, access->mask), are_exact, "");
}

static void access_lanes(Emitter *e, const Access *access, Ref *results)
{
    Builder b = e->b;
    Runs runs = plan_runs(access);
    if (is_record(access) && access->op == IR_LOAD && is_private(access) && runs.is_compact) {
        access_runs(b, access, &runs, NULL, results);
        return;
    }
    if (!is_mostly_in_place(access)) {
        call_access_function(e, access, results);
        return;
    }
    if (is_private(access) && runs.is_compact && can_mask(access, &runs) && !is_record(access)) {
        bool needs_mask = access->op == IR_STORE && access->mask != all_lanes();
        access_runs(b, access, &runs, needs_mask ? access->mask : NULL, results);
        return;
    }
    Cases cases = begin_cases(b, access);
    begin_case(&cases, is_best_case(e, access, &runs), true);
    access_runs(b, access, &runs, NULL, results);
    end_case(&cases, results);
    call_access_function(e, access, results);
    end_cases(&cases, results);
}

static void describe(Emitter *e, const IrInst *inst, Access *access)
{
    const IrInst *address = inst->args[0];
    bool gives_old_value = inst->op == IR_ATOMIC && bitset_has(e->used, inst->id);
    memset(access, 0, sizeof *access);
    access->op = inst->op;
    access->atomic = inst->imm;
    access->space = inst->space;
    access->ordering = inst->ordering;
    access->bits = ir_access_bits(inst);
    access->count = ir_access_count(inst);
    access->term_count = address_term_count(address);
    access->value_count = inst->arg_count - 1;
    access->result_count = inst->op == IR_LOAD ? inst->count : gives_old_value;
    access->signed_terms = address->imm;
    access->addition = e->kernel->defers && !gives_old_value ? addition_of(inst) : CPU_ADD_NONE;
    if (access->addition != CPU_ADD_NONE)
        access->deferred = LOAD_POINTER(e->b, REGION_CONSTANT, e->block, CpuBlock, deferred);
    access->mask = e->mask;
    access->base = value_of(e, address->args[0]);
    for (unsigned i = 0; i < access->term_count; i++) {
        access->indices[i] = value_of(e, address_term(address, i).index);
        access->scales[i] = scalar_of(e, address_term(address, i).scale);
    }
    for (unsigned i = 0; i < access->value_count; i++)
        access->values[i] = value_of(e, inst->args[1 + i]);
}

// A GPU starts no load before the branch that leads to it is decided. So programs read a flag or
// take a lock, and go on to the data with no fence, which a processor that guesses ahead must add.
static bool needs_fence_after(const Access *access)
{
    if (access->ordering == IR_ACQUIRE || access->ordering == IR_ACQUIRE_RELEASE)
        return access->op != IR_ATOMIC; // which orders itself
    return !CPU_HAS_STRONG_MEMORY && access->ordering != IR_PLAIN && access->result_count &&
           !is_private(access);
}

void emit_access(Emitter *e, const IrInst *inst)
{
    Access access;
    describe(e, inst, &access);
    Ref *results = e->definitions[inst->id].results = ARENA_ARRAY(e->arena, Ref, access.count);
    bool is_atomic = inst->op == IR_ATOMIC;

    if (!is_atomic && inst->ordering >= IR_RELEASE)
        LLVMBuildFence(e->b, LLVMAtomicOrderingRelease, false, "");
    if (is_atomic ? inst->is_single : has_uniform_address(&access))
        access_once(e, inst, &access, results);
    else
        access_lanes(e, &access, results);
    if (needs_fence_after(&access))
        LLVMBuildFence(e->b, LLVMAtomicOrderingAcquire, false, "");
    if (is_atomic && access.result_count)
        define_from(e, inst, results[0]);
}

// The block's warps lie side by side along the lines of a column, so few of them need to ask.
static void prefetch_column(Emitter *e, const Access *access, const Runs *runs)
{
    Builder b = e->b;
    unsigned last_warp = (block_threads(e->options->block) - 1) / CPU_WARP_LANES;
    Ref place = LLVMBuildURem(b, e->warp, const_int(32, WARPS_PER_PREFETCH), "");
    Ref asks =
        LLVMBuildICmp(b, LLVMIntEQ, place, const_int(32, last_warp % WARPS_PER_PREFETCH), "");
    Label ask = new_label(b, "prefetch"), done = new_label(b, "prefetched");
    LLVMBuildCondBr(b, asks, ask, done);
    LLVMPositionBuilderAtEnd(b, ask);
    prefetch_runs(b, access, runs);
    continue_at(b, done);
}

void emit_prefetch(Emitter *e, const IrInst *inst)
{
    Access access;
    describe(e, inst, &access);
    access.op = IR_LOAD;
    Runs runs = plan_runs(&access);
    if (inst->imm)
        prefetch_column(e, &access, &runs);
    else if (is_record(&access) || is_mostly_in_place(&access))
        prefetch_runs(e->b, &access, &runs);
}

// The threads of a block share one worker, so among them there is only LLVM to hold back.
void emit_fence(Emitter *e, const IrInst *inst)
{
    LLVMBuildFence(e->b, LLVMAtomicOrderingSequentiallyConsistent, inst->imm == IR_BLOCK_SCOPE, "");
}
