/* A frame and its parts. Each part draws on `app->view.surface`, where the layout puts it. */
#ifndef PENDULA_TUI_VIEWS_H
#define PENDULA_TUI_VIEWS_H

#include "tui/app.h"
#include "tui/box.h"

/* Fills `app->view.surface`, and notes where everything went for the mouse. Without
 * `takes_readings` the numbers and charts stay as they were. */
void frame_compose(App *app, Rect area, bool takes_readings);

/* Fills in how many rows each panel has, how wide they would be, and which holds the selection. */
void panels_request_room(const App *app, LayoutRequest *request);
/* Once their width is known: a line for each description that would be cut. */
void panels_request_second_lines(const App *app, const Layout *layout, LayoutRequest *request);

int residual_panel_rows(const App *app);
void residual_panel_draw(App *app);

/* Of the wide ones, which the middle of the scene should clear; or 0. */
int badges_width(const App *app);
void badges_draw(App *app);
void panels_draw(App *app);
void pages_draw(App *app);
void gallery_page_draw(App *app); /* over the whole body */
void messages_draw(App *app);
/* Wraps the text, and centres its lines in `area`. */
void messages_draw_centred(App *app, Rect area, const char *text);
/* Text that is wrapped to fit. */
int messages_count_lines(const char *text, int width);
void messages_write(Surface *surface, Rect area, Style style, const char *text);
void bars_draw(App *app);

#endif
