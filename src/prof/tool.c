// Where the profiler joins the driver, and how it writes what it finds.
#include "driver/tool.h"

#include "prof/prof.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

DriverTable inner;

static int records = -1;

uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

// A child holds its parent's results, and perhaps the locks of its other threads.
static void start_afresh(void)
{
    inner = (DriverTable){0};
    forget_open_ranges();
}

static bool has_driver(void)
{
    return inner.cuInit;
}

static __attribute__((constructor)) void open_records(void)
{
    const char *folder = getenv(TOOL_FOLDER_VARIABLE);
    char path[PATH_MAX];
    pthread_atfork(NULL, NULL, start_afresh);
    if (folder && snprintf(path, sizeof path, "%s/" RECORDS_FILE, folder) < PATH_MAX)
        records = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

void write_record(Record record, const char *name, const char *file)
{
    static atomic_bool has_failed;
    record.process = getpid();
    record.name_size = strlen(name) + 1;
    record.file_size = strlen(file) + 1;
    struct iovec parts[] = {{&record, sizeof record},
                            {(void *)name, record.name_size},
                            {(void *)file, record.file_size}};
    size_t size = sizeof record + record.name_size + record.file_size;
    if (!has_failed && writev(records, parts, 3) != (ssize_t)size &&
        !atomic_exchange(&has_failed, true))
        complain("the profile ends here, as its temporary file cannot be written");
}

// Runs before the driver's own handlers, which were registered earlier.
static void collect_at_exit(void)
{
    if (has_driver())
        timers_collect();
}

static __attribute__((destructor)) void finish(void)
{
    end_open_ranges();
    if (has_driver())
        write_counts();
}

static bool prepare(struct CpuTool *hooks)
{
    if (records < 0) {
        complain("the profiler is started by `heddle prof`");
        return false;
    }
    watch_launches(hooks, getenv(PROF_COUNTS_VARIABLE));
    return true;
}

static void wrap(DriverTable *table, bool uses_cpu)
{
    inner = *table;
    wrap_calls(table, !uses_cpu);
    atexit(collect_at_exit);
    char name[256] = "";
    inner.cuDeviceGetName(name, sizeof name, 0);
    write_record((Record){.kind = RECORD_DEVICE}, name, "");
}

const Tool heddle_tool = {prepare, wrap};
