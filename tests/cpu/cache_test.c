// The disk cache of kernels: whatever state it is in, the answer is right.
#include "cpu/module/code.h"
#include "scenario.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void compute(void)
{
    open_device();
    uint32_t *words = new_words(2);
    *(float *)&words[1] = 6;
    OK(launch("add", 3, NULL, words, 14));
    OK(launch("third", 1, NULL, words + 1, 0));
    OK(cuCtxSynchronize());
    CHECK(words[0] == 42 && *(float *)&words[1] == 2);
}

static void compute_without_compiling(void)
{
    struct rusage children;
    compute();
    getrusage(RUSAGE_CHILDREN, &children);
    CHECK(children.ru_maxrss == 0);
    CHECK(!strstr(file_read(&test_arena, "/proc/self/maps").data, "LLVM"));
}

static const char *kernels_path(const char *rest)
{
    return arena_printf(&test_arena, "%s/kernels%s", scratch, rest);
}

// Asserts how many files the cache holds, and gives the path of one.
static const char *entry(size_t index, size_t expected_count)
{
    glob_t found = {0};
    glob(kernels_path("/*/*"), 0, NULL, &found);
    assert_int_equal(found.gl_pathc, expected_count);
    const char *path =
        index < expected_count ? arena_printf(&test_arena, "%s", found.gl_pathv[index]) : NULL;
    globfree(&found);
    return path;
}

static void processes_fill_it_together(void **state)
{
    (void)state;
    pid_t processes[4];
    struct stat status;
    for (size_t i = 0; i < COUNT_OF(processes); i++)
        processes[i] = scenario_start(compute, NULL);
    for (size_t i = 0; i < COUNT_OF(processes); i++)
        assert_string_equal(scenario_finish(processes[i], 0), "");
    entry(0, 2);
    assert_true(stat(kernels_path(""), &status) == 0 && (status.st_mode & 0777) == 0700);
    scenario_run(compute_without_compiling, NULL);
    scenario_run(compute, "HEDDLE_DISABLE=all"); // other code, and so other entries
    entry(0, 4);
}

static void damaged_entries_are_replaced(void **state)
{
    (void)state;
    scenario_run(compute, NULL);
    const char *first = entry(0, 2), *second = entry(1, 2);
    Bytes bytes = file_read(&test_arena, first);
    file_write(&test_arena, second, bytes); // sound, but another kernel's
    assert_int_equal(truncate(first, bytes.size / 2), 0);
    scenario_run(compute, NULL);
    ((char *)bytes.data)[bytes.size / 3] ^= 1;
    file_write(&test_arena, first, bytes);
    file_write_text(&test_arena, second, "");
    scenario_run(compute, NULL);
    scenario_run(compute_without_compiling, NULL);
}

static void compute_with_no_home(void)
{
    CHECK(!unsetenv("HEDDLE_CACHE_DIR") && !unsetenv("XDG_CACHE_HOME") && !unsetenv("HOME"));
    signal(SIGCHLD, SIG_IGN); // as a daemon may, so that no child can be waited for
    compute();
}

static void kernels_run_without_it(void **state)
{
    (void)state;
    scenario_run(compute_with_no_home, NULL);
    scenario_run(compute, "HEDDLE_CACHE_DIR=/proc/read only");
    assert_true(mkdir(kernels_path(""), 0) == 0 && chmod(kernels_path(""), 0777) == 0);
    assert_non_null(strstr(scenario_run(compute, NULL), "other users can write there"));
    entry(0, 0);
}

static void compute_and_lose_the_cache(void)
{
    compute();
    folder_remove(kernels_path(""));
    compute();
}

// An entry that is dropped between its check and its load takes the same way.
static void entries_load_without_their_files(void **state)
{
    (void)state;
    scenario_run(compute_and_lose_the_cache, NULL);
    assert_int_equal(chmod(scratch, 0777), 0); // so that their paths cannot be trusted
    assert_string_equal(scenario_run(compute_without_compiling, NULL), "");
}

static void old_files_make_way(void **state)
{
    (void)state;
    assert_int_equal(mkdir(kernels_path(""), 0700), 0);
    for (int shard = 0; shard < CACHE_SHARD_COUNT; shard++) {
        const char *folder = kernels_path(arena_printf(&test_arena, "/%x", shard));
        const char *path = arena_printf(&test_arena, "%s/half-written", folder);
        folder_make(&test_arena, folder);
        file_write_text(&test_arena, path, "");
        assert_int_equal(truncate(path, CACHE_SHARD_BYTES), 0);
    }
    scenario_run(compute, NULL);
    glob_t found;
    assert_int_equal(glob(kernels_path("/*/*.so"), 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 2);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_int_not_equal(access(arena_printf(&test_arena, "%s/half-written",
                                                 path_folder(&test_arena, found.gl_pathv[i])),
                                    F_OK),
                             0);
    globfree(&found);
}

#define WITH_EMPTY_CACHE(test) cmocka_unit_test_setup_teardown(test, make_scratch, remove_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_EMPTY_CACHE(processes_fill_it_together),
        WITH_EMPTY_CACHE(damaged_entries_are_replaced),
        WITH_EMPTY_CACHE(kernels_run_without_it),
        WITH_EMPTY_CACHE(entries_load_without_their_files),
        WITH_EMPTY_CACHE(old_files_make_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
