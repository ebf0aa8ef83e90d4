/* The live chart: what it shows, and the recent rows that it is drawn from. */
#ifndef PENDULA_TUI_PLOTTER_H
#define PENDULA_TUI_PLOTTER_H

#include "draw/chart.h"
#include "sim/measurements.h"
#include "tui/ghosts.h"

/* The span of a chart against time, in seconds. */
#define PLOTTER_SWEEP 10.0

typedef enum { PLOT_TIME, PLOT_PHASE, PLOT_ENERGY, PLOT_GHOSTS, PLOT_NONE, PLOT_KINDS } PlotKind;

/* One chart on screen. */
typedef struct {
    ChartMemory memory;
    Canvas canvas;
    char title[128];
    const char *unit; /* of y, where the canvas has no room to name it; or NULL */
} Pane;

/* A zeroed Plotter is ready for plotter_reset. */
typedef struct {
    PlotKind kind;
    bool was_asked_for;
    const Model *model;       /* borrowed */
    const Measurements *data; /* borrowed, or NULL */
    size_t time_column, phase_x, phase_y;
    Samples rows;
    Point *points;
    Pane main, side; /* the side pane shows the portrait, unless the main one does */
} Plotter;

bool plotter_reset(Plotter *plotter, const Setup *setup, Error *error);
void plotter_free(Plotter *plotter);
/* Empties it, for a restart or a seek. */
void plotter_forget(Plotter *plotter);

void plotter_show(Plotter *plotter, PlotKind kind);
/* Charts this column against time, and in the phase portrait with its partner. */
void plotter_follow(Plotter *plotter, size_t column);
/* Takes X:Y, or Y alone against time. */
bool plotter_choose(Plotter *plotter, const char *columns, Error *error);

/* Fills one of the panes, at the size that its canvas has been given. */
void plotter_draw(Plotter *plotter, Pane *pane, const Ghosts *ghosts);

#endif
