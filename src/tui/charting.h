/* Actions that choose what the chart shows. */
#ifndef PENDULA_TUI_CHARTING_H
#define PENDULA_TUI_CHARTING_H

#include "tui/app.h"

/* Takes up --chart, --chart-kind and --section. */
bool charting_start(App *app, Error *error);
/* Appends the options that give the chart that has been asked for, if any. */
void charting_write_options(const App *app, Text *line);

void charting_next_kind(App *app);
/* Keeps the selected row on the chart, or lets it go. */
void charting_toggle_kept(App *app);
void charting_drop_all(App *app);

/* Shows the section, or if it is shown, takes the next one. */
void charting_next_section(App *app);
void charting_ask_section(App *app);
/* An empty one brings back the default. */
void charting_type_section(App *app, const char *expression);

#endif
