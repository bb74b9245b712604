// Finds the process's groups in /proc, and reads their files where systems and containers mount
// them.
#include "cpu/machine/quota.h"

#include "cpu/machine/host.h"

#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef uint64_t LimitReader(const char *folder);

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? host_open(path) : NULL;
}

// Reads a file's leading numbers, and counts them. One that sets no limit starts with "max" or -1.
static int read_numbers(const char *folder, const char *name, int64_t *first, int64_t *second)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    int count = fscanf(file, "%" SCNd64 " %" SCNd64, first, second);
    fclose(file);
    return count > 0 && *first > 0 ? count : 0;
}

static uint64_t memory_of(const char *folder)
{
    int64_t bytes, unused;
    bool has_limit = read_numbers(folder, "memory.max", &bytes, &unused) ||
                     read_numbers(folder, "memory.limit_in_bytes", &bytes, &unused);
    return has_limit ? (uint64_t)bytes : UINT64_MAX;
}

static uint64_t cores_of(const char *folder)
{
    int64_t time, period, unused;
    bool has_limit = read_numbers(folder, "cpu.max", &time, &period) == 2 ||
                     (read_numbers(folder, "cpu.cfs_quota_us", &time, &unused) &&
                      read_numbers(folder, "cpu.cfs_period_us", &period, &unused));
    return has_limit && period > 0 ? (uint64_t)(time - 1) / period + 1 : UINT64_MAX;
}

// A container often has its own group at the top of the mount, and none of the folders between.
static uint64_t least_from(const char *root, const char *controllers, char *group,
                           LimitReader *limit_of)
{
    uint64_t least = UINT64_MAX;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *end = '\0';
        if (snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, group) <
            PATH_MAX)
            least = min_u64(least, limit_of(folder));
    }
    return least;
}

// A line is "number:controllers:group". The second version of the interface names no controllers.
static uint64_t least_limit(const char *root, const char *controller, LimitReader *limit_of)
{
    uint64_t least = UINT64_MAX;
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (rest && (!*controllers || strstr(controllers, controller)))
            least = min_u64(least, least_from(root, controllers, strsep(&rest, "\n"), limit_of));
    }
    fclose(file);
    return least;
}

uint64_t quota_memory(const char *root)
{
    return least_limit(root, "memory", memory_of);
}

uint64_t quota_cores(const char *root)
{
    return least_limit(root, "cpu", cores_of);
}
