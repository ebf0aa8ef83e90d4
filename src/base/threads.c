#ifdef __linux__
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#endif
#include "base/threads.h"

#include <limits.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The limits on recursion are set for this much. macOS would give a sixteenth of it. */
enum { STACK_BYTES = 8 << 20 };

/* Where a version of cgroups is mounted, and the files of its quota and period. */
typedef struct {
    const char *mount, *quota_file, *period_file;
    int period_field;
} Hierarchy;

static const Hierarchy version_1 = {"/sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us",
                                    0};
static const Hierarchy version_2 = {"/sys/fs/cgroup", "cpu.max", "cpu.max", 1};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length > 0 && (size_t)length < sizeof path ? fopen(path, "re") : NULL;
}

/* No limit reads as 0 or less, whether it is written "max" or -1 or the file is absent. */
static long long read_field(const char *folder, const char *name, int field)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    char line[64];
    const char *at = fgets(line, sizeof line, file);
    (void)fclose(file);
    for (; at && field > 0; field--)
        at = strchr(at + 1, ' ');
    return at ? strtoll(at, NULL, 10) : 0;
}

/* A container may be told the host's name for its group, and find that group at the top. */
static size_t tightest_quota(const char *root, const Hierarchy *hierarchy, const char *group)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s%s%s", root, hierarchy->mount, group);
    const size_t top = strlen(root) + strlen(hierarchy->mount);
    size_t cores = SIZE_MAX;
    while (strlen(folder) >= top) {
        const long long quota = read_field(folder, hierarchy->quota_file, 0);
        const long long period =
            read_field(folder, hierarchy->period_file, hierarchy->period_field);
        if (quota > 0 && period > 0)
            cores = smaller(cores, (size_t)((quota - 1) / period + 1));
        *strrchr(folder, '/') = '\0';
    }
    return cores;
}

static bool names_cpu(char *controllers)
{
    char *rest = NULL;
    for (char *name = strtok_r(controllers, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* Each line is NUMBER:CONTROLLERS:GROUP, and version 2's has no controllers. */
size_t threads_quota(const char *root)
{
    size_t cores = SIZE_MAX;
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return cores;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        if (!*controllers)
            cores = smaller(cores, tightest_quota(root, &version_2, group));
        else if (names_cpu(controllers))
            cores = smaller(cores, tightest_quota(root, &version_1, group));
    }
    (void)fclose(file);
    return cores;
}

size_t threads_available(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    /* A batch system may allow a job fewer cores than the machine has. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return smaller(count < 1 ? 1 : (size_t)count, threads_quota(""));
}

bool thread_start(pthread_t *thread, void *(*run)(void *context), void *context)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                         pthread_create(thread, &attributes, run, context) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void thread_await(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds)
{
    enum { NANOSECONDS = 1000000000 };
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    const long end = deadline.tv_nsec + (long)(seconds * NANOSECONDS);
    deadline.tv_sec += end / NANOSECONDS;
    deadline.tv_nsec = end % NANOSECONDS;
    pthread_cond_timedwait(condition, lock, &deadline);
}
