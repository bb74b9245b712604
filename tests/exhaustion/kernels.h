// The device code of the scenarios. Each kernel takes an address and a number.
#pragma once

#define KERNEL(name, body)                                                 \
    ".visible .entry " #name "(.param .u64 address, .param .u32 number) {" \
    ".reg .u64 a, b, c; .reg .u32 n, x; .reg .f32 f<4>; .reg .pred p;"     \
    "ld.param.u64 a, [address]; ld.param.u32 n, [number]; cvta.to.global.u64 a, a;" body "}\n"

#define PTX_HEADER ".version 7.0\n.target sm_70\n.address_size 64\n"
#define ADD_KERNEL KERNEL(add, "red.global.add.u32 [a], n;")

// clang-format off
#define KERNELS PTX_HEADER                                                                        \
    ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);\n"       \
    ".extern .func (.param .b64 block) malloc(.param .b64 size);\n"                              \
    ".extern .func free(.param .b64 block);\n"                                                   \
    ".visible .global .u32 seven = 7;\n"                                                         \
    ".visible .global .attribute(.managed) .u32 eight = 8;\n"                                    \
    ".visible .global .texref picture;\n"                                                        \
    ".global .b8 wide_number[7] = {37, 57, 57, 57, 100, 10, 0};\n" /* "%999d\n" */               \
    ADD_KERNEL                                                                                    \
    /* Each thread counts itself, and waits until `number` have. */                              \
    KERNEL(meet, "atom.global.add.u32 x, [a], 1; again: ld.volatile.global.u32 x, [a];"           \
                 "setp.lt.u32 p, x, n; @p bra again;")                                            \
    KERNEL(say, ".local .align 8 .b8 values[8]; st.local.u32 [values], n;"                        \
                "cvta.local.u64 b, values; cvta.global.u64 c, wide_number;"                       \
                "call (x), vprintf, (c, b);")                                                     \
    /* Passes the number through the heap, or adds 1 if there is no room. */                     \
    KERNEL(borrow, "call (b), malloc, (4); setp.eq.u64 p, b, 0; mov.u32 x, 1;"                    \
                   "@!p st.volatile.u32 [b], n; @!p ld.volatile.u32 x, [b];"                      \
                   "call free, (b); st.global.u32 [a], x;")                                       \
    /* The address holds a texture object, and then what lies at `number` in that texture. */    \
    KERNEL(fetch, "ld.global.u64 b, [a]; tex.1d.v4.f32.s32 {f0, f1, f2, f3}, [b, {n}];"           \
                  "st.global.f32 [a], f0;")
// clang-format on

enum { SAID_BYTES = 1000 }; // by each thread of `say`
