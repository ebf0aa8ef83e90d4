/* The inside of a ControllerRun, and the table of control laws. controller.c runs a tick, with the
 * laws of controller_feedback.c, controller_swingup.c and controller_outside.c. */
#ifndef PENDULA_SIM_CONTROLLER_RUN_H
#define PENDULA_SIM_CONTROLLER_RUN_H

#include "sim/controller_data.h"
#include "sim/equations.h"
#include "sim/moving_goal.h"
#include "sim/observer.h"

/* The memory opens with these, and then the efforts that the delay holds back, oldest first. */
enum { MEMORY_BALANCING, MEMORY_TICKS_TO_TRIAL, MEMORY_WAS_AT_REST, MEMORY_DELAYED };

/* What a swing-up remembers of its progress. */
enum {
    PROGRESS_TICKS,
    PROGRESS_HEIGHT,
    PROGRESS_LAST_HEIGHT,
    PROGRESS_LAST_RISE,
    PROGRESS_SETBACKS,
    PROGRESS_SIZE
};

/* Where the rest starts. A part that a controller does not need has no size. */
typedef struct {
    size_t departure, progress, travelled, observer;
    size_t count;
} ControllerMemory;

struct ControllerRun {
    Arena arena;
    const Controller *controller;
    const Model *model;
    Setup *believed;
    ControllerMemory at;
    double *noises, *steps; /* of the plant's own sensors */
    Observer *observer;     /* or NULL */
    MovingGoal *moving;     /* or NULL */
    double *goal, *steady;  /* at this tick, apart from the drift */
    double departure;       /* when a goal that drifts set out */
    double *errors, *node;
    Error warning;
    bool has_warning;
    bool was_tracking, has_lost_track; /* the observer */

    /* Only for an outside controller. */
    double *question;
    size_t question_size;
    bool awaits_answer;
    const double *answer; /* during sim_answer */

    /* Only to swing up. */
    Equations equations;
    Kernel *pumps, *rates;
    double *trial, *trial_efforts;
};

typedef struct {
    const char *keyword; /* in the controller's text */
    const char *label;   /* what it does until it balances, for people */
    /* Builds what it needs; may be NULL. */
    bool (*prepare)(ControllerRun *run, Error *error);
    /* Sets the efforts, before the limits and the delay. With an observer, the tick's state is the
     * estimate. */
    bool (*act)(ControllerRun *run, const ControlTick *tick, Error *error);
} LawTraits;

extern const LawTraits control_laws[LAW_COUNT];

/* A NaN passes, so that the simulation stops on it. */
static inline double controller_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

/* controller_feedback.c */
bool law_sense(ControllerRun *run, const ControlTick *tick, Error *error);
bool law_balance(ControllerRun *run, const ControlTick *tick, Error *error);
bool law_follow(ControllerRun *run, const ControlTick *tick, Error *error);
/* Sets the run's goal, steady efforts and departure for a tick. */
bool feedback_place_goal(ControllerRun *run, const ControlTick *tick, Error *error);
/* Sets the run's errors. */
void feedback_measure(ControllerRun *run, double time, const double *state);
/* The balancing efforts for those errors. */
void feedback_balance(const ControllerRun *run, double *efforts);

/* controller_outside.c */
bool law_prepare_outside(ControllerRun *run, Error *error);
bool law_outside(ControllerRun *run, const ControlTick *tick, Error *error);

/* controller_swingup.c */
bool law_prepare_swingup(ControllerRun *run, Error *error);
bool law_swingup(ControllerRun *run, const ControlTick *tick, Error *error);

#endif
