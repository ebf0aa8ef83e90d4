#include "tui/command_line.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"

static void add_word(Text *line, const char *word)
{
    static const char safe[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_=+-.,:/";
    if (*word && word[strspn(word, safe)] == '\0') {
        text_format(line, " %s", word);
        return;
    }
    text_append(line, " '");
    for (const char *at = word; *at; at++) {
        if (*at == '\'')
            text_append(line, "'\\''");
        else
            text_append_span(line, at, 1);
    }
    text_append(line, "'");
}

static void add_option(Text *line, const char *name, const char *value)
{
    if (!value)
        return;
    add_word(line, name);
    add_word(line, value);
}

static void add_number(Text *line, const char *name, double value)
{
    if (value > 0)
        add_option(line, name, number_text(value).text);
}

static void add_settings(Text *line, const Setup *setup)
{
    Text setting = {0};
    for (size_t i = 0; i < setup->setting_count; i++) {
        if (!setup->texts[i])
            continue;
        text_clear(&setting);
        text_format(&setting, "%s=%s", setup_label(setup, i)->name, setup->texts[i]);
        add_word(line, text_string(&setting));
    }
    text_free(&setting);
}

static void add_sensing(Text *line, const Description *description, const ControlRequest *control)
{
    if (description->source.has_estimate) {
        add_word(line, "--observer");
        add_option(line, "--process-noise", control->process_noise);
    }
    if (description->sensor_count && control->seed)
        text_format(line, " --seed %" PRIu64, control->seed);
    if (description->sensor_count && control->mode == CONTROL_OFF)
        add_number(line, "--rate", control->rate);
    add_option(line, "--design", control->design);
}

static void add_control(Text *line, const ControlRequest *control)
{
    if (control->mode == CONTROL_OFF || (control->mode == CONTROL_FOLLOW && !control->plan.path))
        return;
    if (control->mode == CONTROL_FOLLOW)
        add_option(line, "--follow", control->plan.path);
    else if (control->mode == CONTROL_OUTSIDE)
        add_option(line, "--controller", control->command);
    else
        add_option(line, "--control", control->mode == CONTROL_BALANCE ? "balance" : "swingup");
    add_option(line, "--goal", control->goal);
    add_option(line, "--q", control->state_weights);
    add_option(line, "--r", control->input_weights);
    add_option(line, "--gain", control->gain.path);
    add_option(line, "--inputs", control->inputs);
    add_option(line, "--limit", control->limits);
    add_number(line, "--rate", control->rate);
    add_number(line, "--delay", (double)control->delay);
}

void command_line_add_words(Text *line, const char *const *words)
{
    for (; *words; words++)
        add_word(line, *words);
    if (line->data)
        utf8_make_printable(line->data);
}

void command_line_write(const Setup *setup, const ControlRequest *control, Text *line)
{
    const ModelSource *source = &setup->model->description.source;
    const Integration *integration = &setup->integration;
    text_append(line, "pendula");
    add_word(line, source->path ? source->path : source->name);
    add_settings(line, setup);
    for (size_t i = 0; i < source->parameter_count; i++)
        add_option(line, "--param", source->parameters[i]);
    for (size_t i = 0; i < source->output_count; i++)
        add_option(line, "--output", source->outputs[i]);
    add_option(line, "--method", integration->method ? integration->method->name : NULL);
    add_number(line, "--dt", integration->step);
    add_number(line, "--tol", integration->tolerance);
    add_control(line, control);
    add_sensing(line, &setup->model->description, control);
    if (line->data)
        utf8_make_printable(line->data);
}
