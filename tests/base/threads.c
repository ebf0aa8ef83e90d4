#include "base/threads.h"

#include "support/shell.h"

static void put(const char *path, const char *text)
{
    shell_ok("mkdir -p \"$(dirname '%s')\"", path);
    test_write_file(path, text);
}

TEST(the_tightest_quota_of_a_group_and_its_ancestors_counts)
{
    assert_true(threads_quota(".") == SIZE_MAX);
    put("proc/self/cgroup", "0::/batch/job:7\n");
    put("sys/fs/cgroup/batch/job:7/cpu.max", "max 100000\n");
    assert_true(threads_quota(".") == SIZE_MAX);
    put("sys/fs/cgroup/batch/cpu.max", "250000 100000\n");
    assert_int_equal(threads_quota("."), 3);
    put("sys/fs/cgroup/batch/job:7/cpu.max", "100000 50000\n");
    assert_int_equal(threads_quota("."), 2);
    put("sys/fs/cgroup/cpu.max", "1000 100000\n");
    assert_int_equal(threads_quota("."), 1);
}

TEST(a_container_finds_its_version_1_quota_at_the_top)
{
    put("proc/self/cgroup", "5:cpuset:/other\nnonsense\n4:cpuacct,cpu:/docker/1f\n0::/\n");
    put("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    put("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_true(threads_quota(".") == SIZE_MAX);
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(threads_quota("."), 4);
}
