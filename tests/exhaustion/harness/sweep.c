// Forks for each run, and judges what the run leaves behind.
#include "sweep.h"

#include "heap.h"

#include "base/file.h"
#include "base/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HANG_SECONDS = 120, MAX_FAILURES = 6, LAST_ATTEMPT = 3 };

const char *scratch;
bool (*recover_if_stuck)(void);

static Arena arena;
static Shortage *shortage;
static const char *log_path;

// In a run

void sweep_fail(const char *file, int line, const char *text, int status)
{
    fprintf(stderr, status ? "%s:%d: %s gave %d\n" : "%s:%d: %s is false\n", basename(file), line,
            text, status);
    _exit(EXIT_FAILURE);
}

static unsigned count_descriptors(void)
{
    unsigned count = 0;
    DIR *folder = opendir("/proc/self/fd");
    CHECK(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

// The sweep's own page is the only shared memory that should be left.
static unsigned count_shared_mappings(void)
{
    unsigned count = 0;
    FILE *maps = fopen("/proc/self/maps", "re");
    CHECK(maps);
    for (char line[PATH_MAX], access[5]; fgets(line, sizeof line, maps);)
        count += sscanf(line, "%*s %4s", access) == 1 && access[3] == 's' &&
                 (strstr(line, "/memfd:") || strstr(line, "/dev/zero"));
    fclose(maps);
    return count;
}

// Another thread may still be letting go of a task.
__attribute__((noinline)) static void check_heap(bool stack_counts)
{
    const void *frames = stack_counts ? __builtin_frame_address(0) : NULL;
    for (useconds_t pause = 1000; pause < 8 * 1000 * 1000; pause *= 4) {
        if (!heap_has_leak(frames, false))
            return;
        usleep(pause);
    }
    CHECK(!heap_has_leak(frames, true));
}

bool sweep_may_retry(int attempt)
{
    if (!shortage->refusal_count)
        return false;
    if (!shortage->lasts || attempt >= LAST_ATTEMPT - 1)
        shortage_end();
    if (recover_if_stuck && recover_if_stuck()) {
        __builtin_unwind_init(); // the scenario still holds its handles, some in registers
        check_heap(true);
        _exit(EXIT_SUCCESS);
    }
    return attempt < LAST_ATTEMPT;
}

static _Noreturn void run_scenario(const Scenario *scenario)
{
    alarm(HANG_SECONDS);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    CHECK(freopen(log_path, "w", stderr));
    CHECK(setvbuf(stderr, NULL, _IONBF, 0) == 0);
    CHECK(!scenario->setting || putenv((char *)scenario->setting) == 0);
    unsigned descriptors_at_start = count_descriptors();
    scenario->run();
    shortage_end();
    CHECK(count_descriptors() == descriptors_at_start);
    CHECK(count_shared_mappings() == 1);
    CHECK(waitpid(-1, NULL, WNOHANG) < 0);
    check_heap(false);
    _exit(EXIT_SUCCESS);
}

// The sweep

// Status 0 is not enough, since it is a fault for Heddle to call exit().
static void note_exit(void)
{
    fputs("something called exit\n", stderr);
    _exit(EXIT_FAILURE);
}

static bool passes(const Scenario *scenario, unsigned first, bool lasts)
{
    *shortage = (Shortage){.first = first, .lasts = lasts, .site_file = shortage->site_file};
    folder_make(&arena, scratch);
    fflush(NULL);
    pid_t process = fork();
    CHECK(process >= 0);
    if (process == 0) {
        atexit(note_exit);
        run_scenario(scenario);
    }
    int status = process_wait(process);
    folder_remove(scratch);
    if (status)
        printf("%s: status %d after refusing request %u%s, at %s%s\n", scenario->name, status,
               first, lasts ? " and all later" : "", shortage->first_site.line,
               file_read(&arena, log_path).data);
    return status == 0;
}

static bool sweep(const Scenario *scenario)
{
    if (!passes(scenario, UINT_MAX, false)) // this also fills the code cache
        return false;
    unsigned failures = 0, first = 0;
    do {
        first++;
        failures += !passes(scenario, first, true) || !passes(scenario, first, false);
    } while (shortage->refusal_count && failures < MAX_FAILURES);
    printf("%-28s %4u requests, %u failures\n", scenario->name, first - 1, failures);
    return first > 1 && !failures;
}

static void prepare(const char *folder, const char *site_path)
{
    shortage =
        mmap(NULL, sizeof *shortage, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(shortage != MAP_FAILED);
    shortage->site_file =
        site_path ? open(site_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    CHECK(!site_path || shortage->site_file >= 0);
    requests_init(shortage);
    scratch = arena_printf(&arena, "%s/run", folder);
    log_path = arena_printf(&arena, "%s/log", folder);
    setenv("HEDDLE_CACHE_DIR", arena_printf(&arena, "%s/cache", folder), true);
    setenv("HEDDLE_DEVICE", "cpu", true);
    setenv("HEDDLE_THREADS", "1", true); // so that runs are alike
}

int sweep_main(int argc, char **argv, const Scenario *scenarios, size_t count)
{
    Words names = {0};
    bool wants_slow = false;
    const char *site_path = NULL;
    for (int i = 1; i < argc; i++) {
        if (text_equal(argv[i], "--slow"))
            wants_slow = true;
        else if (text_equal(argv[i], "--sites") && i + 1 < argc)
            site_path = argv[++i];
        else
            WORDS_ADD(&arena, &names, argv[i]);
    }
    const char *folder = folder_make_temporary(&arena, NULL);
    prepare(folder, site_path);
    unsigned swept = 0, failed = 0;
    for (const Scenario *each = scenarios; each < scenarios + count; each++) {
        if (names.count ? !words_contain(names, each->name) : each->is_slow && !wants_slow)
            continue;
        swept++;
        failed += !sweep(each);
    }
    folder_remove(folder);
    if (swept < max_u64(names.count, 1))
        fprintf(stderr, "usage: %s [--slow] [--sites FILE] [SCENARIO]...\n", argv[0]);
    return failed || swept < max_u64(names.count, 1);
}
