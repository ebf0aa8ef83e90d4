#include "lang/scope.h"

#include <string.h>

#include "base/array.h"
#include "expr/calculus.h"

/* FNV-1a. */
static size_t bucket_of(const char *text)
{
    uint32_t hash = 2166136261u;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619u;
    return hash % SCOPE_BUCKETS;
}

const Name *scope_find(const Scope *scope, const char *text)
{
    const Name *name = scope ? scope->buckets[bucket_of(text)] : NULL;
    while (name && strcmp(name->text, text) != 0)
        name = name->next_in_bucket;
    return name;
}

bool scope_add(Scope *scope, Arena *arena, Name name)
{
    Name **bucket = &scope->buckets[bucket_of(name.text)];
    name.next_in_bucket = *bucket;
    Name *added = arena_duplicate(arena, &name, 1, sizeof name);
    if (!added)
        return false;
    *(scope->last ? &scope->last->next : &scope->first) = added;
    *bucket = scope->last = added;
    return true;
}

void scope_set_rate(Scope *scope, Expr symbol, Expr rate)
{
    size_t i = 0;
    while (i < scope->moving_count && scope->moving[i] != symbol)
        i++;
    scope->moving_count += i == scope->moving_count;
    scope->moving[i] = symbol;
    scope->rates[i] = rate;
}

void scope_differentiate(const Scope *scope, Graph *graph, const Expr *exprs, size_t count,
                         Expr *derivatives)
{
    if (scope)
        expr_differentiate_along(graph, exprs, count, scope->moving, scope->rates,
                                 scope->moving_count, derivatives);
    else
        expr_differentiate_all(graph, exprs, count, expr_symbol(graph, SYMBOL_TIME, 0),
                               derivatives);
}

const char *name_kind_text(NameKind kind)
{
    static const char *const texts[] = {
        [NAME_PARAMETER] = "a parameter", [NAME_COORDINATE] = "a coordinate",
        [NAME_VELOCITY] = "a velocity",   [NAME_STATE] = "a first-order state",
        [NAME_INPUT] = "an input",        [NAME_LET] = "a let",
        [NAME_OUTPUT] = "an output"};
    return texts[kind];
}

const char *const measure_names[] = {[MEASURE_KINETIC] = "kinetic",
                                     [MEASURE_POTENTIAL] = "potential",
                                     [MEASURE_ENERGY] = "energy",
                                     [MEASURE_WORK] = "work"};
const size_t measure_count = ARRAY_LENGTH(measure_names);

size_t measure_find(const char *name)
{
    size_t i = 0;
    while (i < measure_count && strcmp(measure_names[i], name) != 0)
        i++;
    return i;
}

bool name_is_built_in(const char *name)
{
    return !strcmp(name, "t") || !strcmp(name, "pi") || measure_find(name) < measure_count;
}
