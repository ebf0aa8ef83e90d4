/* Moving the reading point. Wherever it stops, the simulation is just as one advance to that time
 * would have left it, so the way that time is cut up changes nothing. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "sim/running.h"

/* An angle gives up its whole turns beyond this. It lies clear of pi, so once is enough. */
static const double LARGEST_REMAINDER = 3.5;
/* The share of a step that one stretch of an event search counts as. */
static const double STRETCH_COST = 1.0 / 32;
/* So many switches in so short a time will never finish. */
static const double MOST_SWITCHES = 500000, LEAST_SWITCHING_TIME = 0.5;

/* A contact with neither a gap nor a force opens and shuts on the method's error alone. Each such
 * switch deepens the dip that counts as an event, and each quiet step or true impact eases it, so
 * it settles at the size of that error. */
static const double LENIENCY_GROWTH = 4, LENIENCY_DECAY = 2, MOST_LENIENCY = 1e12;

/* Where an advance is to stop, and why. */
typedef struct {
    double time;
    SimStatus status;
    double budget;
} Goal;

/* A switch is located to rounding, so a reading this soon after it is at the same instant. */
static double same_instant(double time)
{
    return time + 4 * DBL_EPSILON * fabs(time);
}

static void announce(const Sim *sim, NoticeKind kind, size_t index, double impulse)
{
    if (sim->options.on_notice)
        sim->options.on_notice(sim->options.context, &(Notice){kind, sim->time, index, impulse});
}

void sim_announce_modes(const Sim *sim, const Mode *before, const Mode *after)
{
    const TermLayout *layout = &sim->engine->terms;
    for (size_t i = 0; i < layout->contacts; i++)
        if (before[i] != after[i])
            announce(sim, after[i] ? NOTICE_REST : NOTICE_LEAVE, i, 0);
    for (size_t j = 0; j < layout->frictions; j++) {
        const size_t direction = mode_direction(layout, j);
        if (mode_sticks(layout, after, j) && !mode_sticks(layout, before, j))
            announce(sim, NOTICE_STICK, j, 0);
        else if (mode_slides(layout, after, j) && before[direction] != after[direction])
            announce(sim, NOTICE_SLIP, j, 0);
    }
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

static void ease(EventSearch *guards)
{
    guards->leniency = floor(guards->leniency / LENIENCY_DECAY);
}

static void restart(Sim *sim)
{
    const double *point = sim->engine->point;
    stepper_restart(sim->phase->stepper, point[0], point + 1, point + 1 + sim->phase->integrated);
    sim->time = point[0];
    sim->stepping = false;
}

void sim_enter(Sim *sim, Phase *phase)
{
    if (sim->phase)
        sim->counts = sim_counts(sim);
    sim->phase = phase;
    stepper_forget(phase->stepper);
    sim->evaluations_before = stepper_counts(phase->stepper).evaluations;
    restart(sim);
}

static const char *guard_subject(const Sim *sim, size_t guard)
{
    const Description *description = &sim->setup->model->description;
    if (guard < description->contact_count)
        return description->contacts[guard].label.name;
    const size_t friction = (guard - description->contact_count) / FRICTION_GUARDS;
    return description->variables[description->frictions[friction].coordinate].label.name;
}

static bool count_switch(Sim *sim, size_t guard, Error *error)
{
    SwitchTally *tally = &sim->tally;
    if (sim->time - tally->since >= LEAST_SWITCHING_TIME)
        *tally = (SwitchTally){.since = sim->time};
    if (tally->count >= MOST_SWITCHES)
        return error_set(error, ERROR_FAILED, "the %s \"%s\" switches too often to follow",
                         guard < sim->engine->terms.contacts ? "contact" : "friction on",
                         guard_subject(sim, guard));
    tally->count++;
    return true;
}

/* Ends the mode at the engine's point. A failure leaves the simulation just before the switch. */
static bool switch_mode(Sim *sim, size_t guard, Error *error)
{
    Engine *engine = sim->engine;
    Phase *before = sim->phase, *after;
    memcpy(engine->mode, before->mode, mode_size(&engine->terms));
    Switch change = engine_switch(engine, guard);
    change.leniency = sim->guards.leniency;
    if (!count_switch(sim, guard, error) || !contact_switch(engine->solver, &change, error) ||
        !(after = engine_phase(engine, engine->mode, before, error)))
        return false;
    engine->point[engine->at.work] += change.work;
    sim_enter(sim, after);
    sim->last_switch = sim->time;
    if (announce_impacts(sim, change.impulses))
        ease(&sim->guards);
    else if (guard < engine->terms.contacts)
        sim->guards.leniency = fmin(sim->guards.leniency * LENIENCY_GROWTH + 1, MOST_LENIENCY);
    sim_announce_modes(sim, before->mode, after->mode);
    return true;
}

/* A new output may lift a body or break its friction there and then. */
static bool answer_tick(Sim *sim, Error *error)
{
    if (!sim->phase->guards)
        return true;
    const EventValue *guards = event_values(sim->phase->guards, sim->engine->point);
    for (size_t i = 0; i < event_functions_count(sim->phase->guards); i++)
        if (guards[i].value < -2 * guards[i].slack)
            return switch_mode(sim, i, error);
    return true;
}

bool sim_tick(Sim *sim, Error *error)
{
    Control *control = &sim->control;
    Engine *engine = sim->engine;
    if (control_tick_time(control) > sim->time)
        return true;
    if (!sim_read_point(sim, sim->time, error))
        return false;
    double *held = engine->point + engine->at.held;
    controller_tick(control->run, sim->time, engine_whole_state(engine, engine->point),
                    control->memory, held);
    const Description *description = &sim->setup->model->description;
    for (size_t i = 0; i < description->input_count; i++)
        if (!isfinite(held[i]))
            return error_set(error, ERROR_FAILED, "the controller's output for %s is not finite",
                             description->inputs[i].label.name);
    control_schedule(control, nextafter(sim->time, INFINITY));
    if (control_tick_time(control) <= sim->time)
        return error_set(error, ERROR_FAILED, "the controller's ticks are too close to tell apart");
    stepper_hold(sim->phase->stepper, engine->point + 1 + sim->phase->integrated);
    return answer_tick(sim, error);
}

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

static bool fail_step(const Sim *sim, const StepFailure *failure, Error *error)
{
    const Description *description = &sim->setup->model->description;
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

/* Takes a step, and while nothing can happen in them, all the steps up to the goal. */
static bool take_steps(Sim *sim, Goal *goal, Error *error)
{
    Stepper *stepper = sim->phase->stepper;
    const size_t *angles = sim->engine->angles, angle_count = sim->engine->angle_count;
    const double limit = control_tick_time(&sim->control);
    const bool plain = !sim->phase->guards && !is_watched(sim);
    const double plain_until = plain ? fmin(limit, goal->time) : -INFINITY;
    for (;;) {
        const double *state = stepper_state(stepper);
        for (size_t i = 0; i < angle_count; i++)
            if (fabs(state[angles[i]]) > LARGEST_REMAINDER) {
                take_turns(sim, angles[i]);
                state = stepper_state(stepper);
            }
        StepFailure failure;
        if (!stepper_step(stepper, limit, &failure))
            return fail_step(sim, &failure, error);
        sim->counts.steps++;
        const double end = stepper_time(stepper);
        if (end >= plain_until || goal->budget < 2)
            break;
        sim->time = end;
        goal->budget--;
    }
    sim->stepping = true;
    sim->first_reach = sim->guards.reach;
    event_search_start(&sim->guards, sim->phase->guards ? 0 : 1);
    for (size_t i = 0; i < WATCH_COUNT; i++)
        event_search_start(&sim->watches[i].search, 0);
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
    while (!event_search_done(search) && event_step_time(step, search->position) <= goal->time &&
           search->position <= sim->guards.position) {
        event_search_stretch(search, functions, step);
        goal->budget -= STRETCH_COST;
        if (goal->budget <= 0 && !event_search_done(search))
            pause_at(sim, goal, nextafter(event_step_time(step, search->position), -INFINITY));
    }
}

/* Whether the watch has an event that is not after the goal or the end of the mode. */
static bool watch_fires(Sim *sim, WatchKind kind, EventFunctions *functions, const EventStep *step,
                        Goal *goal)
{
    EventSearch *watch = &sim->watches[kind].search;
    search(sim, watch, functions, step, goal);
    return watch->found && watch->position <= sim->guards.position &&
           event_step_time(step, watch->position) <= goal->time;
}

static void stop_at(const Sim *sim, Goal *goal, const EventStep *step, double s, SimStatus status)
{
    *goal = (Goal){fmax(event_step_time(step, s), sim->time), status, goal->budget};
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
    if (sim->phase->guards || is_watched(sim))
        step = sim_event_step(sim);
    if (sim->phase->guards)
        search(sim, &sim->guards, sim->phase->guards, &step, goal);
    if (sim->guards.found)
        *end = event_step_time(&step, sim->guards.position);
    if (*end > sim->time && --goal->budget <= 0)
        pause_at(sim, goal,
                 *end < control_tick_time(&sim->control) ? *end : nextafter(*end, -INFINITY));
    return (!sim->watches[WATCH_UNTIL].text || watch_until(sim, &step, goal, error)) &&
           (!sim->watches[WATCH_SECTION].text || watch_section(sim, &step, goal, error));
}

/* A reading at the instant of an impact stands before it, but one at a tick shows the new output.
 */
static bool goal_is_in_step(const Sim *sim, const Goal *goal, double end)
{
    if (sim->guards.found)
        return goal->time <= same_instant(end);
    return goal->time < end || (goal->time == end && end < control_tick_time(&sim->control));
}

static bool leave_step(Sim *sim, double end, Error *error)
{
    sim->time = end;
    if (!sim->guards.found && !sim->phase->has_resting && sim->guards.leniency == 0) {
        sim->stepping = false;
        return true;
    }
    if (!sim_read_point(sim, end, error))
        return false;
    if (!sim->guards.found) {
        ease(&sim->guards);
        restart(sim);
        return true;
    }
    const size_t guard = sim->guards.index;
    if (sim->guards.jumped && sim->guards.position > 0 && guard < sim->engine->terms.contacts &&
        !sim->phase->mode[guard])
        return error_set(error, ERROR_FAILED,
                         "the contact \"%s\" jumps past zero; a gap must be continuous",
                         guard_subject(sim, guard));
    return switch_mode(sim, guard, error);
}

static bool check_until(Sim *sim, Goal *goal, Error *error)
{
    if (!sim->watches[WATCH_UNTIL].text || goal->status == SIM_SECTION)
        return true;
    EventFunctions *functions = watch_functions(sim, WATCH_UNTIL, error);
    if (!functions || !sim_read_point(sim, sim->time, error))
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
