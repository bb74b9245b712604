// What a statically linked library or a header puts into a program, and a later driver or tool
// reads. None of these numbers may change.
#include "abi/native.h"

#include <heddle/nvtx_listener.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define ASSERT_FIELD(Type, field, offset, size)      \
    assert_int_equal(offsetof(Type, field), offset); \
    assert_int_equal(sizeof((Type){0}.field), size)

static void native_tasks_are_as_released(void **state)
{
    (void)state;
    assert_int_equal(sizeof(NativeTask), 48);
    ASSERT_FIELD(NativeTask, name, 0, 8);
    ASSERT_FIELD(NativeTask, run, 8, 8);
    ASSERT_FIELD(NativeTask, part_count, 16, 8);
    ASSERT_FIELD(NativeTask, list_ranges, 24, 8);
    ASSERT_FIELD(NativeTask, arguments, 32, 8);
    ASSERT_FIELD(NativeTask, argument_size, 40, 8);

    assert_int_equal(sizeof(NativeRange), 40);
    ASSERT_FIELD(NativeRange, start, 0, 8);
    ASSERT_FIELD(NativeRange, width, 8, 8);
    ASSERT_FIELD(NativeRange, count, 16, 8);
    ASSERT_FIELD(NativeRange, pitch, 24, 8);
    ASSERT_FIELD(NativeRange, is_read, 32, 1);
    ASSERT_FIELD(NativeRange, is_written, 33, 1);
}

static void nvtx_actions_are_as_released(void **state)
{
    (void)state;
    const int actions[] = {__HEDDLE_NVTX_MARK,        __HEDDLE_NVTX_START,      __HEDDLE_NVTX_END,
                           __HEDDLE_NVTX_PUSH,        __HEDDLE_NVTX_POP,        __HEDDLE_NVTX_KEEP,
                           __HEDDLE_NVTX_NAME_THREAD, __HEDDLE_NVTX_NAME_STREAM};
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++)
        assert_int_equal(actions[i], i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(native_tasks_are_as_released),
        cmocka_unit_test(nvtx_actions_are_as_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
