/* What can be opened over the scene: help, and the equations. */
#include "tui/views.h"

#include <string.h>

#include "base/array.h"
#include "mechanics/equation_text.h"
#include "tui/bindings.h"

enum { HELP_LABEL_WIDTH = 15, HELP_COLUMN_WIDTH = 38 };

static const char *const mouse_help[][2] = {
    {"drag", "move a bob or a body"},
    {"click twice", "keep a row on chart"},
    {"wheel", "adjust a row, or zoom"},
};

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static Rect centred(Rect outer, int width, int height)
{
    width = smaller(width, outer.width);
    height = smaller(height, outer.height);
    return (Rect){outer.x + (outer.width - width) / 2, outer.y + (outer.height - height) / 2, width,
                  height};
}

/* Clears a box, brings the scroll within range, and returns the inside. */
static Rect open_box(App *app, Rect box, const char *title, int line_count)
{
    Surface *surface = &app->view.surface;
    Rect inside = rect_inset(box, 1, 1);
    box_open(surface, box, app->view.layout.body);
    box_title(surface, box, title);
    app_add_target(app, box, TARGET_KEY, PRESS_ESCAPE);
    app->view.page.scroll = box_scroll(surface, box, app->view.page.scroll, line_count);
    return inside;
}

static void draw_help_entry(App *app, Rect inside, int index, int rows, const char *label,
                            const char *help)
{
    Rect column = inside;
    column.x += index / rows * HELP_COLUMN_WIDTH;
    column.width = smaller(HELP_COLUMN_WIDTH + 1, inside.x + inside.width - column.x);
    Pen pen = pen_at(&app->view.surface, column, index % rows - app->view.page.scroll);
    pen_right(&pen, STYLE_KEY, label, HELP_LABEL_WIDTH);
    pen_format(&pen, STYLE_PLAIN, " %s", help);
}

static bool is_in_help(const App *app, const KeyBinding *binding)
{
    return binding->label && (binding->context & bindings_base_context(app));
}

static void draw_help(App *app)
{
    int mouse_count =
        app->feed->takes_commands && app->launch->use_mouse ? (int)ARRAY_LENGTH(mouse_help) : 0;
    int count = mouse_count;
    for (size_t i = 0; i < binding_count; i++)
        count += is_in_help(app, &bindings[i]);
    Rect body = app->view.layout.body;
    int columns = body.width >= 2 * HELP_COLUMN_WIDTH + 3 ? 2 : 1;
    int rows = (count + columns - 1) / columns;
    Rect box = centred(body, columns * HELP_COLUMN_WIDTH + 8, rows + 4);
    box = box.width == body.width ? body : box;
    Rect inside = open_box(app, box, "Help", rows);
    inside = centred(inside, columns * HELP_COLUMN_WIDTH + 1, rows);

    int index = 0;
    for (const KeyBinding *binding = bindings; binding < bindings + binding_count; binding++) {
        if (is_in_help(app, binding))
            draw_help_entry(app, inside, index++, rows, binding->label, binding->help);
    }
    for (int i = 0; i < mouse_count; i++)
        draw_help_entry(app, inside, index++, rows, mouse_help[i][0], mouse_help[i][1]);
}

/* They take long to set for a large model, so they are kept until the width changes. */
static void set_equations(App *app, int width)
{
    Page *page = &app->view.page;
    if (page->text_width == width)
        return;
    page->text_width = width;
    text_clear(&page->text);
    Error error;
    const Setup *setup = app_setup(app);
    const EquationStyle style = {
        .width = (size_t)width,
        .settings = {setup->parameters, setup->texts + setup_input_setting(setup, 0)}};
    if (!equations_write(app->model, &style, &page->text, &error)) {
        text_clear(&page->text);
        text_format(&page->text, "%s\n", error.message);
    }
}

static void draw_equations(App *app)
{
    const int least_width = 16, margin = 4;
    Rect body = app->view.layout.body;
    set_equations(app, body.width - margin > least_width ? body.width - margin : least_width);
    const char *text = text_string(&app->view.page.text);
    int count = 0;
    for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
        count++;
    int height = smaller(count + 2, body.height);
    Rect box = {body.x, body.y + body.height - height, body.width, height};
    Rect inside = rect_inset(open_box(app, box, "Equations of motion", count), 1, 0);
    for (int line = -app->view.page.scroll; *text && line < inside.height; line++) {
        size_t length = strcspn(text, "\n");
        Pen pen = pen_at(&app->view.surface, inside, line);
        pen_write_span(&pen, STYLE_PLAIN, text, length);
        text += length + (text[length] == '\n');
    }
}

void pages_draw(App *app)
{
    if (app->view.page.kind == PAGE_HELP)
        draw_help(app);
    else if (app->view.page.kind == PAGE_EQUATIONS)
        draw_equations(app);
}
