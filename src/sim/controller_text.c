/* A controller as text: each line is a keyword and its numbers, in a fixed order. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "sim/controller_data.h"

#define BLANKS " \t\r\n"

static const char *const law_names[] = {
    [LAW_BALANCE] = "balance", [LAW_SWINGUP] = "swingup", [LAW_FOLLOW] = "follow"};

static void write_line(Text *text, const char *keyword, const double *values, size_t count)
{
    text_append(text, keyword);
    for (size_t i = 0; i < count; i++) {
        if (isinf(values[i]))
            text_append(text, values[i] < 0 ? " -inf" : " inf");
        else
            text_format(text, " %s", number_text(values[i]).text);
    }
    text_append(text, "\n");
}

void controller_format(const Controller *controller, Text *text)
{
    const ControllerShape *shape = &controller->shape;
    text_format(text, "%s states %zu inputs %zu nodes %zu\n", law_names[shape->law],
                shape->state_size, shape->input_count, shape->node_count);
    write_line(text, "rate", &controller->rate, 1);
    text_format(text, "delay %zu\n", controller->delay);
    write_line(text, "goal", controller->goal, shape->state_size);
    if (controller_drifts(controller))
        write_line(text, "drift", controller->drift, shape->state_size);
    write_line(text, "steady", controller->steady, shape->input_count);
    write_line(text, "low", controller->low, shape->input_count);
    write_line(text, "high", controller->high, shape->input_count);
    write_line(text, "gain", controller->gain, shape->input_count * shape->state_size);
    if (shape->law == LAW_SWINGUP) {
        write_line(text, "can-fall", controller->can_fall, shape->state_size);
        write_line(text, "trial-step", &controller->trial_step, 1);
        text_format(text, "trial-steps %zu\n", controller->trial_steps);
    }
    if (shape->law == LAW_FOLLOW) {
        if (controller->departure != 0)
            write_line(text, "departure", &controller->departure, 1);
        write_line(text, "duration", &controller->duration, 1);
        write_line(text, "spacing", &controller->node_spacing, 1);
    }
    size_t node_size = controller_node_size(shape);
    for (size_t i = 0; i < shape->node_count; i++)
        write_line(text, "node", controller->nodes + i * node_size, node_size);
    text_append(text, "end\n");
}

typedef struct {
    const char *rest;
    const char *keyword; /* the one being read, for the error */
} Reader;

static size_t next_word(Reader *reader)
{
    reader->rest += strspn(reader->rest, BLANKS);
    return strcspn(reader->rest, BLANKS);
}

static bool accept_word(Reader *reader, const char *word)
{
    size_t length = next_word(reader);
    if (length != strlen(word) || strncmp(reader->rest, word, length) != 0)
        return false;
    reader->rest += length;
    return true;
}

static bool read_finite(Reader *reader, double *value)
{
    size_t length = next_word(reader);
    if (!length || number_scan(reader->rest, length, value) != length)
        return false;
    reader->rest += length;
    return isfinite(*value);
}

static bool read_line(Reader *reader, const char *keyword, double *values, size_t count)
{
    reader->keyword = keyword;
    bool good = accept_word(reader, keyword);
    for (size_t i = 0; good && i < count; i++)
        good = read_finite(reader, &values[i]);
    return good;
}

static bool read_between(Reader *reader, const char *keyword, double least, double most,
                         double *value)
{
    return read_line(reader, keyword, value, 1) && *value >= least && *value <= most;
}

static bool read_count(Reader *reader, const char *keyword, size_t least, size_t most,
                       size_t *count)
{
    double value;
    if (!read_between(reader, keyword, (double)least, (double)most, &value) ||
        value != floor(value))
        return false;
    *count = (size_t)value;
    return true;
}

static bool read_limits(Reader *reader, const char *keyword, double none, double *values,
                        size_t count)
{
    bool good = read_line(reader, keyword, NULL, 0);
    for (size_t i = 0; good && i < count; i++) {
        values[i] = none;
        good = accept_word(reader, none < 0 ? "-inf" : "inf") || read_finite(reader, &values[i]);
    }
    return good;
}

static bool read_shape(Reader *reader, ControllerShape *shape)
{
    size_t law = 0;
    while (law < ARRAY_LENGTH(law_names) && !accept_word(reader, law_names[law]))
        law++;
    if (law == ARRAY_LENGTH(law_names))
        return false;
    shape->law = (ControlLaw)law;
    bool follows = shape->law == LAW_FOLLOW;
    size_t room = strlen(reader->rest);
    if (!read_count(reader, "states", 1, room, &shape->state_size) ||
        !read_count(reader, "inputs", 1, room, &shape->input_count) ||
        !read_count(reader, "nodes", follows ? 2 : 0, follows ? CONTROLLER_MAX_NODES : 0,
                    &shape->node_count))
        return false;
    /* Counts that the text is too short to bear out must not size an allocation. */
    double gains = (double)shape->state_size * (double)shape->input_count;
    return gains * (double)(shape->node_count + 1) <= (double)room;
}

static bool read_drift(Reader *reader, Controller *controller)
{
    Reader ahead = *reader;
    return !accept_word(&ahead, "drift") ||
           read_line(reader, "drift", controller->drift, controller->shape.state_size);
}

static bool read_balance(Reader *reader, Controller *controller)
{
    size_t states = controller->shape.state_size, inputs = controller->shape.input_count;
    bool good =
        read_between(reader, "rate", CONTROLLER_MIN_RATE, CONTROLLER_MAX_RATE, &controller->rate) &&
        read_count(reader, "delay", 0, CONTROLLER_MAX_DELAY, &controller->delay) &&
        read_line(reader, "goal", controller->goal, states) && read_drift(reader, controller) &&
        read_line(reader, "steady", controller->steady, inputs) &&
        read_limits(reader, "low", -INFINITY, controller->low, inputs) &&
        read_limits(reader, "high", INFINITY, controller->high, inputs);
    for (size_t i = 0; good && i < inputs; i++)
        good = controller->low[i] <= controller->high[i];
    return good && read_line(reader, "gain", controller->gain, inputs * states);
}

static bool read_swingup(Reader *reader, Controller *controller)
{
    return read_line(reader, "can-fall", controller->can_fall, controller->shape.state_size) &&
           read_line(reader, "trial-step", &controller->trial_step, 1) &&
           controller->trial_step > 0 &&
           read_count(reader, "trial-steps", 0, CONTROLLER_MAX_TRIAL_STEPS,
                      &controller->trial_steps);
}

static bool read_plan(Reader *reader, Controller *controller)
{
    Reader ahead = *reader;
    if (accept_word(&ahead, "departure") &&
        !read_line(reader, "departure", &controller->departure, 1))
        return false;
    bool good = read_line(reader, "duration", &controller->duration, 1) &&
                read_line(reader, "spacing", &controller->node_spacing, 1) &&
                controller->node_spacing > 0;
    size_t node_size = controller_node_size(&controller->shape);
    for (size_t i = 0; good && i < controller->shape.node_count; i++)
        good = read_line(reader, "node", controller->nodes + i * node_size, node_size);
    return good;
}

const Controller *controller_parse(const char *text, Error *error)
{
    Reader reader = {.rest = text, .keyword = "law"};
    ControllerShape shape;
    if (read_shape(&reader, &shape)) {
        Controller *controller = controller_create(shape, error);
        if (!controller)
            return NULL;
        if (read_balance(&reader, controller) &&
            (shape.law != LAW_SWINGUP || read_swingup(&reader, controller)) &&
            (shape.law != LAW_FOLLOW || read_plan(&reader, controller)) &&
            read_line(&reader, "end", NULL, 0) && !next_word(&reader))
            return controller;
        controller_release(controller);
    }
    error_format(error, ERROR_INPUT, "the controller is damaged at its '%s'", reader.keyword);
    return NULL;
}
