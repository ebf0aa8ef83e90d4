#include "fit/differences.h"

#include <math.h>
#include <string.h>

/* Of a variable's size: about the root of the simulation's error. */
static const double NUDGE = 1e-5;

typedef struct {
    Shooter *shooter;
    const Unknowns *unknowns;
    const Shot *shot;
    size_t size, width, responses;
    double *table; /* for each row: the values, and then a row of derivatives for each */
    size_t varied; /* the variable in hand */
    double nudge;  /* its change, or 0 for the run itself */
    double *state, *last_state, *tangent, *values, *parameters;
} Differences;

static double *row_of(const Differences *differences, size_t row)
{
    return differences->table +
           (row - differences->shot->first) * differences->responses * (1 + differences->width);
}

static void take_row(void *context, size_t row, const double *values, const double *derivatives)
{
    (void)derivatives;
    const Differences *differences = context;
    double *own = row_of(differences, row), *slopes = own + differences->responses;
    for (size_t c = 0; c < differences->responses; c++)
        if (differences->nudge == 0)
            own[c] = values[c];
        else if (isfinite(values[c]))
            slopes[c * differences->width + differences->varied] =
                (values[c] - own[c]) / differences->nudge;
}

/* Sets the shooter's parameters for a change of an unknown, backwards if a bound is in the way. */
static double nudge_unknown(const Differences *differences, size_t varied)
{
    const Unknowns *unknowns = differences->unknowns;
    for (size_t j = 0; j < unknowns->count; j++)
        differences->values[j] = differences->parameters[unknowns->indices[j]];
    const double value = differences->values[varied];
    const double size = fmax(fabs(value), fabs(unknowns->guesses[varied]) / 10);
    double nudge = NUDGE * (size > 0 ? size : 1);
    differences->values[varied] = value + nudge;
    if (!unknowns_expand(unknowns, differences->values, shooter_parameters(differences->shooter))) {
        nudge = -nudge;
        differences->values[varied] = value + nudge;
        (void)unknowns_expand(unknowns, differences->values,
                              shooter_parameters(differences->shooter));
    }
    return nudge;
}

static bool vary(Differences *differences, size_t varied, Error *error)
{
    const Shot *shot = differences->shot;
    const size_t size = differences->size;
    differences->varied = varied;
    if (varied < size) {
        const double scale = fmax(fabs(shot->state[varied]), fabs(differences->last_state[varied]));
        differences->nudge = NUDGE * (scale > 0 ? scale : 1);
    } else {
        differences->nudge = nudge_unknown(differences, varied - size);
    }
    for (size_t i = 0; i < size; i++)
        differences->state[i] =
            shot->state[i] +
            differences->nudge * differences->tangent[i * differences->width + varied];
    const Shot nudged = {.first = shot->first,
                         .end = shot->end,
                         .state = differences->state,
                         .on_row = take_row,
                         .context = differences};
    const bool done = shooter_shoot(differences->shooter, &nudged, error) == SHOT_DONE;
    memcpy(shooter_parameters(differences->shooter), differences->parameters,
           differences->unknowns->setup->model->description.parameter_count * sizeof(double));
    return done;
}

static bool shoot_all(Differences *differences, Error *error)
{
    const Shot *shot = differences->shot;
    const Shot own = {.first = shot->first,
                      .end = shot->end,
                      .state = shot->state,
                      .tangent = differences->tangent,
                      .last_state = differences->last_state,
                      .on_row = take_row,
                      .context = differences};
    if (shooter_shoot(differences->shooter, &own, error) != SHOT_DONE)
        return false;
    for (size_t varied = 0; varied < differences->width; varied++)
        if (!vary(differences, varied, error))
            return false;
    for (size_t row = shot->first; row < shot->end; row++)
        shot->on_row(shot->context, row, row_of(differences, row),
                     row_of(differences, row) + differences->responses);
    if (shot->tangent)
        memcpy(shot->tangent, own.tangent, differences->size * differences->width * sizeof(double));
    return true;
}

bool differences_shoot(Shooter *shooter, const Unknowns *unknowns, const Record *record,
                       const Shot *shot, Error *error)
{
    const Description *description = &unknowns->setup->model->description;
    const size_t size = description->variable_count, width = size + unknowns->count;
    const size_t cells = (shot->end - shot->first) * record->response_count;
    Arena arena = {0};
    Differences differences = {.shooter = shooter,
                               .unknowns = unknowns,
                               .shot = shot,
                               .size = size,
                               .width = width,
                               .responses = record->response_count,
                               .table = ARENA_NEW(&arena, double, (cells * (1 + width))),
                               .state = ARENA_NEW(&arena, double, size),
                               .last_state = ARENA_NEW(&arena, double, size),
                               .tangent = ARENA_NEW(&arena, double, (size * width)),
                               .values = ARENA_NEW(&arena, double, unknowns->count),
                               .parameters =
                                   arena_duplicate(&arena, shooter_parameters(shooter),
                                                   description->parameter_count, sizeof(double))};
    const bool done = arena.failed ? error_no_memory(error) : shoot_all(&differences, error);
    arena_free(&arena);
    return done;
}
