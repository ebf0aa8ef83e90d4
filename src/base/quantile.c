#include "base/quantile.h"

double quantile(double *values, size_t count, double share)
{
    /* Hoare's selection. */
    const ptrdiff_t wanted = (ptrdiff_t)(share * (double)(count - 1) + 0.5);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        const double pivot = values[wanted];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                const double value = values[left];
                values[left++] = values[right];
                values[right--] = value;
            }
        }
        low = right < wanted ? left : low;
        high = left > wanted ? right : high;
    }
    return values[wanted];
}
