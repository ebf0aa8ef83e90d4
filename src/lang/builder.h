/* A description under construction, and the parts that all statements share. Private to lang. */
#ifndef PENDULA_LANG_BUILDER_H
#define PENDULA_LANG_BUILDER_H

#include "lang/expression.h"

typedef struct {
    Parser parser;
    Description *description;
    const Token *keyword; /* of the current statement */

    /* Kept apart until the end, since declarations of the three kinds may be mixed. */
    Variable coordinates[MODEL_MAX_COORDINATES], velocities[MODEL_MAX_COORDINATES];
    Variable states[MODEL_MAX_STATES];
    size_t state_count;
    size_t let_count;          /* with those that the description does not list */
    const ModelSource *source; /* as given, with its settings */

    bool has_energy_terms;
    Position drawn_acceleration; /* line 0 if there is none */
} Builder;

/* One `, name = value` that a statement accepts. */
typedef struct StatementOption {
    const char *name;
    bool (*parse)(Builder *builder, const struct StatementOption *option);
    const void *detail; /* for `parse` */
    void *target;
    bool given;
} StatementOption;

/* Its `detail` is a Context, and its `target` an Expr. */
bool option_parse_scalar(Builder *builder, const StatementOption *option);

/* The options, unit and description that end a statement. */
bool builder_parse_tail(Builder *builder, StatementOption *options, size_t option_count,
                        Label *label);

/* A label at the next token, with empty strings. */
Label builder_blank_label(const Builder *builder);

/* The two texts as one, in the description's arena. NULL on failure. */
const char *builder_join(Builder *builder, const char *text, const char *suffix);

/* Reads a name that is still free. */
bool builder_parse_new_name(Builder *builder, BracketUse use, Label *label);
bool builder_check_free(const Builder *builder, const Token *at, const char *name);
bool builder_declare(Builder *builder, Label label, NameKind kind, size_t index, Value value,
                     Value drawn);

/* Reads a declared name, where x' stands for x_dot. `kinds` has a bit for each NameKind that will
 * do, and `wanted` says the same in words. NULL on failure. */
const Name *builder_parse_target(Builder *builder, unsigned kinds, const char *wanted);
Variable *builder_variable(Builder *builder, const Name *name);

bool builder_check_limit(const Builder *builder, size_t count, size_t limit, const char *plural);

/* Returns `items`, moved if need be, with `item` added and counted. NULL on failure. */
void *builder_append(Builder *builder, void *items, size_t *count, const void *item, size_t size);

/* For an array and its count in the description, such as `inputs` and `input_count`. */
#define BUILDER_APPEND(builder, thing, item, limit)                                                \
    (builder_check_limit(builder, (builder)->description->thing##_count, limit, #thing "s") &&     \
     ((builder)->description->thing##s =                                                           \
          builder_append(builder, (builder)->description->thing##s,                                \
                         &(builder)->description->thing##_count, &(item), sizeof(item))) != NULL)

#endif
