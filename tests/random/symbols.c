// The grammar of expressions. No rule divides by zero, overflows a division, leaves the assembler
// free to fuse, or shows the bits of a NaN.
#include "generator.h"

#include <err.h>

// Numbers

static const Rule aligned[] = {{1, "<2|4|8|16|16|32|32|64|128|256>"}, {0}};
static const Rule low_mask[] = {{1, "<1|3|7|15|15|31|31|63|255>"}, {0}};

static const Rule edge[] = {
    {3, "<0x7fffffff|0x7ffffff0|0x7fffffe0|0x7fffffd3|0x7fffffc0|0x80000000|0x80000010>"},
    {3, "<-1|-5|-16|-32|-33|-64|-256>"},
    {1, "<0x70|0x7f|0xe0|0xf5|0x7fe0|0x7ff5|0xffe0|0xfff0|0x10000|0x4000000|0x8000000|0x40000000>"},
    {0},
};

static const Rule number[] = {
    {3, "<0..40>"}, {3, "<aligned>"}, {2, "<low_mask>"}, {1, "<48|96|47|95>"}, {3, "<edge>"}, {0},
};

// The same in all threads of a block

static const Rule uniform[] = {
    {6, "<u0|$U>"},
    {3, "mov.u32 <+r>, <?<number>>;"},
    {3, "mov.u32 <+r>, <%ctaid.x|%ctaid.x|%ctaid.y|%ntid.x|%ntid.y|%nctaid.x>;"},
    {3, "<add.u32|sub.u32|mul.lo.u32|xor.b32|or.b32|and.b32> <+r>, <uniform>, <?<number>>;"},
    {2, "<add.u32|mul.lo.u32|min.s32|max.u32> <+r>, <uniform>, <uniform>;"},
    {3, "shl.b32 <+r>, <uniform>, <1..7>;"},
    {1, "and.b32 <a=+r>, <uniform>, 63; mad.wide.u32 <b=+q>, $a, 4, in; ld.global.u32 <+r>, [$b];"},
    {1, "selp.u32 <+r>, <uniform>, <number>, <uniform_condition>;"},
    {0},
};

static const Rule uniform_condition[] = {
    {3, "and.b32 <a=+r>, <uniform>, <1|1|2|3>; setp.<eq|ne>.u32 <+p>, $a, 0;"},
    {2, "setp.<order> <+p>, <uniform>, <?<0..3>|<number>>;"},
    {0},
};

// What the shape analysis may or may not prove to be linear in the lane

static const Rule linear[] = {
    {8, "<t|t|x|x|y|lane|gid|i0|i0|i1|$I>"},
    {1, "mov.u32 <+r>, <%tid.z|%lanemask_lt>;"},
    {2, "<uniform>"},
    {6, "<add|add|sub>.u32 <+r>, <linear>, <<?<number>>|<uniform>|<linear>>;"},
    {1, "sub.u32 <+r>, <?<number>>, <linear>;"},
    {1, "<neg.s32|not.b32|abs.s32> <+r>, <linear>;"},
    {3, "mul.lo.u32 <+r>, <linear>, <<?<number>>|<uniform>>;"},
    {3, "mad.lo.u32 <+r>, <<linear>|<uniform>>, <?<aligned>|<number>>, <linear>;"},
    {3, "shl.b32 <+r>, <linear>, <?<0..6>|<0..6>|<24..33>>;"},
    {4, "shr.<u32|s32> <+r>, <linear>, <?<0..6>|<0..6>|<24..33>>;"},
    {6, "<and|and|or|xor>.b32 <+r>, <linear>, <<number>|<low_mask>|<aligned>|<uniform>>;"},
    {1, "<and|or|xor>.b32 <+r>, <linear>, <linear>;"},
    {4, "<div|rem>.<u32|u32|s32> <+r>, <linear>, <?<aligned>|<aligned>|<3|7|24|48|96|160>>;"},
    {1, "<min|max>.<u32|s32> <+r>, <linear>, <?<number>>;"},
    {2, "selp.u32 <+r>, <linear>, <linear>, <<uniform_condition>|<condition>>;"},
    {2, "cvt.<u32.u16|s32.s16|u32.u8|s32.s8> <+r>, <linear>;"},
    {1, "cvt.<u32.u16|s32.s16> <+r>, <half>;"},
    {2, "cvt.u32.u64 <+r>, <wide>;"},
    {2, "mov.b64 {<+r>, <+r>}, <wide>;"},
    {1, "bfe.<u32|s32> <+r>, <linear>, <0..6>, <1..8>;"},
    {0},
};

static const Rule half[] = {
    {1, "cvt.u16.u32 <+h>, <linear>;"},
    {3, "<add.u16|sub.u16|mul.lo.u16|and.b16|xor.b16|min.s16> <+h>, <half>, "
        "<<1..40>|0x7ff0|0xffe0|0x800|<half>>;"},
    {1, "<shl.b16|shr.u16|shr.s16> <+h>, <half>, <0..17>;"},
    {0},
};

static const Rule wide[] = {
    {5, "<w0|cvt.<u64.u32|s64.s32> <a=+q>, <linear>; $a>"},
    {3, "mul.wide.<u32|s32> <+q>, <linear>, <?<number>>;"},
    {1, "mad.wide.<u32|s32> <+q>, <linear>, <?<number>>, <wide>;"},
    {4, "<add.u64|add.u64|sub.u64|mul.lo.u64|and.b64|or.b64|xor.b64> <+q>, <wide>, "
        "<<number>|<wide>|<0x100000000|0xffffffe0|0x7fffffffffffffe0>>;"},
    {3, "<shl.b64|shr.u64|shr.s64> <+q>, <wide>, <?<0..6>|<26..33>|<58..65>>;"},
    {1, "<div|rem>.<u64|s64> <+q>, <wide>, <<aligned>|3|96>;"},
    {1, "mov.b64 <+q>, {<linear>, <value>};"},
    {1, "selp.u64 <+q>, <wide>, <wide>, <condition>;"},
    {0},
};

// Anything

static const Rule value[] = {
    {6, "<v0|v1|sum|i0>"},
    {6, "<linear>"},
    {6, "<add.u32|sub.u32|mul.lo.u32|mul.hi.u32|mul.hi.s32|xor.b32|and.b32|or.b32|min.s32|max.u32> "
        "<+r>, <value>, <<value>|<number>>;"},
    {1, "and.b32 <a=+r>, <value>, 63; <shl.b32|shr.u32|shr.s32> <+r>, <value>, $a;"},
    {1, "and.b32 <a=+r>, <value>, 255; add.u32 <b=+r>, $a, 1; "
        "<div|rem>.<u32|s32> <+r>, <value>, $b;"},
    {1, "<popc|clz|brev>.b32 <+r>, <value>;"},
    {2, "selp.u32 <+r>, <value>, <<value>|<number>>, <condition>;"},
    {2, "mov.b32 <a=+r>, <single>; setp.nan.f32 <b=+p>, $a, $a; selp.u32 <+r>, 1, $a, $b;"},
    {1, "cvt.<rzi|rni|rmi|rpi>.<s32|u32>.f64 <+r>, <double>;"},
    {0},
};

static const Rule single[] = {
    {1, "cvt.rn.f32.<s32|u32> <+r>, <value>;"},
    {3, "<add.rn|sub.rn|mul.rn|div.rn|min|max>.f32 <+r>, <single>, "
        "<<single>|0f3dcccccd|0fc0400000>;"},
    {1, "fma.rn.f32 <+r>, <single>, <single>, <single>;"},
    {1, "<sqrt.rn|neg|abs>.f32 <+r>, <single>;"},
    {1, "cvt.rn.f32.f64 <+r>, <double>;"},
    {0},
};

// Always finite.
static const Rule double_[] = {
    {1, "cvt.rn.f64.<s32|u32> <+q>, <value>;"},
    {2, "<add|sub|mul>.rn.f64 <+q>, <double>, <<double>|0d3fb999999999999a>;"},
    {0},
};

static const Rule order[] = {{1, "<lt|le|gt|ge>.<u32|s32>"}, {0}};

static const Rule condition[] = {
    {4, "and.b32 <a=+r>, <v0|v1|sum|t|i0>, <1|2|3|4|16|32>; setp.<eq|ne>.u32 <+p>, $a, 0;"},
    {1, "p0"},
    {4, "setp.<order> <+p>, <t|x|lane|gid>, <?<aligned>|<low_mask>|<0..70>>;"},
    {5, "setp.<order> <+p>, <linear>, <<?<number>>|<uniform>|<linear>>;"},
    {1, "setp.<order> <+p>, <uniform>, <linear>;"},
    {2, "setp.<eq|ne>.u32 <+p>, <linear>, <<0..3>|<linear>>;"},
    {1, "setp.<lt|le|gt|ge>.<u64|s64> <+p>, <wide>, <<number>|<wide>>;"},
    {1, "setp.<order> <+p>, <value>, <value>;"},
    {1, "setp.<lt|geu|ne>.f32 <+p>, <single>, <single>;"},
    {2, "<and|or|xor>.pred <+p>, <condition>, <condition>;"},
    {1, "not.pred <+p>, <condition>;"},
    {2, "<uniform_condition>"},
    {0},
};

// Below 1024.
static const Rule coordinate[] = {
    {6, "<t|t|x|x|y|lane>"},
    {3, "<shr.u32 <a=+r>, <t|x>, <1..5>|and.b32 <a=+r>, <t|x>, <low_mask>>; $a"},
    {1, "<div|rem>.u32 <+r>, t, <?<aligned>|<3..24>>;"},
    {1, "xor.b32 <+r>, <coordinate>, <<low_mask>|<aligned>>;"},
    {2, "sub.u32 <+r>, 1023, <coordinate>;"},
    {2, "and.b32 <+r>, <<uniform>|$I>, <low_mask>;"},
    {2, "and.b32 <+r>, <<linear>|<value>>, <1023|1023|<low_mask>>;"},
    {1, "min.u32 <+r>, <linear>, <?<0..200>>;"},
    {0},
};

// Below INDEX_LIMIT.
static const Rule index_[] = {
    {4, "<coordinate>"},
    {2, "add.u32 <+r>, <coordinate>, <<coordinate>|<?<0..40>>>;"},
    {1, "mul.lo.u32 <+r>, <coordinate>, <?<0..5>|32>;"},
    {3, "mad.lo.u32 <+r>, <coordinate>, <?<0..31>|8|16>, <coordinate>;"},
    {0},
};

// Linear in most warps, and below INDEX_LIMIT.
static const Rule edged[] = {
    {2, "add.u32 <a=+r>, <gid|t|x>, <?<-40..40>>; max.s32 <b=+r>, $a, 0; "
        "min.s32 <+r>, $b, <?<0..300>>;"},
    {1, "min.u32 <+r>, <linear>, <?<0..300>>;"},
    {3, "rem.u32 <+r>, <<shifted>|<linear>>, <?<1..200>|64|96>;"},
    {1, "<rem|div>.s32 <a=+r>, <shifted>, <?<60..200>|-70>; and.b32 <+r>, $a, 1023;"},
    {2, "and.b32 <+r>, <<shifted>|<linear>>, <?63|127|255|1023|0x1f0|0>;"},
    {1, "div.u32 <a=+r>, <b=shifted>, <c=?<60..200>>; rem.u32 <d=+r>, $b, $c; "
        "and.b32 <e=+r>, $a, 63; mad.lo.u32 <+r>, $e, 256, $d;"},
    {1, "mul.hi.u32 <a=+r>, gid, 0x51eb851f; shr.u32 <b=+r>, $a, 6; add.u32 <+r>, $b, t;"},
    {1, "shr.u32 <a=+r>, <shifted>, <6..9>; and.b32 <b=+r>, $a, 255; add.u32 <+r>, $b, x;"},
    {3, "selp.u32 <+r>, <<index>|<edged>>, <<index>|<0..9>>, <condition>;"},
    {0},
};

static const Rule shifted[] = {{1, "<add|add|sub>.u32 <+r>, <gid|t|i0>, <?<number>>;"}, {0}};

// A different number for each thread of a block, below twice their count plus 32.
static const Rule slot[] = {
    {6, "t"},
    {2, "sub.u32 <+r>, <?$N>, t;"},
    {1, "add.u32 <+r>, t, <?<1..31>>;"},
    {2, "xor.b32 <+r>, t, <1|3|7|8|15|16|31|<1..31>>;"},
    {1, "add.u32 <a=+r>, t, <1..40>; rem.u32 <+r>, $a, <?$N>;"},
    {1, "mul.lo.u32 <a=+r>, t, 1031; rem.u32 <+r>, $a, $N;"},
    {1, "shr.u32 <a=+r>, t, 4; and.b32 <b=+r>, t, 15; mad.lo.u32 <+r>, $a, <?<16..32>>, $b;"},
    {1, "shr.u32 <a=+r>, t, 3; add.u32 <+r>, t, $a;"},
    {2, "mov.u32 <a=+r>, %ntid.y; mov.u32 <b=+r>, %ntid.z; mov.u32 <c=+r>, %tid.z; "
        "mad.lo.u32 <d=+r>, x, $a, y; mad.lo.u32 <+r>, $d, $b, $c;"},
    {0},
};

const Rule *find_symbol(const char *name, size_t length)
{
    static const struct {
        const char *name;
        const Rule *rules;
    } symbols[] = {
        {"aligned", aligned}, {"low_mask", low_mask},   {"edge", edge},
        {"number", number},   {"uniform", uniform},     {"uniform_condition", uniform_condition},
        {"linear", linear},   {"half", half},           {"wide", wide},
        {"value", value},     {"single", single},       {"double", double_},
        {"order", order},     {"condition", condition}, {"coordinate", coordinate},
        {"index", index_},    {"edged", edged},         {"shifted", shifted},
        {"slot", slot},
    };
    for (unsigned i = 0; i < COUNT_OF(symbols); i++)
        if (strlen(symbols[i].name) == length && !strncmp(symbols[i].name, name, length))
            return symbols[i].rules;
    errx(2, "no symbol is called %.*s", (int)length, name);
}
