// Reads the limits of control groups from folders that are laid out as Linux's are.
#include "scenario.h"

#include "cpu/machine/quota.h"

static void put(const char *path, const char *text)
{
    path = arena_printf(&test_arena, "%s/%s", scratch, path);
    folder_make(&test_arena, path_folder(&test_arena, path));
    file_write_text(&test_arena, path, text);
}

static void expect_limits(uint64_t bytes, uint64_t cores)
{
    assert_int_equal(quota_memory(scratch), bytes);
    assert_int_equal(quota_cores(scratch), cores);
}

static void no_group_is_no_limit(void **state)
{
    (void)state;
    expect_limits(UINT64_MAX, UINT64_MAX);
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/memory.max", "max\n");
    put("sys/fs/cgroup/cpu.max", "max 100000\n");
    expect_limits(UINT64_MAX, UINT64_MAX);
}

static void container_has_its_group_at_the_top(void **state)
{
    (void)state;
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/memory.max", "1073741824\n");
    put("sys/fs/cgroup/cpu.max", "150000 100000\n");
    expect_limits(1 << 30, 2);
}

static void groups_above_count_too(void **state)
{
    (void)state;
    put("proc/self/cgroup", "0::/jobs/job 7:a/step\n");
    put("sys/fs/cgroup/jobs/memory.max", "4096000\n");
    put("sys/fs/cgroup/jobs/cpu.max", "800000 100000\n");
    put("sys/fs/cgroup/jobs/job 7:a/memory.max", "8192000\n");
    put("sys/fs/cgroup/jobs/job 7:a/step/memory.max", "max\n");
    put("sys/fs/cgroup/jobs/job 7:a/step/cpu.max", "300000 100000\n");
    put("sys/fs/cgroup/jobs/other/memory.max", "4096\n");
    expect_limits(4096000, 3);
}

static void first_version_has_a_mount_for_each_controller(void **state)
{
    (void)state;
    put("proc/self/cgroup", "5:memory:/docker/abc\n4:cpuset:/\n3:cpu,cpuacct:/batch\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct/batch/cpu.cfs_quota_us", "50000\n");
    put("sys/fs/cgroup/cpu,cpuacct/batch/cpu.cfs_period_us", "100000\n");
    expect_limits(512 << 20, 1);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, make_scratch, remove_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(no_group_is_no_limit),
        CASE(container_has_its_group_at_the_top),
        CASE(groups_above_count_too),
        CASE(first_version_has_a_mount_for_each_controller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
