/* The files cut into pieces, each with a start state of its own, and their fit. */
#ifndef PENDULA_FIT_PIECES_H
#define PENDULA_FIT_PIECES_H

#include "fit/fitting.h"

typedef struct {
    size_t track;
    size_t first, end; /* its rows */
} FitPiece;

/* Derivatives are good to about 1e-4, so a distinctness below this may be their error alone. */
#define NO_DISTINCTNESS 1e-6

/* A zeroed Cut is empty. Functions that make one free what it held, and leave it safe to free. */
typedef struct {
    Arena arena;
    FitPiece *pieces; /* in the order of the files and their rows */
    double *states;
    size_t count;
    double length;        /* of most pieces, in time scales */
    double *distinctness; /* of each unknown, when last solved; see BlockProblem */
} Cut;

void cut_free(Cut *cut);

/* The shortest pieces that show the parameters. Their states are not set. */
bool cut_shortest(Cut *cut, const Fitting *fitting, Error *error);
/* At most `most` of the pieces, in runs from all over the files. */
bool cut_sample(Cut *sample, const Cut *cut, size_t most, const Fitting *fitting, Error *error);
/* Joins neighbours in pairs, each with the state of its first half. */
bool cut_double(Cut *doubled, const Cut *cut, const Fitting *fitting, Error *error);

double piece_duration(const Fitting *fitting, const FitPiece *piece);

/* The rest use the parameters last chosen. */

/* These read states from the data. The first starts from the `state` that it is given. */
bool piece_guess_state(Fitting *fitting, const FitPiece *piece, double *state, Error *error);
bool cut_guess_states(Cut *cut, Fitting *fitting, Error *error);
/* Improves the states and the fitting's values. */
bool cut_solve(Cut *cut, Fitting *fitting, Stopping stopping, Error *error);
/* Improves a state for one piece alone, and gives its cost. */
bool cut_settle(Cut *cut, Fitting *fitting, size_t index, double *state, double *cost,
                Error *error);
/* Fills in the agreements' fitted values. */
bool cut_simulate(Cut *cut, Fitting *fitting, Error *error);

/* Adds a piece's normal equations, in `parts` sets of them for equal shares of its rows. */
bool piece_evaluate(Fitting *fitting, const FitPiece *piece, const Block *block, size_t parts,
                    Error *error);

#endif
