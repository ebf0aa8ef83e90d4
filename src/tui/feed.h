/* Where the rows on screen come from: a live simulation (live.c) or a recording (replay.c). */
#ifndef PENDULA_TUI_FEED_H
#define PENDULA_TUI_FEED_H

#include "sim/sim.h"
#include "tui/style.h"

typedef struct App App;

/* What holds at the present row. */
typedef struct {
    double position, duration; /* in seconds; a live run has no end */
    size_t segment, segment_count;
    uint64_t impacts;
    const char *method;
    const char *file;             /* the trace being written or read, or NULL */
    const Controller *controller; /* or NULL */
    const char *phase;            /* of the controller; NULL if unknown */
    const double *effort;         /* the controller's share of each input; NULL if unknown */
} FeedStatus;

typedef struct {
    bool takes_commands;
    bool waits_between_rows; /* its position stands still, however far apart they are */
    const char *moving_word; /* in the status line, as is the tag before the file's name */
    struct {
        const char *text;
        Style style;
        int rank;
    } file_tag;

    const Setup *(*setup)(const App *app);
    FeedStatus (*status)(const App *app);
    const double *(*row)(App *app, Error *error);
    FrictionState (*friction)(const App *app, size_t index, double *load);
    /* True once it has reached `position` or can go no further. The budget bounds one call. */
    bool (*advance)(App *app, double position, size_t step_budget);
    void (*step)(App *app);
    void (*seek)(App *app, double position); /* NULL if it has no timeline */
} Feed;

#endif
