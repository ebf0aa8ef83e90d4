/* The names that a model has declared, and how its symbols change with time. */
#ifndef PENDULA_LANG_SCOPE_H
#define PENDULA_LANG_SCOPE_H

#include "lang/description.h"
#include "lang/limits.h"

typedef enum {
    NAME_PARAMETER,
    NAME_COORDINATE,
    NAME_VELOCITY,
    NAME_STATE,
    NAME_INPUT,
    NAME_LET,
    NAME_OUTPUT
} NameKind;

typedef struct Name {
    const char *text;
    Position position;
    NameKind kind;
    size_t index; /* among those of its kind */
    Value value;
    Value drawn; /* the same, but reading from output columns what a row does not hold */
    struct Name *next_in_bucket, *next;
} Name;

enum { SCOPE_BUCKETS = 512, SCOPE_MAX_MOVING = 1 + 2 * MODEL_MAX_COORDINATES + MODEL_MAX_STATES };

/* A zeroed Scope is empty and ready. */
struct Scope {
    Name *buckets[SCOPE_BUCKETS];
    Name *first, *last; /* in the order of declaration */
    Expr moving[SCOPE_MAX_MOVING], rates[SCOPE_MAX_MOVING];
    size_t moving_count;
};

/* `scope` may be NULL. */
const Name *scope_find(const Scope *scope, const char *text);
bool scope_add(Scope *scope, Arena *arena, Name name);

/* Sets, or replaces, the time derivative of a symbol. */
void scope_set_rate(Scope *scope, Expr symbol, Expr rate);

/* The total time derivatives. `scope` may be NULL, and then only time moves. */
void scope_differentiate(const Scope *scope, Graph *graph, const Expr *exprs, size_t count,
                         Expr *derivatives);

/* With its article, as in "an input". */
const char *name_kind_text(NameKind kind);

/* The columns that every model has, indexed by Measure. */
extern const char *const measure_names[];
extern const size_t measure_count;
size_t measure_find(const char *name); /* measure_count if there is none */

/* True for `t`, `pi` and the measures. */
bool name_is_built_in(const char *name);

#endif
