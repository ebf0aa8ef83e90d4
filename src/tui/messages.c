/* Words along the foot of the body: a problem, a passing note, or a hint about the selection. */
#include "tui/views.h"

#include <string.h>

#include "base/utf8.h"
#include "sim/attitude.h"
#include "tui/items.h"
#include "tui/numerals.h"

enum { MAX_LINES = 24 };

typedef struct {
    const char *start;
    size_t length;
} Line;

typedef struct {
    Line lines[MAX_LINES];
    int count;
} Paragraph;

/* The bytes in the first `characters` of a line. */
static size_t measure(Line line, int characters)
{
    size_t at = 0;
    for (uint32_t code; at < line.length && characters-- > 0;)
        at += utf8_decode(line.start + at, line.length - at, &code);
    return at;
}

static void add_line(Paragraph *paragraph, Line line)
{
    if (paragraph->count < MAX_LINES)
        paragraph->lines[paragraph->count++] = line;
}

static void add_wrapped(Paragraph *paragraph, Line rest, int width)
{
    while (rest.length > 0) {
        size_t length = measure(rest, width), space = length;
        while (length < rest.length && space > 0 && rest.start[space] != ' ')
            space--;
        length = space > 0 ? space : length;
        add_line(paragraph, (Line){rest.start, length});
        length += length < rest.length && rest.start[length] == ' ';
        rest = (Line){rest.start + length, rest.length - length};
    }
}

/* Wrapping would part a caret from its place in the source, so both lines slide left instead. */
static void add_excerpt(Paragraph *paragraph, Line source, Line caret, int width)
{
    int column = (int)strcspn(caret.start, "^");
    int hidden = column >= width ? column - 2 * width / 3 : 0;
    size_t skipped = measure(source, hidden);
    add_line(paragraph, (Line){source.start + skipped, source.length - skipped});
    add_line(paragraph, (Line){caret.start + hidden, caret.length - (size_t)hidden});
}

static Paragraph set_paragraph(const char *text, int width)
{
    Paragraph paragraph = {0};
    while (*text) {
        Line line = {text, strcspn(text, "\n")};
        text += line.length + (text[line.length] == '\n');
        Line next = {text, strcspn(text, "\n")};
        if (text[strspn(text, " |")] == '^') {
            add_excerpt(&paragraph, line, next, width);
            text += next.length + (text[next.length] == '\n');
        } else {
            add_wrapped(&paragraph, line, width);
        }
    }
    return paragraph;
}

int messages_count_lines(const char *text, int width)
{
    return width > 0 ? set_paragraph(text, width).count : 0;
}

void messages_write(Surface *surface, Rect area, Style style, const char *text)
{
    if (rect_is_empty(area))
        return;
    const Paragraph paragraph = set_paragraph(text, area.width);
    for (int i = 0; i < paragraph.count; i++) {
        Pen pen = pen_at(surface, area, i);
        pen_write_span(&pen, style, paragraph.lines[i].start, paragraph.lines[i].length);
    }
}

/* Draws it in a box at the foot of `area`, and returns what is left above. */
static Rect draw_box(App *app, Rect area, const Message *message)
{
    Surface *surface = &app->view.surface;
    bool has_outline = !rect_is_empty(app->view.layout.scene) && area.height >= 3;
    int margin = has_outline ? 2 : 0;
    if (area.width <= 2 * margin || area.height <= 0)
        return area;
    const char *text = text_string(&message->text);
    const int wanted = messages_count_lines(text, area.width - 2 * margin) + margin;
    int height = wanted < area.height ? wanted : area.height;
    Rect box = {area.x, area.y + area.height - height, area.width, height};
    Rect inside = rect_inset(box, margin, margin / 2);
    if (has_outline)
        box_open(surface, box, app->view.layout.body);
    else
        surface_fill(surface, box, ' ', STYLE_PLAIN);
    messages_write(surface, inside, message->style, text);
    app_add_target(app, box, TARGET_KEY, PRESS_ESCAPE);
    area.height -= height - has_outline;
    return area;
}

void messages_draw_centred(App *app, Rect area, const char *text)
{
    if (rect_is_empty(area))
        return;
    const Paragraph paragraph = set_paragraph(text, area.width);
    const int top = area.height > paragraph.count ? (area.height - paragraph.count) / 2 : 0;
    for (int i = 0; i < paragraph.count; i++) {
        const Line line = paragraph.lines[i];
        Pen pen = pen_at(&app->view.surface, area, top + i);
        pen.x += (size_t)area.width > line.length ? (area.width - (int)line.length) / 2 : 0;
        pen_write_span(&pen, STYLE_QUIET, line.start, line.length);
    }
}

static void describe_selection(const App *app, Text *hint)
{
    const Setup *setup = app_setup(app);
    size_t item = app->view.selected;
    const Label *label = item_label(app, item);
    const char *text = item < setup->setting_count ? setup->texts[item] : NULL;
    size_t index = 0;
    bool is_start = text && setup_kind(setup, item, &index) == SETTING_START;
    if (!text && !*label->description)
        return;
    text_append(hint, label->name);
    if (is_start) {
        Quantity quantity = quantity_of_column(app->model, item_column(app, item));
        const size_t column = item_column(app, item);
        const double start = column < app->columns.count
                                 ? setup->start[index]
                                 : attitude_read(&app->model->description, setup->start,
                                                 column - app->columns.count);
        text_format(hint, " starts at %s %s", numeral_reading(start * quantity.scale).text,
                    quantity.unit);
    } else if (text) {
        text_format(hint, " = %s", text);
    }
    if (*label->description)
        text_format(hint, ": %s", label->description);
}

void messages_draw(App *app)
{
    Rect body = app->view.layout.body, above = body;
    Pen edge = pen_at(&app->view.surface, rect_inset(body, 1, 0), body.height - 1);
    bool has_edge = !rect_is_empty(app->view.layout.scene);
    const char *note = text_string(&app->note.text);
    if (app->problem.text.length > 0)
        above = draw_box(app, body, &app->problem);
    if (app->controller_log.text.length > 0 && app->view.page.kind == PAGE_NONE)
        above = draw_box(app, above, &app->controller_log);
    if (*note && has_edge && !strchr(note, '\n') && columns_needed(note) + 2 <= pen_room(&edge)) {
        box_label(&edge, app->note.style, note);
    } else if (*note) {
        draw_box(app, above, &app->note);
    } else if (has_edge && app->view.page.kind == PAGE_NONE && above.height == body.height) {
        Text hint = {0};
        describe_selection(app, &hint);
        int spare = pen_room(&edge) - columns_needed(text_string(&hint)) - 2;
        edge.x += spare > 0 ? spare : 0;
        if (hint.length > 0)
            box_label(&edge, STYLE_QUIET, hint.data);
        text_free(&hint);
    }
}
