/* The lines above and below the body: the status, a replay's timeline, and the key bar. */
#include "tui/views.h"

#include <string.h>

#include "tui/bindings.h"
#include "tui/items.h"
#include "tui/numerals.h"

enum { MAX_PIECES = 8, PIECE_SIZE = 256, MAX_RANK = 32, GAP = 2 };

/* A piece of the status line. When room runs out, the highest rank goes first. */
typedef struct {
    char text[PIECE_SIZE];
    Style style;
    int rank;
} Piece;

typedef struct {
    Piece pieces[MAX_PIECES];
    size_t count;
} Status;

static void add_piece(Status *status, int rank, Style style, const char *format, ...)
    PRINTF_LIKE(4);

static void add_piece(Status *status, int rank, Style style, const char *format, ...)
{
    Piece *piece = &status->pieces[status->count++];
    *piece = (Piece){.style = style, .rank = rank};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece->text, sizeof piece->text, format, arguments);
    va_end(arguments);
}

static void describe_motion(const App *app, Status *status)
{
    const Motion *motion = &app->motion;
    NumberText speed = number_rounded(motion->speed, 4);
    if (motion->paused && motion->speed == 1)
        add_piece(status, 1, STYLE_WARNING, "paused");
    else if (motion->paused)
        add_piece(status, 1, STYLE_WARNING, "paused x%s", speed.text);
    else if (app->is_dragging)
        add_piece(status, 1, STYLE_WARNING, "held");
    else if (motion->achieved_speed > 0)
        add_piece(status, 1, STYLE_WARNING, "slow x%s",
                  number_rounded(motion->achieved_speed, 2).text);
    else
        add_piece(status, 1, STYLE_GOOD, "%s x%s", app->feed->moving_word, speed.text);
}

static void describe_run(const App *app, const FeedStatus *run, Status *status)
{
    add_piece(status, 7, STYLE_TITLE, "pendula");
    add_piece(status, 3, STYLE_PLAIN, "%s", app->model->description.source.name);
    describe_motion(app, status);
    add_piece(status, 4, STYLE_PLAIN, "t %s s", number_fixed(app->view.readings[0], 2).text);
    add_piece(status, 5, STYLE_QUIET, "%s%s",
              app_setup(app)->integration.method ? "" : "auto: ", run->method);
    if (run->file)
        add_piece(status, app->feed->file_tag.rank, app->feed->file_tag.style, "%s",
                  app->feed->file_tag.text);
}

static int status_width(const Status *status, int rank)
{
    int width = 1 - GAP;
    for (size_t i = 0; i < status->count; i++)
        width += status->pieces[i].rank <= rank ? columns_needed(status->pieces[i].text) + GAP : 0;
    return width;
}

static void draw_status(App *app, const FeedStatus *run)
{
    Status status = {0};
    describe_run(app, run, &status);
    Pen pen = pen_at(&app->view.surface, app->view.layout.status, 0);
    const char *slash = run->file ? strrchr(run->file, '/') : NULL;
    const char *file = slash ? slash + 1 : run->file;
    int file_width = file ? columns_needed(file) : 0;
    int rank = MAX_PIECES;
    /* The name of the program yields to that of a file. */
    if (status_width(&status, rank) + file_width + 1 > pen_room(&pen))
        rank = status.pieces[0].rank - 1;
    while (rank > 1 && status_width(&status, rank) > pen_room(&pen))
        rank--;
    int spare = pen_room(&pen) - status_width(&status, rank) - file_width - GAP;

    pen.x += spare + file_width + GAP >= 0;
    for (size_t i = 0; i < status.count; i++) {
        if (status.pieces[i].rank > rank)
            continue;
        bool leads_to_file = file && i + 1 == status.count;
        pen.x += leads_to_file && spare > 0 ? spare : 0;
        pen_write(&pen, status.pieces[i].style, status.pieces[i].text);
        pen.x += leads_to_file ? 1 : GAP;
        if (leads_to_file && pen_room(&pen) > GAP)
            pen_left(&pen, STYLE_PLAIN, file, pen_room(&pen));
    }
}

static void draw_timeline(App *app, const FeedStatus *run)
{
    Pen pen = pen_at(&app->view.surface, app->view.layout.timeline, 0);
    double duration = run->duration, position = app->view.position_reading;
    NumberText total = number_fixed(duration, 1);
    char tail[PIECE_SIZE];
    if (run->segment_count > 1)
        snprintf(tail, sizeof tail, " %s s  segment %zu/%zu ", total.text, run->segment,
                 run->segment_count);
    else
        snprintf(tail, sizeof tail, " %s s ", total.text);
    pen_right(&pen, STYLE_PLAIN, number_fixed(position, 1).text, columns_needed(total.text) + 1);
    pen.x++;

    Rect track = {pen.x, pen.y, pen_room(&pen) - columns_needed(tail), 1};
    if (track.width < 2)
        return;
    int knob = duration > 0 ? (int)lround(position / duration * (track.width - 1)) : 0;
    for (int x = 0; x < track.width; x++)
        pen_write(&pen, x <= knob ? STYLE_TITLE : STYLE_QUIET,
                  x < knob   ? "━"
                  : x > knob ? "─"
                             : "●");
    pen_write(&pen, STYLE_PLAIN, tail);
    app_add_target(app, track, TARGET_TIMELINE, 0);
}

/* Beside the keys of a page or the camera, only the way out is shown; but in the gallery its
 * letter is text. */
static bool is_in_bar(const App *app, const KeyBinding *binding, int rank)
{
    unsigned extra = bindings_extra_context(app);
    const bool is_extra = extra == WHEN_CHOOSING || (extra && binding->bar.rank > 1);
    unsigned contexts = is_extra ? extra : bindings_base_context(app);
    return binding->bar.rank > 0 && binding->bar.rank <= rank && (binding->context & contexts);
}

static int key_bar_width(const App *app, int rank)
{
    int width = 1 - GAP;
    for (const KeyBinding *binding = bindings; binding < bindings + binding_count; binding++) {
        if (is_in_bar(app, binding, rank))
            width += (int)(strlen(binding->bar.key) + strlen(binding->bar.word)) + 1 + GAP;
    }
    return width;
}

static void draw_key_bar(App *app)
{
    Pen pen = pen_at(&app->view.surface, app->view.layout.key_bar, 0);
    int rank = MAX_RANK;
    while (rank > 1 && key_bar_width(app, rank) > pen_room(&pen))
        rank--;
    pen.x += key_bar_width(app, rank) <= pen_room(&pen);
    for (const KeyBinding *binding = bindings; binding < bindings + binding_count; binding++) {
        if (!is_in_bar(app, binding, rank))
            continue;
        int start = pen.x;
        pen_write(&pen, STYLE_KEY, binding->bar.key);
        pen_format(&pen, STYLE_PLAIN, " %s", binding->bar.word);
        app_add_target(app, (Rect){start, pen.y, pen.x - start, 1}, TARGET_KEY,
                       binding->strokes[0].keys[0]);
        /* The first of a pair of keys does the opposite. */
        if (binding->strokes[1].act_by && strchr(binding->bar.key, ' '))
            app_add_target(app, (Rect){start, pen.y, 1, 1}, TARGET_KEY,
                           binding->strokes[1].keys[0]);
        pen.x += GAP;
    }
}

static void draw_prompt(App *app)
{
    const Label *label = item_label(app, app->view.selected);
    const Pen pen = pen_at(&app->view.surface, app->view.layout.key_bar, 0);
    const bool is_radians = app->prompt.is_angle && strncmp(label->unit, "rad", 3) != 0;
    if (app->prompt.is_for_section)
        prompt_draw(&app->prompt, "section where 0", "", pen);
    else
        prompt_draw(&app->prompt, label->name, is_radians ? "rad" : label->unit, pen);
}

void bars_draw(App *app)
{
    FeedStatus run = app->feed->status(app);
    draw_status(app, &run);
    if (app->feed->seek)
        draw_timeline(app, &run);
    if (app->prompt.is_open)
        draw_prompt(app);
    else
        draw_key_bar(app);
}
