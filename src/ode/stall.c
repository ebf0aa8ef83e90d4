/* Short steps alone are no fault, since a fast model is run for a short time. So a run is given up
 * only when the time that it has reached is worth more such steps than anyone would wait for. That
 * is soon if the steps have collapsed, and late if they were always short. */
#include "ode/stall.h"

#include <math.h>

#include "ode/accuracy.h"

enum { MIN_CHATTERING_FLIPS = 100 };

/* These lengths are shares of the run's duration, as SHORT_STEP is. In a run of ten seconds, a
 * relay is fast over ten thousand flips a second. */
#define SHORT_DWELL 1e-5
/* Each is some seconds of work: steps times entries, and steps that search for changes of branch.
 */
#define MAX_ENTRY_STEPS 2e7
#define MAX_SWITCHING_STEPS 1e6
/* Steps this short are all spent on crossing jumps, and so, in any unit, are those that hardly move
 * the time on. */
#define STEP_AT_A_JUMP 1e-12
#define STUCK_SHARE 1e-12
/* A step this short that leaves the state all but still is held back by stiffness alone. */
#define STIFF_STEP 1e-9
#define STILL_CHANGE 1e-3

void stall_open_window(double *memory, double time)
{
    memory[MEMORY_WINDOW_START] = time;
    memory[MEMORY_WINDOW_STEPS] = memory[MEMORY_WINDOW_FLIPS] = 0;
}

static bool is_still(const Stepper *stepper, double h)
{
    for (size_t i = 0; i < stepper->size; i++)
        if (h * fabs(stepper->start.results[i]) > STILL_CHANGE * fabs(stepper->start.state[i]))
            return false;
    return true;
}

/* Steps that are slow but not hopeless do not end a run merely because it is a long one. */
static double impatience(const Stepper *stepper)
{
    return fmin(stepper->duration, METHOD_USUAL_DURATION);
}

static bool chatters(const Stepper *stepper, double time, double mean_step)
{
    const double flips = stepper->end.memory[MEMORY_WINDOW_FLIPS];
    if (branches_can_jump(stepper->branches) &&
        mean_step < fmax(STEP_AT_A_JUMP * stepper->duration, STUCK_SHARE * time))
        return true;
    return flips >= MIN_CHATTERING_FLIPS &&
           WINDOW_STEPS * mean_step < flips * SHORT_DWELL * impatience(stepper) &&
           time > MAX_SWITCHING_STEPS * mean_step;
}

static bool stalls(const Stepper *stepper, double time, double mean_step)
{
    if (mean_step < STUCK_SHARE * time ||
        (mean_step < STIFF_STEP * stepper->duration && is_still(stepper, mean_step)))
        return true;
    return mean_step < SHORT_STEP * impatience(stepper) &&
           time * (double)stepper->size > MAX_ENTRY_STEPS * mean_step;
}

bool stall_detect(Stepper *stepper, StepCause *cause)
{
    double *memory = stepper->end.memory;
    if (memory[MEMORY_WINDOW_STEPS] < WINDOW_STEPS)
        return false;
    const double time = *stepper->start.time;
    const double mean_step = (time - memory[MEMORY_WINDOW_START]) / WINDOW_STEPS;
    *cause = chatters(stepper, time, mean_step) ? STEP_CHATTER : STEP_STALLED;
    if (*cause == STEP_CHATTER || stalls(stepper, time, mean_step))
        return true;
    stall_open_window(memory, time);
    return false;
}
