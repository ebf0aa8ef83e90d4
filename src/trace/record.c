#include "trace/record.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "base/percent.h"

/* Far above any model with a plan, and far below the memory that a reader may use. */
enum { MAX_OPENING_BYTES = 1 << 25, MAX_EVENT_SOURCES = 1 << 20 };

char *record_word(char **rest)
{
    char *word = *rest, *end = word + strcspn(word, " ");
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

bool record_number(char **rest, const char *what, double *value, Error *error)
{
    const char *word = record_word(rest);
    return number_parse(word, value) ||
           error_set(error, ERROR_INPUT, "expected %s, not '%.40s'", what, word);
}

bool record_finish(const char *rest, Error *error)
{
    return !*rest || error_set(error, ERROR_INPUT, "expected the line to end before '%.40s'", rest);
}

static bool unescape(Text *text, const char *rest, Error *error)
{
    if (!percent_decode(text, rest))
        return error_set(error, ERROR_INPUT, "a %% should be followed by two hexadecimal digits");
    return !text->failed || error_no_memory(error);
}

bool record_text_line(Text *text, const char *rest, Error *error)
{
    if (text->length > MAX_OPENING_BYTES)
        return error_set(error, ERROR_INPUT, "the text is longer than %d bytes", MAX_OPENING_BYTES);
    return unescape(text, rest, error) && unescape(text, "\n", error);
}

static bool read_string(Arena *arena, const char *rest, const char **string, Error *error)
{
    Text text = {0};
    *string = NULL;
    if (unescape(&text, rest, error) && !(*string = arena_copy_string(arena, text_string(&text))))
        (void)error_no_memory(error);
    text_free(&text);
    return *string != NULL;
}

static bool add_string(Opening *opening, StringList *list, const char *rest, Error *error)
{
    const char **items = (const char **)array_reserve((void *)list->items, &list->capacity,
                                                      list->count + 1, sizeof *items);
    if (!items)
        return error_no_memory(error);
    list->items = items;
    return read_string(&opening->arena, rest, &items[list->count++], error);
}

static bool read_values(Arena *arena, char *rest, const double **values, size_t *count,
                        Error *error)
{
    size_t most = 1;
    for (const char *at = rest; *at; at++)
        most += *at == ' ';
    double *read = ARENA_NEW(arena, double, most);
    if (!read)
        return error_no_memory(error);
    *values = read;
    for (*count = 0; *rest; ++*count)
        if (!record_number(&rest, "a number", &read[*count], error))
            return false;
    return true;
}

static bool read_method(Arena *arena, char *rest, RecordedMethod *method, Error *error)
{
    if (!read_string(arena, record_word(&rest), &method->asked, error) ||
        !record_number(&rest, "a step", &method->step, error) ||
        !record_number(&rest, "a tolerance", &method->tolerance, error) ||
        !read_string(arena, record_word(&rest), &method->used, error))
        return false;
    if (method->step < 0 || method->tolerance < 0 || !*method->used)
        return error_set(error, ERROR_INPUT, "expected a method, a step, a tolerance and a method");
    return record_finish(rest, error);
}

static bool read_schedule(Schedule *schedule, char *rest, Error *error)
{
    schedule->end = INFINITY;
    return record_number(&rest, "the time between rows", &schedule->every, error) &&
           record_number(&rest, "the time of the first row", &schedule->from, error) &&
           (!*rest || record_number(&rest, "the time of the last row", &schedule->end, error)) &&
           record_finish(rest, error);
}

static bool read_field(Opening *opening, char *rest, Error *error)
{
    const char *name = record_word(&rest);
    const double *values;
    size_t count;
    if (opening->checkpoint.field_count == CHECKPOINT_MAX_FIELDS)
        return error_set(error, ERROR_INPUT, "the checkpoint has too many fields");
    return read_values(&opening->arena, rest, &values, &count, error) &&
           checkpoint_add_field(&opening->checkpoint, name, values, count, error);
}

static bool read_time(char **rest, double *time, Error *error)
{
    return record_number(rest, "a time", time, error) &&
           (*time >= 0 || error_set(error, ERROR_INPUT, "the time is negative"));
}

static bool read_channel(char **rest, SignalChannel *channel, Error *error)
{
    double number;
    if (!record_number(rest, "the number of an input", &number, error))
        return false;
    const int kind = trace_word_find(trace_channel_words, record_word(rest));
    if (number < 1 || number > MAX_EVENT_SOURCES || number != floor(number) || kind < 0)
        return error_set(error, ERROR_INPUT, "expected an input's number, and linear or held");
    *channel = (SignalChannel){(size_t)number - 1, kind > 0};
    return true;
}

static bool read_signal(Opening *opening, char *rest, Error *error)
{
    if (opening->signal)
        return error_set(error, ERROR_INPUT, "the segment has a signal already");
    SignalChannel *channels = ARENA_NEW(&opening->arena, SignalChannel, strlen(rest) / 2 + 1);
    if (!channels)
        return error_no_memory(error);
    size_t count = 0;
    while (*rest)
        if (!read_channel(&rest, &channels[count++], error))
            return false;
    opening->signal = signal_create(channels, count, error);
    return opening->signal != NULL;
}

static bool read_knot(Signal *signal, char *rest, Error *error)
{
    if (!signal)
        return error_set(error, ERROR_INPUT, "a knot comes with no `# signal` line before it");
    Arena arena = {0};
    double time;
    const double *values;
    size_t count;
    bool is_sound =
        read_time(&rest, &time, error) && read_values(&arena, rest, &values, &count, error);
    if (is_sound && count != signal->channel_count)
        is_sound = error_set(error, ERROR_INPUT, "expected a value for each of %zu inputs",
                             signal->channel_count);
    is_sound = is_sound && signal_add_knot(signal, time, values, error);
    arena_free(&arena);
    return is_sound;
}

static bool complete(Opening *opening, char *rest, Error *error)
{
    const char *missing = !opening->model_name               ? "model"
                          : !opening->source.length          ? "source"
                          : !opening->method.used            ? "method"
                          : opening->schedule.every == 0     ? "rows"
                          : !opening->checkpoint.field_count ? "checkpoint"
                                                             : NULL;
    if (opening->signal && opening->signal->knot_count == 0)
        missing = "knot";
    if (missing)
        return error_set(error, ERROR_INPUT, "the segment begins with no `# %s` line", missing);
    opening->is_complete = true;
    return read_time(&rest, &opening->checkpoint.time, error) && record_finish(rest, error);
}

bool opening_add_line(Opening *opening, const char *kind, char *rest, Error *error)
{
    Arena *arena = &opening->arena;
    /* A signal is as long as the measurements were, and takes no more room than its lines do. */
    if (!strcmp(kind, "knot"))
        return read_knot(opening->signal, rest, error);
    opening->bytes += strlen(rest) + sizeof(max_align_t);
    if (opening->bytes > MAX_OPENING_BYTES)
        return error_set(error, ERROR_INPUT, "the segment's opening is longer than %d bytes",
                         MAX_OPENING_BYTES);
    if (!strcmp(kind, "model"))
        return read_string(arena, rest, &opening->model_name, error);
    if (!strcmp(kind, "source"))
        return record_text_line(&opening->source, rest, error);
    if (!strcmp(kind, "param"))
        return add_string(opening, &opening->parameters, rest, error);
    if (!strcmp(kind, "output"))
        return add_string(opening, &opening->outputs, rest, error);
    if (!strcmp(kind, "estimate")) {
        opening->has_estimate = true;
        return record_finish(rest, error);
    }
    if (!strcmp(kind, "setting"))
        return add_string(opening, &opening->settings, rest, error);
    if (!strcmp(kind, "signal"))
        return read_signal(opening, rest, error);
    if (!strcmp(kind, "method"))
        return read_method(arena, rest, &opening->method, error);
    if (!strcmp(kind, "rows"))
        return read_schedule(&opening->schedule, rest, error);
    if (!strcmp(kind, "until"))
        return read_string(arena, rest, &opening->schedule.until, error);
    if (!strcmp(kind, "section"))
        return read_string(arena, rest, &opening->schedule.section, error);
    if (!strcmp(kind, "controller"))
        return record_text_line(&opening->controller, rest, error);
    if (!strcmp(kind, "checkpoint"))
        return read_field(opening, rest, error);
    return strcmp(kind, "begin") != 0 || complete(opening, rest, error);
}

void opening_free(Opening *opening)
{
    arena_free(&opening->arena);
    text_free(&opening->source);
    text_free(&opening->controller);
    free((void *)opening->parameters.items);
    free((void *)opening->outputs.items);
    free((void *)opening->settings.items);
    signal_release(opening->signal);
    checkpoint_free(&opening->checkpoint);
    *opening = (Opening){0};
}

static bool read_setting(Command *command, Arena *arena, char *rest, Error *error)
{
    char *equals = strchr(rest, '=');
    if (equals)
        *equals = '\0';
    if (!*rest)
        return error_set(error, ERROR_INPUT, "expected the name of a setting");
    return read_string(arena, rest, &command->name, error) &&
           (!equals || read_string(arena, equals + 1, &command->text, error));
}

bool record_command(RecordedCommand *recorded, Arena *arena, char *rest, Error *error)
{
    *recorded = (RecordedCommand){0};
    Command *command = &recorded->command;
    if (!read_time(&rest, &command->time, error))
        return false;
    const char *word = record_word(&rest);
    const int kind = trace_word_find(trace_command_words, word);
    if (kind < 0)
        return error_set(error, ERROR_INPUT, "'%.40s' is not a command", word);
    command->kind = (CommandKind)kind;
    if (kind == COMMAND_SET)
        return read_setting(command, arena, rest, error);
    if (kind == COMMAND_METHOD)
        return read_method(arena, rest, &recorded->method, error);
    if (kind != COMMAND_CONTROL)
        return read_values(arena, rest, &command->values, &command->value_count, error);
    if (!strcmp(rest, "on"))
        recorded->controller = "";
    return recorded->controller || !strcmp(rest, "off") ||
           error_set(error, ERROR_INPUT, "expected on or off, not '%.40s'", rest);
}

bool record_answer(Answer *answer, double *time, Arena *arena, char *rest, Error *error)
{
    return read_time(&rest, time, error) &&
           read_values(arena, rest, &answer->values, &answer->count, error);
}

bool record_notice(Notice *notice, bool *is_known, char *rest, Error *error)
{
    *notice = (Notice){0};
    if (!read_time(&rest, &notice->time, error))
        return false;
    const int kind = trace_word_find(trace_notice_words, record_word(&rest));
    *is_known = kind >= 0;
    if (kind < 0)
        return true;
    notice->kind = (NoticeKind)kind;
    double number;
    if (!record_number(&rest, "the number of a contact or a friction", &number, error))
        return false;
    if (number < 1 || number > MAX_EVENT_SOURCES || number != floor(number))
        return error_set(error, ERROR_INPUT, "there is no contact or friction number %s",
                         number_text(number).text);
    notice->index = (size_t)number - 1;
    return (kind != NOTICE_IMPACT || record_number(&rest, "an impulse", &notice->impulse, error)) &&
           record_finish(rest, error);
}
