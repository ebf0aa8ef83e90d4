#include "cli/screen_options.h"

#include "base/number.h"

const Option option_glyphs = {"--glyphs", "braille|blocks|ascii", "what pictures are drawn with",
                              false};
static const Option option_fps = {"--fps", "N", "the most frames a second (30)", false};
static const Option option_no_mouse = {"--no-mouse", NULL, "leave the mouse to the terminal",
                                       false};
static const Option option_paused = {"--paused", NULL, "start paused", false};
static const Option option_speed = {"--speed", "X", "simulated seconds for each real one (1)",
                                    false};
static const Option option_chart = {"--chart", "X:Y", "the columns to chart", false};

OptionList screen_options = {
    &option_glyphs, &option_fps, &option_no_mouse, &option_paused, &option_speed,
    &option_chart,  NULL};

static bool read_between(const Arguments *arguments, const Option *option, double least,
                         double most, double *value, Error *error)
{
    if (!arguments_number(arguments, option, ANY_NUMBER, value, error))
        return false;
    return (*value >= least && *value <= most) ||
           error_set(error, ERROR_INPUT, "%s must be from %s to %s", option->name,
                     number_rounded(least, 1).text, number_text(most).text);
}

bool screen_options_read(const Arguments *arguments, Launch *launch, Error *error)
{
    const double fewest_frames = 0.1, most_frames = 240;
    const char *glyphs = arguments_value(arguments, &option_glyphs);
    *launch = (Launch){.has_glyphs = glyphs != NULL,
                       .frame_rate = LAUNCH_FRAME_RATE,
                       .speed = 1,
                       .use_mouse = !arguments_has(arguments, &option_no_mouse),
                       .paused = arguments_has(arguments, &option_paused),
                       .chart = arguments_value(arguments, &option_chart),
                       .nudge = LAUNCH_NUDGE};
    return (!glyphs || glyphs_find(glyphs, &launch->glyphs, error)) &&
           read_between(arguments, &option_fps, fewest_frames, most_frames, &launch->frame_rate,
                        error) &&
           read_between(arguments, &option_speed, LAUNCH_SLOWEST, LAUNCH_FASTEST, &launch->speed,
                        error);
}
