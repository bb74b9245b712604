// The allocator behind addresses, slabs and the kernels' heap, against a plain array of owners.
#include "cpu/memory/extents.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { UNITS = 333, FREE = -1 };

static size_t longest_gap(const int owners[UNITS])
{
    size_t longest = 0;
    for (size_t i = 0, gap = 0; i < UNITS; i++) {
        gap = owners[i] == FREE ? gap + 1 : 0;
        longest = gap > longest ? gap : longest;
    }
    return longest;
}

static void agrees_with_a_plain_array(void **state)
{
    (void)state;
    Extents extents;
    int owners[UNITS]; // the first unit of the run that each is in
    unsigned seed = 1;
    assert_true(extents_init(&extents, UNITS));
    for (int i = 0; i < UNITS; i++)
        owners[i] = FREE;
    for (int step = 0; step < 100000; step++) {
        int unit = rand_r(&seed) % UNITS;
        if (step % 16) {
            assert_int_equal(extents_give_back(&extents, unit), owners[unit] == unit);
            for (int i = UNITS - 1; i >= unit; i--)
                owners[i] = owners[i] == unit ? FREE : owners[i];
            continue;
        }
        size_t length = 1 + rand_r(&seed) % (step % 32 ? 4 : 130),
               first = extents_take(&extents, length);
        assert_int_equal(first == EXTENTS_FULL, longest_gap(owners) < length);
        for (size_t i = 0; first != EXTENTS_FULL && i < length; i++) {
            assert_int_equal(owners[first + i], FREE);
            owners[first + i] = first;
        }
    }
    assert_false(extents_give_back(&extents, UNITS));
    extents_release(&extents);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_a_plain_array)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
