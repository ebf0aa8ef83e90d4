#include "tui/editing.h"

#include <stdlib.h>

#include "expr/calculus.h"
#include "sim/counts.h"
#include "tui/charting.h"
#include "tui/items.h"
#include "tui/live.h"
#include "tui/loading.h"
#include "tui/numerals.h"
#include "tui/plot_choice.h"
#include "tui/steering.h"
#include "tui/tuning.h"

/* Enough for any value that is stepped to, and few enough to hide rounding in the sum. */
enum { STEPPED_DIGITS = 12 };

void editing_select(App *app, size_t item)
{
    if (item == app->view.selected)
        return;
    app->view.selected = item;
    text_clear(&app->refused);
    size_t column = item_column(app, item);
    if (column != COLUMN_ABSENT)
        plotter_follow(&app->plotter, column);
}

void editing_move_selection(App *app, int rows)
{
    size_t item = app->view.selected;
    for (int i = 0; i < abs(rows); i++)
        item = item_after(app, item, rows);
    editing_select(app, item);
}

void editing_select_group(App *app, int direction)
{
    size_t item = app->view.selected;
    do
        item = item_after(app, item, direction);
    while (!item_leads_group(app, item));
    editing_select(app, item);
}

static bool is_editable(App *app)
{
    if (app->view.selected < app_setup(app)->setting_count)
        return true;
    app_note(app, "%s is an output: it can be charted, but not set",
             item_label(app, app->view.selected)->name);
    return false;
}

static bool set_selected(App *app, const char *text)
{
    size_t item = app->view.selected;
    if (setup_is_count(app_setup(app), item))
        return loading_recount(app, item, text);
    Command command = {.kind = COMMAND_SET, .name = item_label(app, item)->name, .text = text};
    if (!live_apply(app, &command))
        return false;
    text_clear(&app->refused);
    if (item < app->model->description.parameter_count) {
        steering_redesign(app, steering_mode(app));
        tuning_run_again(app);
    }
    return true;
}

/* The largest of 1, 2 or 5 times a power of ten that is within a tenth of `size`. */
static double step_for(double size)
{
    const double rounding = 1 + 1e-9;
    double tenth = rounding * size / 10, power = pow(10, floor(log10(tenth)));
    return power * (tenth >= 5 * power ? 5 : tenth >= 2 * power ? 2 : 1);
}

static double evaluate(const App *app, Expr expr, double otherwise)
{
    return expr == EXPR_NONE ? otherwise
                             : expr_evaluate(app->model->graph, expr, app_setup(app)->parameters);
}

/* Going towards zero, the step is that of the values just below, so that a step can be undone. */
static double stepped(double value, double least_size, double steps)
{
    double size = fabs(value) * (value * steps < 0 ? 0.99 : 1);
    double step = step_for(fmax(size, least_size));
    double result = value + steps * step;
    return fabs(result) < 1e-9 * step ? 0 : result;
}

/* A bound that may be reached stops the value, and one that may not is approached by halves. The
 * steps are round numbers in the unit that is shown. */
static void adjust_parameter(App *app, size_t index, int steps)
{
    const Parameter *parameter = &app->model->description.parameters[index];
    const Quantity quantity = item_quantity(app, index);
    const double scale = quantity.scale, size_from_zero = quantity.is_angle ? 10 : 0.1;
    double value = scale * app_setup(app)->parameters[index];
    double usual = scale * fabs(evaluate(app, parameter->value, 0));
    double above = scale * evaluate(app, parameter->above, -HUGE_VAL);
    double least_size = usual > 0 ? usual : size_from_zero;
    if (value - above < step_for(least_size))
        least_size = 10 * (value - above);
    /* Meeting measurements takes finer steps, which follow the value more than its default. */
    const double share = app->overlay.residual_count > 0 ? 0.1 : 1;
    double result =
        parameter->is_count ? value + steps : stepped(value, share * least_size, share * steps);
    if (result <= above + 1e-12 * fabs(value))
        result = (value + above) / 2;
    const double min = evaluate(app, parameter->min, -HUGE_VAL);
    const double max = evaluate(app, parameter->max, HUGE_VAL);
    result = fmin(fmax(result, scale * min), scale * max);
    char text[2 * NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%s%s", number_rounded(result, STEPPED_DIGITS).text,
             quantity.is_angle ? "deg" : "");
    /* Rounding must not carry it past a bound. */
    Error ignored;
    if (setup_evaluate(app_setup(app), text, &value, &ignored) && (value < min || value > max))
        set_selected(app, number_text(value < min ? min : max).text);
    else
        set_selected(app, text);
}

/* An input's column includes what a controller adds, so its own value comes from the set-up. */
static bool input_constant(const App *app, size_t item, size_t index, double *value)
{
    const char *text = app_setup(app)->texts[item];
    Expr usual = app->model->description.inputs[index].value;
    *value = 0;
    return text ? number_parse(text, value)
                : usual == EXPR_NONE || expr_is_constant(app->model->graph, usual, value);
}

static void adjust_input(App *app, size_t item, size_t index, int steps)
{
    const double size_without_limit = 5;
    const Input *input = &app->model->description.inputs[index];
    double value;
    if (!app_setup(app)->texts[item] &&
        measurements_find(&app->overlay.data, app->columns.inputs + index)) {
        app_note(app, "%s follows the data; Enter overrides it", input->label.name);
        return;
    }
    if (!input_constant(app, item, index, &value)) {
        app_note(app, "%s follows an expression; Enter edits it", input->label.name);
        return;
    }
    double limit = evaluate(app, input->limit, 0);
    double result = stepped(value, limit > 0 ? limit : size_without_limit, steps);
    set_selected(app, number_rounded(result, STEPPED_DIGITS).text);
}

static void adjust_state(App *app, size_t column, int steps)
{
    const double degrees_per_step = 5;
    Quantity quantity = quantity_of_column(app->model, column);
    double value = shown_value(app->model, app->row, column) * quantity.scale;
    double result = quantity.is_angle ? value + steps * degrees_per_step : stepped(value, 1, steps);
    char text[2 * NUMBER_TEXT_SIZE];
    snprintf(text, sizeof text, "%s%s", number_rounded(result, STEPPED_DIGITS).text,
             quantity.is_angle ? "deg" : "");
    set_selected(app, text);
}

void editing_adjust(App *app, int steps)
{
    if (!is_editable(app))
        return;
    size_t item = app->view.selected, index;
    SettingKind kind = setup_kind(app_setup(app), item, &index);
    if (kind == SETTING_PARAMETER)
        adjust_parameter(app, index, steps);
    else if (kind == SETTING_START)
        adjust_state(app, item_column(app, item), steps);
    else
        adjust_input(app, item, index, steps);
}

void editing_restore_default(App *app)
{
    if (is_editable(app) && set_selected(app, NULL))
        app_note(app, "%s is back to its default", item_label(app, app->view.selected)->name);
}

/* An input whose default is an expression opens empty. */
static void write_present_value(const App *app, Text *text)
{
    const Setup *setup = app_setup(app);
    size_t item = app->view.selected, index;
    SettingKind kind = setup_kind(setup, item, &index);
    double value;
    if (kind == SETTING_START) {
        size_t column = item_column(app, item);
        Quantity quantity = quantity_of_column(app->model, column);
        text_format(text, "%s%s",
                    numeral_reading(item_value(app, app->row, item) * quantity.scale).text,
                    quantity.is_angle ? "deg" : "");
    } else if (setup->texts[item]) {
        text_append(text, setup->texts[item]);
    } else if (kind == SETTING_PARAMETER && item_quantity(app, item).is_angle) {
        text_format(
            text, "%sdeg",
            number_rounded(setup->parameters[index] * DEGREES_PER_RADIAN, STEPPED_DIGITS).text);
    } else if (kind == SETTING_PARAMETER) {
        text_append(text, number_text(setup->parameters[index]).text);
    } else if (input_constant(app, item, index, &value)) {
        text_append(text, number_text(value).text);
    }
}

void editing_open_prompt(App *app)
{
    if (!is_editable(app))
        return;
    Text present = {0};
    write_present_value(app, &present);
    prompt_open(&app->prompt, text_string(app->refused.length ? &app->refused : &present),
                item_quantity(app, app->view.selected).is_angle);
    text_free(&present);
}

/* The prompt closes even on a refusal, so that keys work again; Enter brings the text back. */
static void commit(App *app)
{
    Text expression = {0};
    prompt_read(&app->prompt, &expression);
    text_clear(&app->refused);
    if (app->prompt.has_overflowed)
        app_note(app, "that is too long: the prompt holds %d bytes", PROMPT_SIZE - 1);
    else if (app->prompt.is_for_section)
        charting_type_section(app, text_string(&expression));
    else if (expression.length > 0 && !set_selected(app, expression.data))
        text_append(&app->refused, expression.data);
    text_free(&expression);
}

void editing_type(App *app, Key key)
{
    if (key == PRESS_ENTER)
        commit(app);
    else if (key == PRESS_ESCAPE)
        text_clear(&app->refused);
    else
        prompt_edit(&app->prompt, key);
    if (key == PRESS_ENTER || key == PRESS_ESCAPE)
        app->prompt.is_open = false;
}
