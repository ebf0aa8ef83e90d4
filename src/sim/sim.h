/* One running model. Its steps depend on the set-up and the commands alone: advancing moves a
 * reading point along them, and never shortens one. */
#ifndef PENDULA_SIM_SIM_H
#define PENDULA_SIM_SIM_H

#include "kernel/kernel.h"
#include "sim/checkpoint.h"
#include "sim/columns.h"
#include "sim/command.h"

typedef struct Sim Sim;

typedef enum {
    NOTICE_IMPACT,
    NOTICE_REST,
    NOTICE_LEAVE,
    NOTICE_STICK, /* these two are of a friction */
    NOTICE_SLIP,
    NOTICE_GRIP, /* and these of a rough contact */
    NOTICE_SLIDE
} NoticeKind;

typedef struct {
    NoticeKind kind;
    double time;
    size_t index;   /* of the contact or the friction */
    double impulse; /* of an impact */
} Notice;

/* None of these changes a result. */
typedef struct {
    const KernelCompiler *compiler;                         /* NULL runs bytecode */
    void (*on_notice)(void *context, const Notice *notice); /* as the reading point passes it */
    void *context;
    double duration; /* how long the run is to last, if known; see stepper_expect */
    /* sim_read_row gives NaN, with a warning, for an output that has a value just after the row. */
    bool allows_gaps;
} SimOptions;

typedef enum {
    SIM_REACHED,
    SIM_BUSY,    /* the budget ran out first; call again to go on */
    SIM_UNTIL,   /* stopped where the `until` condition came true */
    SIM_SECTION, /* stopped where the section rose through zero; call again to go on */
    SIM_FAILED   /* stopped at the last sound instant; the error gives the time and the cause */
} SimStatus;

typedef enum { FRICTION_ABSENT, FRICTION_STUCK, FRICTION_SLIDING } FrictionState;

/* A smooth contact rests, and a rough one sticks or slides. */
typedef enum { CONTACT_OPEN, CONTACT_RESTING, CONTACT_STUCK, CONTACT_SLIDING } ContactStatus;

typedef struct {
    uint64_t steps, evaluations, impacts;
} SimCounts;

/* Both copy what they need. `options` may be NULL. A restored simulation stands at the
 * checkpoint's time. A checkpoint from a damaged file is refused. */
Sim *sim_create(const Setup *setup, const SimOptions *options, Error *error);
Sim *sim_restore(const Checkpoint *checkpoint, const SimOptions *options, Error *error);
/* The same, but it destroys `spent`, which may be NULL, and takes over what code of it fits. */
Sim *sim_restore_reusing(const Checkpoint *checkpoint, const SimOptions *options, Sim *spent,
                         Error *error);
/* Starts from a recorded row instead of the start values. `state` has whole angles. */
Sim *sim_create_at(const Setup *setup, double time, const double *state, double work,
                   const SimOptions *options, Error *error);
/* The same again, with no rebuild if only free parameters differ. The state is moved onto the
 * constraints and out of the contacts. */
bool sim_restart_at(Sim *sim, const Setup *setup, double time, const double *state, Error *error);
void sim_destroy(Sim *sim);
bool sim_checkpoint(const Sim *sim, Checkpoint *checkpoint, Error *error);

/* Sets the --until condition and the --section expression; either may be NULL. */
bool sim_watch(Sim *sim, const char *until, const char *section, Error *error);

/* Moves the reading point on to `time`, in at most `step_budget` steps. At the instant of an impact
 * it stands before the impact, and at a controller's tick, after it. After a failure, a command can
 * mend the simulation. */
SimStatus sim_advance(Sim *sim, double time, size_t step_budget, Error *error);

/* Applies a command at the reading point. One that is refused changes nothing. */
bool sim_apply(Sim *sim, Command *command, Error *error);

/* The columns at the reading point. It fails, naming the column, if one is not finite. */
bool sim_read_row(Sim *sim, double *row, Error *error);
/* The same at an earlier time in the step that the reading point is in. An advance with a budget of
 * 1 passes over part of one step only, in which nothing jumps; but one that ends exactly on a
 * controller's tick has left its step. */
bool sim_peek_row(Sim *sim, double time, double *row, Error *error);

/* From now on an output may be undefined or infinite in a row, unless it is among these columns.
 * The list is borrowed. */
void sim_require_outputs(Sim *sim, const size_t *columns, size_t count);

/* Why what follows may be wrong, if that has come to light since the last call; otherwise NULL. See
 * sim/monitor.h. The words last until the next advance. */
const char *sim_take_warning(Sim *sim);

double sim_time(const Sim *sim);
const Setup *sim_setup(const Sim *sim);   /* valid until the next command */
const Method *sim_method(const Sim *sim); /* the one in use, also under `auto` */
/* What the start, or the last command, moved a long way to meet the constraints, as "x from 1 to
 * 0.8"; NULL if nothing. */
const char *sim_assembly_note(const Sim *sim);
SimCounts sim_counts(const Sim *sim);
const Controller *sim_controller(const Sim *sim);
const char *sim_controller_phase(const Sim *sim);    /* NULL without a controller */
const double *sim_controller_effort(const Sim *sim); /* what is added to each input */
ContactStatus sim_contact_status(const Sim *sim, size_t contact);
FrictionState sim_friction_state(Sim *sim, size_t friction, double *load);

#endif
