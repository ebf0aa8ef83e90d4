/* Drawing the live charts. */
#ifndef PENDULA_TUI_PLOTS_H
#define PENDULA_TUI_PLOTS_H

#include "tui/plotter.h"

/* Whether the pane already shows all that there is, so that it need not be drawn again. */
bool plots_are_current(const Plotter *plotter, const Pane *pane);
/* Fills one of the panes, at the size that its canvas has been given. `row` is the present one. */
void plots_draw(Plotter *plotter, Pane *pane, const Ghosts *ghosts, const double *row);

#endif
