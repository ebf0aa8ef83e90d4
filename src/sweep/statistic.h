/* Statistics of a column over continuous time, not over its rows. */
#ifndef PENDULA_SWEEP_STATISTIC_H
#define PENDULA_SWEEP_STATISTIC_H

#include "mechanics/model.h"
#include "study/period.h"

typedef enum {
    STATISTIC_MAX,
    STATISTIC_MIN,
    STATISTIC_MEAN,
    STATISTIC_RMS,
    STATISTIC_PERIOD,
    STATISTIC_LYAPUNOV /* the largest exponent, which is of no column */
} StatisticKind;

enum { STATISTIC_KIND_COUNT = STATISTIC_LYAPUNOV + 1, MAX_STATISTICS = 32 };

extern const char *const statistic_names[STATISTIC_KIND_COUNT];

typedef struct {
    StatisticKind kind;
    size_t column;
} Statistic;

/* Reads KIND:COLUMN, or lyapunov. */
bool statistic_parse(const Model *model, const char *text, Statistic *statistic, Error *error);

/* As in a header, such as max_x. The name is NULL without memory. */
Label statistic_label(const Model *model, const Statistic *statistic, Arena *arena);

/* Whether one running total gives it. A Tally, and so a lane, takes no other kind. */
bool statistic_is_total(const Statistic *statistic);
bool statistic_is_extreme(const Statistic *statistic); /* or else an average */

/* The statistics of one run so far. A total is the greatest value, the greatest negated value, or
 * the integral of the value or of its square. */
typedef struct {
    const Statistic *statistics;
    size_t count;
    double totals[MAX_STATISTICS];
    SwingRecord *swings; /* these two are for tally_swings */
    bool of_sine;
} Tally;

/* A stretch of a run in which the state is smooth, and can be read at any time. */
typedef struct {
    double from, to;
    bool (*read_row)(void *context, double time, double *row, Error *error);
    void *context;
    double *row; /* room for all the columns */
} Piece;

void tally_start(Tally *tally, const Statistic *statistics, size_t count);

/* Samples lie about `spacing` apart at most, and closer where a column calls for it. A
 * column may lack a value at an instant, if it has a limit there. */
bool tally_add(Tally *tally, const Piece *piece, double spacing, Error *error);

/* Samples a column, or its sine, in the same way, and adds its turning points to `swings`. */
bool tally_swings(SwingRecord *swings, size_t column, bool of_sine, const Piece *piece,
                  double spacing, Error *error);

/* Gives each statistic, over a span that ended with `last_row`. A negative duration gives NaN. */
void tally_finish(const Tally *tally, double duration, const double *last_row, double *values);

#endif
