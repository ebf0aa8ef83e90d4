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

static Family *find_family(const Scope *scope, const char *stem)
{
    Family *family = scope->families[bucket_of(stem)];
    while (family && strcmp(family->stem, stem) != 0)
        family = family->next_in_bucket;
    return family;
}

const Family *scope_find_family(const Scope *scope, const char *stem)
{
    return scope ? find_family(scope, stem) : NULL;
}

bool scope_add_member(Scope *scope, Arena *arena, const char *stem, const char *member)
{
    Family *family = find_family(scope, stem);
    member = arena_copy_string(arena, member);
    if (!family) {
        Family **bucket = &scope->families[bucket_of(stem)];
        const Family first = {arena_copy_string(arena, stem), member, member, *bucket};
        family = arena_duplicate(arena, &first, 1, sizeof first);
        if (arena->failed)
            return false;
        *bucket = family;
    }
    family->last = member;
    return member != NULL;
}

void scope_differentiate(const Scope *scope, Graph *graph, const Expr *exprs, size_t count,
                         Expr *derivatives)
{
    expr_differentiate_in_time(graph, exprs, count, scope ? scope->state_rates : NULL, derivatives);
}

const char *name_kind_text(NameKind kind)
{
    static const char *const texts[] = {[NAME_PARAMETER] = "a parameter",
                                        [NAME_COORDINATE] = "a coordinate",
                                        [NAME_VELOCITY] = "a velocity",
                                        [NAME_STATE] = "a first-order state",
                                        [NAME_INPUT] = "an input",
                                        [NAME_LET] = "a let",
                                        [NAME_OUTPUT] = "an output",
                                        [NAME_ORIENTATION] = "an orientation",
                                        [NAME_FUNCTION] = "a let with arguments"};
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
