/* Facts shown over the scene: the controller and its effort, impacts, and the state of friction. */
#include "tui/views.h"

#include <inttypes.h>
#include <string.h>

#include "tui/numerals.h"
#include "tui/steering.h"

enum { EFFORT_BAR_WIDTH = 4, MAX_BADGES_OF_A_KIND = 3 };

/* In seconds. */
static const double NOTABLE_SILENCE = 0.5;

/* The badges stack down the top left corner. */
static Pen next_badge(App *app, int *line)
{
    Pen pen = pen_at(&app->view.surface, app->view.layout.picture, (*line)++);
    pen_write(&pen, STYLE_PLAIN, " ");
    return pen;
}

static void draw_effort(Pen pen, const Label *label, double effort, double limit)
{
    pen_format(&pen, STYLE_PLAIN, "%s", label->name);
    pen_right(&pen, STYLE_PLAIN, numeral_reading(effort).text, NUMERAL_WIDTH + 1);
    pen_format(&pen, STYLE_QUIET, " %s ", label->unit);
    if (!isfinite(limit) || limit == 0)
        return;
    pen_write(&pen, STYLE_QUIET, "[");
    pen_bar(&pen, INK_INPUT, effort / limit, EFFORT_BAR_WIDTH);
    pen_write(&pen, STYLE_QUIET, "]");
    if (effort == limit && pen_room(&pen) >= columns_needed(" limit"))
        pen_write(&pen, STYLE_WARNING, " limit");
}

static void draw_controller(App *app, const FeedStatus *status, int *line)
{
    static const char *const mode_names[] = {[CONTROL_BALANCE] = "balance",
                                             [CONTROL_SWINGUP] = "swing up",
                                             [CONTROL_FOLLOW] = "follow",
                                             [CONTROL_OUTSIDE] = "your controller"};
    const Controller *controller = status->controller;
    if (!controller || steering_mode(app) == CONTROL_OFF)
        return;
    const Description *description = &app->model->description;
    const char *mode = mode_names[steering_mode(app)];
    Pen pen = next_badge(app, line);
    pen_format(&pen, STYLE_SELECTED, " %s ", app->planning.state == PLANNING_OFF ? mode : "plan");
    if (status->phase && strcmp(status->phase, mode) != 0)
        pen_write(&pen, STYLE_GOOD, " balancing ");
    if (program_silence(app->program) > NOTABLE_SILENCE && !app->motion.paused) {
        pen = next_badge(app, line);
        pen_write(&pen, STYLE_WARNING, "waiting for its answer ");
    }
    for (size_t i = 0, shown = 0; i < description->input_count; i++) {
        double effort = app->view.effort_readings[i], low, high;
        controller_limits(controller, i, &low, &high);
        if (low < high && shown++ < MAX_BADGES_OF_A_KIND)
            draw_effort(next_badge(app, line), &description->inputs[i].label, effort,
                        effort < 0 ? low : high);
    }
}

static void draw_friction(App *app, size_t index, int *line)
{
    const Description *description = &app->model->description;
    const Friction *friction = &description->frictions[index];
    double load = 0;
    FrictionState state = app->feed->friction(app, index, &load);
    if (state == FRICTION_ABSENT && !(load < 0))
        return;
    Pen pen = next_badge(app, line);
    pen_format(&pen, STYLE_QUIET, "%s ", description->variables[friction->coordinate].label.name);
    if (state != FRICTION_ABSENT)
        pen_write(&pen, state == FRICTION_STUCK ? STYLE_EDITED : STYLE_GOOD,
                  state == FRICTION_STUCK ? "stuck " : "sliding ");
    if (load < 0)
        pen_write(&pen, STYLE_ALERT, " lifting ");
}

/* By name while they are few, and then by number. Each symbol is the one in the picture. */
static void draw_touches(App *app, int *line)
{
    const Description *description = &app->model->description;
    size_t counts[TOUCH_KINDS] = {0};
    for (size_t c = 0; c < description->contact_count; c++)
        counts[scene_touch(app->scene, c)]++;
    const bool are_few = description->contact_count - counts[TOUCH_NONE] <= MAX_BADGES_OF_A_KIND;
    for (size_t c = 0; are_few && c < description->contact_count; c++) {
        const TouchStyle style = touch_style(scene_touch(app->scene, c));
        if (scene_touch(app->scene, c) == TOUCH_NONE)
            continue;
        Pen pen = next_badge(app, line);
        pen_format(&pen, (Style)style.ink, "%c %s ", style.symbol, style.word);
        pen_format(&pen, STYLE_QUIET, "%s ", description->contacts[c].label.name);
    }
    for (Touch touch = TOUCH_STUCK; !are_few && touch < TOUCH_KINDS; touch++) {
        const TouchStyle style = touch_style(touch);
        Pen pen = next_badge(app, line);
        pen_format(&pen, (Style)style.ink, "%c %s ", style.symbol, style.word);
        pen_format(&pen, STYLE_PLAIN, "%zu ", counts[touch]);
    }
}

int badges_width(const App *app)
{
    const int usual_name_and_unit = 12;
    return app->feed->status(app).controller && steering_mode(app) != CONTROL_OFF
               ? usual_name_and_unit + NUMERAL_WIDTH + EFFORT_BAR_WIDTH + 1
               : 0;
}

void badges_draw(App *app)
{
    const Description *description = &app->model->description;
    int line = 0;
    FeedStatus status = app->feed->status(app);
    if (app->job.kind) {
        Pen pen = next_badge(app, &line);
        pen_format(&pen, STYLE_SELECTED, " %s %d%% ", app->job.kind->activity,
                   atomic_load(&app->job.percent));
    }
    draw_controller(app, &status, &line);
    if (description->source.has_estimate) {
        Pen pen = next_badge(app, &line);
        pen_write(&pen, (Style)ink_series(2), "^ estimate ");
    }
    if (description->contact_count > 0) {
        Pen pen = next_badge(app, &line);
        pen_write(&pen, STYLE_QUIET, "impacts ");
        pen_format(&pen, STYLE_PLAIN, "%" PRIu64 " ", status.impacts);
    }
    if (app->scene)
        draw_touches(app, &line);
    for (size_t i = 0; i < description->friction_count && i < MAX_BADGES_OF_A_KIND; i++)
        draw_friction(app, i, &line);
}
