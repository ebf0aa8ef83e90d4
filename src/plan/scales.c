#include "plan/scales.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

enum { ENDS = 2 };

typedef struct {
    Transfer *transfer;
    double times[ENDS];
    double *points, *values, *slopes;
} Survey;

/* The larger magnitude of the two ends, where it is finite. */
static double size_at_ends(const double *values, size_t stride)
{
    const double first = fabs(values[0]), last = fabs(values[stride]);
    return fmax(isfinite(first) ? first : 0, isfinite(last) ? last : 0);
}

static double slope_size(const Survey *survey, size_t entry)
{
    return size_at_ends(survey->slopes + entry, survey->transfer->dynamics.slopes.count);
}

static double value_size(const Survey *survey, size_t function)
{
    return size_at_ends(survey->values + function, survey->transfer->dynamics.at.count);
}

static void evaluate(Survey *survey)
{
    Evaluator *evaluator = &survey->transfer->evaluator;
    evaluator_run(evaluator, ORDER_VALUES, ENDS, survey->times, survey->points, NULL,
                  survey->values);
    evaluator_run(evaluator, ORDER_SLOPES, ENDS, survey->times, survey->points, NULL,
                  survey->slopes);
}

static void measure_rates(const Survey *survey)
{
    Transfer *transfer = survey->transfer;
    Scales *scales = &transfer->scales;
    const size_t coordinates = transfer->description->coordinate_count;
    scales->swing_rate = NUMBER_PI / transfer->duration;
    for (size_t e = 0; e < transfer->dynamics.first_slope[transfer->dynamics.state_size]; e++) {
        const JacobianEntry at = transfer->dynamics.slopes.entries[e];
        if (at.row == at.column) {
            scales->decay_rates[at.row] = slope_size(survey, e);
            scales->fastest_decay = fmax(scales->fastest_decay, slope_size(survey, e));
        }
        if (at.column < coordinates && at.column + coordinates == at.row)
            scales->swing_rate = fmax(scales->swing_rate, sqrt(slope_size(survey, e)));
    }
}

static double way_of(const Transfer *transfer, size_t entry)
{
    return fabs(transfer->end[entry] - transfer->start[entry]);
}

/* Each coordinate moves as far as gives it the same kinetic energy, but an angle by a radian. */
static void measure_coordinates(const Survey *survey, const double *inertia)
{
    const Transfer *transfer = survey->transfer;
    const size_t count = transfer->description->coordinate_count;
    const double rate = transfer->scales.swing_rate;
    double reach = 0;
    for (size_t i = 0; i < count; i++) {
        double way = fmax(way_of(transfer, i), value_size(survey, i) / rate);
        way = fmax(way, value_size(survey, count + i) / (rate * rate));
        if (transfer->description->variables[i].is_angle)
            way = fmin(way, 1);
        reach = fmax(reach, sqrt(inertia[i]) * way);
    }
    for (size_t i = 0; i < count; i++) {
        const bool is_angle = transfer->description->variables[i].is_angle;
        const double size = reach / sqrt(inertia[i]);
        transfer->scales.entries[i] = !is_angle && size > 0 && isfinite(size) ? size : 1;
        transfer->scales.entries[count + i] = rate * transfer->scales.entries[i];
    }
}

/* How much of an entry it takes to drive those that have been measured; 0 if it drives none. */
static double amount_to_drive(const Survey *survey, size_t entry)
{
    const Dynamics *dynamics = &survey->transfer->dynamics;
    const Scales *scales = &survey->transfer->scales;
    double effect = 0;
    for (size_t e = 0; e < dynamics->first_slope[dynamics->model_size]; e++) {
        const JacobianEntry at = dynamics->slopes.entries[e];
        const double rate = fmax(scales->swing_rate, scales->decay_rates[at.row]);
        if (at.column == entry && scales->entries[at.row] > 0)
            effect = hypot(effect, slope_size(survey, e) / (rate * scales->entries[at.row]));
    }
    return effect > 0 ? 1 / effect : 0;
}

/* First-order states and actuators take their sizes from what they drive, link by link. */
static void measure_drivers(const Survey *survey)
{
    const Transfer *transfer = survey->transfer;
    const size_t first = 2 * transfer->description->coordinate_count;
    const size_t width = transfer->dynamics.width;
    double *sizes = transfer->scales.entries;
    for (size_t i = first; i < transfer->dynamics.state_size; i++)
        sizes[i] = i < transfer->dynamics.model_size ? way_of(transfer, i) : 1;
    for (size_t pass = first; pass < width; pass++)
        for (size_t i = first; i < width; i++)
            if (sizes[i] == 0)
                sizes[i] = amount_to_drive(survey, i);
    for (size_t i = first; i < width; i++) {
        const double room = (transfer->high[i] - transfer->low[i]) / 2;
        sizes[i] = sizes[i] > 0 ? sizes[i] : 1;
        if (room > 0 && i >= transfer->dynamics.state_size)
            sizes[i] = fmin(sizes[i], room);
    }
}

/* The slopes are taken a little off the ends, where those of many an output vanish. */
static void measure_functions(Survey *survey)
{
    const double offset = 0.3;
    const Dynamics *dynamics = &survey->transfer->dynamics;
    Scales *scales = &survey->transfer->scales;
    for (size_t i = 0; i < ENDS * dynamics->width; i++) {
        const size_t entry = i % dynamics->width;
        if (entry >= dynamics->state_size)
            survey->points[i] += scales->entries[entry];
        else if (entry < dynamics->model_size)
            survey->points[i] += offset * scales->entries[entry];
    }
    evaluate(survey);
    for (size_t i = 0; i < dynamics->state_size; i++)
        scales->functions[i] = scales->swing_rate * scales->entries[i];
    for (size_t e = dynamics->first_slope[dynamics->state_size]; e < dynamics->slopes.count; e++) {
        const JacobianEntry at = dynamics->slopes.entries[e];
        scales->functions[at.row] =
            hypot(scales->functions[at.row], slope_size(survey, e) * scales->entries[at.column]);
    }
    for (size_t i = dynamics->state_size; i < dynamics->at.count; i++)
        if (!(scales->functions[i] > 0))
            scales->functions[i] = 1;
}

static const double *find_inertia(Arena *arena, Transfer *transfer, Error *error)
{
    if (transfer->constraints)
        return constraints_inertia(transfer->constraints);
    Equations *equations = &transfer->dynamics.equations;
    const System *system = equations->system;
    double *pivots = ARENA_NEW(arena, double, system->pivot_count);
    if (!pivots) {
        (void)error_no_memory(error);
        return NULL;
    }
    Kernel *kernel = equations_kernel(equations, system->pivots, system->pivot_count, error);
    if (kernel)
        equations_run(equations, kernel, transfer->dynamics.departure, transfer->start, NULL,
                      pivots);
    return kernel ? pivots : NULL;
}

bool scales_measure(Arena *arena, Transfer *transfer, Error *error)
{
    const Dynamics *dynamics = &transfer->dynamics;
    Survey survey = {.transfer = transfer,
                     .times = {0, transfer->duration},
                     .points = ARENA_NEW(arena, double, (ENDS * dynamics->width)),
                     .values = ARENA_NEW(arena, double, (ENDS * dynamics->at.count)),
                     .slopes = ARENA_NEW(arena, double, (ENDS * dynamics->slopes.count))};
    transfer->scales = (Scales){.decay_rates = ARENA_NEW(arena, double, dynamics->state_size),
                                .entries = ARENA_NEW(arena, double, dynamics->width),
                                .functions = ARENA_NEW(arena, double, dynamics->at.count)};
    if (arena->failed)
        return error_no_memory(error);
    const double *inertia = find_inertia(arena, transfer, error);
    if (!inertia)
        return false;
    memcpy(survey.points, transfer->start, dynamics->state_size * sizeof(double));
    memcpy(survey.points + dynamics->width, transfer->end, dynamics->state_size * sizeof(double));
    evaluate(&survey);
    measure_rates(&survey);
    measure_coordinates(&survey, inertia);
    measure_drivers(&survey);
    measure_functions(&survey);
    return true;
}
