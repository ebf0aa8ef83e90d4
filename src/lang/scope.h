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
    NAME_OUTPUT,
    NAME_ORIENTATION,
    NAME_FUNCTION
} NameKind;

/* A name that holds only within a loop, a sum or a function, and hides any other. */
typedef struct Local {
    const char *text;
    Value value;
    bool is_index;
    const struct Local *outer;
} Local;

enum { LET_MAX_ARGUMENTS = 12 };

/* A `let` with arguments. Its body is parsed at each call, since they may be of any size. */
typedef struct {
    const char *arguments[LET_MAX_ARGUMENTS];
    size_t argument_count;
    const char *body;    /* in the source's text */
    Position position;   /* of the body */
    const Local *locals; /* the indices of the loops around it */
} LetFunction;

typedef struct Name {
    const char *text;
    Position position;
    NameKind kind;
    size_t index; /* among those of its kind */
    Value value;
    Value drawn; /* the same, but reading from output columns what a row does not hold */
    const LetFunction *function;
    struct Name *next_in_bucket, *next;
} Name;

/* The names that share a stem, as x3 and x4 do when they are declared as x[3] and x[4]. */
typedef struct Family {
    const char *stem;
    const char *first, *last; /* as with their indices, in the order of declaration */
    struct Family *next_in_bucket;
} Family;

enum { SCOPE_BUCKETS = 2048 };

/* A zeroed Scope is empty and ready. */
struct Scope {
    Name *buckets[SCOPE_BUCKETS];
    Family *families[SCOPE_BUCKETS];
    Name *first, *last; /* in the order of declaration */
    Expr state_rates[MODEL_MAX_STATES];
};

/* `scope` may be NULL. */
const Name *scope_find(const Scope *scope, const char *text);
bool scope_add(Scope *scope, Arena *arena, Name name);

/* `scope` may be NULL. */
const Family *scope_find_family(const Scope *scope, const char *stem);
/* `member` is written with its indices, as in x[3]. */
bool scope_add_member(Scope *scope, Arena *arena, const char *stem, const char *member);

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
