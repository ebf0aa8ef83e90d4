/* GSL rk8pd on workload W, with atol = rtol = tol.
 * gcc -O2 gsl_w.c -o gsl_w -lgsl -lgslcblas -lm && ./gsl_w [tol] */
#include "w.h"
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <stdio.h>
#include <string.h>

enum { REPEATS = 5 };

static int rhs(double t, const double *y, double *f, void *calls)
{
    (void)t;
    ++*(long *)calls;
    w_rhs(y, f);
    return GSL_SUCCESS;
}

/* Returns the number of right-hand-side calls. */
static long solve(double tol, double t_end, double *y)
{
    long calls = 0;
    double t = 0;
    gsl_odeiv2_system sys = {rhs, NULL, 4, &calls};
    gsl_odeiv2_driver *d =
        gsl_odeiv2_driver_alloc_y_new(&sys, gsl_odeiv2_step_rk8pd, 1e-3, tol, tol);
    memcpy(y, W_Y0, sizeof W_Y0);
    if (!d || gsl_odeiv2_driver_apply(d, &t, t_end, y) != GSL_SUCCESS) {
        fprintf(stderr, "gsl failed at t=%g\n", t);
        exit(1);
    }
    gsl_odeiv2_driver_free(d);
    return calls;
}

int main(int argc, char **argv)
{
    double tol = argc > 1 ? strtod(argv[1], NULL) : 1e-12, y[4], times[REPEATS];
    long calls = 0;
    solve(tol, 10, y);
    double err = w_err10(y);
    for (int r = 0; r < REPEATS; r++) {
        double start = cpu_seconds();
        calls = solve(tol, 1e4, y);
        times[r] = cpu_seconds() - start;
    }
    printf("gsl_rk8pd tol=%g err10=%.1e cpu_s=%.4f dE=%.1e rhs_calls=%ld\n", tol, err,
           median(times, REPEATS), w_de(y), calls);
}
