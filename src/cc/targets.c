// PTX runs on every later GPU, so a long list of architectures needs only three passes: the lowest,
// the best for the CPU device, and the best that every supported Clang knows.
#include "cc/targets.h"

#include <ctype.h>
#include <stdlib.h>

enum { OLDEST = 10, DEFAULT = 75, CPU_DEVICE = 80, NEWEST_COMPILED = 90 };

// The oldest PTX that our headers allow suits the most drivers. Code for the last two needs more.
static const struct {
    uint32_t capability, ptx_version;
} COMPILED[] = {{70, 80}, {72, 80}, {75, 80}, {80, 80}, {86, 80}, {87, 80}, {89, 85}, {90, 85}};

Target target_make(uint32_t capability, bool is_specific)
{
    size_t row = 0;
    while (row + 1 < COUNT_OF(COMPILED) && COMPILED[row + 1].capability <= capability)
        row++;
    return (Target){.announced = min_u64(capability, COMPILED[row].capability),
                    .compiled = COMPILED[row].capability,
                    .ptx_version = COMPILED[row].ptx_version,
                    .is_specific = is_specific && capability == NEWEST_COMPILED};
}

static Target parse_target(Arena *arena, const char *name)
{
    const char *digits = strchr(name, '_');
    bool has_prefix =
        text_after(name, "compute_") || text_after(name, "sm_") || text_after(name, "lto_");
    if (has_prefix && isdigit((unsigned char)*++digits)) {
        char *suffix;
        unsigned long capability = strtoul(digits, &suffix, 10);
        if (capability >= OLDEST &&
            capability <= CURRENT_ARCHITECTURES[COUNT_OF(CURRENT_ARCHITECTURES) - 1] &&
            (!*suffix || text_equal(suffix, "a") || text_equal(suffix, "f")))
            return target_make(capability, *suffix == 'a');
    }
    bail_out(arena->bailout, "unknown GPU architecture '%s' (try compute_80 or sm_80)", name);
}

static void check_codes(Arena *arena, const char *list)
{
    Words codes = text_split(arena, list, "[],\"\\");
    VEC_EACH (code, &codes)
        parse_target(arena, *code);
}

static Target parse_gencode(Arena *arena, const char *gencode)
{
    const char *architecture = strstr(gencode, "arch="), *codes = strstr(gencode, "code=");
    if (!architecture || !codes)
        bail_out(arena->bailout, "-gencode takes arch=ARCH,code=CODE, not '%s'", gencode);
    size_t length = codes < architecture ? (size_t)(architecture - codes) : strlen(codes);
    check_codes(arena, arena_strndup(arena, codes, length) + strlen("code="));
    architecture += strlen("arch=");
    return parse_target(arena, arena_strndup(arena, architecture, strcspn(architecture, ",")));
}

Targets targets_requested(Arena *arena, const Options *options, uint32_t native)
{
    Targets list = {0};
    const char *name = options->architecture;
    if (name && (text_equal(name, "all") || text_equal(name, "all-major"))) {
        for (size_t i = 0; i < COUNT_OF(CURRENT_ARCHITECTURES); i++)
            VEC_PUSH(arena, &list, target_make(CURRENT_ARCHITECTURES[i], false));
    } else if (name) {
        VEC_PUSH(arena, &list,
                 text_equal(name, "native") ? target_make(native, false)
                                            : parse_target(arena, name));
    }
    VEC_EACH (code, &options->codes)
        check_codes(arena, *code);
    VEC_EACH (gencode, &options->gencodes)
        VEC_PUSH(arena, &list, parse_gencode(arena, *gencode));
    if (list.count == 0)
        VEC_PUSH(arena, &list, target_make(DEFAULT, false));
    return list;
}

static int compare_targets(const void *left, const void *right)
{
    const Target *a = left, *b = right;
    return a->announced != b->announced ? (int)a->announced - (int)b->announced
                                        : a->is_specific - b->is_specific;
}

Targets targets_reduce(Arena *arena, Targets list)
{
    qsort(list.items, list.count, sizeof *list.items, compare_targets);

    static const uint32_t limits[] = {CPU_DEVICE, NEWEST_COMPILED};
    Targets targets = {0};
    VEC_PUSH(arena, &targets, list.items[0]);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        Target best = list.items[0], last = VEC_LAST(&targets);
        VEC_EACH (target, &list)
            if (target->announced <= limits[i])
                best = *target;
        // Of two that are compiled alike, a loader could tell only one apart.
        if (best.compiled == last.compiled && best.is_specific == last.is_specific)
            targets.count--;
        VEC_PUSH(arena, &targets, best);
    }
    return targets;
}

const char *target_name(Arena *arena, Target target)
{
    return arena_printf(arena, "%u%s", target.compiled, target.is_specific ? "a" : "");
}

void targets_list(FILE *out, const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(CURRENT_ARCHITECTURES); i++)
        fprintf(out, "%s%u\n", prefix, CURRENT_ARCHITECTURES[i]);
}
