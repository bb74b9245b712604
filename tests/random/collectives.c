// Barriers, and operations among the members of a warp.
#include "generator.h"

// Whether every lane exists and is alive.
bool has_whole_warps(const Generator *g)
{
    return g->threads % 32 == 0 && !(g->features & EXITS);
}

void barrier(Generator *g)
{
    if (one_in(g, 3))
        observe(g, emit(g, "<bar|barrier>.red.popc.u32 <+r>, <0|0|1>, <|!><condition>;"));
    else if (!has_whole_warps(g) || !one_in(g, 3))
        emit(g, "<bar|bar|barrier>.sync <0|0|0|2>;");
    else if (g->threads <= 64 || one_in(g, 2))
        emit(g, "bar.sync 3, <?$N>;");
    else
        emit(g, "setp.lt.u32 <a=+p>, t, 64; @$a bar.sync 4, 64;");
}

typedef struct Shuffle {
    const char *mode;
    const char *source; // how the source lane follows from this one and the operand
    const char *controls;
} Shuffle;

#define CLAMPED "<31|31|0x101f|0x181f|0x1c1f>"

static const Shuffle shuffles[] = {
    {"up", "sub.u32 <a=+r>, lane,", "<0|0|0x1000|0x1800|0x1c00>"},
    {"down", "add.u32 <a=+r>, lane,", CLAMPED},
    {"bfly", "xor.b32 <a=+r>, lane,", CLAMPED},
    {"idx", "mov.u32 <a=+r>,", CLAMPED},
};

static const char *shuffle(Generator *g, const Shuffle *kind)
{
    const char *operand = emit(g, "<<?1|2|4|16|<0..31>>|<?1|8|<0..31>>|"
                                  "and.b32 <a=+r>, <<linear>|<value>>, 31; $a>");
    if (has_whole_warps(g) && text_equal(g->scope.members, "-1"))
        return emit(g, "shfl.sync.%s.b32 <+r>, <value>, %s, %s, -1;", kind->mode, operand,
                    kind->controls);

    // What comes from a lane that is not there is undefined, and is dropped.
    return emit(g,
                "vote.sync.ballot.b32 <m=+r>, always, $M; "
                "shfl.sync.%s.b32 <v=+r>, <value>, %s, %d, $M; %s %s; "
                "shr.u32 <b=+r>, $m, $a; and.b32 <c=+r>, $b, 1; mul.lo.u32 <+r>, $v, $c;",
                kind->mode, operand, kind == shuffles ? 0 : 31, kind->source, operand);
}

// Instructions meet only if their names are the same, so that choice is made apart.
typedef struct Collective {
    const Shuffle *shuffle;
    const char *text;
} Collective;

static Collective choose_collective(Generator *g)
{
    static const char *const others[] = {
        "vote.sync.ballot.b32 <+r>, <|!><condition>, $M;",
        "vote.sync.ballot.b32 <+r>, <condition>, $M;",
        "vote.sync.any.pred <a=+p>, <condition>, $M; selp.u32 <+r>, 3, 5, $a;",
        "vote.sync.all.pred <a=+p>, <condition>, $M; selp.u32 <+r>, 3, 5, $a;",
        "vote.sync.uni.pred <a=+p>, <condition>, $M; selp.u32 <+r>, 3, 5, $a;",
        "and.b32 <a=+r>, <value>, 3; match.any.sync.b32 <+r>, $a, $M;",
        "redux.sync.add.u32 <+r>, <value>, $M;",
        "redux.sync.min.s32 <+r>, <value>, $M;",
        "bar.warp.sync $M; v0",
    };
    if (one_in(g, 2))
        return (Collective){.shuffle = &shuffles[below(g, COUNT_OF(shuffles))]};
    return (Collective){.text = others[below(g, COUNT_OF(others))]};
}

static void take_part(Generator *g, Collective kind)
{
    const char *result = kind.shuffle ? shuffle(g, kind.shuffle) : emit(g, "%s", kind.text);
    if (one_in(g, 2))
        emit(g, "mov.u32 <v0|v1|i1>, %s;", result);
    observe(g, result);
}

void collective(Generator *g)
{
    take_part(g, choose_collective(g));
}

// Both sides of a divergent branch take part in one collective or barrier.
void meet_across_branches(Generator *g)
{
    Collective kind = choose_collective(g);
    if (g->scope.company == WHOLE_BLOCK && g->features & BARRIERS && one_in(g, 2))
        kind = (Collective){.text = "barrier.sync 5; v0"};
    const char *labels[2];
    labels[0] = new_name(g, "other");
    labels[1] = new_name(g, "met");
    emit(g, "@<condition> bra %s;", labels[0]);
    for (unsigned side = 0; side < 2; side++) {
        if (one_in(g, 3))
            statements(g, inner_scope(g, ALONE));
        take_part(g, kind);
        if (one_in(g, 3))
            statements(g, inner_scope(g, ALONE));
        emit(g, "bra %s;", labels[1]);
        place_label(g, labels[side]);
    }
}

// Parts the members into smaller companies: tiles, lanes with equal values, or a fixed set.
void split_warp(Generator *g)
{
    Scope scope = inner_scope(g, MEMBERS);
    const char *end = new_name(g, "rejoined");
    unsigned width = ONE_OF(g, 4, 8, 16);
    switch (below(g, 3)) {
    case 0:
        scope.members =
            emit(g, "and.b32 <a=+r>, lane, %u; shl.b32 <b=+r>, %u, $a; and.b32 <+r>, $b, $M;",
                 32 - width, (1U << width) - 1);
        break;
    case 1:
        scope.members = emit(g, "and.b32 <a=+r>, <value>, 3; match.any.sync.b32 <+r>, $a, $M;");
        break;
    default:
        scope.members = emit(g,
                             "shr.u32 <a=+r>, <m=0xffff|0xffff0000|0x55555555|0xfffffffe|0xff0>, "
                             "lane; and.b32 <b=+r>, $a, 1; setp.eq.u32 <c=+p>, $b, 0; "
                             "@$c bra %s; and.b32 <+r>, $M, $m;",
                             end);
    }
    Scope outer = g->scope;
    g->scope = scope;
    collective(g);
    g->scope = outer;
    statements(g, scope);
    place_label(g, end);
}
