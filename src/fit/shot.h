/* Simulates some rows of a record from a given state, with the derivatives of the measured columns
 * by that state and by the unknowns.
 *
 * The motion is a simulation's own, events and all. The derivatives follow the variational
 * equations along its dense output, and cross each switch by its saltation matrix. */
#ifndef PENDULA_FIT_SHOT_H
#define PENDULA_FIT_SHOT_H

#include "fit/gradients.h"
#include "fit/record.h"

typedef struct Shooter Shooter;

typedef struct {
    size_t first, end;  /* the rows */
    double *state;      /* at the first; it is moved onto the constraints and out of the contacts */
    double *tangent;    /* NULL, or receives the derivatives of that move */
    double *last_state; /* NULL, or receives the state at the last row, if that is reached */
    bool differentiates;
    /* Called for each row, with a value for each response and a row of derivatives for each. From
     * where the simulation fails the values are NaN. */
    void (*on_row)(void *context, size_t row, const double *values, const double *derivatives);
    void *context;
} Shot;

typedef enum {
    SHOT_DONE,
    SHOT_INEXACT, /* given up part of the way, at a jump whose derivatives are not known */
    SHOT_FAILED
} ShotStatus;

/* The unknowns and the record must outlast the shooter. The file gives the inputs. The tolerance
 * serves unless the set-up has its own. */
Shooter *shooter_create(const GradientOptions *options, const Record *record,
                        const Measurements *file, double tolerance, Error *error);
void shooter_destroy(Shooter *shooter);

/* All the model's parameters, of which those that vary may be written. */
double *shooter_parameters(Shooter *shooter);

ShotStatus shooter_shoot(Shooter *shooter, const Shot *shot, Error *error);

/* Why a simulation last failed; its kind is ERROR_NONE if none has. */
const Error *shooter_last_failure(const Shooter *shooter);

#endif
