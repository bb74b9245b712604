// The fuzzer's seeds are valid, and each kind of input that it found is refused.
#include "ptx_target.h"

#include "base/file.h"

#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void seeds_are_accepted(void **state)
{
    (void)state;
    Arena arena = {0};
    glob_t seeds;
    assert_int_equal(glob(SEED_FOLDER "/*.ptx", 0, NULL, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        Bytes text = file_read(&arena, seeds.gl_pathv[i]);
        PtxError error = parse_and_verify(text.data, text.size);
        if (error.status != PTX_OK)
            fail_msg("%s: %s", seeds.gl_pathv[i], error.message);
        for (size_t length = 0; length < text.size; length++)
            parse_and_verify(text.data, length);
    }
    globfree(&seeds);
    arena_release(&arena);
}

static void findings_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *body, *message;
    } findings[] = {
        {".reg .pred p; .reg .u32 r; .local .u32 a[2]; ld.local.u32 r, a[p];", "index"},
        {".reg .v2 .u32 v; .local .u32 a[2]; ld.local.u32 v.x, a[v];", "index"},
        {".reg .v2 .pred p; @p ret;", "guard"},
        {".reg .f64 f; s: .callprototype _; call f, s;", "cannot be called"},
        {".reg .v4 .f32 v; .reg .u64 t; tex.1d.v4.f32.f32 v, [t, v.x], [v];", "not an address"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(findings); i++) {
        char *text =
            arena_printf(&arena, ".version 8.0 .target sm_80 .entry k() { %s }", findings[i].body);
        PtxError error = parse_and_verify(text, strlen(text));
        if (error.status != PTX_INVALID || !strstr(error.message, findings[i].message))
            fail_msg("%s gave \"%s\"", findings[i].body, error.message);
    }
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_are_accepted),
        cmocka_unit_test(findings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
