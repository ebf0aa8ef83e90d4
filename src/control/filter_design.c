/* The default process noise comes from the sensors, so it needs no scale in the user's units: each
 * rate is doubted by as much as the sensors can resolve within one response time. */
#include "control/filter_design.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "control/choices.h"
#include "control/noise.h"
#include "sim/belief.h"

/* The filter responds up to this many times faster than the motion that it serves. It is slowed
 * while noise would take more than a share of an actuator's limit, or blur an angle that no sensor
 * reads by more than these radians, as the equations are linear only near it. */
#define SPEED_RATIO 6.0
#define NOISY_EFFORT 0.05
#define NOISY_ANGLE 0.002
#define SLOWING 1.25
/* It takes at least this many ticks. With no motion to go by it takes the second number. */
#define MIN_RESPONSE_TICKS 2.0
#define USUAL_RESPONSE_TICKS 20.0
/* A step of the prediction, in time constants of the fastest pole. */
#define PREDICTION_STEP 0.3
/* The variance of the guess, against what the sensors resolve: of what they read directly, which
 * the first readings are to settle, and of the rest, which their noise is not to throw about. */
#define DIRECT_DOUBT 1e8
#define INDIRECT_DOUBT 10.0
/* A filter must weigh a sensor without noise or steps by something: this share of its range. */
#define EXACT_SHARE 1e-6
enum { RESPONSE_SAMPLES = 16 };

typedef struct {
    Arena arena;
    const Setup *setup;
    const Description *description;
    Controller *controller;
    Equations equations;
    LinearSystem system;
    Matrix sensors; /* C */
} FilterDesign;

/* By the state and the efforts, at the goal, and 0 where they are only rounding. */
static bool find_slopes(FilterDesign *design, const Expr *functions, size_t count, Matrix *slopes,
                        Error *error)
{
    const Controller *controller = design->controller;
    const size_t width = controller->shape.state_size + controller->shape.input_count;
    Kernel *kernel = belief_kernel(&design->equations, functions, count, width, error);
    double *results = ARENA_NEW(&design->arena, double, (count * (1 + width)));
    if (!kernel)
        return false;
    if (!results)
        return error_no_memory(error);
    equations_run(&design->equations, kernel, 0, controller->goal, controller->steady, results);
    if (!isfinite(linear_largest(results, count * (1 + width))))
        return error_set(error, ERROR_INPUT,
                         "--observer: the sensors, the equations or their derivatives are not "
                         "finite where it is designed");
    const double *noise = noise_measure(&design->arena, kernel, design->equations.point);
    if (!noise)
        return error_no_memory(error);
    for (size_t i = count; i < count * (1 + width); i++)
        results[i] = fabs(results[i]) <= noise[i] ? 0 : results[i];
    *slopes = (Matrix){count, width, results + count};
    return true;
}

static bool linearize(FilterDesign *design, Error *error)
{
    if (!factor_available(error) || !belief_build(&design->equations, design->setup, error))
        return false;
    Arena *arena = &design->arena;
    const System *system = design->equations.system;
    const size_t size = system->size, count = design->description->sensor_count;
    Matrix rates, sensed;
    if (!find_slopes(design, system->rates, size, &rates, error) ||
        !find_slopes(design, system->sensed, count, &sensed, error))
        return false;
    design->system =
        (LinearSystem){matrix_block(arena, rates, 0, 0, size, size),
                       matrix_block(arena, rates, 0, size, size, rates.columns - size)};
    design->sensors = matrix_block(arena, sensed, 0, 0, count, size);
    return !arena->failed || error_no_memory(error);
}

static bool column_is_zero(Matrix a, size_t column)
{
    for (size_t i = 0; i < a.rows; i++)
        if (MATRIX_AT(a, i, column) != 0)
            return false;
    return true;
}

static Matrix gain_of(const Controller *controller)
{
    return (Matrix){controller->shape.input_count, controller->shape.state_size, controller->gain};
}

/* Like a wheel's angle with a weight of 0: nothing depends on it, so it may be reckoned. */
static bool is_unneeded(const FilterDesign *design, size_t entry)
{
    const Matrix gain = gain_of(design->controller);
    return matrix_largest(gain) > 0 && column_is_zero(gain, entry) &&
           column_is_zero(design->system.a, entry) && column_is_zero(design->sensors, entry);
}

/* What the sensors see is what the dual system can reach. Each entry that is not kept there has an
 * unseen motion, in which the kept entries of its row take part. */
static bool check_observable(FilterDesign *design, Error *error)
{
    Arena *arena = &design->arena;
    const size_t size = design->system.a.rows;
    const Subspace seen =
        linear_reachable(arena, (LinearSystem){matrix_transposed(arena, design->system.a),
                                               matrix_transposed(arena, design->sensors)});
    bool *is_unseen = ARENA_NEW(arena, bool, size);
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0, next = 0; i < size; i++) {
        if (next < seen.basis.columns && seen.kept[next] == i) {
            next++;
        } else if (!is_unneeded(design, i)) {
            is_unseen[i] = true;
            for (size_t k = 0; k < seen.basis.columns; k++)
                is_unseen[seen.kept[k]] |= MATRIX_AT(seen.basis, i, k) != 0;
        }
    }
    Text names = {0};
    for (size_t i = 0; i < size; i++)
        if (is_unseen[i])
            text_format(&names, "%s%s", names.length ? ", " : "",
                        design->description->variables[i].label.name);
    const bool is_observable = !names.length && !names.failed;
    if (!is_observable)
        error_format(error, ERROR_INPUT,
                     "--observer: the sensors cannot observe a motion of %s %s; add a sensor that "
                     "it changes",
                     text_string(&names),
                     design->controller->shape.law == LAW_SENSE ? "at the start"
                                                                : "about the goal");
    text_free(&names);
    return is_observable;
}

/* The motion to be served is the fastest that swings or grows, or else the closed loop's mean. A
 * pole that only decays, like a motor's current, sets the prediction's step alone. */
static bool choose_timing(FilterDesign *design, double *pace, Error *error)
{
    Controller *controller = design->controller;
    Spectrum open, closed;
    if (!spectrum_find(&design->arena, design->system.a, &open, error) ||
        !linear_closed_poles(&design->arena, design->system, gain_of(controller), &closed, error))
        return false;
    double speed = 0, logarithms = 0, count = 0;
    for (size_t i = 0; i < open.count; i++) {
        const Complex pole = open.values[i];
        speed = fmax(speed, fmax(pole.real, fabs(pole.imaginary)));
        if (complex_magnitude(closed.values[i]) > 0) {
            logarithms += log(complex_magnitude(closed.values[i]));
            count++;
        }
    }
    *pace = fmax(speed, count > 0 ? exp(logarithms / count) : 0);
    const double steps =
        fmax(ceil(spectrum_radius(&open) / (controller->rate * PREDICTION_STEP)), 1);
    if (steps > CONTROLLER_MAX_FILTER_STEPS)
        return error_set(error, ERROR_INPUT,
                         "--observer cannot predict a model this stiff over a tick; raise --rate");
    controller->filter.steps = (size_t)steps;
    return true;
}

/* A radian, or else what takes an actuator to its limit or shows above a sensor's noise, or 0. */
static double own_range(const FilterDesign *design, size_t entry)
{
    const Controller *controller = design->controller;
    if (design->description->variables[entry].is_angle)
        return 1;
    const Matrix gain = gain_of(controller);
    double range = 0;
    for (size_t j = 0; j < gain.rows; j++) {
        const double saturating =
            (controller->high[j] - controller->low[j]) / 2 / fabs(MATRIX_AT(gain, j, entry));
        if (isfinite(saturating))
            range = fmax(range, saturating);
    }
    for (size_t k = 0; k < design->sensors.rows; k++) {
        const double slope = fabs(MATRIX_AT(design->sensors, k, entry));
        if (slope > 0)
            range = fmax(range, sqrt(controller->filter.variance[k]) / slope);
    }
    return range;
}

/* An entry with no range gets one from an entry that moves it, or that it moves, in `time`. */
static void spread_ranges(Matrix a, double time, double *ranges)
{
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = 0; i < a.rows; i++)
            for (size_t j = 0; j < a.rows; j++) {
                const double coupling = time * fabs(MATRIX_AT(a, i, j));
                const double range = ranges[i] == 0 ? coupling * ranges[j] : ranges[i] / coupling;
                if (isnormal(range) && (ranges[i] == 0 || ranges[j] == 0)) {
                    ranges[ranges[i] == 0 ? i : j] = range;
                    has_spread = true;
                }
            }
    }
}

/* How far each entry of the state may be expected to move. Where nothing gives a scale any will
 * do, since the filter depends only on the ratios of the variances. */
static void find_ranges(const FilterDesign *design, double *ranges)
{
    const Controller *controller = design->controller;
    const Matrix a = design->system.a;
    const double time = USUAL_RESPONSE_TICKS / controller->rate;
    for (size_t i = 0; i < a.rows; i++)
        ranges[i] = own_range(design, i);
    spread_ranges(a, time, ranges);
    for (size_t i = 0; i < a.rows; i++)
        if (ranges[i] == 0) {
            const double distance = fabs(controller->filter.guess[i] - controller->goal[i]);
            ranges[i] = distance > 0 ? distance : 1;
            spread_ranges(a, time, ranges);
        }
}

static bool weigh_sensors(FilterDesign *design, Error *error)
{
    const KalmanFilter *filter = &design->controller->filter;
    for (size_t k = 0; k < filter->sensor_count; k++) {
        double noise, step;
        if (!controller_sensor_errors(design->setup, k, &noise, &step, error))
            return false;
        filter->variance[k] = noise * noise + step * step / 12;
    }
    const size_t size = design->sensors.columns;
    double *ranges = ARENA_NEW(&design->arena, double, size);
    if (!ranges)
        return error_no_memory(error);
    find_ranges(design, ranges);
    for (size_t k = 0; k < filter->sensor_count; k++) {
        const double range = linear_dot_size(&MATRIX_AT(design->sensors, k, 0), ranges, size);
        if (filter->variance[k] == 0)
            filter->variance[k] = pow(EXACT_SHARE * (range > 0 ? range : 1), 2);
    }
    return true;
}

/* The diagonal of the observability Gramian is what the readings of one response time tell of each
 * entry, and its inverse the variance that they leave. */
static bool resolve(FilterDesign *design, double response, double *resolved, Error *error)
{
    Arena *arena = &design->arena;
    const KalmanFilter *filter = &design->controller->filter;
    const size_t size = design->system.a.rows;
    const double interval = response / RESPONSE_SAMPLES;
    const double readings = interval * design->controller->rate;
    const Matrix increment = matrix_expm1(arena, matrix_scaled(arena, interval, design->system.a));
    double *information = ARENA_NEW(arena, double, size);
    Matrix seen = design->sensors;
    for (int sample = 0; !arena->failed && sample < RESPONSE_SAMPLES; sample++) {
        for (size_t k = 0; k < seen.rows; k++)
            for (size_t i = 0; i < size; i++)
                information[i] += readings * pow(MATRIX_AT(seen, k, i), 2) / filter->variance[k];
        seen = matrix_sum(arena, seen, 1, matrix_product(arena, seen, increment));
    }
    if (arena->failed)
        return error_no_memory(error);
    for (size_t i = 0; i < size; i++)
        resolved[i] = information[i] > 0 ? 1 / information[i] : 0;
    return true;
}

static bool is_too_noisy(const FilterDesign *design, const double *resolved)
{
    const Controller *controller = design->controller;
    const Matrix gain = gain_of(controller);
    for (size_t i = 0; i < gain.columns; i++)
        if (design->description->variables[i].is_angle && column_is_zero(design->sensors, i) &&
            sqrt(resolved[i]) > NOISY_ANGLE)
            return true;
    for (size_t j = 0; j < gain.rows; j++) {
        double variance = 0;
        for (size_t i = 0; i < gain.columns; i++)
            variance += pow(MATRIX_AT(gain, j, i), 2) * resolved[i];
        if (sqrt(variance) > NOISY_EFFORT * (controller->high[j] - controller->low[j]) / 2)
            return true;
    }
    return false;
}

static bool choose_doubts(FilterDesign *design, double pace, Error *error)
{
    const Controller *controller = design->controller;
    const KalmanFilter *filter = &controller->filter;
    double *resolved = ARENA_NEW(&design->arena, double, controller->shape.state_size);
    if (!resolved)
        return error_no_memory(error);
    double response = pace > 0
                          ? fmax(1 / (SPEED_RATIO * pace), MIN_RESPONSE_TICKS / controller->rate)
                          : USUAL_RESPONSE_TICKS / controller->rate;
    for (;;) {
        if (!resolve(design, response, resolved, error))
            return false;
        if (pace == 0 || SLOWING * response * pace > 1 || !is_too_noisy(design, resolved))
            break;
        response *= SLOWING;
    }
    for (size_t i = 0; i < controller->shape.state_size; i++) {
        const bool is_read = !column_is_zero(design->sensors, i);
        filter->doubt[i] = resolved[i] * (is_read ? DIRECT_DOUBT : INDIRECT_DOUBT);
        /* A coordinate's rate is its velocity, of which there is no doubt. */
        filter->process[i] = i < design->description->coordinate_count ? 0 : resolved[i] / response;
    }
    return true;
}

/* A factor for all the defaults, or NAME=SIGMA for some. */
static bool read_process_noise(FilterDesign *design, const char *text, Error *error)
{
    const size_t size = design->description->variable_count;
    double *process = design->controller->filter.process, factor = 1;
    double *given = ARENA_NEW(&design->arena, double, size);
    bool *is_given = ARENA_NEW(&design->arena, bool, size);
    if (design->arena.failed)
        return error_no_memory(error);
    if (text && !strchr(text, '=')) {
        if (!setup_evaluate(design->setup, text, &factor, error))
            return error_prefix(error, "--process-noise: ");
    } else if (!choices_read_state(&design->arena, "--process-noise", text, design->setup, given,
                                   is_given, error)) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        process[i] = is_given[i] ? given[i] * given[i] : factor * factor * process[i];
        if (factor < 0 || given[i] < 0 || !isfinite(process[i]))
            return error_set(error, ERROR_INPUT,
                             "--process-noise must be at least 0, and have a finite square");
    }
    return true;
}

bool filter_design(const ControlRequest *request, const Setup *believed, const double *guess,
                   Controller *controller, Error *error)
{
    const Description *description = &believed->model->description;
    if (description->constraint_count)
        return error_set(error, ERROR_INPUT,
                         "--observer cannot estimate a model with constraints, such as '%s'; write "
                         "it in free coordinates",
                         description->constraints[0].label.name);
    if (!controller_add_filter(controller, description->sensor_count))
        return error_no_memory(error);
    memcpy(controller->filter.guess, guess, description->variable_count * sizeof *guess);
    FilterDesign design = {.setup = believed, .description = description, .controller = controller};
    double pace;
    const bool good = linearize(&design, error) && check_observable(&design, error) &&
                      weigh_sensors(&design, error) && choose_timing(&design, &pace, error) &&
                      choose_doubts(&design, pace, error) &&
                      read_process_noise(&design, request->process_noise, error);
    equations_free(&design.equations);
    arena_free(&design.arena);
    return good;
}
