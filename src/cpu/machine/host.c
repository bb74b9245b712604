// Reads the machine's size and the user's settings.
#include "cpu/machine/host.h"

#include "base/shortage.h"
#include "cpu/machine/quota.h"
#include "cpu/memory/region.h"

#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

Host host;

FILE *host_open(const char *path)
{
    FILE *file = fopen(path, "re");
    host.is_unread |= !file && is_shortage(errno);
    return file;
}

static uint64_t cores_of(pid_t process)
{
    cpu_set_t allowed;
    uint64_t cores = sched_getaffinity(process, sizeof allowed, &allowed) == 0
                         ? CPU_COUNT(&allowed)
                         : sysconf(_SC_NPROCESSORS_ONLN);
    return min_u64(cores, quota_cores(""));
}

// How many processes of one job a launcher has put on this machine.
static uint64_t local_ranks(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                            "MV2_COMM_WORLD_LOCAL_SIZE", "LOCAL_WORLD_SIZE",
                                            "SLURM_STEP_TASKS_PER_NODE"};
    const char *count = NULL;
    for (size_t i = 0; i < COUNT_OF(variables) && !count; i++)
        count = getenv(variables[i]);
    return count ? strtoul(count, NULL, 10) : 1;
}

// Ranks share their launcher's cores, whether or not it has bound each to some.
static unsigned usable_cores(void)
{
    uint64_t cores = cores_of(0), ranks = local_ranks();
    if (ranks > 1)
        cores = min_u64(cores, cores_of(getppid()) / ranks);
    return min_u64(max_u64(cores, 1), HOST_MAX_THREADS);
}

static uint64_t usable_memory(void)
{
    uint64_t size = min_u64(sysconf(_SC_PHYS_PAGES) * host.page_size, quota_memory(""));
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        size = min_u64(size, limit.rlim_cur);
    size = min_u64(size, address_space_share());
    // Programs take all the memory that a device offers, and the host needs some too.
    return size / 4 * 3 & ~low_bits(21);
}

// Leaves `count` alone if the variable is unset or empty.
static bool read_count(const char *variable, unsigned limit, unsigned *count)
{
    const char *text = getenv(variable);
    if (!text || !*text)
        return true;
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > limit) {
        report("%s is '%s', but must be a number from 1 to %u", variable, text, limit);
        return false;
    }
    *count = value;
    return true;
}

bool host_init(void)
{
    host.page_size = sysconf(_SC_PAGESIZE);
    host.threads = host.cores = usable_cores();
    host.device_count = 1;
    host.memory_size = usable_memory();
    host.processor = processor_read();
    return read_count("HEDDLE_THREADS", HOST_MAX_THREADS, &host.threads) &&
           read_count("HEDDLE_CPU_DEVICES", HOST_MAX_DEVICES, &host.device_count);
}

uint64_t host_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

void report(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "heddle: %s\n", line);
}
