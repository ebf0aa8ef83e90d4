/* What the panels list: each setting, and then each output. An orientation's parts stand in for the
 * last three of its coordinates and velocities, and the spare first ones are hidden. */
#ifndef PENDULA_TUI_ITEMS_H
#define PENDULA_TUI_ITEMS_H

#include "tui/app.h"
#include "tui/numerals.h"

size_t items_count(const App *app);
bool item_is_hidden(const App *app, size_t item);
const Label *item_label(const App *app, size_t item);
/* As in tui/numerals.h; COLUMN_ABSENT for a parameter. */
size_t item_column(const App *app, size_t item);
Quantity item_quantity(const App *app, size_t item);
/* The value of an item other than a parameter. */
double item_value(const App *app, const double *row, size_t item);

/* How many are shown from `first` up to `end`. */
int items_shown(const App *app, size_t first, size_t end);
/* The next one that is shown, in a direction; it wraps round. */
size_t item_after(const App *app, size_t item, int direction);
/* Whether it is the first shown of the parameters, coordinates, velocities, first-order states,
 * inputs or outputs. */
bool item_leads_group(const App *app, size_t item);

#endif
