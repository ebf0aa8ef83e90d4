/* The period of a signal, from its swings: the stretches from one turning point to the next.
 *
 * A swing is timed by the mean of the instants at which it passes each level on its way. That needs
 * no reference level, holds still if the swing is scaled or shifted, and is as sharp for a flat
 * peak, a rest or a jump as for a sine. */
#ifndef PENDULA_STUDY_PERIOD_H
#define PENDULA_STUDY_PERIOD_H

#include "base/text.h"

typedef struct SwingRecord SwingRecord;

/* NULL without memory. Only the latest few thousand swings are kept. */
SwingRecord *swings_create(void);
void swings_destroy(SwingRecord *swings);

/* The signal's next point, and its mean since the one before. Every turning point must be one. */
void swings_add(SwingRecord *swings, double time, double value, double mean);

/* The greatest value so far, less the least. */
double swings_range(const SwingRecord *swings);

/* The length of the last cycle of a signal that repeats, or that steadily dies away or grows. If
 * there is none it is NaN, and the reason goes to `remark`; so does a warning that it is still
 * changing, or was seen only once. Either reads on from the signal's name. */
double swings_period(const SwingRecord *swings, Text *remark);

#endif
