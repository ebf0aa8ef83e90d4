/* What the live chart shows, and what it remembers of the run. tui/plots.h draws it. */
#ifndef PENDULA_TUI_PLOTTER_H
#define PENDULA_TUI_PLOTTER_H

#include "draw/chart.h"
#include "sim/measurements.h"
#include "study/potential.h"
#include "tui/changes.h"
#include "tui/crossings.h"
#include "tui/ghosts.h"
#include "tui/retrace.h"
#include "tui/section.h"

/* The span of a chart against time, in seconds. */
#define PLOTTER_SWEEP 10.0

/* With the selected column and its data, they take all the inks. */
enum { MAX_KEPT_COLUMNS = INK_SERIES_COUNT - 2 };
/* A portrait may need a break after every point. */
enum {
    PORTRAIT_ROWS = 2048,
    POINTS_PER_SERIES = 2 * PORTRAIT_ROWS,
    PLOTTER_MAX_POINTS = INK_SERIES_COUNT * POINTS_PER_SERIES
};

typedef enum {
    PLOT_TIME,
    PLOT_PHASE,
    PLOT_ENERGY,
    PLOT_SECTION,
    PLOT_SPECTRUM,
    PLOT_POTENTIAL,
    PLOT_GHOSTS,
    PLOT_NONE,
    PLOT_KINDS
} PlotKind;

/* And then NULL. */
extern const char *const plot_kind_names[PLOT_KINDS + 1];

/* A live run tells of its crossings. A recording's are found from its rows, unless a controller
 * acted between them. */
typedef enum { ROW_LIVE, ROW_RECORDED, ROW_RECORDED_CONTROLLED } RowSource;

/* One chart on screen. */
typedef struct {
    ChartMemory memory;
    Canvas canvas;
    char title[128];
    char excuse[256]; /* why there is no chart; or empty */
    const char *unit; /* of y, where the canvas has no room to name it; or NULL */
    double stamp;     /* of what is drawn, for a chart that seldom changes; NaN if that is stale */
    int powers[INK_SERIES_COUNT]; /* of ten, by which series in other units are magnified */
} Pane;

/* How far the motion has gone in its potential. It only grows, so that the picture holds still. */
typedef struct {
    double low, high, energy;
} Reach;

/* A zeroed Plotter is ready for plotter_reset. */
typedef struct {
    PlotKind kind;
    bool was_asked_for;
    const Model *model;       /* borrowed */
    const Measurements *data; /* borrowed, or NULL */
    size_t first_column, time_column, phase_x, phase_y;
    bool has_own_x; /* the portrait's columns were named together */
    size_t kept[MAX_KEPT_COLUMNS], kept_count;

    double time; /* the latest */
    RowSource source;
    Samples rows;
    Setup *equations;     /* a copy, as long as its parameters and inputs hold */
    Changes edits;        /* of those */
    Changes disturbances; /* of anything */

    Section section;
    Crossings crossings;
    Retrace retrace;
    double retraced_until;

    Potential *potential; /* see plotter_potential */
    Error no_potential;
    Reach reach;

    Point *points;
    Pane main, side; /* the side pane shows the portrait, unless the main one does */
} Plotter;

/* Takes up a model. Unless its columns are the same, call plotter_choose_defaults next. */
bool plotter_reset(Plotter *plotter, const Setup *setup, Error *error);
void plotter_free(Plotter *plotter);
/* Forgets the recent rows, for a restart or a seek. */
void plotter_forget(Plotter *plotter);

/* Notes what holds at this time. An earlier time undoes all that came after it. */
void plotter_track(Plotter *plotter, const Setup *setup, double time);
/* The same, with a row to chart. */
void plotter_observe(Plotter *plotter, const Setup *setup, const double *row, RowSource source);
/* The spectrum starts again from here. */
void plotter_note_disturbance(Plotter *plotter);

void plotter_add_crossing(Plotter *plotter, const double *row);
/* Forgets the crossings, and takes up the section's choice. */
void plotter_restart_section(Plotter *plotter);
/* Those since the equations last changed, as they are charted. Returns how many. */
size_t plotter_section_points(const Plotter *plotter, size_t columns[2], Point *points);

/* Built when it is first needed. If it is NULL, `no_potential` says why. */
Potential *plotter_potential(Plotter *plotter);

/* Fits the axes to what is drawn next. */
void plotter_fit_afresh(Plotter *plotter);
void plotter_show(Plotter *plotter, PlotKind kind);
/* The next that applies to the model. */
PlotKind plotter_next_kind(Plotter *plotter, const Ghosts *ghosts);
bool plotter_needs_height(const Plotter *plotter);

#endif
