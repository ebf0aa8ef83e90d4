/* pendula render: the scene of a model or a trace, as a GIF, an SVG or a PNG. */
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "cli/control_options.h"
#include "cli/data_options.h"
#include "cli/film.h"
#include "cli/options.h"
#include "cli/picture.h"
#include "cli/progress.h"
#include "cli/segment_option.h"
#include "cli/subcommand.h"
#include "draw/gif.h"

enum { MIN_SIDE = 16, MAX_SIDE = 8192, MAX_POSES = 1000, USUAL_FRAME_RATE = 25 };

static const Option option_size = {"--size", "WxH",
                                   "in pixels (about 800x600, or twice that for a PNG)",
                                   OPTION_PLAIN, GROUP_PICTURE};
static const Option option_dark = {"--dark", NULL, "draw on a dark ground", OPTION_PLAIN,
                                   GROUP_PICTURE};
static const Option option_camera = {"--camera", "AZIMUTH,ELEVATION",
                                     "where a 3-D scene is seen from, in degrees (-40,22)",
                                     OPTION_PLAIN, GROUP_PICTURE};
static const Option option_zoom = {"--zoom", "X", "magnify the scene (1)", OPTION_PLAIN,
                                   GROUP_PICTURE};
static const Option option_pan = {"--pan", "RIGHT,UP",
                                  "move the camera by fractions of the picture", OPTION_PLAIN,
                                  GROUP_PICTURE};
static const Option option_trail = {"--trail", "SECONDS|all", "how much trail to show; 0 for none",
                                    OPTION_PLAIN, GROUP_PICTURE};
static const Option option_forces = {"--forces", NULL, "draw the force arrows", OPTION_PLAIN,
                                     GROUP_PICTURE};
static const Option option_caption = {"--title", "TEXT", "a title above the scene", OPTION_PLAIN,
                                      GROUP_PICTURE};
static const Option option_clock = {"--clock", NULL, "show the time above the scene", OPTION_PLAIN,
                                    GROUP_PICTURE};
static const Option option_frame_rate = {"--fps", "N", "a GIF's frames a second (25)", OPTION_PLAIN,
                                         GROUP_ANIMATION};
static const Option option_playing_speed = {"--speed", "X",
                                            "a GIF's simulated seconds for each real one (1)",
                                            OPTION_PLAIN, GROUP_ANIMATION};
static const Option option_strobe = {"--strobe", "N", "show N poses, evenly spaced in time",
                                     OPTION_PLAIN, GROUP_STILL};
static const Option option_pose_interval = {"--every", "SECONDS", "show poses this far apart",
                                            OPTION_PLAIN, GROUP_STILL};

static OptionList animation_options = {&option_frame_rate, &option_playing_speed, NULL};
static OptionList still_options = {&option_at, &option_strobe, &option_pose_interval, NULL};

static bool read_format(const Arguments *arguments, SheetSpec *sheet, Error *error)
{
    const char *path = arguments_value(arguments, &option_file);
    *sheet = (SheetSpec){.width = 800, .height = 600};
    if (picture_has_extension(path, ".gif")) {
        sheet->format = SHEET_PIXELS;
        return arguments_refuse_any(arguments, still_options,
                                    "is for a .png or an .svg, not a .gif", error) &&
               gif_check(error);
    }
    if (!picture_format(path, &sheet->format))
        return error_set(error, ERROR_INPUT,
                         "render needs -o FILE, ending in .gif for an animation, or in .svg or "
                         ".png for a still");
    if (sheet->format == SHEET_PNG) {
        sheet->width *= 2;
        sheet->height *= 2;
    }
    return arguments_refuse_any(arguments, animation_options, "is for a .gif", error) &&
           picture_check(path, error);
}

/* Two plain numbers, each of which may have `unit` after it. Without the option it does nothing. */
static bool read_pair(const Arguments *arguments, const Option *option, char separator,
                      const char *unit, Point *pair, Error *error)
{
    const char *given = arguments_value(arguments, option), *text = given;
    double *const parts[] = {&pair->x, &pair->y};
    for (size_t i = 0; given && i < ARRAY_LENGTH(parts); i++) {
        text += strspn(text, " ");
        const size_t length = number_scan(text, strlen(text), parts[i]);
        text += length;
        text += strncmp(text, unit, strlen(unit)) == 0 ? strlen(unit) : 0;
        if (length == 0 || !isfinite(*parts[i]) || *text != (i == 0 ? separator : '\0'))
            return error_set(error, ERROR_INPUT, "%s takes two numbers as %s, not '%s'",
                             option->name, option->value, given);
        text++;
    }
    return true;
}

static bool read_size(const Arguments *arguments, FilmStyle *style, Error *error)
{
    Point size = {style->sheet.width, style->sheet.height};
    if (!read_pair(arguments, &option_size, 'x', "", &size, error))
        return false;
    if (size.x != floor(size.x) || size.y != floor(size.y) || fmin(size.x, size.y) < MIN_SIDE ||
        fmax(size.x, size.y) > MAX_SIDE)
        return error_set(error, ERROR_INPUT, "--size takes whole numbers of pixels from %d to %d",
                         MIN_SIDE, MAX_SIDE);
    style->sheet.width = (int)size.x;
    style->sheet.height = (int)size.y;
    style->may_trim = !arguments_has(arguments, &option_size);
    return true;
}

static bool read_viewpoint(const Arguments *arguments, Viewpoint *viewpoint, Error *error)
{
    const double degree = NUMBER_PI / 180, most_zoom = 1000;
    Point angles = POINT_NONE;
    *viewpoint = (Viewpoint){.zoom = 1};
    if (!read_pair(arguments, &option_camera, ',', "deg", &angles, error) ||
        !read_pair(arguments, &option_pan, ',', "", &viewpoint->pan, error) ||
        !arguments_number(arguments, &option_zoom, POSITIVE, &viewpoint->zoom, error) ||
        !arguments_check_range(&option_zoom, viewpoint->zoom, 1 / most_zoom, most_zoom, error))
        return false;
    if (fabs(angles.y) > 90)
        return error_set(error, ERROR_INPUT, "--camera takes an elevation from -90 to 90 degrees");
    viewpoint->azimuth = degree * angles.x;
    viewpoint->elevation = degree * angles.y;
    return true;
}

static bool read_timing(const Arguments *arguments, FilmStyle *style, Error *error)
{
    const char *trail = arguments_value(arguments, &option_trail);
    if (trail && !strcmp(trail, "all"))
        style->trail = INFINITY;
    else if (!arguments_number(arguments, &option_trail, NOT_NEGATIVE, &style->trail, error))
        return false;
    if (arguments_has(arguments, &option_strobe) && arguments_has(arguments, &option_pose_interval))
        return error_set(error, ERROR_INPUT, "--strobe and --every both space the poses; give one");
    return arguments_count(arguments, &option_strobe, 2, MAX_POSES, &style->strobe.count, error) &&
           arguments_number(arguments, &option_pose_interval, POSITIVE, &style->strobe.interval,
                            error) &&
           arguments_number(arguments, &option_playing_speed, POSITIVE, &style->speed, error) &&
           arguments_number(arguments, &option_frame_rate, ANY_NUMBER, &style->frame_rate, error) &&
           arguments_check_range(&option_frame_rate, style->frame_rate, 0.1,
                                 (double)GIF_TICKS_A_SECOND / GIF_MIN_TICKS, error);
}

static bool read_style(const Arguments *arguments, FilmStyle *style, Error *error)
{
    *style = (FilmStyle){.frame_rate = USUAL_FRAME_RATE,
                         .speed = 1,
                         .trail = NAN,
                         .forces = arguments_has(arguments, &option_forces),
                         .clock = arguments_has(arguments, &option_clock),
                         .title = arguments_value(arguments, &option_caption)};
    if (!read_format(arguments, &style->sheet, error))
        return false;
    style->sheet.ground = arguments_has(arguments, &option_dark) ? GROUND_DARK : GROUND_LIGHT;
    return read_size(arguments, style, error) &&
           read_viewpoint(arguments, &style->viewpoint, error) &&
           read_timing(arguments, style, error);
}

/* The limits catch a slip that would otherwise fill the disk. */
static Moments moments_of(const FilmStyle *style)
{
    const double day = 86400;
    if (style->sheet.format == SHEET_PIXELS)
        return (Moments){style->speed / GIF_TICKS_A_SECOND, 0, day * GIF_TICKS_A_SECOND,
                         "the GIF would play for more than a day; see --speed and --time"};
    return (Moments){style->strobe.interval, style->strobe.count, MAX_POSES,
                     "--every would make more than 1000 poses"};
}

static bool render(const Arguments *arguments, Error *error)
{
    FilmStyle style;
    if (!read_style(arguments, &style, error))
        return false;
    const Moments moments = moments_of(&style);
    Progress progress;
    Meter running = progress_meter(&progress), drawing = running;
    running.to = drawing.from = 0.5;
    Footage footage;
    OutputFile output = {0};
    const bool done = footage_open(&footage, arguments, moments, running, error) &&
                      output_open(&output, arguments, error) &&
                      film_write(&footage, &style, drawing, output.file, error);
    progress_erase(&progress);
    player_close(footage.player);
    return output_close(&output, done, error);
}

static OptionList picture_options = {&option_size,       &option_dark,          &option_camera,
                                     &option_zoom,       &option_pan,           &option_trail,
                                     &option_forces,     &option_caption,       &option_clock,
                                     &option_frame_rate, &option_playing_speed, &option_at,
                                     &option_strobe,     &option_pose_interval, NULL};
static OptionList stretch_options = {&option_time, &option_from, &option_until, &option_segment,
                                     NULL};

const Subcommand render_subcommand = {
    .name = "render",
    .operands = "MODEL|TRACE [SETTING...]",
    .summary = "Draw the scene as an animation (GIF) or a picture (SVG, PNG)",
    .group = COMMANDS_DRAW,
    .page = "pendula-render(7)",
    .options = {file_options, picture_options, stretch_options, model_options, integration_options,
                data_options, control_options},
    .run = render};
