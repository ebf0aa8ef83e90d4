#include "base/clock.h"

#include <time.h>

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int clock_timeout(double deadline)
{
    const double longest_ms = 1e9;
    if (deadline == CLOCK_NEVER)
        return -1;
    return (int)fmin(fmax(ceil(1e3 * (deadline - clock_now())), 0), longest_ms);
}
