/* A controller as text: each line is a keyword and its numbers, in a fixed order. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/percent.h"
#include "sim/controller_run.h"

#define BLANKS " \t\r\n"

#define DIGITS "0123456789"

/* What a swing-up of trace format 1 did, which has no words for these. */
#define FORMAT_1_TRIAL_INTERVAL 0.01
#define FORMAT_1_KICK 1.0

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

/* As one word, with % and two hexadecimal digits for whatever is not printable ASCII. */
static void write_path(Text *text, size_t entry, const char *path)
{
    text_format(text, "path %zu ", entry + 1);
    percent_encode(text, path, strlen(path), " ");
    text_append(text, "\n");
}

static void write_beliefs(const Controller *controller, Text *text)
{
    const size_t size = controller->shape.state_size;
    const KalmanFilter *filter = &controller->filter;
    if (controller->seed)
        text_format(text, "seed %" PRIu64 "\n", controller->seed);
    if (controller->design) {
        text_format(text, "parameters %zu\n", controller->design_count);
        write_line(text, "design", controller->design, controller->design_count);
    }
    if (controller->paths) {
        write_line(text, "solved-by", controller->solved_by, size);
        for (size_t i = 0; i < size; i++)
            if (controller->paths[i])
                write_path(text, i, controller->paths[i]);
    }
    if (filter->sensor_count) {
        text_format(text, "sensors %zu steps %zu\n", filter->sensor_count, filter->steps);
        write_line(text, "guess", filter->guess, size);
        write_line(text, "doubt", filter->doubt, size);
        write_line(text, "process", filter->process, size);
        write_line(text, "variance", filter->variance, filter->sensor_count);
    }
}

void controller_format(const Controller *controller, Text *text)
{
    const ControllerShape *shape = &controller->shape;
    text_format(text, "%s states %zu inputs %zu nodes %zu\n", control_laws[shape->law].keyword,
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
    if (shape->law == LAW_OUTSIDE)
        write_line(text, "actuators", controller->actuators, shape->input_count);
    if (shape->law == LAW_SWINGUP) {
        write_line(text, "can-fall", controller->can_fall, shape->state_size);
        write_line(text, "trial-step", &controller->trial_step, 1);
        text_format(text, "trial-steps %zu\n", controller->trial_steps);
    }
    if (controller->patience > 0) {
        write_line(text, "trial-interval", &controller->trial_interval, 1);
        write_line(text, "kick", controller->kick, shape->input_count);
        write_line(text, "patience", &controller->patience, 1);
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
    write_beliefs(controller, text);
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

static bool comes_next(const Reader *reader, const char *word)
{
    Reader ahead = *reader;
    return accept_word(&ahead, word);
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
    while (law < LAW_COUNT && !accept_word(reader, control_laws[law].keyword))
        law++;
    if (law == LAW_COUNT)
        return false;
    shape->law = (ControlLaw)law;
    bool follows = shape->law == LAW_FOLLOW;
    size_t room = strlen(reader->rest);
    if (!read_count(reader, "states", 1, room, &shape->state_size) ||
        !read_count(reader, "inputs", shape->law != LAW_SENSE, room, &shape->input_count) ||
        !read_count(reader, "nodes", follows ? 2 : 0, follows ? CONTROLLER_MAX_NODES : 0,
                    &shape->node_count))
        return false;
    /* Counts that the text is too short to bear out must not size an allocation. */
    double gains = (double)shape->state_size * (double)shape->input_count;
    return gains * (double)(shape->node_count + 1) <= (double)room;
}

static bool read_drift(Reader *reader, Controller *controller)
{
    return !comes_next(reader, "drift") ||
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

static bool read_pumping(Reader *reader, Controller *controller)
{
    controller->trial_interval = FORMAT_1_TRIAL_INTERVAL;
    for (size_t j = 0; j < controller->shape.input_count; j++)
        controller->kick[j] = FORMAT_1_KICK;
    return !comes_next(reader, "trial-interval") ||
           (read_between(reader, "trial-interval", 0, INFINITY, &controller->trial_interval) &&
            read_line(reader, "kick", controller->kick, controller->shape.input_count) &&
            read_line(reader, "patience", &controller->patience, 1) && controller->patience > 0);
}

static bool read_swingup(Reader *reader, Controller *controller)
{
    return read_line(reader, "can-fall", controller->can_fall, controller->shape.state_size) &&
           read_line(reader, "trial-step", &controller->trial_step, 1) &&
           controller->trial_step > 0 &&
           read_count(reader, "trial-steps", 0, CONTROLLER_MAX_TRIAL_STEPS,
                      &controller->trial_steps) &&
           read_pumping(reader, controller);
}

static bool read_plan(Reader *reader, Controller *controller)
{
    if (comes_next(reader, "departure") &&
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

static bool read_seed(Reader *reader, Controller *controller)
{
    if (!read_line(reader, "seed", NULL, 0))
        return false;
    const size_t length = next_word(reader);
    if (!length || strspn(reader->rest, DIGITS) != length)
        return false;
    controller->seed = strtoull(reader->rest, NULL, 10);
    reader->rest += length;
    return true;
}

static bool read_design(Reader *reader, Controller *controller)
{
    size_t count;
    return read_count(reader, "parameters", 0, strlen(reader->rest), &count) &&
           controller_add_design(controller, count) &&
           read_line(reader, "design", controller->design, count);
}

static bool read_path(Reader *reader, Controller *controller)
{
    size_t number;
    if (!read_count(reader, "path", 1, controller->shape.state_size, &number))
        return false;
    const size_t length = next_word(reader);
    const char *encoded = arena_copy_span(&controller->arena, reader->rest, length);
    reader->rest += length;
    Text decoded = {0};
    char *path = NULL;
    if (encoded && percent_decode(&decoded, encoded) && !decoded.failed)
        path = arena_copy_string(&controller->arena, text_string(&decoded));
    text_free(&decoded);
    controller->paths[number - 1] = path;
    return path && *path != '\0';
}

static bool read_paths(Reader *reader, Controller *controller)
{
    const size_t size = controller->shape.state_size;
    bool good = controller_add_paths(controller) &&
                read_line(reader, "solved-by", controller->solved_by, size);
    for (size_t i = 0; good && i < size; i++) {
        const double unknown = controller->solved_by[i];
        good = unknown >= 0 && unknown == floor(unknown) &&
               unknown <= (double)(size + controller->shape.input_count);
    }
    while (good && comes_next(reader, "path"))
        good = read_path(reader, controller);
    return good;
}

static bool read_filter(Reader *reader, Controller *controller)
{
    const size_t size = controller->shape.state_size;
    KalmanFilter *filter = &controller->filter;
    size_t count;
    return read_count(reader, "sensors", 1, strlen(reader->rest), &count) &&
           controller_add_filter(controller, count) &&
           read_count(reader, "steps", 1, CONTROLLER_MAX_FILTER_STEPS, &filter->steps) &&
           read_line(reader, "guess", filter->guess, size) &&
           read_line(reader, "doubt", filter->doubt, size) &&
           read_line(reader, "process", filter->process, size) &&
           read_line(reader, "variance", filter->variance, count);
}

static bool read_beliefs(Reader *reader, Controller *controller)
{
    return (!comes_next(reader, "seed") || read_seed(reader, controller)) &&
           (!comes_next(reader, "parameters") || read_design(reader, controller)) &&
           (!comes_next(reader, "solved-by") || read_paths(reader, controller)) &&
           (!comes_next(reader, "sensors") || read_filter(reader, controller));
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
            (shape.law != LAW_OUTSIDE ||
             read_line(&reader, "actuators", controller->actuators, shape.input_count)) &&
            (shape.law != LAW_SWINGUP || read_swingup(&reader, controller)) &&
            (shape.law != LAW_FOLLOW || read_plan(&reader, controller)) &&
            read_beliefs(&reader, controller) && read_line(&reader, "end", NULL, 0) &&
            !next_word(&reader))
            return controller;
        const bool lacks_memory = controller->arena.failed;
        controller_release(controller);
        if (lacks_memory) {
            (void)error_no_memory(error);
            return NULL;
        }
    }
    error_format(error, ERROR_INPUT, "the controller is damaged at its '%s'", reader.keyword);
    return NULL;
}
