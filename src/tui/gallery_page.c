/* The gallery on the screen: the list, and beside or below it the preview and what to try. */
#include "base/clock.h"
#include "tui/views.h"

enum {
    NAME_WIDTH = 16,
    NARROW_LIST = 26, /* with its outline */
    WIDE_LIST = 58,   /* which has room for the titles */
    MIN_STAGE_WIDTH = 30,
    MIN_STAGE_HEIGHT = 9,
    MIN_LIST_HEIGHT = 7,
    MIN_PICTURE_HEIGHT = 3
};

/* Both have outlines, and share one. The stage is empty in a small window. */
typedef struct {
    Rect list, stage;
} GalleryLayout;

static GalleryLayout divide(Rect body)
{
    GalleryLayout layout = {.list = body};
    if (body.width >= NARROW_LIST + MIN_STAGE_WIDTH && body.height >= MIN_LIST_HEIGHT) {
        layout.list.width =
            body.width >= 2 * WIDE_LIST + MIN_STAGE_WIDTH / 2 ? WIDE_LIST : NARROW_LIST;
        const int taken = layout.list.width - 1;
        layout.stage = (Rect){body.x + taken, body.y, body.width - taken, body.height};
    } else if (body.height >= MIN_LIST_HEIGHT + MIN_STAGE_HEIGHT - 1) {
        layout.list.height = (int)fmax(MIN_LIST_HEIGHT, body.height / 3.0);
        const int taken = layout.list.height - 1;
        layout.stage = (Rect){body.x, body.y + taken, body.width, body.height - taken};
    }
    return layout;
}

/* The end stays in sight. */
static void draw_filter(const Prompt *filter, Pen pen)
{
    const char *text = filter->text;
    pen_write(&pen, STYLE_KEY, " / ");
    while (*text && (columns_needed(text) >= pen_room(&pen) || (*text & 0xc0) == 0x80))
        text++;
    pen_write(&pen, STYLE_PLAIN, text);
    pen_write(&pen, STYLE_CURSOR, " ");
    if (!*filter->text)
        pen_write(&pen, STYLE_QUIET, "type to filter");
}

static void draw_entry(App *app, size_t place, Pen pen)
{
    const Exhibits *exhibits = &app->gallery.exhibits;
    const Exhibit *exhibit = exhibits->shown[place];
    const bool is_chosen = place == exhibits->choice;
    const Style style = is_chosen ? STYLE_SELECTED : STYLE_PLAIN;
    app_add_target(app, (Rect){pen.x, pen.y, pen_room(&pen), 1}, TARGET_MODEL, place);
    pen_write(&pen, style, is_chosen ? " ▸ " : "   ");
    const bool has_title = pen_room(&pen) >= 2 * NAME_WIDTH;
    pen_left(&pen, style, exhibit->name, has_title ? NAME_WIDTH : pen_room(&pen));
    pen_left(&pen, is_chosen ? STYLE_SELECTED : STYLE_QUIET, exhibit->title, pen_room(&pen));
}

/* The line of a place in the list, below the headings up to its own. */
static int line_of(const Exhibits *exhibits, size_t place)
{
    int line = (int)place;
    for (size_t i = 0; i <= place; i++)
        line += exhibits_starts_topic(exhibits, i);
    return line;
}

static void draw_list(App *app, Rect box)
{
    const Exhibits *exhibits = &app->gallery.exhibits;
    Surface *surface = &app->view.surface;
    Page *page = &app->view.page;
    const bool has_outline = box.height >= 5 && box.width >= NAME_WIDTH;
    Rect inside = rect_inset(box, has_outline, has_outline);
    if (has_outline) {
        box_outline(surface, box);
        box_title(surface, box, "Models");
    }
    if (inside.height > 1) {
        draw_filter(&app->gallery.filter, pen_at(surface, inside, 0));
        inside = (Rect){inside.x, inside.y + 1, inside.width, inside.height - 1};
    }
    if (exhibits->shown_count == 0) {
        Pen pen = pen_at(surface, inside, 0);
        pen_write(&pen, STYLE_QUIET, " no model matches");
        return;
    }
    const int chosen = line_of(exhibits, exhibits->choice);
    const int count = line_of(exhibits, exhibits->shown_count - 1) + 1;
    page->scroll = (int)fmin(page->scroll, fmax(count - inside.height, 0));
    page->scroll = scroll_to_show(page->scroll, chosen - 1, inside.height);
    page->scroll = scroll_to_show(page->scroll, chosen, inside.height);
    if (has_outline)
        box_scroll(surface, (Rect){box.x, box.y + 1, box.width, box.height - 1}, page->scroll,
                   count);
    int line = -page->scroll;
    for (size_t i = 0; i < exhibits->shown_count && line < inside.height; i++, line++) {
        if (exhibits_starts_topic(exhibits, i)) {
            Pen pen = pen_at(surface, inside, line++);
            pen_write(&pen, STYLE_PLAIN, " ");
            pen_left(&pen, STYLE_TITLE, exhibits->shown[i]->topic, pen_room(&pen));
        }
        if (line >= 0 && line < inside.height)
            draw_entry(app, i, pen_at(surface, inside, line));
    }
}

/* Takes its lines from the foot of `area`, which keeps room for a picture. */
static void draw_suggestion(App *app, const char *suggestion, Rect *area)
{
    static const char lead[] = " Try: ";
    const int indent = (int)sizeof lead - 1, width = area->width - indent - 1;
    const int height =
        (int)fmin(messages_count_lines(suggestion, width), area->height - MIN_PICTURE_HEIGHT);
    if (height <= 0)
        return;
    area->height -= height;
    const int top = area->y + area->height;
    Pen pen = pen_at(&app->view.surface, (Rect){area->x, top, area->width, 1}, 0);
    pen_write(&pen, STYLE_KEY, lead);
    messages_write(&app->view.surface, (Rect){area->x + indent, top, width, height}, STYLE_PLAIN,
                   suggestion);
}

static void draw_stage(App *app, Rect box, const Exhibit *exhibit)
{
    View *view = &app->view;
    Rect picture = rect_inset(box, 1, 1);
    box_title(&view->surface, box, exhibit->title);
    app_add_target(app, picture, TARGET_KEY, PRESS_ENTER);
    draw_suggestion(app, exhibit->suggestion, &picture);
    if (!canvas_reset(&view->canvas, picture.width, picture.height, view->glyphs))
        return;
    const char *excuse = preview_draw(&app->gallery.preview, clock_now(), &view->canvas);
    if (excuse)
        messages_draw_centred(app, rect_inset(picture, 1, 0), excuse);
    else
        box_copy_canvas(&view->surface, picture, &view->canvas);
}

void gallery_page_draw(App *app)
{
    const GalleryLayout layout = divide(app->view.layout.body);
    const Exhibit *chosen = exhibits_chosen(&app->gallery.exhibits);
    box_outline(&app->view.surface, layout.stage);
    draw_list(app, layout.list);
    if (chosen && !rect_is_empty(layout.stage))
        draw_stage(app, layout.stage, chosen);
}
