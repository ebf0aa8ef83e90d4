/* The column beside the scene: parameters, state, energy and ghosts. */
#include "tui/views.h"

#include <string.h>

#include "tui/items.h"
#include "tui/numerals.h"
#include "tui/steering.h"

enum {
    MARKER_WIDTH = 2,
    MAX_NAME_WIDTH = 16,
    MAX_UNIT_WIDTH = 7,
    SHORT_UNIT = 3,
    MIN_DESCRIPTION_WIDTH = 8,
    ENERGY_ROWS = 4,
    ENERGY_NAME_WIDTH = 9
};

/* The widths of the fields in a list of items. Descriptions take what is left, if they are shown.
 */
typedef struct {
    int name, unit;
    bool has_descriptions;
} Fields;

void panels_request_rows(const App *app, LayoutRequest *request)
{
    size_t parameters = app->model->description.parameter_count;
    request->rows[PANEL_PARAMETERS] = (int)parameters;
    request->rows[PANEL_STATE] = items_shown(app, parameters, items_count(app));
    request->rows[PANEL_ENERGY] = app->columns.energy == COLUMN_ABSENT
                                      ? 0
                                      : ENERGY_ROWS - (app->columns.kinetic == COLUMN_ABSENT);
    request->rows[PANEL_RESIDUAL] = residual_panel_rows(app);
    request->rows[PANEL_GHOSTS] = (int)app->ghosts.count;
    request->focus = app->view.selected < parameters ? PANEL_PARAMETERS : PANEL_STATE;
}

static const char *item_unit(const App *app, size_t item)
{
    size_t column = item_column(app, item);
    return column == COLUMN_ABSENT ? item_label(app, item)->unit
                                   : quantity_of_column(app->model, column).unit;
}

static NumberText item_numeral(const App *app, size_t item)
{
    size_t column = item_column(app, item);
    if (column == COLUMN_ABSENT && app->model->description.parameters[item].is_count)
        return number_text(app_setup(app)->parameters[item]);
    if (column == COLUMN_ABSENT)
        return numeral_setting(app_setup(app)->parameters[item]);
    return numeral_reading(item_value(app, app->view.readings, item) *
                           quantity_of_column(app->model, column).scale);
}

/* Where the design differs from the plant, its value follows in brackets. */
static void add_believed(const App *app, size_t item, NumberText *numeral)
{
    const double *believed = steering_believed(app);
    if (!believed || item >= app->model->description.parameter_count ||
        believed[item] == app_setup(app)->parameters[item])
        return;
    const size_t length = strlen(numeral->text);
    snprintf(numeral->text + length, sizeof numeral->text - length, " (%.12s)",
             numeral_setting(believed[item]).text);
}

static int widen(int width, const char *text, int most)
{
    int needed = columns_needed(text);
    return needed <= width ? width : needed < most ? needed : most;
}

/* As room runs out the descriptions go, and then the longer units. */
static Fields fit_fields(const App *app, size_t first, size_t end, int width)
{
    Fields fields = {0};
    for (size_t item = first; item < end; item++) {
        fields.name = widen(fields.name, item_label(app, item)->name, MAX_NAME_WIDTH);
        fields.unit = widen(fields.unit, item_unit(app, item), MAX_UNIT_WIDTH);
    }
    int spare = width - MARKER_WIDTH - fields.name - NUMERAL_WIDTH - fields.unit - 2;
    fields.has_descriptions = spare >= MIN_DESCRIPTION_WIDTH;
    if (spare < 0 && fields.unit > SHORT_UNIT)
        fields.unit = SHORT_UNIT;
    return fields;
}

static void draw_item(App *app, size_t item, Fields fields, Pen pen)
{
    const Setup *setup = app_setup(app);
    const Label *label = item_label(app, item);
    bool is_selected = item == app->view.selected;
    bool is_edited = item < setup->setting_count && setup->texts[item];
    bool is_marked = app->overlay.is_marked && item < app->model->description.parameter_count &&
                     app->overlay.is_marked[item];
    Style plain = is_selected ? STYLE_SELECTED : STYLE_PLAIN;
    Style quiet = is_selected ? STYLE_SELECTED : STYLE_QUIET;
    app_add_target(app, (Rect){pen.x, pen.y, pen_room(&pen), 1}, TARGET_ITEM, item);

    pen_write(&pen, plain, is_selected ? "▸" : " ");
    pen_write(&pen, is_selected ? STYLE_SELECTED : STYLE_EDITED,
              is_marked   ? "?"
              : is_edited ? "*"
                          : " ");

    const char *unit = item_unit(app, item);
    NumberText numeral = item_numeral(app, item);
    add_believed(app, item, &numeral);
    const int least_width =
        columns_needed(numeral.text) > NUMERAL_WIDTH ? columns_needed(numeral.text) : NUMERAL_WIDTH;
    bool has_unit = columns_needed(unit) <= fields.unit &&
                    columns_needed(label->name) + least_width + fields.unit + 2 <= pen_room(&pen);
    /* A parameter's numeral holds still, so the description may reach right up to it. */
    bool is_still = item < app->model->description.parameter_count;
    int numeral_width = 1 + (is_still ? columns_needed(numeral.text) : NUMERAL_WIDTH);
    int room = pen_room(&pen) - numeral_width - (has_unit ? fields.unit + 1 : 0);
    int name_width = fields.has_descriptions && fields.name < room ? fields.name + 1 : room;
    pen_left(&pen, item < setup->setting_count ? plain : quiet, label->name, name_width);
    pen_left(&pen, quiet, label->description, room - name_width);
    pen_right(&pen, plain, numeral.text, numeral_width);
    pen_write(&pen, quiet, " ");
    pen_left(&pen, quiet, unit, pen_room(&pen));
}

/* A click on the upper or lower edge of a list that scrolls selects the next hidden item. */
static void draw_items(App *app, Panel panel, const char *title, size_t first, size_t end)
{
    const int count = items_shown(app, first, end);
    Surface *surface = &app->view.surface;
    Rect box = app->view.layout.panels[panel], inside = rect_inset(box, 1, 1);
    if (rect_is_empty(inside))
        return;
    int *scroll = &app->view.scroll[panel];
    if (app->view.selected >= first && app->view.selected < end)
        *scroll =
            scroll_to_show(*scroll, items_shown(app, first, app->view.selected), inside.height);
    box_title(surface, box, title);
    *scroll = box_scroll(surface, box, *scroll, count);
    size_t item = item_after(app, first, -1);
    for (int line = 0; line < *scroll; line++)
        item = item_after(app, item, 1);
    if (*scroll > 0)
        app_add_target(app, (Rect){box.x + box.width - 1, inside.y, 1, 1}, TARGET_ITEM, item);

    Fields fields = fit_fields(app, first, end, inside.width);
    for (int line = 0; line < inside.height && *scroll + line < count; line++) {
        item = item_after(app, item, 1);
        draw_item(app, item, fields, pen_at(surface, inside, line));
    }
    if (*scroll + inside.height < count)
        app_add_target(app, (Rect){box.x + box.width - 1, inside.y + inside.height - 1, 1, 1},
                       TARGET_ITEM, item_after(app, item, 1));
}

static void draw_numeral(Pen *pen, double value, const char *unit)
{
    int unit_width = *unit ? columns_needed(unit) + 1 : 0;
    pen_right(pen, STYLE_PLAIN, numeral_reading(value).text, pen_room(pen) - unit_width - 1);
    pen_format(pen, STYLE_QUIET, " %s", unit);
}

static void draw_energy_row(Pen pen, const char *name, Ink ink, double fraction, double value,
                            const char *unit)
{
    int after_bar = NUMERAL_WIDTH + columns_needed(unit) + 2;
    pen_write(&pen, STYLE_PLAIN, " ");
    pen_left(&pen, STYLE_PLAIN, name, ENERGY_NAME_WIDTH + 1);
    if (pen_room(&pen) > after_bar + 1)
        pen_bar(&pen, (Style)ink, fraction, pen_room(&pen) - after_bar);
    draw_numeral(&pen, value, unit);
}

/* The bars share one scale, from the lowest potential to the highest energy seen. */
static void draw_energy(App *app)
{
    Surface *surface = &app->view.surface;
    Rect box = app->view.layout.panels[PANEL_ENERGY], inside = rect_inset(box, 1, 1);
    const double *row = app->view.readings;
    Columns columns = app->columns;
    const char *unit = column_label(app->model, columns.energy).unit;
    double floor = app->energy_range.floor, span = app->energy_range.ceiling - floor;
    double scale = span > 0 ? 1 / span : 0, work = row[columns.work];
    box_title(surface, box, "Energy");

    int line = 0;
    if (columns.kinetic == COLUMN_ABSENT) {
        draw_energy_row(pen_at(surface, inside, line++), "energy", ink_series(0),
                        (row[columns.energy] - floor) * scale, row[columns.energy], unit);
    } else {
        draw_energy_row(pen_at(surface, inside, line++), "kinetic", ink_series(0),
                        row[columns.kinetic] * scale, row[columns.kinetic], unit);
        draw_energy_row(pen_at(surface, inside, line++), "potential", ink_series(1),
                        (row[columns.potential] - floor) * scale, row[columns.potential], unit);
    }
    const double rounding = 1e-12;
    double net = fabs(work) > rounding * span ? work : 0;
    if (line + 1 < inside.height)
        draw_energy_row(pen_at(surface, inside, line++), net > 0 ? "added" : "lost", ink_series(2),
                        fabs(net) * scale, fabs(net), unit);
    draw_energy_row(pen_at(surface, inside, line), "drift", INK_TEXT, 0,
                    row[columns.energy] - work - app->energy_range.baseline, unit);
}

static void draw_ghosts(App *app)
{
    Surface *surface = &app->view.surface;
    const Ghosts *ghosts = &app->ghosts;
    Rect box = app->view.layout.panels[PANEL_GHOSTS], inside = rect_inset(box, 1, 1);
    bool are_twins = ghosts->kind == GHOSTS_TWINS;
    bool are_apart = ghosts_measure_separation(ghosts, app->model);
    Pen title = box_title(surface, box, are_apart ? "Separation" : "Drift");
    char detail[2 * NUMBER_TEXT_SIZE];
    if (are_twins)
        snprintf(detail, sizeof detail, "nudge %s ", number_rounded(app->launch->nudge, 3).text);
    else
        snprintf(detail, sizeof detail, "dt %s s ", number_text(ghosts->step).text);
    /* Half a number would mislead. */
    if (columns_needed(detail) <= pen_room(&title))
        pen_write(&title, STYLE_QUIET, detail);
    int *scroll = &app->view.scroll[PANEL_GHOSTS];
    *scroll = box_scroll(surface, box, *scroll, (int)ghosts->count);
    for (size_t i = 0; i < ghosts->count; i++) {
        const GhostRun *member = &ghosts->members[i];
        Pen pen = pen_at(surface, inside, (int)i - *scroll);
        pen_format(&pen, (Style)ink_series(i), " %c ", member->mark);
        pen_write(&pen, STYLE_PLAIN, are_twins ? "twin" : member->name);
        if (member->sim)
            draw_numeral(&pen, app->view.ghost_readings[i],
                         are_apart ? "" : column_label(app->model, app->columns.energy).unit);
        else
            pen_right(&pen, STYLE_ERROR, "diverged ", pen_room(&pen));
    }
}

void panels_draw(App *app)
{
    size_t parameters = app->model->description.parameter_count;
    draw_items(app, PANEL_PARAMETERS, steering_believed(app) ? "Parameters (design)" : "Parameters",
               0, parameters);
    draw_items(app, PANEL_STATE, "State", parameters, items_count(app));
    if (app->columns.energy != COLUMN_ABSENT)
        draw_energy(app);
    draw_ghosts(app);
    residual_panel_draw(app);
}
