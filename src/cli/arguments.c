#include "cli/arguments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/text.h"
#include "expr/calculus.h"
#include "lang/description.h"

static const Option *find_option(const char *name, const Option *const *const *lists, Error *error)
{
    Suggestion suggestion = {.typed = name};
    for (; *lists; lists++)
        for (const Option *const *option = *lists; *option; option++) {
            if (!strcmp((*option)->name, name))
                return *option;
            suggestion_consider(&suggestion, (*option)->name);
        }
    error_format(error, ERROR_INPUT, "unknown option '%s'%s", name,
                 suggestion.best ? suggestion_hint(&suggestion).text : "; --help lists them");
    return NULL;
}

/* Reads `--name`, `--name=VALUE` or `--name VALUE`, and returns the words used, or 0. */
static size_t read_option(GivenOption *given, char *const *argv, const Option *const *const *lists,
                          Error *error)
{
    const size_t length = strcspn(argv[0], "=");
    Text name = {0};
    text_append_span(&name, argv[0], length);
    if (name.failed)
        return error_no_memory(error);
    const Option *option = find_option(text_string(&name), lists, error);
    text_free(&name);
    if (!option)
        return 0;
    const bool joined = argv[0][length] == '=';
    *given = (GivenOption){option, joined ? argv[0] + length + 1 : ""};
    if (joined && !option->value)
        return error_set(error, ERROR_INPUT, "%s takes no value", option->name);
    if (joined || !option->value)
        return 1;
    if (!argv[1] || !strncmp(argv[1], "--", 2))
        return error_set(error, ERROR_INPUT, "%s needs a value: %s %s", option->name, option->name,
                         option->value);
    given->value = argv[1];
    return 2;
}

bool arguments_parse(Arguments *arguments, char *const *argv, const Option *const *const *lists,
                     Error *error)
{
    size_t count = 0;
    while (argv[count])
        count++;
    *arguments = (Arguments){.words = calloc(count + 1, sizeof *arguments->words),
                             .given = calloc(count + 1, sizeof *arguments->given)};
    if (!arguments->words || !arguments->given)
        return error_no_memory(error);
    bool options_ended = false;
    for (size_t i = 0; i < count;) {
        size_t used = 1;
        if (options_ended || argv[i][0] != '-' || !argv[i][1])
            arguments->words[arguments->word_count++] = argv[i];
        else if (!strcmp(argv[i], "--"))
            options_ended = true;
        else
            used = read_option(&arguments->given[arguments->given_count++], argv + i, lists, error);
        if (!used)
            return false;
        i += used;
    }
    return true;
}

void arguments_free(Arguments *arguments)
{
    free(arguments->words);
    free(arguments->given);
}

bool arguments_has(const Arguments *arguments, const Option *option)
{
    return arguments_nth(arguments, option, 0) != NULL;
}

const char *arguments_value(const Arguments *arguments, const Option *option)
{
    for (size_t i = arguments->given_count; i-- > 0;)
        if (arguments->given[i].option == option)
            return arguments->given[i].value;
    return NULL;
}

const char *arguments_nth(const Arguments *arguments, const Option *option, size_t n)
{
    for (size_t i = 0; i < arguments->given_count; i++)
        if (arguments->given[i].option == option && n-- == 0)
            return arguments->given[i].value;
    return NULL;
}

/* NaN unless the text is a constant expression. */
static double evaluate(const Arguments *arguments, const char *text)
{
    double value = NAN;
    Error ignored;
    if (arguments->scope)
        return setup_evaluate(arguments->scope, text, &value, &ignored) ? value : NAN;
    if (number_parse(text, &value))
        return value;
    Graph *graph = graph_create();
    Expr expr = EXPR_NONE;
    const bool parsed =
        graph && description_parse_expression(NULL, graph, text, USE_CONSTANT, &expr, &ignored);
    value = parsed ? expr_evaluate(graph, expr, NULL) : NAN;
    graph_destroy(graph);
    return value;
}

bool arguments_number(const Arguments *arguments, const Option *option, NumberRule rule,
                      double *value, Error *error)
{
    static const char *const allowed[] = {[ANY_NUMBER] = "a finite number",
                                          [NOT_NEGATIVE] = "a finite number, at least 0",
                                          [POSITIVE] = "a finite number above 0"};
    const char *text = arguments_value(arguments, option);
    if (!text)
        return true;
    const double number = evaluate(arguments, text);
    if (!isfinite(number) || (rule == NOT_NEGATIVE && number < 0) ||
        (rule == POSITIVE && number <= 0))
        return error_set(error, ERROR_INPUT, "%s must be %s, not '%s'%s", option->name,
                         allowed[rule], text,
                         strchr(text, ',') ? "; write a decimal point, not a comma" : "");
    *value = number;
    return true;
}

bool arguments_refuse_any(const Arguments *arguments, OptionList options, const char *reason,
                          Error *error)
{
    for (; *options; options++) {
        if (arguments_has(arguments, *options))
            return error_set(error, ERROR_INPUT, "%s %s", (*options)->name, reason);
    }
    return true;
}

bool arguments_check_range(const Option *option, double value, double least, double most,
                           Error *error)
{
    return (value >= least && value <= most) ||
           error_set(error, ERROR_INPUT, "%s must be from %s to %s", option->name,
                     number_rounded(least, 1).text, number_text(most).text);
}

bool arguments_count(const Arguments *arguments, const Option *option, size_t least, size_t most,
                     size_t *value, Error *error)
{
    const char *text = arguments_value(arguments, option);
    if (!text)
        return true;
    const double number = evaluate(arguments, text);
    if (!(number >= (double)least && number <= fmin((double)most, 0x1p53)) ||
        number != floor(number))
        return error_set(error, ERROR_INPUT, "%s must be a whole number from %zu to %zu, not '%s'",
                         option->name, least, most, text);
    *value = (size_t)number;
    return true;
}

bool arguments_choice(const Arguments *arguments, const Option *option, const char *const *choices,
                      size_t *value, Error *error)
{
    const char *text = arguments_value(arguments, option);
    if (!text)
        return true;
    for (size_t i = 0; choices[i]; i++)
        if (!strcmp(choices[i], text)) {
            *value = i;
            return true;
        }
    Text list = {0};
    for (size_t i = 0; choices[i]; i++)
        text_format(&list, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    error_format(error, ERROR_INPUT, "%s must be %s, not '%s'", option->name, text_string(&list),
                 text);
    text_free(&list);
    return false;
}

const char **arguments_all_values(Arena *arena, const Arguments *arguments, const Option *option,
                                  size_t *count)
{
    const char **values = ARENA_NEW(arena, const char *, arguments->given_count + 1);
    while (values && (values[*count] = arguments_nth(arguments, option, *count)))
        ++*count;
    return values;
}
