// Addresses, loads and stores for one lane of an access, or for a plain run of its elements.
#include "codegen/access.h"

bool small_constant(Ref value, int64_t *constant)
{
    *constant = LLVMIsAConstantInt(value) ? LLVMConstIntGetSExtValue(value) : INT64_MAX;
    return -CPU_MEMORY_SLACK < *constant && *constant < CPU_MEMORY_SLACK;
}

bool has_uniform_address(const Access *access)
{
    bool is_uniform = is_uniform_value(&access->base);
    for (unsigned i = 0; i < access->term_count; i++)
        is_uniform &= is_uniform_value(&access->indices[i]);
    return is_uniform;
}

static Ref sum_address(Builder b, const Access *access, Ref base, const Ref *indices)
{
    // A constant part goes last, where it can become the instruction's displacement.
    Ref displacement = const_int(64, 0);
    if (LLVMIsABinaryOperator(base) && LLVMGetInstructionOpcode(base) == LLVMAdd &&
        LLVMIsConstant(LLVMGetOperand(base, 1))) {
        displacement = LLVMGetOperand(base, 1);
        base = LLVMGetOperand(base, 0);
    }
    Ref pointer = LLVMBuildIntToPtr(b, base, pointer_type(), "");
    for (unsigned i = 0; i < access->term_count; i++) {
        Ref index = resize(b, indices[i], 64, access->signed_terms >> i & 1);
        Ref offset = LLVMBuildMul(b, index, access->scales[i], "");
        pointer = LLVMBuildGEP2(b, int_type(8), pointer, &offset, 1, "");
    }
    return LLVMBuildGEP2(b, int_type(8), pointer, &displacement, 1, "");
}

Ref address_in_lane(Builder b, const Access *access, unsigned lane)
{
    // An offset cannot wrap, so its small steps may be added after it is widened, as displacements.
    int64_t step, displacement = 0;
    for (int k = 0; k < LANE_BITS && access->space >= IR_SHARED; k++)
        if (lane >> k & 1 && small_constant(access->indices[0].steps[k], &step)) {
            displacement += step;
            lane ^= 1U << k;
        }
    Ref indices[ADDRESS_MAX_TERMS];
    for (unsigned i = 0; i < access->term_count; i++)
        indices[i] = in_lane(b, &access->indices[i], lane);
    return byte_offset(b, sum_address(b, access, in_lane(b, &access->base, lane), indices),
                       displacement);
}

SpilledAddress spill_address(Builder b, const Access *access)
{
    SpilledAddress address = {.base = spill(b, &access->base, new_scratch(b, 1))};
    for (unsigned i = 0; i < access->term_count; i++)
        address.indices[i] = spill(b, &access->indices[i], new_scratch(b, 1));
    return address;
}

Ref read_address(const LaneLoop *loop, const Access *access, const SpilledAddress *address)
{
    Ref indices[ADDRESS_MAX_TERMS];
    for (unsigned i = 0; i < access->term_count; i++)
        indices[i] = read_lane(loop, &address->indices[i]);
    return sum_address(loop->b, access, read_lane(loop, &address->base), indices);
}

// A GPU moves a thread's vector in one piece. PTX does not promise it, but CUB's scans count on it
// to publish a value together with its flag.
static bool is_indivisible(const Access *access)
{
    return access->count > 1 && access->ordering != IR_PLAIN && !is_private(access);
}

// Arm promises that of 8 bytes, and of 16 only as one atomic integer. Records move one at a time.
static bool needs_wide_atomic(const Access *access)
{
    return !CPU_HAS_STRONG_MEMORY && is_indivisible(access) && is_record(access);
}

static Ref make_atomic(Ref instruction)
{
    LLVMSetOrdering(instruction, LLVMAtomicOrderingMonotonic);
    LLVMSetVolatile(instruction, true);
    return instruction;
}

// A misaligned address is the kernel's fault, but must not become ours: so no alignment is claimed.
Ref load_elements(Builder b, const Access *access, Type type, Ref pointer)
{
    if (needs_wide_atomic(access)) {
        Ref whole =
            load_from(b, (Region)access->space, int_type(RECORD_BITS), pointer, RECORD_BITS / 8);
        return LLVMBuildBitCast(b, make_atomic(whole), type, "");
    }
    Ref load = load_from(b, (Region)access->space, type, pointer, 1);
    LLVMSetVolatile(load, access->ordering != IR_PLAIN);
    return load;
}

void store_elements(Builder b, const Access *access, Ref value, Ref pointer)
{
    if (needs_wide_atomic(access)) {
        Ref whole = LLVMBuildBitCast(b, value, int_type(RECORD_BITS), "");
        make_atomic(store_to(b, (Region)access->space, whole, pointer, RECORD_BITS / 8));
        return;
    }
    LLVMSetVolatile(store_to(b, (Region)access->space, value, pointer, 1),
                    access->ordering != IR_PLAIN);
}

static Type lane_type(const Access *access)
{
    return LLVMVectorType(int_type(access->bits), access->count);
}

void load_lane(Builder b, const Access *access, Ref pointer, Ref *elements)
{
    Ref whole =
        is_indivisible(access) ? load_elements(b, access, lane_type(access), pointer) : NULL;
    for (unsigned i = 0; i < access->count; i++)
        elements[i] = whole ? LLVMBuildExtractElement(b, whole, const_int(32, i), "")
                            : load_elements(b, access, int_type(access->bits),
                                            byte_offset(b, pointer, i * access->bits / 8));
}

void store_lane(Builder b, const Access *access, const Ref *elements, Ref pointer)
{
    if (!is_indivisible(access)) {
        for (unsigned i = 0; i < access->count; i++)
            store_elements(b, access, elements[i], byte_offset(b, pointer, i * access->bits / 8));
        return;
    }
    Ref whole = LLVMGetPoison(lane_type(access));
    for (unsigned i = 0; i < access->count; i++)
        whole = LLVMBuildInsertElement(b, whole, elements[i], const_int(32, i), "");
    store_elements(b, access, whole, pointer);
}
