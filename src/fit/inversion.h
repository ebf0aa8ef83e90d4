/* The state that a record shows at an instant, found without simulating: that for which the
 * measured columns, and their rates, are what the smoothed data say, and the constraints hold. */
#ifndef PENDULA_FIT_INVERSION_H
#define PENDULA_FIT_INVERSION_H

#include "fit/gradients.h"
#include "fit/record.h"
#include "fit/solver.h"

typedef struct {
    Arena arena;
    const Unknowns *unknowns;
    const Record *record;
    /* In the base mode, with the record's inputs and the varying parameters in its point, and an
     * extra for each entry of the state. */
    System *system;
    double *point;
    Gradients functions; /* the responses, their rates, and the constraints */
    double *sigmas, *derivatives;
    bool *is_shown; /* for each entry of the state: some function depends on it */
    bool is_direct; /* each coordinate shows in a column that depends on no velocity */
} Inversion;

/* What the record says at one time. */
typedef struct {
    Inversion *inversion;
    double time;
    Smoothed *readings; /* of the responses, and then of the inputs */
} Instant;

/* There may be no unknowns. They and the record must outlast the inversion, which starts with the
 * set-up's parameters. Free it even if this fails. */
bool inversion_create(Inversion *inversion, const GradientOptions *options, const Record *record,
                      Error *error);
void inversion_free(Inversion *inversion);

/* Takes new values of all the model's parameters. */
void inversion_choose(Inversion *inversion, const double *parameters);

/* `state` holds a first guess, such as an earlier result. What the data do not show stays so. */
bool inversion_find(Inversion *inversion, double time, double *state, Error *error);

/* The same in parts. The arena shows a failure. */
Instant instant_read(Inversion *inversion, double time, Arena *arena);
bool instant_find(const Instant *instant, double *state, Error *error);
/* Fills the inversion's point, but for its extras. */
void instant_place(const Instant *instant, const double *state);
/* Adds how far a block's state is from the readings. */
void instant_compare(const Instant *instant, const Block *block);

#endif
