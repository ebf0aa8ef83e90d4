#include "sim/monitor.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/number.h"
#include "expr/calculus.h"

enum { MAX_NAMED = 6 };

/* Each step may err by its tolerance, on a scale that can be larger than an entry's own. */
static const double DRIFT_MARGIN = 100;
/* A drift under this share of the motion's energy leaves most digits right, whatever caused it. */
static const double SLIGHT_DRIFT = 1e-7;
/* Terms that outgrow the motion's energy and their own first size by this much are losing digits,
 * which is what should be reported, and explains nothing. */
static const double MAX_CANCELLATION = 10;
/* An angle that would turn this many radians in the longest step is spun by the pole. */
static const double SPINNING = 100;

void monitor_restart(Monitor *monitor, bool keeps_equations)
{
    if (!keeps_equations) {
        event_functions_destroy(monitor->energy);
        monitor->energy = NULL;
    }
    monitor->has_balance = monitor->has_warned = monitor->is_pending = false;
    monitor->allowed = monitor->size = monitor->first_size = monitor->largest =
        monitor->largest_work = monitor->liveliest = 0;
    monitor->steps = monitor->readings = 0;
}

static bool is_at_pole(const Model *model, const System *system, const Stepper *stepper,
                       size_t coordinate)
{
    const Description *description = &model->description;
    const size_t pivot = stepper_pole(stepper)->pivot;
    const double speed = fabs(stepper_state(stepper)[description->coordinate_count + coordinate]);
    return coordinate == pivot ||
           expr_depends_on(system->graph, system->pivots[pivot], system->state[coordinate]) ||
           (description->variables[coordinate].is_angle &&
            speed * stepper_longest_step(stepper) > SPINNING);
}

void pole_describe(const Model *model, const System *system, const Stepper *stepper, Error *warning)
{
    const Variable *variables = model->description.variables;
    const PolePassage *pole = stepper_pole(stepper);
    char names[ERROR_MESSAGE_SIZE / 4] = "";
    for (size_t i = 0, named = 0; i < model->description.coordinate_count && named < MAX_NAMED;
         i++) {
        const size_t used = strlen(names);
        if (is_at_pole(model, system, stepper, i))
            snprintf(names + used, sizeof names - used, "%s%s", named++ ? ", " : "",
                     variables[i].label.name);
    }
    error_format(warning, ERROR_FAILED,
                 "at t = %s: the motion passes near a pole of the coordinates %s, where the mass "
                 "matrix is nearly singular (the inertia of %s fell to %s of its largest). What "
                 "follows may be wrong; choose coordinates whose pole lies elsewhere",
                 number_rounded(pole->time, 6).text, names, variables[pole->pivot].label.name,
                 number_rounded(pole->share, 1).text);
}

bool monitor_count_step(Monitor *monitor, const Stepper *stepper, double work)
{
    if (fabs(work) > monitor->largest_work)
        monitor->largest_work = fabs(work);
    const bool has_passed_pole = stepper_pole(stepper)->is_seen;
    return !monitor->has_warned && (++monitor->steps >= MONITOR_STEPS_PER_READING ||
                                    !monitor->has_balance || has_passed_pole);
}

/* The coordinate whose velocity holds the most energy. */
static size_t busiest(const Monitor *monitor, size_t count, double *velocities, const double *point,
                      double energy)
{
    size_t chosen = 0;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const double velocity = velocities[i];
        velocities[i] = 0;
        const double share = fabs(event_values(monitor->energy, point)->value - energy);
        velocities[i] = velocity;
        if (share > most) {
            most = share;
            chosen = i;
        }
    }
    return chosen;
}

bool monitor_has_drifted(Monitor *monitor, const Model *model, const System *system,
                         double tolerance, double *point)
{
    const EventValue *values = event_values(monitor->energy, point), energy = values[0];
    if (!isfinite(energy.value))
        return false;
    const double work = point[system->at.work], terms = energy.rounding / DBL_EPSILON;
    monitor->largest = fmax(monitor->largest, fabs(energy.value) + fabs(values[1].value));
    monitor->liveliest = fmax(monitor->liveliest, fabs(values[1].value) + fabs(work));
    if (monitor->readings++ < 2)
        monitor->first_size = fmax(monitor->first_size, terms);
    const double size =
        fmin(terms, MAX_CANCELLATION * (monitor->largest + monitor->first_size)) + fabs(work);
    if (!monitor->has_balance)
        monitor->balance = energy.value - work;
    monitor->has_balance = true;
    monitor->allowed += DRIFT_MARGIN * fmax(tolerance, DBL_EPSILON) *
                        fmax(1, (double)monitor->steps) *
                        (fmax(size, monitor->size) + monitor->largest_work);
    monitor->size = size;
    monitor->largest_work = 0;
    monitor->steps = 0;
    const double drift = energy.value - work - monitor->balance;
    const size_t n = model->description.coordinate_count;
    /* What is held still at an energy of 0 has no scale, and its rounding is no drift. */
    const bool has_moved = monitor->liveliest > SLIGHT_DRIFT * fabs(drift);
    if (n == 0 || !has_moved ||
        !(fabs(drift) > monitor->allowed + 2 * energy.rounding + SLIGHT_DRIFT * monitor->largest))
        return false;
    const size_t coordinate =
        busiest(monitor, n, point + system->at.state + n, point, energy.value);
    error_format(&monitor->warning, ERROR_FAILED,
                 "by t = %s: the energy has drifted by %s, far more than the tolerance explains, "
                 "with most of the motion in %s. What follows may be wrong; look there for a "
                 "singular force or mass, or a formula that loses its digits",
                 number_rounded(point[0], 6).text, number_rounded(drift, 2).text,
                 model->description.variables[coordinate].label.name);
    return true;
}

EventFunctions *monitor_build_energy(const Model *model, const System *system, Error *error)
{
    const size_t n = model->description.coordinate_count;
    Arena scratch = {0};
    Expr *zeros = ARENA_NEW(&scratch, Expr, n);
    if (scratch.failed) {
        (void)error_no_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < n; i++)
        zeros[i] = EXPR_ZERO;
    const size_t column = columns_of(model).energy;
    Expr parts[2] = {column == COLUMN_ABSENT ? EXPR_ZERO : system->columns[column]};
    expr_substitute(system->graph, parts, 1, system->state + n, zeros, n, parts + 1);
    parts[1] = expr_sub(system->graph, parts[0], parts[1]);
    arena_free(&scratch);
    const KernelSpec spec = system_spec(system, parts, 2);
    return event_functions_create_unitless(&spec, error);
}

bool monitor_read(Monitor *monitor, const Model *model, const System *system,
                  const Stepper *stepper, double *point, Error *error)
{
    if (monitor->has_warned)
        return true;
    if (!monitor->energy && !(monitor->energy = monitor_build_energy(model, system, error)))
        return false;
    if (stepper_pole(stepper)->is_seen)
        pole_describe(model, system, stepper, &monitor->warning);
    else if (!monitor_has_drifted(monitor, model, system, stepper_tolerance(stepper), point))
        return true;
    monitor->has_warned = monitor->is_pending = true;
    return true;
}

void column_describe_gap(const Model *model, size_t column, double time, Error *warning)
{
    error_format(warning, ERROR_FAILED, "%s is undefined at this instant, and is left empty",
                 column_label(model, column).name);
    error_format_time(warning, time);
}
