// Every matrix instruction through sm_80 gives a GPU's bits in a GPU's registers, for exact sums,
// rounded ones, denormals, infinities and NaNs.
// flags: -arch=sm_80
#include "../recorded.h"

enum { WARPS = 48, LANE_WORDS = 28, WARP_WORDS = 32 * LANE_WORDS, TILE_WORDS = 256 };
enum Kind { bits, f16, bf16, tf32, f32, f64, s32 };

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of strings
#define R1(r) "{" #r "0}"
#define R2(r) "{" #r "0," #r "1}"
#define R4(r) "{" #r "0," #r "1," #r "2," #r "3}"
#define R8(r) "{" #r "0," #r "1," #r "2," #r "3," #r "4," #r "5," #r "6," #r "7}"
#define HIGH(r) "{" #r "4," #r "5," #r "6," #r "7}"
#define LOAD8(r, at) "ld.v4.b32 " R4(r) ", [%0+" #at "]; ld.v4.b32 " HIGH(r) ", [%0+" #at "+16];"

// Runs `text` with the registers a, b and c and the sparsity metadata e taken from a lane's inputs.
// The result goes to d, and `keep` stores it. The doubles x, y, z and w stand for a, b, c and d.
// %2 is the warp's inputs as a matrix, %3 its outputs, and %4 a lane's row of shared memory.
#define RUN(text, keep) \
    asm volatile("{ .reg .b32 a<8>, b<8>, c<8>, d<8>, e; .reg .f64 x0, y0, z<2>, w<2>;" \
                 LOAD8(a, 0) LOAD8(b, 32) LOAD8(c, 64) "ld.b32 e, [%0+96];" \
                 "ld.f64 x0, [%0]; ld.f64 y0, [%0+32]; ld.v2.f64 {z0,z1}, [%0+64];" \
                 "ld.v4.b32 " R4(d) ", [%1]; ld.v4.b32 " HIGH(d) ", [%1+16]; bar.warp.sync -1;" \
                 text ";" keep "}" \
                 ::"l"(in + lane * LANE_WORDS), "l"(out + lane * 8), "l"(in), "l"(out), "r"(row) \
                 : "memory")
#define KEEP_D "st.v4.b32 [%1], " R4(d) "; st.v4.b32 [%1+16], " HIGH(d) ";"
#define KEEP_W "st.v2.f64 [%1], {w0,w1};"

// A case is X(kind of a and b, kind of c, instruction, operands, what to keep).
#define PRODUCT(in, acc, name, D, A, B, C, more) \
    X(in, acc, name, R##D(d) "," R##A(a) "," R##B(b) "," R##C(c) more, KEEP_D)
#define FLOATS(name, half, whole, A, B, more) \
    PRODUCT(f16, f16, name ".f16.f16.f16.f16", half, A, B, half, more) \
    PRODUCT(f16, f32, name ".f32.f16.f16.f32", whole, A, B, whole, more)
#define WIDE(type, name, C, A, B, more) \
    PRODUCT(type, f32, name ".f32." #type "." #type ".f32", C, A, B, C, more)
#define INTEGERS(name, width, C, A, B, more) \
    PRODUCT(bits, s32, name ".s32.s" #width ".u" #width ".s32", C, A, B, C, more) \
    PRODUCT(bits, s32, name ".satfinite.s32.u" #width ".s" #width ".s32", C, A, B, C, more)
#define BITS(name, C, A, B) \
    PRODUCT(bits, s32, name ".s32.b1.b1.s32.xor.popc", C, A, B, C, ) \
    PRODUCT(bits, s32, name ".s32.b1.b1.s32.and.popc", C, A, B, C, )
#define DOUBLES(name) X(f64, f64, name ".f64.f64.f64.f64", "{w0,w1},{x0},{y0},{z0,z1}", KEEP_W)

#define MMA(shape) "mma.sync.aligned." #shape ".row.col"
#define QUADS(layouts) \
    FLOATS("mma.sync.aligned.m8n8k4" layouts, 4, 8, 2, 2, ) \
    PRODUCT(f16, f16, "mma.sync.aligned.m8n8k4" layouts ".f32.f16.f16.f16", 8, 2, 2, 4, )
#define DENSE \
    QUADS(".row.col") QUADS(".col.row") \
    FLOATS(MMA(m16n8k8), 2, 4, 2, 1, ) FLOATS(MMA(m16n8k16), 2, 4, 4, 2, ) \
    WIDE(bf16, MMA(m16n8k8), 4, 2, 1, ) WIDE(bf16, MMA(m16n8k16), 4, 4, 2, ) \
    WIDE(tf32, MMA(m16n8k4), 4, 2, 1, ) WIDE(tf32, MMA(m16n8k8), 4, 4, 2, ) \
    DOUBLES(MMA(m8n8k4)) DOUBLES(MMA(m8n8k4) ".rz") DOUBLES(MMA(m8n8k4) ".rm") \
    DOUBLES(MMA(m8n8k4) ".rp") \
    INTEGERS(MMA(m8n8k16), 8, 2, 1, 1, ) INTEGERS(MMA(m16n8k16), 8, 4, 2, 1, ) \
    INTEGERS(MMA(m16n8k32), 8, 4, 4, 2, ) \
    INTEGERS(MMA(m8n8k32), 4, 2, 1, 1, ) INTEGERS(MMA(m16n8k32), 4, 4, 2, 1, ) \
    INTEGERS(MMA(m16n8k64), 4, 4, 4, 2, ) \
    BITS(MMA(m8n8k128), 2, 1, 1) BITS(MMA(m16n8k128), 4, 2, 1) BITS(MMA(m16n8k256), 4, 4, 2)

#define SP(shape) "mma.sp.sync.aligned." #shape ".row.col"
#define SPARSE \
    FLOATS(SP(m16n8k16), 2, 4, 2, 2, ",e,3") FLOATS(SP(m16n8k32), 2, 4, 4, 4, ",e,1") \
    WIDE(bf16, SP(m16n8k16), 4, 2, 2, ",e,1") WIDE(bf16, SP(m16n8k32), 4, 4, 4, ",e,0") \
    WIDE(tf32, SP(m16n8k8), 4, 2, 2, ",e,2") WIDE(tf32, SP(m16n8k16), 4, 4, 4, ",e,1") \
    INTEGERS(SP(m16n8k32), 8, 4, 2, 2, ",e,1") INTEGERS(SP(m16n8k64), 8, 4, 4, 4, ",e,0") \
    INTEGERS(SP(m16n8k64), 4, 4, 2, 2, ",e,1") INTEGERS(SP(m16n8k128), 4, 4, 4, 4, ",e,0")

#define WMMA(layouts, shape) "wmma.mma.sync.aligned" layouts "." #shape
#define TILES(layouts, shape, A8, B8, A16, B16) \
    PRODUCT(f16, f16, WMMA(layouts, shape) ".f16.f16", 4, 8, 8, 4, ) \
    PRODUCT(f16, f32, WMMA(layouts, shape) ".f16.f32", 4, 8, 8, 8, ) \
    PRODUCT(f16, f16, WMMA(layouts, shape) ".f32.f16", 8, 8, 8, 4, ) \
    PRODUCT(f16, f32, WMMA(layouts, shape) ".f32.f32", 8, 8, 8, 8, ) \
    WIDE(bf16, WMMA(layouts, shape), 8, A16, B16, ) \
    PRODUCT(bits, s32, WMMA(layouts, shape) ".s32.s8.s8.s32.satfinite", 8, A8, B8, 8, )
#define EVERY_TILE(layouts) \
    TILES(layouts, m16n16k16, 2, 2, 4, 4) TILES(layouts, m32n8k16, 4, 1, 8, 2) \
    TILES(layouts, m8n32k16, 1, 4, 2, 8) \
    WIDE(tf32, WMMA(layouts, m16n16k8), 8, 4, 4, ) DOUBLES(WMMA(layouts, m8n8k4))
#define WARP_PRODUCTS \
    EVERY_TILE(".row.col") EVERY_TILE(".col.row") \
    PRODUCT(bits, s32, WMMA(".row.col", m8n8k32) ".s32.u4.u4.s32", 2, 1, 1, 2, ) \
    PRODUCT(bits, s32, "wmma.mma.xor.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", \
    2, 1, 1, 2, )

#define LOAD(part, layout, what, registers, stride) \
    X(bits, bits, "wmma.load." #part ".sync.aligned." #layout "." what, \
    registers ",[%2]" stride, KEEP_D)
#define LOADS(part, what, N) LOAD(part, row, what, R##N(d), ) LOAD(part, col, what, R##N(d), )
#define STORE(layout, what, registers) \
    X(bits, bits, "wmma.store.d.sync.aligned." #layout "." what, "[%3]," registers, )
#define ACCUMULATOR(what, N) LOADS(c, what, N) STORE(row, what, R##N(c)) STORE(col, what, R##N(c))
#define MOVES_OF(shape, A8, B8, A16, B16) \
    LOADS(a, #shape ".f16", 8) LOADS(b, #shape ".f16", 8) LOADS(a, #shape ".bf16", A16) \
    LOADS(b, #shape ".bf16", B16) \
    LOADS(a, #shape ".s8", A8) LOADS(b, #shape ".u8", B8) \
    ACCUMULATOR(#shape ".f16", 4) ACCUMULATOR(#shape ".f32", 8) LOADS(c, #shape ".s32", 8)
#define MOVES_OF_DOUBLES(layout) \
    X(bits, bits, "wmma.load.a.sync.aligned." #layout ".m8n8k4.f64", \
    "{w0},[%2]", "st.f64 [%1], w0;") \
    X(bits, bits, "wmma.load.b.sync.aligned." #layout ".m8n8k4.f64", \
    "{w0},[%2]", "st.f64 [%1], w0;") \
    X(bits, bits, "wmma.load.c.sync.aligned." #layout ".m8n8k4.f64", "{w0,w1},[%2],12", KEEP_W) \
    STORE(layout, "m8n8k4.f64", "{z0,z1}")
#define ROWS(count) \
    X(bits, bits, "ldmatrix.sync.aligned.m8n8.x" #count ".shared.b16", \
    R##count(d) ",[%4]", KEEP_D) \
    X(bits, bits, "ldmatrix.sync.aligned.m8n8.x" #count ".trans.shared.b16", \
    R##count(d) ",[%4]", KEEP_D)
#define MOVES \
    MOVES_OF(m16n16k16, 2, 2, 4, 4) MOVES_OF(m32n8k16, 4, 1, 8, 2) MOVES_OF(m8n32k16, 1, 4, 2, 8) \
    LOADS(a, "m16n16k8.tf32", 4) LOADS(b, "m16n16k8.tf32", 4) ACCUMULATOR("m16n16k8.f32", 8) \
    MOVES_OF_DOUBLES(row) MOVES_OF_DOUBLES(col) \
    LOAD(a, row, "m8n8k32.s4", R1(d), ",64") LOAD(b, col, "m8n8k32.u4", R1(d), ) \
    ACCUMULATOR("m8n8k32.s32", 2) \
    LOAD(a, row, "m8n8k128.b1", R1(d), ) LOAD(b, col, "m8n8k128.b1", R1(d), ",256") \
    ROWS(1) ROWS(2) ROWS(4) X(bits, bits, "movmatrix.sync.aligned.m8n8.trans.b16", "d0,a0", KEEP_D)

#define EVERY_CASE DENSE SPARSE WARP_PRODUCTS MOVES
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

__global__ void run_case(int chosen, const u32 *in, u32 *out)
{
    __shared__ uint4 rows[32];
    int lane = threadIdx.x, index = 0;
    in += blockIdx.x * WARP_WORDS;
    out += blockIdx.x * TILE_WORDS;
    rows[lane] = reinterpret_cast<const uint4 *>(in)[lane];
    u32 row = __cvta_generic_to_shared(&rows[lane * 5 % 32]);
#define X(in_kind, acc_kind, name, operands, keep) \
    if (chosen == index++)                         \
        RUN(name " " operands, keep);
    EVERY_CASE
#undef X
}

// Warps take turns at small whole numbers, a narrow range, a wide one, the range's bottom, mostly
// zeros, and any bits.
u64 number(u32 seed, int warp, int exponent_bits, int fraction_bits, bool is_product)
{
    u64 random = (u64)mix(seed) << 32 | mix(~seed);
    u64 fraction = random & ((1ULL << fraction_bits) - 1), sign = random >> 63;
    int bias = (1 << (exponent_bits - 1)) - 1, dice = mix(seed + 1) >> 8, exponent = bias;
    switch (warp % 6) {
    case 0: fraction &= 1ULL << (fraction_bits - 1), exponent += dice % 2 + 1; break;
    case 1: exponent += dice % 4 - 2; break;
    case 2: exponent += dice % 20 - 13; break;
    case 3: exponent = is_product && warp % 12 == 3 ? bias / 2 - dice % 8 : dice % 3; break;
    case 4: exponent = dice % 4 ? fraction = 0 : dice / 4 % (bias + 8); break;
    default:
        return edgy_bits(seed, 1 + exponent_bits + fraction_bits) &
               ((2ULL << (exponent_bits + fraction_bits)) - 1);
    }
    return (sign << exponent_bits | exponent) << fraction_bits | fraction;
}

u32 word(Kind kind, int index)
{
    int warp = index / WARP_WORDS;
    bool is_product = index % LANE_WORDS < 16;
    auto pair = [&](int exponent_bits) {
        return number(4 * index, warp, exponent_bits, 15 - exponent_bits, is_product) |
               number(4 * index + 2, warp, exponent_bits, 15 - exponent_bits, is_product) << 16;
    };
    switch (kind) {
    case f16: return pair(5);
    case bf16: return pair(8);
    case tf32:
    case f32: return number(4 * index, warp, 8, 23, is_product);
    case f64: return number(index / 2 * 4, warp, 11, 52, is_product) >> index % 2 * 32;
    case s32: return warp % 2 ? mix(index) : 0x80000000 + (int(mix(index)) >> (14 + warp % 12));
    default: return mix(index);
    }
}

// Eight choices of two places in four. A tf32 takes two places.
u32 metadata(Kind kind, int index)
{
    const u32 choices[] = {0x4, 0xe, 0x8, 0x9, 0xc, 0xd};
    u32 all = 0;
    for (int i = 0; i < 8; i++)
        all = all << 4 | choices[mix(8 * index + i) % (kind == tf32 ? 2 : 6)];
    return all;
}

void check(Recording &recording, int index, Kind product, Kind sum, const char *name)
{
    Dev<u32> out(WARPS * TILE_WORDS), in(table<u32>(WARPS * WARP_WORDS, [=](int i) {
        return sum != bits && i % LANE_WORDS == 24 ? metadata(product, i)
                                                   : word(i % LANE_WORDS < 16 ? product : sum, i);
    }));
    run_case<<<WARPS, 32>>>(index, in, out);
    recording.check(name, out.host().data(), out.n * sizeof(u32));
}

int main(int argc, char **argv)
{
    Recording recording(argc, argv,
                        {
#include "matrix_instructions.golden"
                        });
    int index = 0;
#define X(in_kind, acc_kind, name, operands, keep) \
    check(recording, index++, in_kind, acc_kind, name);
    EVERY_CASE
    return recording.finish();
}
