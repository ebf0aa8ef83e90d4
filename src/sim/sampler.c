#include "sim/sampler.h"

#include <float.h>

#include "base/number.h"

/* Up to here, successive multiples are many roundings apart. */
#define MAX_MULTIPLES 1e14
/* An interval with more digits is a rounded value, such as 2*pi, and not a decimal. */
#define MAX_DECIMAL_DIGITS UINT64_C(1000000000000)
/* How far a multiple of 2*pi may lie from the same time written another way. */
#define ROUNDING (4 * DBL_EPSILON)

SimOptions schedule_sim_options(const Schedule *schedule, SimOptions options)
{
    options.allows_gaps = true;
    options.duration = schedule->until ? fmin(schedule->end, METHOD_USUAL_DURATION) : schedule->end;
    return options;
}

static double multiple(const Sampler *sampler, uint64_t n)
{
    const Decimal every = sampler->every;
    if (every.digits < MAX_DECIMAL_DIGITS && n <= UINT64_MAX / every.digits)
        return decimal_value((Decimal){n * every.digits, every.exponent});
    return (double)n * sampler->schedule.every;
}

static bool find_first_multiple(Sampler *sampler, double now, Error *error)
{
    const Schedule *schedule = &sampler->schedule;
    if (!(schedule->every > 0 && isfinite(schedule->every)))
        return error_set(error, ERROR_INPUT, "the time between rows must be above 0");
    const double start = fmax(now, schedule->from * (1 - ROUNDING));
    const double latest = isfinite(schedule->end) ? fmax(start, schedule->end) : start;
    if (!(start >= 0 && latest / schedule->every < MAX_MULTIPLES))
        return error_set(error, ERROR_INPUT, "rows every %s s would lack distinct times by t = %s",
                         number_text(schedule->every).text, number_rounded(latest, 6).text);
    sampler->every = decimal_shortest(schedule->every);
    sampler->next = (uint64_t)fmax(0, floor(start / schedule->every) - 1);
    while (multiple(sampler, sampler->next) < start)
        sampler->next++;
    return true;
}

bool sampler_start(Sampler *sampler, const Schedule *schedule, Sim *sim, Error *error)
{
    *sampler = (Sampler){.schedule = *schedule, .last_row = -INFINITY};
    if (!schedule->section && !find_first_multiple(sampler, sim_time(sim), error))
        return false;
    return (!schedule->until && !schedule->section) ||
           sim_watch(sim, schedule->until, schedule->section, error);
}

static double next_row_time(const Sampler *sampler)
{
    const double end = sampler->schedule.end;
    if (sampler->schedule.section || sampler->last_row >= end)
        return INFINITY;
    const double time = multiple(sampler, sampler->next);
    return time >= end * (1 - ROUNDING) ? end : time;
}

static SampleStatus read_row(Sampler *sampler, Sim *sim, double *row, Error *error)
{
    if (!sim_read_row(sim, row, error))
        return SAMPLE_FAILED;
    sampler->last_row = sim_time(sim);
    sampler->next++;
    return SAMPLE_ROW;
}

SampleStatus sampler_next(Sampler *sampler, Sim *sim, double time, size_t step_budget, double *row,
                          Error *error)
{
    sampler->crossed = false;
    if (sampler->stopped)
        return SAMPLE_UNTIL;
    const Schedule *schedule = &sampler->schedule;
    const double due = next_row_time(sampler);
    const double target = fmax(sim_time(sim), fmin(due, fmin(time, schedule->end)));
    const SimStatus status = sim_advance(sim, target, step_budget, error);
    const bool is_new = sim_time(sim) > sampler->last_row;
    switch (status) {
    case SIM_REACHED:
        return target >= due ? read_row(sampler, sim, row, error) : SAMPLE_REACHED;
    case SIM_SECTION:
        sampler->crossed = !schedule->section;
        if (sampler->crossed)
            return sim_time(sim) >= due ? read_row(sampler, sim, row, error) : SAMPLE_BUSY;
        return is_new && sim_time(sim) >= schedule->from ? read_row(sampler, sim, row, error)
                                                         : SAMPLE_BUSY;
    case SIM_UNTIL:
        sampler->stopped = true;
        return is_new && !schedule->section ? read_row(sampler, sim, row, error) : SAMPLE_UNTIL;
    case SIM_BUSY:
        return SAMPLE_BUSY;
    default:
        return SAMPLE_FAILED;
    }
}
