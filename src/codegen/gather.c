// Loads and stores for all 32 lanes at unrelated addresses, as straight code. A loop would pass
// each element through memory, and the vector load that follows would wait for all of those stores.
#include "codegen/access.h"

#include <assert.h>

bool is_record(const Access *access)
{
    return access->count > 1 && access->count * access->bits == RECORD_BITS;
}

static Value repeat_first_active(Builder b, const Value *value, Ref mask)
{
    if (is_uniform_value(value) || LLVMIsConstant(mask))
        return *value;
    Ref vector = to_vector(b, value), first = INTRINSIC(b, "llvm.cttz", mask, const_int(1, 1));
    Ref spare = splat(b, LLVMBuildExtractElement(b, vector, first, ""), CPU_WARP_LANES);
    return (Value){.vector = LLVMBuildSelect(b, mask_to_lanes(b, mask), vector, spare, "")};
}

static SpilledAddress spill_safe_address(Builder b, const Access *access)
{
    Access safe = *access;
    safe.base = repeat_first_active(b, &access->base, access->mask);
    for (unsigned i = 0; i < access->term_count; i++)
        safe.indices[i] = repeat_first_active(b, &access->indices[i], access->mask);
    return spill_address(b, &safe);
}

static Ref lane_pointer(Builder b, const Access *access, const SpilledAddress *address,
                        unsigned lane)
{
    return read_address(&(LaneLoop){.b = b, .lane = const_int(32, lane)}, access, address);
}

// Transposes the n by n matrix that n vectors hold in each 16 bytes. Vector units shuffle fastest
// within those: each round takes the even and then the odd elements of two neighbours.
static void transpose(Builder b, Ref *vectors, unsigned n)
{
    uint64_t picks[2][CPU_WARP_LANES];
    for (unsigned odd = 0; odd < 2; odd++)
        for (unsigned i = 0; i < CPU_WARP_LANES; i++) {
            unsigned source = 2 * (i % n) + odd;
            picks[odd][i] = source / n * CPU_WARP_LANES + i / n * n + source % n;
        }
    for (unsigned done = 1; done < n; done *= 2) {
        Ref next[IR_MAX_ELEMENTS];
        for (unsigned i = 0; i < n; i++) {
            const Ref *pair = &vectors[2 * i % n];
            next[i] = shuffle(b, pair[0], pair[1], picks[2 * i / n], CPU_WARP_LANES);
        }
        for (unsigned i = 0; i < n; i++)
            vectors[i] = next[i];
    }
}

void load_records(Builder b, const Access *access, const Ref *pointers, Ref *results)
{
    unsigned n = access->count;
    Type type = LLVMVectorType(int_type(access->bits), n);
    for (unsigned row = 0; row < n; row++) {
        Ref records[CPU_WARP_LANES];
        for (unsigned lane = row; lane < CPU_WARP_LANES; lane += n)
            records[lane / n] = load_elements(b, access, type, pointers[lane]);
        results[row] = join_vectors(b, records, CPU_WARP_LANES / n);
    }
    transpose(b, results, n);
}

// Lane l has record l / n of row l % n.
static void make_records(Builder b, const Access *access, Ref *rows)
{
    for (unsigned i = 0; i < access->count; i++)
        rows[i] = to_vector(b, &access->values[i]);
    transpose(b, rows, access->count);
}

void store_records(Builder b, const Access *access, const Ref *pointers)
{
    unsigned n = access->count;
    assert(n > 1);
    Ref rows[IR_MAX_ELEMENTS];
    make_records(b, access, rows);
    for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++) {
        uint64_t places[IR_MAX_ELEMENTS];
        for (unsigned i = 0; i < n; i++)
            places[i] = lane / n * n + i;
        store_elements(b, access, shuffle(b, rows[lane % n], NULL, places, n), pointers[lane]);
    }
}

void gather(Builder b, const Access *access, Ref *results)
{
    SpilledAddress address = spill_safe_address(b, access);
    if (is_record(access)) {
        Ref pointers[CPU_WARP_LANES];
        for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++)
            pointers[lane] = lane_pointer(b, access, &address, lane);
        load_records(b, access, pointers, results);
        return;
    }
    for (unsigned i = 0; i < access->count; i++)
        results[i] = LLVMGetPoison(vector_type(access->bits));
    for (unsigned lane = 0; lane < CPU_WARP_LANES; lane++) {
        Ref pointer = lane_pointer(b, access, &address, lane);
        for (unsigned i = 0; i < access->count; i++) {
            Ref element = load_elements(b, access, int_type(access->bits),
                                        byte_offset(b, pointer, i * access->bits / 8));
            results[i] = LLVMBuildInsertElement(b, results[i], element, const_int(32, lane), "");
        }
    }
}

void scatter_records(Builder b, const Access *access)
{
    unsigned n = access->count, row_bytes = CPU_WARP_LANES * access->bits / 8;
    assert(n > 1);
    SpilledAddress address = spill_address(b, access);
    Ref rows[IR_MAX_ELEMENTS], memory = new_scratch(b, n);
    make_records(b, access, rows);
    for (unsigned i = 0; i < n; i++)
        spill(b, &(Value){.vector = rows[i]}, byte_offset(b, memory, i * row_bytes));

    LaneLoop loop = begin_lane_loop(b, access->mask);
    Ref place[] = {LLVMBuildURem(b, loop.lane, const_int(32, n), ""),
                   LLVMBuildUDiv(b, loop.lane, const_int(32, n), "")};
    Type record = LLVMVectorType(int_type(access->bits), n);
    Ref source = LLVMBuildGEP2(b, LLVMArrayType2(record, CPU_WARP_LANES / n), memory, place, 2, "");
    store_elements(b, access, LLVMBuildLoad2(b, record, source, ""),
                   read_address(&loop, access, &address));
    end_lane_loop(&loop);
}
