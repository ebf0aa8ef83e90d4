#include "fit/mode_cache.h"

#include <string.h>

#include "study/impact_map.h"
#include "study/tangent.h"

enum { BY_POINT = BY_STATE | BY_UNKNOWNS, BY_ALL = BY_POINT | BY_TIME };

enum { MAX_KEPT = 128 };

struct ImpactGradients {
    ImpactGradients *next;
    bool *struck;
    Gradients after;
};

static const Model *model_of(const ModeCache *cache)
{
    return cache->options.unknowns->setup->model;
}

static size_t gather_conditions(const SimPlace *place, const TermLayout *layout, Expr *conditions)
{
    const System *system = place->system;
    size_t count = 0;
    for (size_t i = 0; i < system->constraint_count; i++)
        conditions[count++] = system->constraints[i];
    for (size_t i = 0; i < layout->rows; i++)
        if (mode_holds(place->mode[i])) {
            conditions[count++] = system->terms[layout->gap + i];
            conditions[count++] = system->terms[layout->rate + i];
        }
    return count;
}

static bool build_mode(ModeCache *cache, const SimPlace *place, ModeGradients *mode, Error *error)
{
    System *system = place->system;
    const GradientOptions *options = &cache->options;
    const TermLayout layout = terms_layout(model_of(cache));
    const size_t count = cache->record->response_count;
    Expr *responses = ARENA_NEW(&cache->arena, Expr, count);
    Expr *conditions = ARENA_NEW(&cache->arena, Expr, system->constraint_count + 2 * layout.rows);
    if (cache->arena.failed)
        return error_no_memory(error);
    for (size_t c = 0; c < count; c++)
        responses[c] = system->columns[cache->record->responses[c].column];
    mode->is_inexact = tangent_may_miss_jumps(system);
    /* A share is chosen at a switch, and is a constant of the mode. */
    for (size_t i = 0; i < layout.rows; i++)
        mode->is_inexact |= place->mode[i].share != 0;
    return gradients_build(&mode->rates, system, system->rates, system->size, BY_POINT, options,
                           error) &&
           gradients_build(&mode->responses, system, responses, count, BY_POINT, options, error) &&
           gradients_build(&mode->guards, system, system->guards, layout.guards, BY_ALL, options,
                           error) &&
           gradients_build(&mode->conditions, system, conditions,
                           gather_conditions(place, &layout, conditions), BY_POINT, options, error);
}

ModeGradients *mode_cache_find(ModeCache *cache, const SimPlace *place, Error *error)
{
    const TermLayout layout = terms_layout(model_of(cache));
    for (ModeGradients *known = cache->modes; known; known = known->next)
        if (memcmp(known->mode, place->mode, mode_size(&layout)) == 0)
            return known;
    ModeGradients *mode = ARENA_NEW(&cache->arena, ModeGradients, 1);
    Mode *key = arena_duplicate(&cache->arena, place->mode, layout.rows, sizeof *key);
    if (!mode || !key) {
        (void)error_no_memory(error);
        return NULL;
    }
    *mode = (ModeGradients){.next = cache->modes, .mode = key};
    cache->modes = mode;
    cache->count++;
    return build_mode(cache, place, mode, error) ? mode : NULL;
}

Gradients *mode_cache_impact(ModeCache *cache, const SimPlace *place, const bool *struck,
                             Error *error)
{
    System *system = place->system;
    const size_t contacts = model_of(cache)->description.contact_count;
    for (ImpactGradients *known = cache->impacts; known; known = known->next)
        if (memcmp(known->struck, struck, contacts * sizeof *struck) == 0)
            return &known->after;
    ImpactGradients *impact = ARENA_NEW(&cache->arena, ImpactGradients, 1);
    bool *key = arena_duplicate(&cache->arena, struck, contacts, sizeof *key);
    const Expr *after = impact_map(system, model_of(cache), struck, &cache->arena);
    if (!impact || !key || !after) {
        (void)error_no_memory(error);
        return NULL;
    }
    *impact = (ImpactGradients){.next = cache->impacts, .struck = key};
    cache->impacts = impact;
    cache->count++;
    return gradients_build(&impact->after, system, after, system->size, BY_ALL, &cache->options,
                           error)
               ? &impact->after
               : NULL;
}

void mode_cache_free(ModeCache *cache)
{
    for (ModeGradients *mode = cache->modes; mode; mode = mode->next) {
        gradients_free(&mode->rates);
        gradients_free(&mode->responses);
        gradients_free(&mode->guards);
        gradients_free(&mode->conditions);
    }
    for (ImpactGradients *impact = cache->impacts; impact; impact = impact->next)
        gradients_free(&impact->after);
    arena_free(&cache->arena);
}

void mode_cache_trim(ModeCache *cache)
{
    if (cache->count <= MAX_KEPT)
        return;
    mode_cache_free(cache);
    *cache = (ModeCache){.options = cache->options, .record = cache->record};
}
