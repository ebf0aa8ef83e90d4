/* Hand-written RK4, dt = 1e-3, on workload W.
 * gcc -O2 [-DW_TWO_SINCOS] scalar_rk4_w.c -o scalar_rk4_w -lm && ./scalar_rk4_w */
#include "w.h"
#include <stdio.h>
#include <string.h>

enum { REPEATS = 3, STEPS_10S = 10000, STEPS = 10000000 };

static void solve(long steps, double *y)
{
    memcpy(y, W_Y0, sizeof W_Y0);
    for (long i = 0; i < steps; i++)
        w_rk4(y, 1e-3);
}

int main(void)
{
    double y[4], times[REPEATS];
    solve(STEPS_10S, y);
    double err = w_err10(y);
    for (int r = 0; r < REPEATS; r++) {
        double start = cpu_seconds();
        solve(STEPS, y);
        times[r] = cpu_seconds() - start;
    }
    double t = median(times, REPEATS);
    printf("scalar_rk4 dt=0.001 err10=%.1e cpu_s=%.3f dE=%.1e ns_step=%.1f\n", err, t, w_de(y),
           t / STEPS * 1e9);
}
