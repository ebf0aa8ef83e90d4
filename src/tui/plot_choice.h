/* Which columns the live chart shows. */
#ifndef PENDULA_TUI_PLOT_CHOICE_H
#define PENDULA_TUI_PLOT_CHOICE_H

#include "tui/plotter.h"

void plotter_choose_defaults(Plotter *plotter, const Setup *setup);

/* Charts this column against time, and in the phase portrait with its partner. */
void plotter_follow(Plotter *plotter, size_t column);
/* Whether that is another than at the start. */
bool plotter_follows_choice(const Plotter *plotter);
/* A kept column stays while others are followed. */
bool plotter_keep(Plotter *plotter, size_t column, Error *error);
void plotter_drop(Plotter *plotter, size_t place);
/* Among the kept ones; their count if it is not there. */
size_t plotter_place_of(const Plotter *plotter, size_t column);
/* The kept ones, and the one that is followed. Returns how many. */
size_t plotter_columns(const Plotter *plotter, size_t columns[MAX_KEPT_COLUMNS + 1]);
/* Takes X:Y, or Y alone against time. Y may be several, with commas between. */
bool plotter_choose(Plotter *plotter, const char *columns, Error *error);

#endif
