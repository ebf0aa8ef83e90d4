#include "fit/shot.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/hermite.h"
#include "base/linear.h"
#include "base/number.h"
#include "fit/mode_cache.h"
#include "sim/drive.h"

/* The derivatives take Runge-Kutta steps of at most this many radians of the quickest motion, and
 * several within any step whose length was the method's own choice. */
static const double MAX_PHASE = 0.25;
/* A step that has come to be this long, by its end, has run into a singular point. */
static const double UNSTABLE_PHASE = 2.5;
enum { STEPS_PER_STRETCH = 2, MAX_STEPS_PER_STRETCH = 10000 };
/* A wild trial can make a model so fast that a piece never ends. So a shot may take only some times
 * as many stretches as the user's guess needs, or as any motion does, besides those for events. */
enum { PATIENCE = 20, USUAL_STRETCHES = 3, MAX_TRIED_STRETCHES = 10000, STRETCHES_PER_EVENT = 4 };
enum { SWITCHES_PER_TIME_SCALE = 1000 };
/* A switch agrees with the map that is differentiated if the velocities do to this share. */
static const double AGREEMENT = 1e-4;
/* What is left of a condition's gradient, or of a projection's entry, below this is rounding. */
static const double NEGLIGIBLE = 1e-8;

struct Shooter {
    Arena arena;
    Setup *setup;
    const Record *record;
    Sim *sim;
    ModeCache cache;
    TermLayout terms;
    PointLayout at;
    size_t size, width, entries; /* of the state, with the unknowns, and their product */
    Error failure;
    double patience; /* in stretches for each time scale */

    const Shot *shot;
    size_t row; /* the next */
    ModeGradients *mode;
    double *point, *row_point;
    double *tangent, *slope; /* the derivatives of the state, and their rates */
    double *old_tangent, *old_slope, *stage, *stage_slope;
    double *values, *derivatives, *delay, *room;
    bool *struck;
    double speed; /* the largest so far */
};

static void take_notice(void *context, const Notice *notice)
{
    Shooter *shooter = context;
    if (notice->kind == NOTICE_IMPACT)
        shooter->struck[notice->index] = true;
}

static bool allocate(Shooter *shooter)
{
    Arena *arena = &shooter->arena;
    const size_t responses = shooter->record->response_count, width = shooter->width;
    const size_t conditions =
        2 * (shooter->terms.rows + shooter->setup->model->description.constraint_count);
    double **matrices[] = {&shooter->tangent,   &shooter->slope, &shooter->old_tangent,
                           &shooter->old_slope, &shooter->stage, &shooter->stage_slope};
    for (size_t i = 0; i < ARRAY_LENGTH(matrices); i++)
        *matrices[i] = ARENA_NEW(arena, double, shooter->entries);
    shooter->values = ARENA_NEW(arena, double, responses);
    shooter->derivatives = ARENA_NEW(arena, double, (responses * width));
    shooter->delay = ARENA_NEW(arena, double, width);
    shooter->room = ARENA_NEW(arena, double, (shooter->terms.guards + conditions) * width);
    shooter->struck = ARENA_NEW(arena, bool, shooter->terms.contacts);
    return !arena->failed;
}

static void find_patience(Shooter *shooter)
{
    const double end = sim_time(shooter->sim) + shooter->record->time_scale;
    Error ignored;
    (void)sim_advance(shooter->sim, end, MAX_TRIED_STRETCHES, &ignored);
    shooter->patience = PATIENCE * fmax((double)sim_counts(shooter->sim).steps, USUAL_STRETCHES);
}

/* Whether a friction is on is settled when the simulation is built, so a coefficient that is to be
 * estimated must not be 0 then. */
static bool create_sim(Shooter *shooter, Error *error)
{
    const GradientOptions *options = &shooter->cache.options;
    Setup *setup = shooter->setup;
    const SimOptions watching = {
        .compiler = options->compiler, .on_notice = take_notice, .context = shooter};
    for (size_t i = 0; i < setup->model->description.parameter_count; i++)
        if (options->unknowns->varies[i] && setup->parameters[i] == 0)
            setup->parameters[i] = 1e-100;
    shooter->sim = sim_create(setup, &watching, error);
    if (!shooter->sim)
        return false;
    find_patience(shooter);
    shooter->at = sim_place(shooter->sim).system->at;
    shooter->point = ARENA_NEW(&shooter->arena, double, shooter->at.count);
    shooter->row_point = ARENA_NEW(&shooter->arena, double, shooter->at.count);
    return !shooter->arena.failed || error_no_memory(error);
}

static bool prepare(Shooter *shooter, const Measurements *file, double tolerance, Error *error)
{
    const Unknowns *unknowns = shooter->cache.options.unknowns;
    Setup *setup = shooter->setup = setup_copy(unknowns->setup, error);
    if (!setup || !setup_drive(setup, file, error))
        return false;
    setup->free_parameters = unknowns->varies;
    if (!setup->integration.method)
        setup->integration.method = &method_dop853;
    if (setup->integration.tolerance == 0)
        setup->integration.tolerance = tolerance;
    return (allocate(shooter) || error_no_memory(error)) && create_sim(shooter, error);
}

Shooter *shooter_create(const GradientOptions *options, const Record *record,
                        const Measurements *file, double tolerance, Error *error)
{
    Arena arena = {0};
    Shooter *shooter = ARENA_NEW(&arena, Shooter, 1);
    if (!shooter) {
        (void)error_no_memory(error);
        return NULL;
    }
    const Model *model = options->unknowns->setup->model;
    const size_t size = model->description.variable_count, width = size + options->unknowns->count;
    *shooter = (Shooter){.arena = arena,
                         .record = record,
                         .cache = {.options = *options, .record = record},
                         .terms = terms_layout(model),
                         .size = size,
                         .width = width,
                         .entries = size * width};
    if (prepare(shooter, file, tolerance, error))
        return shooter;
    shooter_destroy(shooter);
    return NULL;
}

void shooter_destroy(Shooter *shooter)
{
    if (!shooter)
        return;
    mode_cache_free(&shooter->cache);
    sim_destroy(shooter->sim);
    setup_destroy(shooter->setup);
    Arena arena = shooter->arena;
    arena_free(&arena);
}

double *shooter_parameters(Shooter *shooter)
{
    return shooter->setup->parameters;
}

const Error *shooter_last_failure(const Shooter *shooter)
{
    return &shooter->failure;
}

static void set_identity(const Shooter *shooter, double *tangent)
{
    memset(tangent, 0, shooter->entries * sizeof *tangent);
    for (size_t i = 0; i < shooter->size; i++)
        tangent[i * shooter->width + i] = 1;
}

/* A change of the start is projected onto those that keep the mode's conditions, whose gradients
 * are made orthogonal by the Gram-Schmidt method. */
static void start_tangent(Shooter *shooter)
{
    const size_t size = shooter->size, width = shooter->width;
    Gradients *conditions = &shooter->mode->conditions;
    set_identity(shooter, shooter->tangent);
    if (!conditions->count)
        return;
    gradients_run(conditions, shooter->point);
    gradients_chain(conditions, NULL, NULL, shooter->room);
    for (size_t k = 0; k < conditions->count; k++) {
        double *normal = shooter->room + k * width;
        const double before = sqrt(linear_dot(normal, normal, size));
        for (const double *other = shooter->room; other < normal; other += width)
            linear_add_scaled(normal, -linear_dot(normal, other, size), other, width);
        const double length = sqrt(linear_dot(normal, normal, size));
        for (size_t j = 0; j < width; j++)
            normal[j] = length > NEGLIGIBLE * before ? normal[j] / length : 0;
        for (size_t i = 0; i < size; i++)
            linear_add_scaled(shooter->tangent + i * width, -normal[i], normal, width);
    }
    for (size_t j = 0; j < size; j++)
        for (size_t i = 0; shooter->tangent[j * width + j] < NEGLIGIBLE && i < size; i++)
            shooter->tangent[i * width + j] = 0;
}

static void linearise_at(Shooter *shooter, double time)
{
    sim_peek_point(shooter->sim, time, shooter->point);
    gradients_run(&shooter->mode->rates, shooter->point);
}

/* The largest of the Jacobian's diagonal entries and of the geometric means of its opposite ones.
 * That is about the quickest rate in the motion, whatever the units. */
static double quickest_rate(const Shooter *shooter)
{
    const size_t size = shooter->size, width = shooter->width;
    const double *jacobian = shooter->stage;
    double largest = 0;
    gradients_chain(&shooter->mode->rates, NULL, NULL, shooter->stage);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++)
            largest = fmax(largest, fabs(jacobian[i * width + j] * jacobian[j * width + i]));
    return sqrt(largest);
}

/* The classical Runge-Kutta step. It keeps the tangent and its slope at both ends. */
static void step_tangent(Shooter *shooter, double from, double to)
{
    const Tableau *rk4 = &TABLEAU_RK4;
    const Gradients *rates = &shooter->mode->rates;
    const size_t entries = shooter->entries;
    const double h = to - from, *slope = shooter->old_slope;
    memcpy(shooter->old_tangent, shooter->tangent, entries * sizeof(double));
    memcpy(shooter->old_slope, shooter->slope, entries * sizeof(double));
    for (size_t k = 1;; k++) {
        linear_add_scaled(shooter->tangent, h * rk4->weights[k - 1] / rk4->total_weight, slope,
                          entries);
        if (k == rk4->stage_count)
            break;
        if (rk4->nodes[k] != rk4->nodes[k - 1])
            linearise_at(shooter, rk4->nodes[k] == 1 ? to : from + rk4->nodes[k] * h);
        for (size_t i = 0; i < entries; i++)
            shooter->stage[i] = shooter->old_tangent[i] + rk4->nodes[k] * h * slope[i];
        gradients_chain(rates, shooter->stage, NULL, shooter->stage_slope);
        slope = shooter->stage_slope;
    }
    gradients_chain(rates, shooter->tangent, NULL, shooter->slope);
}

/* Reports the rows up to `to`, which lie in the tangent's last step. */
static void read_rows(Shooter *shooter, double from, double to)
{
    const Shot *shot = shooter->shot;
    const double *times = shooter->record->file->times, h = to - from;
    Gradients *responses = &shooter->mode->responses;
    for (; shooter->row < shot->end && times[shooter->row] <= to; shooter->row++) {
        const double time = times[shooter->row], at = h > 0 ? (time - from) / h : 0;
        sim_peek_point(shooter->sim, time, shooter->row_point);
        gradients_run(responses, shooter->row_point);
        if (shot->differentiates) {
            for (size_t i = 0; i < shooter->entries; i++)
                shooter->stage[i] =
                    hermite_cubic(shooter->old_tangent[i], shooter->tangent[i],
                                  h * shooter->old_slope[i], h * shooter->slope[i], at);
            gradients_chain(responses, shooter->stage, NULL, shooter->derivatives);
        }
        shot->on_row(shot->context, shooter->row, responses->values, shooter->derivatives);
        if (shot->last_state && shooter->row + 1 == shot->end)
            system_whole_state(sim_place(shooter->sim).system, shooter->row_point,
                               shot->last_state);
    }
}

static ShotStatus follow_stretch(Shooter *shooter, double from, double to)
{
    if (!shooter->shot->differentiates) {
        read_rows(shooter, from, to);
        return SHOT_DONE;
    }
    linearise_at(shooter, from);
    gradients_chain(&shooter->mode->rates, shooter->tangent, NULL, shooter->slope);
    const bool ends_at_knot =
        signal_next_knot(shooter->setup->signal, from) <= nextafter(to, INFINITY);
    const double rate = fmax(quickest_rate(shooter), record_frequency(shooter->record));
    const double wanted =
        fmax(ceil((to - from) * rate / MAX_PHASE), ends_at_knot ? 1 : STEPS_PER_STRETCH);
    const size_t steps = (size_t)fmin(wanted, MAX_STEPS_PER_STRETCH);
    double start = from;
    for (size_t k = 1; k <= steps; k++) {
        const double end = k == steps ? to : from + (to - from) * (double)k / (double)steps;
        step_tangent(shooter, start, end);
        read_rows(shooter, start, end);
        start = end;
    }
    const size_t n = shooter->terms.coordinates;
    shooter->speed =
        fmax(shooter->speed, linear_largest(shooter->point + shooter->at.state + n, n));
    const bool stable = quickest_rate(shooter) * (to - from) < UNSTABLE_PHASE * (double)steps;
    return stable ? SHOT_DONE : SHOT_INEXACT;
}

/* How much later a neighbouring run reaches the guard. */
static void find_delay(Shooter *shooter, size_t guard)
{
    Gradients *guards = &shooter->mode->guards;
    memset(shooter->delay, 0, shooter->width * sizeof(double));
    if (guard == NO_GUARD)
        return;
    gradients_run(guards, shooter->point);
    const double rate = gradients_rate(guards, guard, shooter->mode->rates.values);
    gradients_chain(guards, shooter->tangent, NULL, shooter->room);
    if (rate < 0)
        linear_add_scaled(shooter->delay, -1 / rate, shooter->room + guard * shooter->width,
                          shooter->width);
}

static void add_delayed_motion(Shooter *shooter, double sign)
{
    for (size_t i = 0; i < shooter->size; i++)
        linear_add_scaled(shooter->tangent + i * shooter->width,
                          sign * shooter->mode->rates.values[i], shooter->delay, shooter->width);
}

/* A contact that rests before and after an impact takes part in it. False if there is none. */
static bool gather_struck(Shooter *shooter, const Mode *after)
{
    bool any = false;
    for (size_t i = 0; i < shooter->terms.contacts; i++) {
        any |= shooter->struck[i];
        shooter->struck[i] |= mode_holds(shooter->mode->mode[i]) && mode_holds(after[i]);
    }
    return any;
}

/* Follows a neighbouring run to its own switch, maps it, and follows it back to this run's time.
 * The point and the rates are still those from before the switch. */
static ShotStatus cross_switch(Shooter *shooter, const SimPlace *place, ModeGradients *next,
                               size_t guard, Error *error)
{
    const size_t n = shooter->terms.coordinates;
    double *expected = shooter->row_point;
    find_delay(shooter, guard);
    add_delayed_motion(shooter, 1);
    memcpy(expected, shooter->point + shooter->at.state, shooter->size * sizeof *expected);
    if (gather_struck(shooter, place->mode)) {
        Gradients *impact = mode_cache_impact(&shooter->cache, place, shooter->struck, error);
        if (!impact)
            return SHOT_FAILED;
        gradients_run(impact, shooter->point);
        gradients_chain(impact, shooter->tangent, shooter->delay, shooter->stage);
        memcpy(shooter->tangent, shooter->stage, shooter->entries * sizeof(double));
        memcpy(expected, impact->values, shooter->size * sizeof *expected);
    }
    shooter->mode = next;
    linearise_at(shooter, place->last_switch);
    add_delayed_motion(shooter, -1);
    linear_add_scaled(expected + n, -1, shooter->point + shooter->at.state + n, n);
    return linear_largest(expected + n, n) <= AGREEMENT * shooter->speed ? SHOT_DONE : SHOT_INEXACT;
}

static ShotStatus enter_mode(Shooter *shooter, const SimPlace *place, size_t guard, Error *error)
{
    ModeGradients *next = mode_cache_find(&shooter->cache, place, error);
    if (!next)
        return SHOT_FAILED;
    if (shooter->shot->differentiates && next->is_inexact)
        return SHOT_INEXACT;
    if (shooter->shot->differentiates && shooter->mode)
        return cross_switch(shooter, place, next, guard, error);
    shooter->mode = next;
    return SHOT_DONE;
}

static void begin(Shooter *shooter, double time)
{
    const Shot *shot = shooter->shot;
    const size_t n = shooter->terms.coordinates;
    linearise_at(shooter, time);
    system_whole_state(sim_place(shooter->sim).system, shooter->point, shot->state);
    shooter->speed = linear_largest(shot->state + n, n);
    start_tangent(shooter);
    if (shot->tangent)
        memcpy(shot->tangent, shooter->tangent, shooter->entries * sizeof(double));
}

static ShotStatus follow(Shooter *shooter, Error *error)
{
    const Shot *shot = shooter->shot;
    const Record *record = shooter->record;
    const double last = record->file->times[shot->end - 1];
    double time = record->file->times[shot->first];
    if (!sim_restart_at(shooter->sim, shooter->setup, time, shot->state, &shooter->failure))
        return SHOT_DONE;
    SimPlace place = sim_place(shooter->sim);
    shooter->mode = NULL;
    ShotStatus status = enter_mode(shooter, &place, NO_GUARD, error);
    if (status == SHOT_DONE)
        begin(shooter, time);
    const double scales = 1 + (last - time) / record->time_scale;
    const size_t knots = record->input_count ? shot->end - shot->first : 0;
    double left = shooter->patience * scales + STRETCHES_PER_EVENT * (double)knots;
    double switches_left = SWITCHES_PER_TIME_SCALE * scales;
    while (status == SHOT_DONE && shooter->row < shot->end) {
        memset(shooter->struck, 0, shooter->terms.contacts * sizeof *shooter->struck);
        if (--left < 0 || switches_left < 0) {
            error_format(&shooter->failure, ERROR_FAILED,
                         "the model moves far faster than the data");
            break;
        }
        if (sim_advance(shooter->sim, last + record->time_scale, 1, &shooter->failure) ==
            SIM_FAILED)
            break;
        const SimPlace before = place;
        place = sim_place(shooter->sim);
        if (place.last_switch != before.last_switch) {
            status = enter_mode(shooter, &place, before.guard, error);
            switches_left--;
            left += STRETCHES_PER_EVENT;
        }
        const double end = fmin(sim_time(shooter->sim), last);
        if (status == SHOT_DONE)
            status = follow_stretch(shooter, time, end);
        time = end;
    }
    return status;
}

ShotStatus shooter_shoot(Shooter *shooter, const Shot *shot, Error *error)
{
    mode_cache_trim(&shooter->cache);
    shooter->shot = shot;
    shooter->row = shot->first;
    if (shot->tangent)
        set_identity(shooter, shot->tangent);
    const ShotStatus status = follow(shooter, error);
    /* Any other failure of the simulation tells only against the trial. */
    if (error_is_no_memory(&shooter->failure)) {
        *error = shooter->failure;
        return SHOT_FAILED;
    }
    for (size_t c = 0; c < shooter->record->response_count; c++)
        shooter->values[c] = NAN;
    for (; status == SHOT_DONE && shooter->row < shot->end; shooter->row++)
        shot->on_row(shot->context, shooter->row, shooter->values, shooter->derivatives);
    return status;
}
