// PTX that the tests wrap their fragments in.
#pragma once

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

// The body starts on line 5.
#define KERNEL(body)                                                                        \
    HEADER ".entry k(.param .u64 a) { .reg .b32 b; .reg .u32 r; .reg .f32 f; .reg .u64 u; " \
           ".reg .pred p;\n" body "\n}"
