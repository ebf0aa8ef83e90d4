#include "control/equilibria.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "statics/rest_family.h"

/* Energies, entries and distances that agree to this share are equal, and something else decides.
 */
#define TIED 1e-9

enum { SHOWN_DIGITS = 7, MAX_SUGGESTION = 400 };

static int compare(double a, double b)
{
    if (!(fabs(a - b) > TIED * fmax(fabs(a), fabs(b))))
        return 0;
    return a < b ? -1 : 1;
}

static bool precedes(const Equilibrium *a, const Equilibrium *b, size_t size)
{
    int order = compare(a->verdict.energy, b->verdict.energy);
    for (size_t i = 0; i < size && !order; i++)
        order = compare(a->state[i], b->state[i]);
    return order < 0;
}

static void insert(Equilibria *equilibria, Equilibrium item, size_t size)
{
    size_t at = equilibria->count++;
    for (; at && precedes(&item, &equilibria->items[at - 1], size); at--)
        equilibria->items[at] = equilibria->items[at - 1];
    equilibria->items[at] = item;
}

/* Where branches of a linkage cross, no linear system describes its motion. */
static void doubt_singular(Equilibria *equilibria)
{
    size_t rank = 0;
    for (size_t k = 0; k < equilibria->count; k++)
        if (equilibria->items[k].verdict.rank > rank)
            rank = equilibria->items[k].verdict.rank;
    for (size_t k = 0; k < equilibria->count; k++) {
        RestVerdict *verdict = &equilibria->items[k].verdict;
        if (verdict->rank < rank)
            *verdict = (RestVerdict){.energy = verdict->energy, .rank = verdict->rank};
    }
}

bool equilibria_find(Equilibria *equilibria, const Setup *setup, const RestRequest *request,
                     Error *error)
{
    *equilibria = (Equilibria){0};
    RestEquations *equations = &equilibria->equations;
    const RestList *found = &equilibria->found;
    const size_t size = setup->model->description.variable_count;
    StabilityTest test;
    if (!rest_equations_build(equations, setup, true, error) ||
        !stability_test_build(&test, equations, error) ||
        !rest_search(equations, request, &equilibria->found, error))
        return false;
    equilibria->uses_time = test.uses_time;
    equilibria->items = ARENA_NEW(&equations->arena, Equilibrium, found->count);
    for (const FoundRest *next = found->items; next < found->items + found->count; next++) {
        Equilibrium item = {.state = ARENA_NEW(&equations->arena, double, size),
                            .family = next->family,
                            .distance = rest_distance(equations, found->origin, next->rest)};
        if (equations->arena.failed)
            return error_no_memory(error);
        for (size_t j = equations->multipliers; j < equations->size; j++)
            item.state[rest_entry(equations, j)] = next->rest[j];
        if (!stability_judge(&test, next, &item.verdict, error))
            return false;
        insert(equilibria, item, size);
    }
    doubt_singular(equilibria);
    return true;
}

void equilibria_free(Equilibria *equilibria)
{
    rest_equations_free(&equilibria->equations);
}

static double named_distance(const RestEquations *equations, const double *a, const double *b,
                             const bool *is_named)
{
    double distance = 0;
    for (size_t j = equations->multipliers; j < equations->size; j++)
        if (is_named[rest_entry(equations, j)])
            distance = hypot(distance, rest_difference(equations, a, b, j) / equations->scales[j]);
    return distance;
}

/* Along a family, the entries that are not named give way to those that are. */
static void meet_named(RestEquations *equations, double *rest, const double *origin,
                       const bool *is_named)
{
    enum { ROUNDS = 40 };
    double *target = rest_copy(&equations->arena, equations, rest);
    for (int round = 0; target && round < ROUNDS; round++) {
        const double before = named_distance(equations, rest, origin, is_named);
        for (size_t j = equations->multipliers; j < equations->size; j++)
            target[j] = is_named[rest_entry(equations, j)] ? origin[j] : rest[j];
        rest_approach(&equations->arena, equations, rest, target);
        if (!(named_distance(equations, rest, origin, is_named) < (1 - TIED) * before))
            return;
    }
}

static const double *choose_nearest(RestEquations *equations, const RestList *list,
                                    const bool *is_named)
{
    const double *best = NULL, *origin = list->origin;
    for (const FoundRest *next = list->items; next < list->items + list->count; next++) {
        if (next->family && !equations->uses_time)
            meet_named(equations, next->rest, origin, is_named);
        int order = best ? compare(1 + named_distance(equations, next->rest, origin, is_named),
                                   1 + named_distance(equations, best, origin, is_named))
                         : -1;
        if (!order)
            order = compare(rest_distance(equations, next->rest, origin),
                            rest_distance(equations, best, origin));
        best = order < 0 ? next->rest : best;
    }
    return best;
}

static bool take_nearest(RestEquations *equations, const RestList *list, const bool *is_named,
                         double *state, Error *error)
{
    const Description *description = &equations->setup->model->description;
    const double *best = choose_nearest(equations, list, is_named);
    if (equations->arena.failed)
        return error_no_memory(error);
    if (!best)
        return error_set(error, ERROR_FAILED, "found no equilibrium of %s%s%s",
                         description->source.name,
                         description->contact_count ? " without its contacts" : "",
                         list->some_move ? " that lasts, since its equations use t" : "");
    memset(state, 0, description->variable_count * sizeof *state);
    for (size_t j = equations->multipliers; j < equations->size; j++) {
        const double turn = 2 * NUMBER_PI;
        const bool keeps_turns = equations->is_periodic[j] && is_named[rest_entry(equations, j)];
        const double turns = keeps_turns ? nearbyint((list->origin[j] - best[j]) / turn) : 0;
        state[rest_entry(equations, j)] = best[j] + turn * turns;
    }
    return true;
}

bool equilibria_nearest(const Setup *setup, const bool *is_named, double effort, double *state,
                        bool *was_cut_short, Error *error)
{
    RestEquations equations;
    RestList list = {0};
    const bool found =
        rest_equations_build(&equations, setup, false, error) &&
        rest_search(&equations, &(RestRequest){.origin = state, .effort = effort}, &list, error) &&
        take_nearest(&equations, &list, is_named, state, error);
    *was_cut_short = list.was_cut_short;
    rest_equations_free(&equations);
    return found;
}

void equilibria_suggest(const Setup *setup, const double *goal, const bool *is_named,
                        const char *option, Error *refusal)
{
    const Description *description = &setup->model->description;
    const size_t size = description->variable_count, n = description->coordinate_count;
    Arena arena = {0};
    Text list = {0};
    Error ignored;
    bool was_cut_short, differs = false;
    double *state = arena_duplicate(&arena, goal, size, sizeof *goal);
    const bool found = state && equilibria_nearest(setup, is_named, EQUILIBRIA_QUICK_EFFORT, state,
                                                   &was_cut_short, &ignored);
    for (size_t i = 0; found && i < size; i++) {
        differs |= compare(state[i], goal[i]) != 0;
        if (state[i] != 0 || goal[i] != 0 || (is_named[i] && (i < n || i >= 2 * n)))
            text_format(&list, "%s%s=%s", list.length ? "," : "",
                        description->variables[i].label.name,
                        number_rounded(state[i], SHOWN_DIGITS).text);
    }
    const Error first = *refusal;
    if (differs && list.length > MAX_SUGGESTION)
        error_format(refusal, first.kind, "%s; 'pendula equilibria' lists where it rests",
                     first.message);
    else if (differs)
        error_format(refusal, first.kind, "%s; it rests at %s %s (the nearest equilibrium%s)",
                     first.message, option, text_string(&list), was_cut_short ? " found" : "");
    text_free(&list);
    arena_free(&arena);
}
