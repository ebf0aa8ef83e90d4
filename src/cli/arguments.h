/* A command line, checked against the options that its subcommand takes. */
#ifndef PENDULA_CLI_ARGUMENTS_H
#define PENDULA_CLI_ARGUMENTS_H

#include <stddef.h>

#include "sim/setup.h"

/* What an option's `traits` may hold, joined by |. */
enum {
    OPTION_PLAIN = 0,
    OPTION_REPEATS = 1, /* otherwise the last one given counts */
    OPTION_READS = 2,   /* its value is the path of an input, or - */
    OPTION_WRITES = 4   /* its value is the path of an output, or - */
};

/* The headings of --help, in their order. */
typedef enum {
    GROUP_SCREEN,
    GROUP_CHART,
    GROUP_PICTURE,
    GROUP_ANIMATION,
    GROUP_STILL,
    GROUP_GRID,
    GROUP_SEARCH,
    GROUP_TIME,
    GROUP_MODEL,
    GROUP_DATA,
    GROUP_GOAL,
    GROUP_CONTROL,
    GROUP_NOISE,
    GROUP_INTEGRATION,
    GROUP_PARALLEL,
    GROUP_OUTPUT,
    OPTION_GROUP_COUNT
} OptionGroup;

typedef struct {
    const char *name;  /* with its dashes */
    const char *value; /* what it takes, as shown in help; NULL for a switch */
    const char *help;
    unsigned traits;
    OptionGroup group;
} Option;

/* Ends in NULL. */
typedef const Option *const OptionList[];

typedef struct {
    const Option *option;
    const char *value;
} GivenOption;

typedef struct {
    const char **words; /* all that is not an option, in order */
    size_t word_count;
    GivenOption *given;
    size_t given_count;
    const Setup *scope; /* whose parameters a number may use, or NULL */
} Arguments;

typedef enum { ANY_NUMBER, NOT_NEGATIVE, POSITIVE } NumberRule;

/* `lists` ends in NULL. Free the arguments even if this fails. */
bool arguments_parse(Arguments *arguments, char *const *argv, const Option *const *const *lists,
                     Error *error);
void arguments_free(Arguments *arguments);

bool arguments_has(const Arguments *arguments, const Option *option);
/* The last value given, or the nth from 0; NULL if there is none. */
const char *arguments_value(const Arguments *arguments, const Option *option);
const char *arguments_nth(const Arguments *arguments, const Option *option, size_t n);
/* Every value given, and then NULL; NULL without memory. `count` must start at 0. */
const char **arguments_all_values(Arena *arena, const Arguments *arguments, const Option *option,
                                  size_t *count);

/* These leave `value` alone if the option is absent. A number may be an expression, like 2*pi. */
bool arguments_number(const Arguments *arguments, const Option *option, NumberRule rule,
                      double *value, Error *error);
bool arguments_count(const Arguments *arguments, const Option *option, size_t least, size_t most,
                     size_t *value, Error *error);
/* `choices` ends in NULL, and `value` receives an index into it. */
bool arguments_choice(const Arguments *arguments, const Option *option, const char *const *choices,
                      size_t *value, Error *error);

/* Refuses the first of the options that is given: its name, and then `reason`. */
bool arguments_refuse_any(const Arguments *arguments, OptionList options, const char *reason,
                          Error *error);
bool arguments_check_range(const Option *option, double value, double least, double most,
                           Error *error);

#endif
