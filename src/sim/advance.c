/* Moving the reading point. Wherever it stops, the simulation is just as one advance to that time
 * would have left it, so the way that time is cut up changes nothing. */
#include <string.h>

#include "base/number.h"
#include "sim/running.h"

/* The share of a step that one stretch of an event search counts as. */
static const double STRETCH_COST = 1.0 / 32;
/* In roundings of the time; several times what the search's finest stretch can be. */
enum { MAX_LATENESS = 64 };

/* Where an advance is to stop, and why. */
typedef struct {
    double time;
    SimStatus status;
    double budget;
} Goal;

static void take_turns(Sim *sim, size_t angle)
{
    Engine *engine = sim->engine;
    Stepper *stepper = sim->phase->stepper;
    const size_t first_held = 1 + sim->phase->integrated;
    const double turns = round(stepper_state(stepper)[angle] / (2 * NUMBER_PI));
    memcpy(engine->point + first_held, stepper_held(stepper),
           (engine->at.count - first_held) * sizeof(double));
    engine->point[engine->at.turns + angle] += turns;
    stepper_turn(stepper, angle, turns);
    stepper_hold(stepper, engine->point + first_held);
}

static bool fail_step(Sim *sim, const StepFailure *failure, Error *error)
{
    const Description *description = &sim->setup->model->description;
    if (failure->cause == STEP_CHATTER && sim_blame_corner(sim, error))
        return false;
    if (sim_blame_jam(sim, error))
        return false;
    if (sim->engine->equalities) {
        sim_read_raw_point(sim, sim->time, sim->engine->point);
        if (equality_blame_lock(sim->engine->equalities, sim->engine->point, error))
            return false;
    }
    size_t culprit = failure->index;
    /* The work only follows the state, so blame the largest entry of that instead. */
    if (culprit >= description->variable_count) {
        const double *state = stepper_state(sim->phase->stepper);
        culprit = 0;
        for (size_t i = 1; i < description->variable_count; i++)
            if (fabs(state[i]) > fabs(state[culprit]))
                culprit = i;
    }
    step_failure_describe(failure, description->variables[culprit].label.name, error);
    return false;
}

static bool is_watched(const Sim *sim)
{
    return sim->watches[WATCH_UNTIL].text || sim->watches[WATCH_SECTION].text;
}

static bool needs_search(const Sim *sim)
{
    return sim->phase->guards || sim->phase->discontinuities || is_watched(sim);
}

/* A step may fail where nobody asked it to go, as for sqrt(1 - t) in a run of one second. It is
 * then tried again, to end at the goal. */
static bool take_step(Sim *sim, double limit, double goal, Error *error)
{
    Stepper *stepper = sim->phase->stepper;
    StepFailure failure, again;
    if (stepper_step(stepper, limit, &failure))
        return true;
    const bool may_have_passed = goal < limit && goal > stepper_time(stepper) &&
                                 failure.cause != STEP_STALLED && failure.cause != STEP_CHATTER;
    return (may_have_passed && stepper_step(stepper, goal, &again)) ||
           fail_step(sim, &failure, error);
}

static bool watch_drift(Sim *sim, Error *error)
{
    const Stepper *stepper = sim->phase->stepper;
    const size_t work = sim->engine->at.work - 1;
    const double work_done = work < sim->phase->integrated ? stepper_state(stepper)[work] : 0;
    return !monitor_count_step(&sim->monitor, stepper, work_done) || sim_show_monitor(sim, error);
}

/* Takes a step, and while nothing can happen in them, all the steps up to the goal. */
static bool take_steps(Sim *sim, Goal *goal, Error *error)
{
    Stepper *stepper = sim->phase->stepper;
    const size_t *angles = sim->engine->angles, angle_count = sim->engine->angle_count;
    const double stiff_limit = sim_stiff_limit(sim), limit = fmin(sim_tick_time(sim), stiff_limit);
    const double plain_until =
        needs_search(sim) || sim->engine->equalities ? -INFINITY : fmin(limit, goal->time);
    const bool is_adaptive = stepper_method(stepper)->adaptive;
    stepper_expect(stepper, sim->options.duration);
    for (;;) {
        const double *state = stepper_state(stepper);
        for (size_t i = 0; i < angle_count; i++)
            if (fabs(state[angles[i]]) > MAX_ANGLE_REMAINDER) {
                take_turns(sim, angles[i]);
                state = stepper_state(stepper);
            }
        if ((is_adaptive && !watch_drift(sim, error)) || !take_step(sim, limit, goal->time, error))
            return false;
        sim->counts.steps++;
        const double end = stepper_time(stepper);
        if (end >= plain_until || goal->budget < 2)
            break;
        sim->time = end;
        goal->budget--;
    }
    sim->stepping = true;
    sim->is_stiff = stepper_time(stepper) == stiff_limit;
    sim->first_reach = sim->guards.reach;
    event_search_start(&sim->guards, sim->phase->guards ? 0 : 1);
    for (size_t i = 0; i < WATCH_COUNT; i++)
        event_search_start(&sim->watches[i].search, 0);
    if (sim->phase->discontinuities) {
        sim_read_raw_point(sim, sim->time, sim->engine->point);
        discontinuities_take_sides(sim->phase->discontinuities, sim->engine->point);
        sim->discontinuities = (EventSearch){0};
        event_search_start(&sim->discontinuities, 0);
    }
    return true;
}

static void pause_at(const Sim *sim, Goal *goal, double time)
{
    if (time > sim->time && time > same_instant(sim->last_switch) && time < goal->time)
        *goal = (Goal){time, SIM_BUSY, goal->budget};
}

/* Searches until the goal, or the end of the mode, lies behind. */
static void search(const Sim *sim, EventSearch *search, EventFunctions *functions,
                   const EventStep *step, Goal *goal)
{
    while (!event_search_done(search) &&
           event_step_time(step, search->position) <= same_instant(goal->time) &&
           search->position <= sim->guards.position) {
        event_search_stretch(search, functions, step);
        goal->budget -= STRETCH_COST;
        if (goal->budget <= 0 && !event_search_done(search))
            pause_at(sim, goal, nextafter(event_step_time(step, search->position), -INFINITY));
    }
}

/* Passes each discontinuity where the pieces join, and ends the step at the first where they do
 * not. */
static void search_discontinuities(Sim *sim, EventStep step, Goal *goal)
{
    Discontinuities *discontinuities = sim->phase->discontinuities;
    EventFunctions *guards = discontinuities_guards(discontinuities, &step);
    double *point = sim->engine->point;
    while (!sim_ends_at_jump(sim)) {
        search(sim, &sim->discontinuities, guards, &step, goal);
        /* The step's end is looked at too, since rounding may put it past a discontinuity. */
        const double position = sim->discontinuities.position;
        if (!event_search_done(&sim->discontinuities) || position > sim->guards.position)
            return;
        sim_read_raw_point(sim, event_step_time(&step, position), point);
        event_step_state(&step, position, point + 1);
        if (discontinuities_jump(discontinuities, &step, point)) {
            /* How far the guards had looked past it depends on the goals, so that is forgotten. */
            sim->guards.reach = sim->first_reach;
            sim->guards.found = true;
            sim->guards.position = position;
            sim->guards.index = NO_GUARD;
        } else if (sim->discontinuities.found) {
            discontinuities_take_sides(discontinuities, point);
            event_search_start(&sim->discontinuities, position);
        } else {
            return;
        }
    }
}

/* Leaves the point of that time in the engine. */
static const Jump *jump_at(Sim *sim, double time)
{
    const EventStep step = stepper_dense_output(sim->phase->stepper);
    sim_read_raw_point(sim, time, sim->engine->point);
    return discontinuities_jump(sim->phase->discontinuities, &step, sim->engine->point);
}

/* A jump in time is located a few roundings late. A reading between would show the new piece with
 * the old velocities and work, so this goes back to the first time that has the new piece. */
static double first_time_of_jump(Sim *sim, double start, double time)
{
    for (int i = 0; i < MAX_LATENESS && time > start; i++) {
        const double earlier = nextafter(time, -INFINITY);
        const Jump *jump = jump_at(sim, earlier);
        if (!jump || !jump->timed)
            break;
        time = earlier;
    }
    return time;
}

/* Whether the watch has an event that is not after the goal or the end of the mode. */
static bool watch_fires(Sim *sim, WatchKind kind, EventFunctions *functions, const EventStep *step,
                        Goal *goal)
{
    EventSearch *watch = &sim->watches[kind].search;
    search(sim, watch, functions, step, goal);
    /* A crossing that falls on the goal must not be lost to rounding. */
    const bool allows_rounding = kind == WATCH_SECTION && goal->status == SIM_REACHED;
    const double latest = allows_rounding ? same_instant(goal->time) : goal->time;
    if (kind == WATCH_SECTION && watch->rising)
        event_search_take_end(watch, functions, step);
    return watch->found && watch->position <= sim->guards.position &&
           event_step_time(step, watch->position) <= latest;
}

static void stop_at(const Sim *sim, Goal *goal, const EventStep *step, double s, SimStatus status)
{
    *goal =
        (Goal){fmax(fmin(event_step_time(step, s), goal->time), sim->time), status, goal->budget};
}

static bool watch_until(Sim *sim, const EventStep *step, Goal *goal, Error *error)
{
    EventFunctions *functions = watch_functions(sim, WATCH_UNTIL, error);
    if (!functions)
        return false;
    const double last = sim->guards.position;
    if (watch_fires(sim, WATCH_UNTIL, functions, step, goal))
        stop_at(sim, goal, step, sim->watches[WATCH_UNTIL].search.position, SIM_UNTIL);
    else if (sim->guards.found && event_step_time(step, last) <= goal->time &&
             event_values_in_step(functions, step, last)->value < 0)
        stop_at(sim, goal, step, last, SIM_UNTIL);
    return true;
}

/* A section looks by turns for a fall and for a rise, so each crossing counts once. */
static bool watch_section(Sim *sim, const EventStep *step, Goal *goal, Error *error)
{
    EventFunctions *functions = watch_functions(sim, WATCH_SECTION, error);
    EventSearch *section = &sim->watches[WATCH_SECTION].search;
    while (functions && watch_fires(sim, WATCH_SECTION, functions, step, goal)) {
        const bool crossed = section->rising && !section->jumped;
        section->rising = !section->rising;
        event_search_start(section, section->position);
        if (crossed) {
            stop_at(sim, goal, step, section->position, SIM_SECTION);
            break;
        }
    }
    return functions != NULL;
}

/* Finds what happens in the step up to the goal, and may bring the goal nearer. `end` receives the
 * time when the step or its mode ends, if that is known to be no later. */
static bool survey_step(Sim *sim, Goal *goal, double *end, Error *error)
{
    *end = stepper_time(sim->phase->stepper);
    EventStep step = {0};
    if (needs_search(sim))
        step = stepper_dense_output(sim->phase->stepper);
    if (sim->phase->guards) {
        const EventStep guarded = phase_guard_step(sim->phase);
        sim_limit_gap_tolerance(sim);
        search(sim, &sim->guards, sim->phase->guards, &guarded, goal);
    }
    if (sim->phase->discontinuities)
        search_discontinuities(sim, step, goal);
    if (sim->guards.found)
        *end = event_step_time(&step, sim->guards.position);
    if (sim_ends_at_jump(sim))
        *end = first_time_of_jump(sim, step.start, *end);
    if (*end > sim->time && --goal->budget <= 0)
        pause_at(sim, goal, *end < sim_tick_time(sim) ? *end : nextafter(*end, -INFINITY));
    return (!sim->watches[WATCH_UNTIL].text || watch_until(sim, &step, goal, error)) &&
           (!sim->watches[WATCH_SECTION].text || watch_section(sim, &step, goal, error));
}

/* A reading at the instant of an impact stands before it. One at a tick shows the new output, and
 * one that is past a discontinuity shows the jump. */
static bool goal_is_in_step(const Sim *sim, const Goal *goal, double end)
{
    if (sim_ends_at_jump(sim))
        return goal->time < end;
    if (sim->guards.found)
        return goal->time <= same_instant(end);
    return goal->time < end || (goal->time == end && end < sim_tick_time(sim));
}

static bool leave_step(Sim *sim, double end, Error *error)
{
    double *point = sim->engine->point;
    sim->time = end;
    if (sim->is_stiff && !sim_count_stiff_step(sim, error))
        return false;
    if (sim->phase->discontinuities) {
        const Jump *jump = jump_at(sim, end);
        if (jump)
            return sim_take_jump(sim, point, jump, error);
    }
    if (!sim->guards.found && !sim->phase->has_resting && !sim->engine->equalities &&
        sim->guards.tolerance_factor == 0) {
        sim->stepping = false;
        return true;
    }
    /* A switch projects the point too, and a pile spends much of its time on that. */
    if (sim->guards.found && sim->phase->pile)
        sim_read_raw_point(sim, end, point);
    else if (!sim_read_point(sim, end, point, error))
        return false;
    if (sim->guards.found)
        return sim_switch_mode(sim, point, sim->guards.index, error);
    sim_carry_on(sim, point);
    return true;
}

static bool check_until(Sim *sim, Goal *goal, Error *error)
{
    if (!sim->watches[WATCH_UNTIL].text || goal->status == SIM_SECTION)
        return true;
    EventFunctions *functions = watch_functions(sim, WATCH_UNTIL, error);
    if (!functions || !sim_read_point(sim, sim->time, sim->engine->point, error))
        return false;
    if (event_values(functions, sim->engine->point)->value < 0)
        *goal = (Goal){sim->time, SIM_UNTIL, goal->budget};
    return true;
}

static bool advance(Sim *sim, Goal *goal, Error *error)
{
    for (;;) {
        if (!sim->stepping) {
            if (!sim_tick(sim, error) || !check_until(sim, goal, error))
                return false;
            if (sim->time >= goal->time)
                return true;
            if (!take_steps(sim, goal, error))
                return false;
        }
        double end;
        if (!survey_step(sim, goal, &end, error))
            return false;
        if (goal_is_in_step(sim, goal, end)) {
            sim->time = goal->time;
            return true;
        }
        if (!leave_step(sim, end, error))
            return false;
    }
}

SimStatus sim_advance(Sim *sim, double time, size_t step_budget, Error *error)
{
    if (step_budget == 0 && time > sim->time)
        return SIM_BUSY;
    Goal goal = {fmax(time, sim->time), SIM_REACHED, (double)step_budget};
    if (advance(sim, &goal, error))
        return goal.status;
    sim_fail(sim, error);
    return SIM_FAILED;
}
