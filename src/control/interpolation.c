#include "control/interpolation.h"

double quadratic_through(double start, double middle, double end, double at)
{
    return (1 - at) * (1 - 2 * at) * start + 4 * at * (1 - at) * middle + at * (2 * at - 1) * end;
}

size_t interval_containing(const double *times, size_t count, double time)
{
    size_t low = 0, high = count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}
