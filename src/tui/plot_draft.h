/* A live chart in the making. Each kind fills one in, and plots.c draws it. */
#ifndef PENDULA_TUI_PLOT_DRAFT_H
#define PENDULA_TUI_PLOT_DRAFT_H

#include "tui/numerals.h"
#include "tui/plot_choice.h"

enum { MAX_SERIES = INK_SERIES_COUNT, LEGEND_SIZE = 128 };

typedef struct {
    Plotter *plotter;
    Pane *pane;
    const Ghosts *ghosts;
    const double *row; /* the present one */

    Chart chart;
    Series series[MAX_SERIES];
    Point *points[MAX_SERIES];
    char legends[MAX_SERIES][LEGEND_SIZE];
    int legend_extra; /* the columns that each entry will gain once it is named */
    Point *unused;    /* where the next series goes */
    Text names;       /* of the columns on the y axis */
    Text title;       /* if it is empty, the names of the axes make one */
    Text excuse;      /* why there is no chart, if there is none */
} PlotDraft;

/* Takes the next `count` points. */
static inline void draft_end_series(PlotDraft *draft, const char *name, size_t count,
                                    CurveStyle style)
{
    draft->points[draft->chart.series_count] = draft->unused;
    draft->series[draft->chart.series_count++] = (Series){name, draft->unused, count, style};
    draft->unused += count;
}

/* Names the y axis and the first series after these columns. A series whose unit is not the first
 * one's is magnified by a power of ten, which its legend gives. */
void draft_name_columns(PlotDraft *draft, const size_t *columns, size_t count);
/* Whether the column is an angle that has gone round in the rows from `first` on. */
bool draft_goes_round(const PlotDraft *draft, size_t column, size_t first);

void draft_spectrum(PlotDraft *draft);
void draft_potential(PlotDraft *draft);

#endif
