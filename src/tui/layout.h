/* Where each part of the screen goes, at any size. A part with no room is an empty Rect. */
#ifndef PENDULA_TUI_LAYOUT_H
#define PENDULA_TUI_LAYOUT_H

#include "term/surface.h"

typedef enum {
    PANEL_PARAMETERS,
    PANEL_STATE,
    PANEL_RESIDUAL,
    PANEL_ENERGY,
    PANEL_GHOSTS,
    PANEL_COUNT
} Panel;

typedef enum { CHART_UNWANTED, CHART_IF_ROOMY, CHART_IF_POSSIBLE, CHART_TALL } ChartRequest;

typedef struct {
    int rows[PANEL_COUNT];
    int optional_rows[PANEL_COUNT]; /* given only where they would be blank */
    Panel focus;                    /* the last to lose its room */
    ChartRequest chart;
    bool has_timeline;
    int panel_width;                    /* with which no row would be cut, inside the outline */
    double columns_per_row, least_rows; /* of the scene; see draw/proportions.h */
    int least_columns;                  /* that the panels leave to it, if they can */
} LayoutRequest;

/* The scene, the chart and the panels include their outlines, which neighbours share. */
typedef struct {
    Rect status, body, timeline, key_bar;
    Rect scene, chart, panels[PANEL_COUNT];
    Rect side_chart; /* under the panels, in a tall window */
    Rect picture;    /* the inside of the scene */
} Layout;

Layout layout_plan(Rect area, const LayoutRequest *request);

#endif
