// A loop over the active lanes, and the memory through which vectors pass in and out of it.
#include "codegen/emitter.h"

enum { FORWARDED_BITS = 256 };

LaneLoop begin_lane_loop(Builder b, Ref mask)
{
    LaneLoop loop = {.b = b, .mask = mask, .body = new_label(b, "lane")};
    loop.remaining = new_local(b, int_type(32));
    // With every lane active it counts instead, which LLVM can unroll.
    bool counts = mask == const_int(32, UINT32_MAX);
    LLVMBuildStore(b, counts ? const_int(32, 0) : mask, loop.remaining);
    continue_at(b, loop.body);
    Ref state = load_local(b, loop.remaining);
    loop.lane = counts ? state : INTRINSIC(b, "llvm.cttz", state, const_int(1, 1));
    return loop;
}

void end_lane_loop(LaneLoop *loop)
{
    Builder b = loop->b;
    Ref state = load_local(b, loop->remaining), one = const_int(32, 1), goes_on;
    if (loop->mask == const_int(32, UINT32_MAX)) {
        state = LLVMBuildAdd(b, state, one, "");
        goes_on = LLVMBuildICmp(b, LLVMIntNE, state, const_int(32, CPU_WARP_LANES), "");
    } else {
        state = LLVMBuildAnd(b, state, LLVMBuildSub(b, state, one, ""), "");
        goes_on = is_nonzero(b, state);
    }
    LLVMBuildStore(b, state, loop->remaining);
    Label end = new_label(b, "lanes_done");
    LLVMBuildCondBr(b, goes_on, loop->body, end);
    LLVMPositionBuilderAtEnd(b, end);
}

Ref new_scratch(Builder b, unsigned count)
{
    return new_local(b, LLVMArrayType2(int_type(8), count * sizeof(CpuLanes)));
}

Ref scratch_at(Builder b, Ref scratch, unsigned index)
{
    return byte_offset(b, scratch, index * sizeof(CpuLanes));
}

// In memory, a lane's one bit takes a byte.
static unsigned memory_bits(unsigned bits)
{
    return max_u64(bits, 8);
}

static Ref lane_address(const LaneLoop *loop, Ref memory, unsigned bits)
{
    Ref lane = resize(loop->b, loop->lane, 64, false);
    return LLVMBuildInBoundsGEP2(loop->b, int_type(memory_bits(bits)), memory, &lane, 1, "");
}

void write_all_lanes(Builder b, Ref memory, Ref vector)
{
    Ref stored = resize(b, vector, memory_bits(element_bits(vector)), false);
    LLVMSetAlignment(LLVMBuildStore(b, stored, memory), CPU_FRAME_ALIGNMENT);
}

// Ice Lake hands a pending store on to a narrow load only from its first 32 bytes. A load from the
// rest waits until all earlier stores have reached the cache, and those may be misses.
Spilled spill(Builder b, const Value *value, Ref memory)
{
    if (is_uniform_value(value))
        return (Spilled){.scalar = value->base};
    Ref vector = to_vector(b, value);
    unsigned bits = element_bits(vector), piece = FORWARDED_BITS / memory_bits(bits);
    vector = resize(b, vector, memory_bits(bits), false);
    for (unsigned first = 0; first < CPU_WARP_LANES; first += piece) {
        Ref place = byte_offset(b, memory, first * memory_bits(bits) / 8);
        Ref store = LLVMBuildStore(b, slice(b, vector, first, piece), place);
        LLVMSetAlignment(store, FORWARDED_BITS / 8);
        LLVMSetVolatile(store, true); // or LLVM would join them again
    }
    return (Spilled){.memory = memory, .bits = bits};
}

Ref read_lane(const LaneLoop *loop, const Spilled *spilled)
{
    if (spilled->scalar)
        return spilled->scalar;
    Ref address = lane_address(loop, spilled->memory, spilled->bits);
    Ref element = LLVMBuildLoad2(loop->b, int_type(memory_bits(spilled->bits)), address, "");
    // Or LLVM would extract it from the vector, which takes longer than a load.
    LLVMSetVolatile(element, true);
    return resize(loop->b, element, spilled->bits, false);
}

void write_lane(const LaneLoop *loop, Ref memory, Ref scalar)
{
    unsigned bits = element_bits(scalar);
    LLVMBuildStore(loop->b, resize(loop->b, scalar, memory_bits(bits), false),
                   lane_address(loop, memory, bits));
}

Ref read_all_lanes(Builder b, Ref memory, unsigned bits)
{
    Ref vector = LLVMBuildLoad2(b, vector_type(memory_bits(bits)), memory, "");
    LLVMSetAlignment(vector, CPU_FRAME_ALIGNMENT);
    return resize(b, vector, bits, false);
}
