/* How a long study tells its caller how far it has got. */
#ifndef PENDULA_STUDY_METER_H
#define PENDULA_STUDY_METER_H

/* A zeroed Meter tells nobody. */
typedef struct {
    void (*report)(void *context, double share); /* of the whole job, from 0 to 1 */
    void *context;
    double from, to; /* the part of the job in hand */
} Meter;

/* `share` is of the part in hand. */
static inline void meter_report(const Meter *meter, double share)
{
    if (meter->report)
        meter->report(meter->context, meter->from + share * (meter->to - meter->from));
}

#endif
