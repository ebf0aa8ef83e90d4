#include "event/step.h"

#include <math.h>
#include <string.h>

double event_step_time(const EventStep *step, double s)
{
    return s < 1 ? fmin(step->start + s * (step->end - step->start), step->end) : step->end;
}

void event_step_state(const EventStep *step, double s, double *state)
{
    const size_t size = step->size;
    for (size_t i = 0; i < size; i++)
        state[i] = 0;
    for (size_t k = step->degree + 1; k-- > 0;)
        for (size_t i = 0; i < size; i++)
            state[i] = state[i] * s + step->coefficients[k * size + i];
}

double event_step_rate(const EventStep *step, size_t index, double s)
{
    const double length = step->end - step->start;
    double rate = 0;
    for (size_t k = step->degree; k > 0; k--)
        rate = rate * s + (double)k * step->coefficients[k * step->size + index] / length;
    return rate;
}

void event_step_interpolate(const EventStep *step, double time, double *state)
{
    if (time == step->end || time == step->start)
        memcpy(state, time == step->end ? step->end_state : step->coefficients,
               step->size * sizeof *state);
    else
        event_step_state(step, (time - step->start) / (step->end - step->start), state);
}
