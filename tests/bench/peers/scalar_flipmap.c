/* Time to the first flip from rest, at n x n cell centres of [-pi,pi]^2: RK4, dt = 0.005, to 10 s.
 * A flip is |theta1| > pi or |theta2| > pi. No energy or symmetry short cuts are taken.
 * gcc -O2 [-DW_TWO_SINCOS] scalar_flipmap.c -o scalar_flipmap -lm && ./scalar_flipmap [n] */
#include "w.h"
#include <stdio.h>

#define PI 3.14159265358979323846
enum { MAX_STEPS = 2000 };

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 256;
    long steps = 0, flipped = 0;
    double start = cpu_seconds();
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double y[4] = {PI * (2 * i + 1 - n) / n, PI * (2 * j + 1 - n) / n, 0, 0};
            for (int k = 0; k < MAX_STEPS; k++) {
                w_rk4(y, 0.005);
                steps++;
                if (fabs(y[0]) > PI || fabs(y[1]) > PI) {
                    flipped++;
                    break;
                }
            }
        }
    double t = cpu_seconds() - start;
    printf("scalar_flipmap n=%d cpu_s=%.3f steps=%ld flipped=%ld ns_step=%.1f\n", n, t, steps,
           flipped, t / (double)steps * 1e9);
}
