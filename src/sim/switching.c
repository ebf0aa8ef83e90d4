/* Leaving one mode for the next: where a guard falls, and where something jumps at a discontinuity.
 */
#include <string.h>

#include "base/linear.h"
#include "sim/running.h"

/* So many switches in so few natural times will never finish. */
static const double MAX_SWITCHES = 500000, MIN_SWITCHING_TIME = 0.5;
/* Rounding a corner of a gap counts as this many, since rattling in one never dies away. */
static const double CORNER_WEIGHT = 100;
/* So does a step that a round cone's slight slip cuts short. Starting and stopping take some
 * thousands, but a creep goes on for ever. */
static const double STIFF_WEIGHT = 10;

/* A guard further below zero than this many roundings is not the solver's doing. */
static const double MAX_SOLVER_FACTOR = 1e8;
/* Only a force or a slip starts so deep. A gap is left within this many even where contacts pinch,
 * and to close a wider one would move the bodies, and change their energy, with no work done. */
static const double MAX_GAP_FACTOR = 2000;
/* Under a fixed step or a loose tolerance, a contact with neither a gap nor a force opens and shuts
 * on the method's error, whose size is not known. Each such switch deepens the dip that counts as
 * an event, and each quiet step or true impact lessens it, so it settles at that size. */
static const double FINE_TOLERANCE = 1e-12;
static const double TOLERANCE_GROWTH = 4, TOLERANCE_DECAY = 2, MAX_METHOD_FACTOR = 1e12;
/* The share of a step over which its motion is taken to be uniform. */
static const double HORIZON = 0x1p-18;

/* Settling on a contact can move a point back over the discontinuity that it has just crossed. It
 * is then tried again from further on, by its velocities times these natural times. */
static const double FIRST_NUDGE = 1e-15, NUDGE_GROWTH = 8, LAST_NUDGE = 1e-7;

static void announce(const Sim *sim, NoticeKind kind, size_t index, double impulse)
{
    if (sim->options.on_notice)
        sim->options.on_notice(sim->options.context, &(Notice){kind, sim->time, index, impulse});
}

void sim_announce_modes(const Sim *sim, const Mode *before, const Mode *after)
{
    static const NoticeKind notices[ROW_KINDS][2] = {
        [ROW_CONTACT] = {NOTICE_LEAVE, NOTICE_REST}, [ROW_FRICTION] = {NOTICE_SLIP, NOTICE_STICK}};
    for (size_t i = 0; i < sim->engine->terms.rows; i++) {
        if (before[i].state == after[i].state || (mode_bears(before[i]) && mode_bears(after[i])))
            continue;
        const ConstraintRow row = row_at(&sim->setup->model->description, i);
        if (row.kind == ROW_SLIP)
            continue;
        const bool switched_off = after[i].state < row.traits->first_state;
        if (!switched_off)
            announce(sim, notices[row.kind][mode_bears(after[i])], row.index, 0);
    }
    sim_announce_slips(sim, before, after);
}

static bool announce_impacts(Sim *sim, const double *impulses)
{
    bool struck = false;
    for (size_t i = 0; i < sim->engine->terms.contacts; i++)
        if (impulses[i] > 0) {
            announce(sim, NOTICE_IMPACT, i, impulses[i]);
            struck = true;
        }
    sim->counts.impacts += struck;
    return struck;
}

static void restart(Sim *sim, const double *point)
{
    stepper_restart(sim->phase->stepper, point[0], point + 1, point + 1 + sim->phase->integrated);
    sim->time = point[0];
    sim->stepping = false;
}

void sim_enter(Sim *sim, Phase *phase, const double *point)
{
    if (sim->phase)
        sim->counts = sim_counts(sim);
    sim->phase = phase;
    phase_take_up(phase);
    stepper_forget(phase->stepper);
    sim->evaluations_before = stepper_counts(phase->stepper).evaluations;
    restart(sim, point);
}

static const char *contact_name(const Sim *sim, size_t contact)
{
    return sim->setup->model->description.contacts[contact].label.name;
}

static bool count_switch(Sim *sim, double weight)
{
    SwitchTally *tally = &sim->tally;
    if (sim->time - tally->since >= MIN_SWITCHING_TIME * engine_natural_time(sim->engine))
        *tally = (SwitchTally){.since = sim->time};
    if (tally->count >= MAX_SWITCHES)
        return false;
    tally->count += weight;
    return true;
}

/* The round cone that slides most slowly, in its own unit. */
static size_t creeping_contact(const Sim *sim)
{
    const Engine *engine = sim->engine;
    const TermLayout *layout = &engine->terms;
    sim_read_raw_point(sim, sim->time, engine->spare_point);
    Error ignored;
    EventFunctions *slips =
        phase_functions(engine->phases[0], engine_system(engine)->terms + layout->rate,
                        layout->multipliers, &ignored);
    const EventValue *values = slips ? event_values(slips, engine->spare_point) : NULL;
    size_t slowest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < layout->contacts; i++) {
        const size_t row = layout_slip_row(layout, i);
        const double speed =
            values ? hypot(values[row].value, values[row + 1].value) / engine->units[row].speed : 0;
        if (mode_slides(sim->phase->mode[row]) && mode_slides(sim->phase->mode[row + 1]) &&
            speed < least) {
            slowest = i;
            least = speed;
        }
    }
    event_functions_destroy(slips);
    return slowest;
}

bool sim_count_stiff_step(Sim *sim, Error *error)
{
    return count_switch(sim, STIFF_WEIGHT) ||
           error_set(
               error, ERROR_FAILED,
               "the contact \"%s\" creeps on the edge of sticking, and the direction of so "
               "slight a slip is too stiff to follow; change its friction a little, or accept "
               "the error of fixed steps, as with --method rk4",
               contact_name(sim, creeping_contact(sim)));
}

static bool method_is_coarse(const Sim *sim)
{
    return !sim_method(sim)->adaptive || sim->setup->integration.tolerance > FINE_TOLERANCE;
}

/* A mode is chosen to within the solver's rounding, so a guard may start a little below zero. It
 * then has to fall as far again before that is an event. `relaxed` is for a coarse method. */
static void measure_tolerance(Sim *sim, const double *point, double relaxed)
{
    EventFunctions *guards = sim->phase->guards;
    const EventValue *values = guards ? phase_guard_values(sim->phase, point) : NULL;
    double deepest = 0;
    size_t count = 0;
    const size_t *selected = guards ? event_functions_selected(guards, &count) : NULL;
    for (size_t k = 0; k < count; k++)
        deepest = fmax(deepest, -values[selected[k]].value / values[selected[k]].rounding);
    sim->guards.tolerance_factor =
        fmax(fmin(floor(2 * deepest), MAX_SOLVER_FACTOR),
             method_is_coarse(sim) ? fmin(floor(relaxed), MAX_METHOD_FACTOR) : 0);
}

static double most_factor(const void *context, size_t guard)
{
    const Sim *sim = context;
    const bool is_gap =
        guard < sim->engine->terms.contacts && sim->phase->mode[guard].state == ROW_FREE;
    return is_gap ? MAX_GAP_FACTOR : INFINITY;
}

void sim_limit_gap_tolerance(Sim *sim)
{
    sim->guards.most_factor =
        sim->engine->terms.slips && !method_is_coarse(sim) ? most_factor : NULL;
    sim->guards.context = sim;
}

void sim_carry_on(Sim *sim, const double *point)
{
    if (sim->guards.tolerance_factor > 0)
        measure_tolerance(sim, point, sim->guards.tolerance_factor / TOLERANCE_DECAY);
    restart(sim, point);
}

static bool fail_leap(const Sim *sim, size_t contact, Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "the contact \"%s\" jumps past zero; a gap must be continuous",
                     contact_name(sim, contact));
}

static Switch begin_switch(const Sim *sim, double *point, size_t guard)
{
    Engine *engine = sim->engine;
    memcpy(engine->mode, sim->phase->mode, mode_size(&engine->terms));
    Switch change = engine_switch(engine, point, engine->mode, guard);
    change.tolerance_factor =
        fmin(sim->guards.tolerance_factor, method_is_coarse(sim) ? INFINITY : MAX_GAP_FACTOR);
    return change;
}

/* Tells the switch how the motion was going, from the step that its guard has cut short. */
static void describe_approach(const Sim *sim, Switch *change)
{
    const Engine *engine = sim->engine;
    const size_t n = engine->terms.coordinates;
    const EventStep step = stepper_dense_output(sim->phase->stepper);
    const double s = sim->guards.position, length = step.end - step.start;
    double *trend = memset(engine->spare_point, 0, engine->at.count * sizeof *trend);
    trend[0] = 1;
    for (size_t i = 0; i < step.size; i++)
        trend[1 + i] = event_step_rate(&step, i, s);
    const EventStep guarded = phase_guard_step(sim->phase);
    const EventValue here = event_value_in_step(sim->phase->guards, change->guard, &guarded, s);
    const EventValue next =
        event_value_in_step(sim->phase->guards, change->guard, &guarded, s + HORIZON);
    change->trend = trend;
    change->speed = natural_size(engine->units + engine->terms.rows, step.coefficients + n, n);
    change->step = length;
    change->horizon = HORIZON * length;
    change->guard_slope = (next.value - here.value) / change->horizon;
    change->guard_rounding = here.rounding;
}

static bool finish_switch(Sim *sim, const Switch *change, Error *error)
{
    Engine *engine = sim->engine;
    Phase *before = sim->phase, *after = engine_phase(engine, change->mode, before, error);
    if (!after)
        return false;
    change->point[engine->at.work] += change->work;
    sim_enter(sim, after, change->point);
    sim->last_switch = sim->time;
    double relaxed = sim->guards.tolerance_factor;
    if (announce_impacts(sim, change->impulses))
        relaxed /= TOLERANCE_DECAY;
    else if (guard_at(&sim->setup->model->description, change->guard).kind == GUARD_CONTACT)
        relaxed = relaxed * TOLERANCE_GROWTH + 1;
    measure_tolerance(sim, change->point, relaxed);
    sim_announce_modes(sim, before->mode, after->mode);
    return true;
}

bool sim_switch_mode(Sim *sim, double *point, size_t guard, Error *error)
{
    const ConstraintRow row = guard_at(&sim->setup->model->description, guard).row;
    if (sim->stepping && sim->guards.jumped && sim->guards.position > 0 &&
        row.kind == ROW_CONTACT && !mode_bears(sim->phase->mode[row.number]))
        return fail_leap(sim, row.index, error);
    if (!count_switch(sim, 1))
        return !sim_blame_corner(sim, error) &&
               error_set(error, ERROR_FAILED, "the %s \"%s\" switches too often to follow",
                         row.traits->noun, row.name);
    Switch change = begin_switch(sim, point, guard);
    change.at_once = sim->time == sim->last_switch;
    if (sim->engine->terms.slips && sim->stepping)
        describe_approach(sim, &change);
    return contact_switch(sim->engine->solver, &change, error) &&
           finish_switch(sim, &change, error);
}

static bool fail_corner(const Sim *sim, size_t contact, Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "the contact \"%s\" cannot hold a body in the corner of its gap; give each "
                     "side a contact of its own",
                     contact_name(sim, contact));
}

bool sim_blame_corner(const Sim *sim, Error *error)
{
    const System *system = sim->phase->system;
    const Expr *rates = system->continuous + continuous_layout(sim->setup->model).rates;
    for (size_t i = 0; i < sim->engine->terms.contacts; i++)
        if (discontinuities_exist(system->graph, rates + i, 1))
            return !fail_corner(sim, i, error);
    return false;
}

/* When the Lagrangian changes all at once, the momenta are kept, and the change of energy is what
 * the rate of work, -dL/dt, adds up to. */
static bool keep_momenta(const Sim *sim, double *point, const Jump *jump, Error *error)
{
    Engine *engine = sim->engine;
    const ContinuousLayout at = continuous_layout(sim->setup->model);
    for (size_t i = 0; i < engine->terms.coordinates; i++)
        engine->impulses[i] = -jump->change[at.momenta + i];
    if (!contact_push(engine->solver, point, engine->impulses, error))
        return false;
    const double *columns = engine_columns(engine, sim->phase, point, error);
    if (columns)
        point[engine->at.work] +=
            column_value(columns, columns_of(sim->setup->model).energy) - jump->before[at.energy];
    return columns != NULL;
}

static bool jolts_constraints(const Sim *sim, const Jump *jump)
{
    const ContinuousLayout at = continuous_layout(sim->setup->model);
    return linear_largest(jump->change + at.constraint_rates, at.count - at.constraint_rates) > 0;
}

/* A constraint whose rate jumps takes the bodies along, as a contact with no restitution would. */
static bool keep_constraints(const Sim *sim, double *point, const Jump *jump, Error *error)
{
    const Model *model = sim->setup->model;
    const double *gaps = jump->change + continuous_layout(model).constraint_gaps;
    for (size_t i = 0; i < model->description.constraint_count; i++)
        if (gaps[i] != 0)
            return error_set(error, ERROR_FAILED,
                             "the constraint \"%s\" jumps; it must be continuous",
                             model->description.constraints[i].label.name);
    if (!jolts_constraints(sim, jump))
        return true;
    Engine *engine = sim->engine;
    const size_t energy = columns_of(model).energy;
    if (!engine_columns(engine, sim->phase, point, error))
        return false;
    const double before = engine->columns[energy];
    if (!equality_strike(engine->equalities, point, error) ||
        !engine_columns(engine, sim->phase, point, error))
        return false;
    point[engine->at.work] += engine->columns[energy] - before;
    return true;
}

/* Lets go of each contact that the jump has jolted, and settles afresh. */
static bool settle_after_jump(const Sim *sim, double *point, const Jump *jump, Switch *change,
                              Error *error)
{
    Engine *engine = sim->engine;
    const ContinuousLayout at = continuous_layout(sim->setup->model);
    const bool pushed = linear_largest(jump->change + at.momenta, engine->terms.coordinates) > 0 ||
                        jolts_constraints(sim, jump);
    *change = begin_switch(sim, point, NO_GUARD);
    for (size_t i = 0; i < engine->terms.contacts; i++) {
        if (jump->change[at.gaps + i] < 0)
            return fail_leap(sim, i, error);
        const size_t width = engine->terms.slip_width;
        if (pushed || jump->change[at.gaps + i] != 0 || jump->change[at.rates + i] != 0 ||
            linear_largest(jump->change + at.slips + i * width, width) > 0)
            change->mode[i].state = ROW_FREE;
    }
    return contact_switch(engine->solver, change, error);
}

static bool settle_beyond_discontinuity(const Sim *sim, double *point, const Jump *jump,
                                        Switch *change, Error *error)
{
    Engine *engine = sim->engine;
    const size_t bytes = engine->at.count * sizeof *point, n = engine->terms.coordinates;
    double *coordinates = engine->spare_point + engine->at.state;
    memcpy(engine->spare_point, point, bytes);
    double nudge = FIRST_NUDGE;
    while (settle_after_jump(sim, point, jump, change, error)) {
        if (nudge > LAST_NUDGE ||
            !discontinuities_lie_between(sim->phase->discontinuities, engine->spare_point, point))
            return true;
        linear_add_scaled(coordinates, nudge * engine_natural_time(engine), coordinates + n, n);
        memcpy(point, engine->spare_point, bytes);
        nudge *= NUDGE_GROWTH;
    }
    return false;
}

bool sim_take_jump(Sim *sim, double *point, const Jump *jump, Error *error)
{
    const ContinuousLayout at = continuous_layout(sim->setup->model);
    const bool in_lagrangian = linear_largest(jump->change, at.gaps) > 0;
    if (in_lagrangian && !jump->timed)
        return error_set(error, ERROR_FAILED,
                         "the %s jumps at an if(), sign() or the like, which takes an infinite "
                         "force; smooth it with tanh(), or use a contact",
                         jump->change[at.energy] != 0 ? "energy" : "momentum");
    if (!jump->timed && !count_switch(sim, CORNER_WEIGHT) && sim_blame_corner(sim, error))
        return false;
    Switch change;
    return engine_solver(sim->engine, error) &&
           (!in_lagrangian || keep_momenta(sim, point, jump, error)) &&
           keep_constraints(sim, point, jump, error) &&
           settle_beyond_discontinuity(sim, point, jump, &change, error) &&
           finish_switch(sim, &change, error);
}
