/* Wall-clock seconds that never run backwards. */
#ifndef PENDULA_BASE_CLOCK_H
#define PENDULA_BASE_CLOCK_H

#include <math.h>

/* A deadline that does not come. */
#define CLOCK_NEVER HUGE_VAL

double clock_now(void);

/* The timeout for poll() to wake no earlier than `deadline`. */
int clock_timeout(double deadline);

#endif
