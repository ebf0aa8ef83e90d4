/* The column beside the scene: parameters, state, energy and ghosts. */
#include "tui/views.h"

#include <limits.h>
#include <string.h>

#include "tui/items.h"
#include "tui/numerals.h"
#include "tui/plot_choice.h"
#include "tui/steering.h"

enum {
    MARKER_WIDTH = 2,
    MAX_NAME_WIDTH = 16,
    MAX_UNIT_WIDTH = 7,
    SHORT_UNIT = 3,
    USUAL_NUMERAL_WIDTH = 5,
    ENERGY_ROWS = 4,
    ENERGY_NAME_WIDTH = 9
};

/* The widths of the fields in a list of items. Descriptions take what is left. */
typedef struct {
    int name; /* of those that have a description; 0 if to line them up would cut one */
    int unit;
} Fields;

static NumberText item_numeral(const App *app, size_t item)
{
    size_t column = item_column(app, item);
    if (column == COLUMN_ABSENT && app->model->description.parameters[item].is_count)
        return number_text(app_setup(app)->parameters[item]);
    const double scale = item_quantity(app, item).scale;
    if (column == COLUMN_ABSENT)
        return numeral_setting(scale * app_setup(app)->parameters[item]);
    return numeral_reading(scale * item_value(app, app->view.readings, item));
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
             numeral_setting(item_quantity(app, item).scale * believed[item]).text);
}

static int widen(int width, const char *text, int most)
{
    int needed = columns_needed(text);
    return needed <= width ? width : needed < most ? needed : most;
}

/* A parameter's numeral holds still, so the description may reach right up to it. */
static int numeral_room(const App *app, size_t item, const NumberText *numeral)
{
    const bool is_still = item < app->model->description.parameter_count;
    return 1 + (is_still ? columns_needed(numeral->text) : NUMERAL_WIDTH);
}

/* A long unit pushes its numeral out of line. */
static int unit_room(const App *app, size_t item, Fields fields)
{
    const int own = columns_needed(item_quantity(app, item).unit);
    return own > fields.unit ? own : fields.unit;
}

/* As room runs out the descriptions close up to their names, and then the longer units go. */
static Fields fit_fields(const App *app, size_t first, size_t end, int width)
{
    Fields fields = {0};
    int longest_name = 0;
    for (size_t item = first; item < end; item++) {
        const Label *label = item_label(app, item);
        longest_name = widen(longest_name, label->name, MAX_NAME_WIDTH);
        fields.name = widen(fields.name, *label->description ? label->name : "", MAX_NAME_WIDTH);
        fields.unit = widen(fields.unit, item_quantity(app, item).unit, MAX_UNIT_WIDTH);
    }
    const int room = width - MARKER_WIDTH - 1 - fields.unit;
    for (size_t item = first; item < end && fields.name > 0 && width < INT_MAX; item++) {
        const Label *label = item_label(app, item);
        if (!*label->description || columns_needed(label->name) >= fields.name)
            continue;
        const NumberText numeral = item_numeral(app, item);
        if (fields.name + 1 + columns_needed(label->description) >
            room - numeral_room(app, item, &numeral))
            fields.name = 0;
    }
    if (longest_name + 1 + NUMERAL_WIDTH > room && fields.unit > SHORT_UNIT)
        fields.unit = SHORT_UNIT;
    return fields;
}

static int width_needed(const App *app, size_t first, size_t end)
{
    const Fields fields = fit_fields(app, first, end, INT_MAX);
    int words = 0;
    for (size_t item = first; item < end; item++) {
        const Label *label = item_label(app, item);
        const int needed =
            unit_room(app, item, fields) +
            (*label->description ? fields.name + 1 + columns_needed(label->description)
                                 : columns_needed(label->name));
        words = needed > words ? needed : words;
    }
    return MARKER_WIDTH + words + 1 + NUMERAL_WIDTH + 1;
}

/* It does not depend on the value, so that the rows hold still while that is adjusted. */
static bool wants_second_line(const App *app, size_t item, Fields fields, int width)
{
    const Label *label = item_label(app, item);
    const int numeral =
        item < app->model->description.parameter_count ? USUAL_NUMERAL_WIDTH : NUMERAL_WIDTH;
    const int words = columns_needed(label->name) + 1 + columns_needed(label->description);
    return *label->description && !item_is_hidden(app, item) &&
           MARKER_WIDTH + words + 1 + numeral + 1 + unit_room(app, item, fields) > width;
}

static int second_lines(const App *app, size_t first, size_t end, int width)
{
    const Fields fields = fit_fields(app, first, end, width);
    int count = 0;
    for (size_t item = first; item < end; item++)
        count += wants_second_line(app, item, fields, width);
    return count;
}

void panels_request_second_lines(const App *app, const Layout *layout, LayoutRequest *request)
{
    const size_t ends[] = {0, app->model->description.parameter_count, items_count(app)};
    for (Panel panel = PANEL_PARAMETERS; panel <= PANEL_STATE; panel++) {
        const Rect inside = rect_inset(layout->panels[panel], 1, 1);
        if (inside.height >= request->rows[panel])
            request->optional_rows[panel] =
                second_lines(app, ends[panel], ends[panel + 1], inside.width);
    }
}

void panels_request_room(const App *app, LayoutRequest *request)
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
    const int upper = width_needed(app, 0, parameters);
    const int lower = width_needed(app, parameters, items_count(app));
    request->panel_width = upper > lower ? upper : lower;
}

/* The bytes of a description that fit: all, or the whole words that leave room for an ellipsis. One
 * word alone says too little. */
static size_t fitting_words(const char *text, int room)
{
    if (columns_needed(text) <= room)
        return strlen(text);
    const int all = columns_needed(text);
    size_t length = 0;
    const char *first = strchr(text, ' ');
    for (const char *space = first ? strchr(first + 1, ' ') : NULL;
         space && all - columns_needed(space) < room; space = strchr(space + 1, ' '))
        length = (size_t)(space - text);
    return length > 0 && text[length - 1] == ',' ? length - 1 : length;
}

static void draw_description(Pen *pen, const char *text, int room, Style style)
{
    const int end = pen->x + room;
    const size_t length = fitting_words(text, room);
    pen_write_span(pen, style, text, length);
    pen_left(pen, style, length > 0 && text[length] ? "…" : "", end - pen->x);
}

static void draw_second_line(App *app, size_t item, Pen pen)
{
    const Style style = item == app->view.selected ? STYLE_SELECTED : STYLE_QUIET;
    app_add_target(app, (Rect){pen.x, pen.y, pen_room(&pen), 1}, TARGET_ITEM, item);
    pen_left(&pen, style, "", 2 * MARKER_WIDTH);
    draw_description(&pen, item_label(app, item)->description, pen_room(&pen), style);
}

static void draw_words(Pen *pen, const Label *label, int aligned, int room, Style name_style,
                       Style quiet)
{
    const int own = columns_needed(label->name);
    const int name_width = 1 + (own < aligned ? aligned : own);
    const bool has_words = fitting_words(label->description, room - name_width) > 0;
    pen_left(pen, name_style, label->name, has_words ? name_width : room);
    if (has_words)
        draw_description(pen, label->description, room - name_width, quiet);
}

/* A row that the chart keeps has the ink of its curve. */
static void draw_marker(const App *app, size_t item, Pen *pen)
{
    const size_t place = plotter_place_of(&app->plotter, item_column(app, item));
    if (item == app->view.selected)
        pen_write(pen, STYLE_SELECTED, place < app->plotter.kept_count ? "●" : "▸");
    else
        pen_write(pen, (Style)ink_series(place), place < app->plotter.kept_count ? "●" : " ");
}

static void draw_item(App *app, size_t item, Fields fields, bool has_description, Pen pen)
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

    draw_marker(app, item, &pen);
    pen_write(&pen, is_selected ? STYLE_SELECTED : STYLE_EDITED,
              is_marked   ? "?"
              : is_edited ? "*"
                          : " ");

    const char *unit = item_quantity(app, item).unit;
    NumberText numeral = item_numeral(app, item);
    add_believed(app, item, &numeral);
    const int least_width =
        columns_needed(numeral.text) > NUMERAL_WIDTH ? columns_needed(numeral.text) : NUMERAL_WIDTH;
    const int unit_width = unit_room(app, item, fields);
    const bool has_unit =
        columns_needed(label->name) + least_width + unit_width + 2 <= pen_room(&pen);
    const int numeral_width = numeral_room(app, item, &numeral);
    const int room = pen_room(&pen) - numeral_width - (has_unit ? unit_width + 1 : 0);
    const Style name_style = item < setup->setting_count ? plain : quiet;
    if (has_description)
        draw_words(&pen, label, fields.name, room, name_style, quiet);
    else
        pen_left(&pen, name_style, label->name, room);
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
    const bool wraps = count < inside.height &&
                       count + second_lines(app, first, end, inside.width) <= inside.height;
    for (int line = 0, shown = *scroll; line < inside.height && shown < count; shown++) {
        item = item_after(app, item, 1);
        const bool is_wrapped = wraps && wants_second_line(app, item, fields, inside.width);
        draw_item(app, item, fields, !is_wrapped, pen_at(surface, inside, line++));
        if (is_wrapped)
            draw_second_line(app, item, pen_at(surface, inside, line++));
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
