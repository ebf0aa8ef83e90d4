/* A take is a stretch of the footage in one model. Each is surveyed, so that one view holds it, and
 * then played to the frames that fall in it. */
#include "cli/film.h"

#include "base/number.h"
#include "cli/output.h"
#include "draw/gif.h"

static const double DOTS_ACROSS = 208;             /* of a square as large as the picture */
static const double MIN_TRIMMED = 0.55;            /* of a side */
static const double FAINTEST = 0.2, BOLDEST = 0.6; /* of a strobe picture's earlier poses */
/* Of a position, as a share of it: sums of intervals may fall just short of the row meant. */
static const double ROUNDING = 1e-12;

typedef struct {
    const Footage *footage;
    Player *player;
    const FilmStyle *style;
    Meter meter;
    FILE *file;
    Sheet *sheet;
    Canvas canvas;
    Gif *gif;
    uint64_t frame_count;
    Text caption;

    double from, to; /* of the take */
    Scene *scene;
    size_t segment;
    double last_time, row_gap; /* the longest between its rows */
    bool is_surveying;
    bool failed; /* in a callback */
    Error *error;
} Film;

static bool is_animation(const Film *film)
{
    return film->style->sheet.format == SHEET_PIXELS;
}

static bool is_strobe(const Film *film)
{
    return film->style->strobe.count > 0 || film->style->strobe.interval > 0;
}

static void take_row(void *context, const double *row)
{
    Film *film = context;
    const PlayerStatus status = player_status(film->player);
    if (film->failed || !scene_update(film->scene, status.setup, film->error)) {
        film->failed = true;
        return;
    }
    if (status.segment != film->segment)
        scene_clear_trail(film->scene);
    else
        film->row_gap = fmax(film->row_gap, row[0] - film->last_time);
    film->segment = status.segment;
    film->last_time = row[0];
    if (film->is_surveying)
        scene_survey(film->scene, &(SceneFrame){.row = row, .forces = film->style->forces});
    else
        scene_extend_trails(film->scene, row);
}

static void take_event(void *context, const PlayedEvent *event)
{
    Film *film = context;
    if (event->kind == PLAYED_COMMAND)
        scene_observe_command(film->scene, event->command);
    if (event->kind == PLAYED_NOTICE && event->notice.kind == NOTICE_IMPACT && is_animation(film) &&
        !film->is_surveying)
        scene_flash(film->scene, event->notice.index);
}

static bool go_to_start(Film *film)
{
    if (!player_seek(film->player, film->from * (1 + ROUNDING), film->error))
        return false;
    film->segment = 0;
    take_row(film, player_status(film->player).row);
    return !film->failed;
}

static bool play_to(Film *film, double position)
{
    const PlayerListener listener = {take_row, take_event, film};
    return player_play(film->player, fmin(position, film->to) * (1 + ROUNDING), &listener,
                       film->error) &&
           !film->failed;
}

/* Of a model that is not the one at `film->from`; or INFINITY. */
static bool find_next_take(Film *film, double *start)
{
    Player *player = film->player;
    const PlayerStatus first = player_status(player);
    const Model *model = first.setup->model; /* the scene keeps it alive */
    for (size_t segment = first.segment + 1; segment <= first.segment_count; segment++) {
        *start = player_segment_position(player, segment);
        if (*start > film->footage->to)
            break;
        if (!player_seek(player, *start, film->error))
            return false;
        if (player_status(player).setup->model != model)
            return true;
    }
    *start = INFINITY;
    return true;
}

static double trail_duration(const Film *film)
{
    if (!isnan(film->style->trail))
        return film->style->trail;
    return is_animation(film) ? 0 : INFINITY;
}

/* Sets `next` to where the take after it starts, or to INFINITY. */
static bool start_take(Film *film, double from, double *next)
{
    if (!player_seek(film->player, from * (1 + ROUNDING), film->error))
        return false;
    scene_destroy(film->scene);
    film->scene = scene_create(player_status(film->player).setup, film->error);
    if (!film->scene || !find_next_take(film, next))
        return false;
    film->from = from;
    film->to = fmin(film->footage->to, *next * (1 - 4 * ROUNDING));
    scene_set_trail_duration(film->scene, trail_duration(film));
    return true;
}

static bool check_suited(const Film *film)
{
    const Viewpoint *viewpoint = &film->style->viewpoint;
    if (!isnan(viewpoint->azimuth) && !scene_is_3d(film->scene))
        return error_set(film->error, ERROR_INPUT,
                         "--camera is for a 3-D scene; a flat one takes --zoom and --pan");
    if (scene_is_portrait(film->scene) &&
        (is_strobe(film) || viewpoint->zoom != 1 || viewpoint->pan.x != 0 || viewpoint->pan.y != 0))
        return error_set(film->error, ERROR_INPUT,
                         "this model has no mechanism to strobe, zoom or pan; add `draw` lines");
    return true;
}

static bool survey(Film *film)
{
    if (!check_suited(film))
        return false;
    Viewpoint viewpoint = film->style->viewpoint;
    viewpoint.may_follow = !is_strobe(film);
    film->is_surveying = true;
    scene_start_survey(film->scene, viewpoint);
    do {
        if (!go_to_start(film) || !play_to(film, film->to))
            return false;
    } while (!scene_end_survey_pass(film->scene));
    film->is_surveying = false;
    return go_to_start(film);
}

/* It keeps the size of a dot, and the sides even, as video encoders want them. */
static void trim(SheetSpec *spec, double aspect)
{
    const double spare = aspect * spec->height / spec->width;
    if (spare < 1)
        spec->width = 2 * (int)lround(spec->width * fmax(spare, MIN_TRIMMED) / 2);
    else if (spare > 1)
        spec->height = 2 * (int)lround(spec->height * fmax(1 / spare, MIN_TRIMMED) / 2);
}

static bool open_sheet(Film *film, bool is_only_take)
{
    const FilmStyle *style = film->style;
    SheetSpec spec = style->sheet;
    spec.unit = sqrt((double)spec.width * spec.height) / DOTS_ACROSS;
    if (style->may_trim && is_only_take)
        trim(&spec, scene_aspect(film->scene));
    film->sheet = sheet_create(spec, is_animation(film) ? NULL : film->file, film->error);
    if (!film->sheet)
        return false;
    film->canvas = canvas_on_sheet(film->sheet);
    if (is_animation(film))
        film->gif = gif_create(spec.width, spec.height, spec.ground, film->file, film->error);
    return film->gif || !is_animation(film);
}

/* With enough decimals to tell a hundredth of the footage. */
static void append_clock(Film *film, double time)
{
    const double span = film->footage->to - film->footage->from;
    const int decimals = span > 0 ? (int)clamp_between(ceil(-log10(span)) + 2, 2, 15) : 2;
    text_format(&film->caption, "%st = %s s", film->caption.length ? ",  " : "",
                number_fixed(time, decimals).text);
}

static SceneFrame present_frame(const Film *film)
{
    return (SceneFrame){.row = player_status(film->player).row,
                        .trail = film->style->trail != 0,
                        .forces = film->style->forces};
}

static bool write_caption(Film *film)
{
    text_clear(&film->caption);
    text_append(&film->caption, film->style->title ? film->style->title : "");
    if (film->style->clock)
        append_clock(film, player_status(film->player).row[0]);
    scene_set_caption(film->scene, text_string(&film->caption));
    return !film->caption.failed || error_no_memory(film->error);
}

static bool draw_frame(Film *film)
{
    if (!write_caption(film))
        return false;
    const SceneFrame frame = present_frame(film);
    scene_observe(film->scene, frame.row);
    scene_draw(film->scene, &frame, &film->canvas);
    return true;
}

/* A frame shows the moment at which it appears, so any rate plays at true speed. */
static double tick_of(const Film *film, uint64_t frame)
{
    return round((double)frame * GIF_TICKS_A_SECOND / film->style->frame_rate);
}

/* The frames that appear before `until`. The last of all stays to the end of the footage. */
static bool animate(Film *film, double until)
{
    const double tick_length = film->style->speed / GIF_TICKS_A_SECOND;
    const double end =
        fmax(round((film->footage->to - film->footage->from) / tick_length), GIF_MIN_TICKS);
    for (;; film->frame_count++) {
        const double tick = tick_of(film, film->frame_count);
        const double position = film->footage->from + tick * tick_length;
        if (tick + GIF_MIN_TICKS > end || position * (1 + ROUNDING) >= until)
            return true;
        double next = tick_of(film, film->frame_count + 1);
        next = next + GIF_MIN_TICKS > end ? end : next;
        sheet_clear(film->sheet);
        if (!play_to(film, position) || !draw_frame(film) ||
            !gif_add_frame(film->gif, sheet_bitmap(film->sheet), (int)(next - tick), film->error))
            return false;
        meter_report(&film->meter, next / end);
    }
}

/* Poses that lay unevenly among the rows would show a speed that the motion never had. */
static double strobe_interval(const Film *film)
{
    const Moments strobe = film->style->strobe;
    const double span = film->to - film->from, gap = film->row_gap;
    if (gap == 0)
        return 0;
    if (strobe.count > 0)
        return gap * fmax(1, floor((span + gap) / (double)(strobe.count - 1) / gap));
    if (strobe.interval <= span && fabs(remainder(strobe.interval, gap)) > 1e-6 * strobe.interval)
        output_message("pendula: warning: the trace has rows %s s apart, so the poses are uneven",
                       number_rounded(gap, 6).text);
    return fmax(strobe.interval, gap);
}

/* It leaves the player on the last pose, which is yet to be drawn. */
static bool draw_earlier_poses(Film *film)
{
    film->from = player_status(film->player).position;
    const double interval = strobe_interval(film), span = film->to - film->from;
    double earlier = interval > 0 ? ceil((span + film->row_gap) / interval - 1e-6) - 1 : 0;
    if (film->style->strobe.count > 0)
        earlier = fmin(earlier, (double)film->style->strobe.count - 1);
    for (int pose = 0; pose < earlier; pose++) {
        if (!write_caption(film))
            return false;
        const SceneFrame frame = present_frame(film);
        sheet_set_opacity(film->sheet, FAINTEST + (BOLDEST - FAINTEST) * pose / earlier);
        scene_draw_afterimage(film->scene, &frame, &film->canvas);
        /* Half a row late, as a rounded interval adds up to an error. */
        if (!play_to(film, film->from + (pose + 1) * interval + film->row_gap / 2))
            return false;
    }
    sheet_set_opacity(film->sheet, 1);
    return true;
}

static void note_repeated_frames(const Film *film)
{
    const double between_frames = film->style->speed / film->style->frame_rate;
    if (film->row_gap > 1.5 * between_frames)
        output_message("pendula: note: the trace has rows %s s apart, so the motion jerks; record "
                       "with --every %s, or raise --speed",
                       number_rounded(film->row_gap, 6).text,
                       number_rounded(between_frames, 6).text);
}

static bool draw_animation(Film *film)
{
    for (double from = film->footage->from, next = 0; isfinite(from); from = next) {
        if (!start_take(film, from, &next) || !survey(film) ||
            (!film->sheet && !open_sheet(film, isinf(next))) || !animate(film, next))
            return false;
    }
    note_repeated_frames(film);
    return true;
}

/* A still is of the last take. */
static bool draw_picture(Film *film)
{
    for (double next = film->footage->from; isfinite(next);) {
        if (!start_take(film, next, &next))
            return false;
        if (is_strobe(film) && isfinite(next))
            return error_set(film->error, ERROR_INPUT,
                             "a strobe picture is of one model; choose one with --segment N");
    }
    return survey(film) && open_sheet(film, true) &&
           (is_strobe(film) ? draw_earlier_poses(film) : play_to(film, film->to)) &&
           draw_frame(film);
}

bool film_write(const Footage *footage, const FilmStyle *style, Meter meter, FILE *file,
                Error *error)
{
    Film film = {footage, footage->player, style, meter, file, .error = error};
    bool written = is_animation(&film) ? draw_animation(&film) : draw_picture(&film);
    gif_close(film.gif);
    if (written)
        written = sheet_finish(film.sheet, error);
    else
        sheet_discard(film.sheet);
    scene_destroy(film.scene);
    text_free(&film.caption);
    return written;
}
