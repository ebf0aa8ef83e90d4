/* One measured column, with what can be learnt from it without a model. */
#ifndef PENDULA_FIT_CHANNEL_H
#define PENDULA_FIT_CHANNEL_H

#include "base/arena.h"
#include "sim/measurements.h"

typedef struct {
    size_t column;        /* of the model */
    const double *values; /* for each row of the file, or NaN */
    bool is_angle;
    bool wraps;   /* as in MeasuredSeries */
    bool *spikes; /* for each row: it is far out of line with its neighbours */

    /* The cells that are not empty, unwrapped and with the spikes smoothed away. */
    size_t count;
    double *times, *clean;

    double median;
    double spread;      /* the standard deviation, which may be 0 */
    double scale;       /* the same, but positive, and at most a radian for an angle */
    double noise;       /* from row to row */
    double least_noise; /* from the rounding of its digits; positive */
} Channel;

typedef struct {
    double value, rate;
} Smoothed;

/* False without memory. The file must outlast the channel. */
bool channel_create(Channel *channel, const Model *model, const Measurements *file,
                    const MeasuredSeries *series, Arena *arena);

/* The model's value less the measured one, the short way round if it wraps. */
double channel_difference(const Channel *channel, double value, double measured);

/* About a twelfth of the period of its motion; infinite if it shows nothing but noise. */
double channel_time_scale(const Channel *channel);

/* From a cubic through the cells within `reach` of a time, or else through the nearest few. */
Smoothed channel_smooth(const Channel *channel, double time, double reach);

#endif
