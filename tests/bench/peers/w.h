/* Workload W: unit point-mass double pendulum, absolute angles from hanging.
 * State is {theta1, theta2, omega1, omega2}. */
#ifndef W_H
#define W_H
#include <math.h>
#include <stdlib.h>
#include <time.h>

#define W_G 9.81
static const double W_Y0[4] = {2.0, 2.0, 0.0, 0.0};
/* State at t = 10 s; heyoka in quad precision and mpmath agree to 25 digits. */
static const double W_REF[4] = {-0.60216261066585557, -10.501474515714521, -6.2421670950198470,
                                -4.8979696631631192};

static inline void w_rhs(const double *y, double *f)
{
#ifdef W_TWO_SINCOS /* angle-difference identities: two libm calls instead of three */
    double s1 = sin(y[0]), c1 = cos(y[0]), s2 = sin(y[1]), c2 = cos(y[1]);
    double s = s1 * c2 - c1 * s2, c = c1 * c2 + s1 * s2;
#else
    double s1 = sin(y[0]), s2 = sin(y[1]), s = sin(y[0] - y[1]), c = cos(y[0] - y[1]);
#endif
    double f1 = -s * y[3] * y[3] - 2 * W_G * s1, f2 = s * y[2] * y[2] - W_G * s2;
    double r = 1 / (2 - c * c);
    f[0] = y[2];
    f[1] = y[3];
    f[2] = (f1 - c * f2) * r;
    f[3] = (2 * f2 - c * f1) * r;
}

static inline void w_rk4(double *y, double h)
{
    double k1[4], k2[4], k3[4], k4[4], z[4];
    w_rhs(y, k1);
    for (int i = 0; i < 4; i++)
        z[i] = y[i] + 0.5 * h * k1[i];
    w_rhs(z, k2);
    for (int i = 0; i < 4; i++)
        z[i] = y[i] + 0.5 * h * k2[i];
    w_rhs(z, k3);
    for (int i = 0; i < 4; i++)
        z[i] = y[i] + h * k3[i];
    w_rhs(z, k4);
    for (int i = 0; i < 4; i++)
        y[i] += h / 6 * (k1[i] + 2 * (k2[i] + k3[i]) + k4[i]);
}

static inline double w_energy(const double *y)
{
    return y[2] * y[2] + 0.5 * y[3] * y[3] + y[2] * y[3] * cos(y[0] - y[1]) - 2 * W_G * cos(y[0]) -
           W_G * cos(y[1]);
}

static inline double w_de(const double *y)
{
    return fabs(w_energy(y) - w_energy(W_Y0)) / (3 * W_G);
}

static inline double w_err10(const double *y)
{
    double e = 0;
    for (int i = 0; i < 4; i++)
        e = fmax(e, fabs(y[i] - W_REF[i]));
    return e;
}

static inline double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static inline int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static inline double median(double *v, int n)
{
    qsort(v, (size_t)n, sizeof *v, by_value);
    return v[n / 2];
}
#endif
