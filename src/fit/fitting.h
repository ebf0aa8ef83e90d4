/* A fit in progress, shared by the files that implement fit.h. */
#ifndef PENDULA_FIT_FITTING_H
#define PENDULA_FIT_FITTING_H

#include "fit/fit.h"
#include "fit/inversion.h"
#include "fit/shot.h"

/* How the model compares with one measured column. */
typedef struct {
    double sigma;   /* of its residuals: the inverse of its weight */
    double *fitted; /* for each row; NaN where the simulation failed */
    bool *wild;
} Agreement;

/* All that belongs to one file. */
typedef struct {
    Record record;
    Inversion inversion;
    Shooter *shooter;
    Agreement *agreements; /* for each response */
} Track;

/* A part of the work, in shares of the whole. How many shots it will take is not known, so it
 * counts as half done after the usual number, and never as finished. */
typedef struct {
    double from, to;
    double shots, usual_shots;
} FitStage;

typedef struct {
    const FitRequest *request;
    Arena *arena; /* the result's */
    Unknowns unknowns;
    GradientOptions options;
    Track *tracks;
    size_t track_count;
    size_t size, width; /* of the state, and of that with the unknowns */
    double *values;     /* of the unknowns */
    double *parameters; /* room for all the model's */
    FitStage stage;
    double tolerance; /* of the simulations */
    bool used_differences;
    bool is_searching; /* so that many pieces may still be wrong altogether */
} Fitting;

/* Free it even if this fails. */
bool fitting_create(Fitting *fitting, const FitRequest *request, Arena *arena, Error *error);
void fitting_free(Fitting *fitting);

/* Gives all the model's parameters to each track. */
void fitting_choose(const Fitting *fitting, const double *parameters);
/* The same for its own values. False if they are not allowed. */
bool fitting_choose_values(const Fitting *fitting);

/* Gives a track a new shooter, with the inputs of `file`. Choose parameters afterwards. */
bool fitting_renew_shooter(const Fitting *fitting, Track *track, const Measurements *file,
                           Error *error);

/* Tightens the tolerance, if a residual of this share of the motion calls for that. */
bool fitting_suit_tolerance(Fitting *fitting, double residual, Error *error);

/* Begins the work up to this share of the whole, which is done on so many pieces. */
void fitting_begin_stage(Fitting *fitting, double end, size_t piece_count);
/* Reports progress, and fails if the fit is cancelled. */
bool fitting_poll(const Fitting *fitting, Error *error);

#endif
