// The store behind every part of the cache: it gives the right bytes or none, stays within its
// limit, and trusts nothing that another user could have written.
#include "base/store.h"

#include "base/cache.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

enum { BLOCK = 4096, SHARD_BYTES = 8 * BLOCK, NOBODY = 65534, DAY = 24 * 3600 };

static Arena arena;
static const char *scratch;
static Store store;

static enum { WRITES_WORK, WRITES_FILL_THE_DISK, WRITES_ARE_KILLED } writes;

ssize_t __real_write(int descriptor, const void *bytes, size_t size);

ssize_t __wrap_write(int descriptor, const void *bytes, size_t size)
{
    ssize_t count = __real_write(descriptor, bytes, writes == WRITES_WORK ? size : size / 2);
    if (writes == WRITES_ARE_KILLED)
        raise(SIGKILL);
    if (writes == WRITES_FILL_THE_DISK)
        errno = ENOSPC;
    return writes == WRITES_WORK ? count : -1;
}

static const char *in_scratch(const char *name)
{
    return arena_printf(&arena, "%s/%s", scratch, name);
}

// Root may read and write anything, so it runs the tests as somebody else.
static void act_as(uid_t user)
{
    if (getuid() == 0)
        assert_true(seteuid(0) == 0 && seteuid(user) == 0);
}

static int set_up(void **state)
{
    (void)state;
    act_as(NOBODY);
    umask(022);
    scratch = folder_make_temporary(&arena, "/tmp");
    setenv("HEDDLE_CACHE_DIR", in_scratch("cache"), true);
    store = store_open(&arena, (StoreLayout){"part", ".x", 1, SHARD_BYTES});
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    act_as(0);
    folder_remove(scratch);
    arena_release(&arena);
    return 0;
}

static StoreKey key_of(unsigned number)
{
    return XXH3_128bits(&number, sizeof number);
}

// Those below 8 take one block each.
static Bytes contents_of(unsigned number)
{
    size_t size = 100 + 500 * (size_t)number;
    return (Bytes){memset(arena_alloc(&arena, size, 1), (int)number + 1, size), size};
}

static const char *put(unsigned number)
{
    return store_put(&arena, &store, key_of(number), contents_of(number)).path;
}

// A wrong answer ends the process, since children ask too.
static bool has(unsigned number)
{
    Bytes got = store_find(&arena, &store, key_of(number)).contents, want = contents_of(number);
    if (got.data && (got.size != want.size || memcmp(got.data, want.data, want.size) != 0))
        abort();
    return got.data;
}

static Words files(const char *pattern)
{
    glob_t found = {0};
    glob(in_scratch(pattern), 0, NULL, &found);
    Words paths = {0};
    for (size_t i = 0; i < found.gl_pathc; i++)
        WORDS_ADD(&arena, &paths, arena_printf(&arena, "%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

static void make_older(const char *path, int days)
{
    struct timespec then = {.tv_sec = time(NULL) - (time_t)days * DAY};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static void processes_fill_read_and_evict_at_once(void **state)
{
    (void)state;
    enum { PROCESSES = 16, ROUNDS = 200, KEYS = 24 };
    pid_t processes[PROCESSES];
    for (unsigned i = 0; i < PROCESSES; i++) {
        assert_true((processes[i] = fork()) >= 0);
        if (processes[i])
            continue;
        unsigned seed = i, hits = 0;
        for (int round = 0; round < ROUNDS; round++) {
            unsigned number = rand_r(&seed) % KEYS;
            if (!has(number))
                put(number);
            hits += has(number);
        }
        _exit(hits ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    for (unsigned i = 0; i < PROCESSES; i++)
        assert_int_equal(process_wait(processes[i]), 0);
    assert_int_equal(files("cache/part/*/*.partial").count, 0);
    // A scan may miss a file while it is renamed, but the next one does not.
    assert_non_null(put(0));
    assert_in_range(folder_size(scratch), 1, SHARD_BYTES);
}

static void kill_a_writer(unsigned number)
{
    pid_t process = fork();
    if (process == 0) {
        writes = WRITES_ARE_KILLED;
        put(number);
        _exit(EXIT_SUCCESS);
    }
    assert_int_equal(process_wait(process), 128 + SIGKILL);
}

static void killed_writers_are_cleared_away(void **state)
{
    (void)state;
    put(1);
    kill_a_writer(1);
    kill_a_writer(2);
    assert_true(has(1) && !has(2));
    Words partial = files("cache/part/*/*.partial");
    assert_int_equal(partial.count, 2);
    make_older(partial.items[0], 1);
    put(2);
    assert_int_equal(files("cache/part/*/*.partial").count, 1);
    for (int i = 0; i < 20; i++)
        kill_a_writer(20);
    assert_in_range(folder_size(scratch), 1, SHARD_BYTES);
}

static void a_full_disk_loses_nothing(void **state)
{
    (void)state;
    put(1);
    writes = WRITES_FILL_THE_DISK;
    const char *again = put(1), *other = put(2);
    writes = WRITES_WORK;
    assert_true(!again && !other && has(1) && !has(2));
    assert_int_equal(files("cache/part/*/*").count, 1);
}

static void damage_is_a_miss(void **state)
{
    (void)state;
    const char *path = put(0);
    Bytes sound = file_read(&arena, path);
    for (size_t i = 0; i < sound.size; i++) {
        file_write(&arena, path, (Bytes){sound.data, i});
        assert_false(has(0));
        char *flipped = arena_copy(&arena, sound.data, sound.size, 1);
        flipped[i] ^= 1;
        file_write(&arena, path, (Bytes){flipped, sound.size});
        assert_false(has(0));
    }
    assert_true(truncate(path, (off_t)1 << 40) == 0 && !has(0));
    assert_true(unlink(path) == 0 && mkfifo(path, 0600) == 0 && !has(0));
    assert_true(put(0) && has(0));
}

static void the_least_recently_used_go(void **state)
{
    (void)state;
    for (unsigned number = 0; number < 8; number++)
        make_older(put(number), 10 - (int)number);
    assert_true(has(0));
    assert_non_null(put(10)); // two blocks
    for (unsigned number = 0; number < 8; number++)
        assert_int_equal(has(number), number != 1 && number != 2);
    assert_null(put(100)); // larger than the store
    assert_true(has(10));
}

static void files_are_private_under_any_umask(void **state)
{
    (void)state;
    const mode_t masks[] = {0, 0177, 0777};
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        umask(masks[i]);
        const char *path = put(1);
        assert_true(path && has(1));
        for (; strlen(path) > strlen(scratch); path = path_folder(&arena, path)) {
            struct stat status;
            assert_true(stat(path, &status) == 0 && (status.st_mode & 0777) == 0700);
        }
        folder_remove(in_scratch("cache"));
    }
}

static void assert_unused(void)
{
    assert_true(store_is_exposed(&store) && !has(1) && !put(2));
    assert_int_equal(store_lock(&arena, &store, key_of(1)), -1);
}

static void an_exposed_store_is_not_used(void **state)
{
    (void)state;
    put(1);
    const mode_t modes[] = {0720, 0702, 01777};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_int_equal(chmod(store.root, modes[i]), 0);
        assert_unused();
    }
    assert_true(chmod(store.root, 0755) == 0 && has(1));
    if (getuid() == 0) {
        act_as(0);
        assert_unused();
        act_as(NOBODY);
    }
    assert_true(rename(store.root, in_scratch("moved")) == 0 &&
                symlink(in_scratch("moved"), store.root) == 0);
    assert_unused();
    assert_int_equal(files("moved/*/*").count, 1);
}

static void links_inside_lead_nowhere(void **state)
{
    (void)state;
    const char *path = put(1), *shard = path_folder(&arena, path), *copy = in_scratch("copy");
    assert_true(rename(path, copy) == 0 && symlink(copy, path) == 0 && !has(1));
    assert_true(truncate(copy, 2L * SHARD_BYTES) == 0 && put(1) && has(1));
    folder_remove(shard);
    assert_true(symlink(scratch, shard) == 0 && !put(1));
    assert_int_equal(file_read(&arena, copy).size, 2 * SHARD_BYTES);
}

static void a_path_that_others_can_redirect_is_not_given(void **state)
{
    (void)state;
    const char *path = put(1), *cache = in_scratch("cache");
    assert_int_equal(chmod(cache, 0777), 0);
    assert_true(has(1) && !store_find(&arena, &store, key_of(1)).path && !put(2) && has(2));
    assert_true(chmod(cache, 01777) == 0 && text_equal(put(1), path));
    assert_true(rename(cache, in_scratch("moved")) == 0 && symlink("moved", cache) == 0);
    assert_non_null(text_after(put(1), in_scratch("moved/")));
}

static void a_read_only_store_still_answers(void **state)
{
    (void)state;
    const char *shard = path_folder(&arena, put(1));
    assert_true(chmod(shard, 0500) == 0 && has(1) && !put(2) && !has(2));
    assert_int_equal(chmod(shard, 0700), 0);
}

static const char *cache_with(const char *home, const char *cache_home)
{
    assert_true(!unsetenv("HEDDLE_CACHE_DIR") && !setenv("HOME", home, true) &&
                !setenv("XDG_CACHE_HOME", cache_home, true));
    const char *folder = cache_folder(&arena);
    return folder ? folder : "none";
}

static void only_the_users_own_home_is_used(void **state)
{
    (void)state;
    assert_string_equal(cache_with(scratch, ""), in_scratch(".cache/heddle"));
    assert_string_equal(cache_with(scratch, "relative"), in_scratch(".cache/heddle"));
    assert_string_equal(cache_with("", in_scratch("new")), in_scratch("new/heddle"));
    assert_string_equal(cache_with(in_scratch("missing"), ""), "none");
    assert_string_equal(cache_with("/", "/"), "none");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(processes_fill_read_and_evict_at_once),
        TEST(killed_writers_are_cleared_away),
        TEST(a_full_disk_loses_nothing),
        TEST(damage_is_a_miss),
        TEST(the_least_recently_used_go),
        TEST(files_are_private_under_any_umask),
        TEST(an_exposed_store_is_not_used),
        TEST(links_inside_lead_nowhere),
        TEST(a_path_that_others_can_redirect_is_not_given),
        TEST(a_read_only_store_still_answers),
        TEST(only_the_users_own_home_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
