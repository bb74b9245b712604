// The code container: its exact bytes, the choice of image, and damaged input.
#include "base/container.h"

#include "base/util.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// Version 1 as released. Executables hold these bytes, so they never change.
static const char GOLDEN[] = "\x89HEDDLE\0"
                             "\1\0\0\0\2\0\0\0\x60\0\0\0\0\0\0\0"
                             "\1\0\0\0\x4b\0\0\0\x48\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"
                             "\1\0\1\0\x5a\0\0\0\x50\0\0\0\0\0\0\0\x08\0\0\0\0\0\0\0"
                             "old\0\0\0\0\0"
                             "specific\0\0\0\0\0\0\0\0";
enum { GOLDEN_SIZE = sizeof GOLDEN - 1 };

static void writes_the_released_bytes(void **state)
{
    (void)state;
    const Image images[] = {{IMAGE_PTX, 75, false, "old", 3}, {IMAGE_PTX, 90, true, "specific", 8}};
    char bytes[GOLDEN_SIZE];
    assert_int_equal(container_size(images, 2), GOLDEN_SIZE);
    container_write(bytes, images, 2);
    assert_memory_equal(bytes, GOLDEN, GOLDEN_SIZE);
}

static void reads_the_released_bytes(void **state)
{
    (void)state;
    Container container;
    assert_int_equal(container_open(&container, GOLDEN, CONTAINER_SIZE_UNKNOWN), CONTAINER_OK);
    assert_int_equal(container.size, GOLDEN_SIZE);
    assert_int_equal(container.image_count, 2);
    Image image = container_image(&container, 1);
    assert_int_equal(image.kind, IMAGE_PTX);
    assert_int_equal(image.target, 90);
    assert_true(image.is_specific);
    assert_int_equal(image.size, 8);
    assert_string_equal(image.bytes, "specific");
    assert_int_equal(container_pick(&container, IMAGE_BITCODE, 90, &image), CONTAINER_NO_IMAGE);
}

static void picks_the_best_fit(void **state)
{
    (void)state;
    const Image images[] = {{IMAGE_PTX, 90, true, "90a", 3},
                            {IMAGE_PTX, 60, false, "60", 2},
                            {IMAGE_BITCODE, 86, false, "other", 5},
                            {IMAGE_PTX, 90, false, "90", 2},
                            {IMAGE_PTX, 80, false, "80", 2}};
    const struct {
        uint32_t capability;
        const char *want;
    } cases[] = {{52, "60"}, {75, "60"}, {80, "80"}, {89, "80"}, {90, "90a"}, {120, "90"}};

    char bytes[256];
    Container container;
    container_write(bytes, images, COUNT_OF(images));
    assert_int_equal(container_open(&container, bytes, sizeof bytes), CONTAINER_OK);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Image image;
        assert_int_equal(container_pick(&container, IMAGE_PTX, cases[i].capability, &image),
                         CONTAINER_OK);
        assert_string_equal(image.bytes, cases[i].want);
    }
}

static void refuses_bad_input(void **state)
{
    (void)state;
    Container container;
    assert_int_equal(container_open(&container, "", CONTAINER_SIZE_UNKNOWN), CONTAINER_FOREIGN);
    for (size_t size = 8; size < GOLDEN_SIZE; size++)
        assert_int_equal(container_open(&container, GOLDEN, size), CONTAINER_DAMAGED);

    const struct {
        size_t offset;
        ContainerStatus want;
    } cases[] = {{1, CONTAINER_FOREIGN},  {8, CONTAINER_TOO_NEW},  {15, CONTAINER_DAMAGED},
                 {23, CONTAINER_DAMAGED}, {39, CONTAINER_DAMAGED}, {47, CONTAINER_DAMAGED},
                 {75, CONTAINER_DAMAGED}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char bytes[sizeof GOLDEN];
        memcpy(bytes, GOLDEN, sizeof bytes);
        bytes[cases[i].offset] = '\xff';
        assert_int_equal(container_open(&container, bytes, GOLDEN_SIZE), cases[i].want);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_the_released_bytes),
        cmocka_unit_test(reads_the_released_bytes),
        cmocka_unit_test(picks_the_best_fit),
        cmocka_unit_test(refuses_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
