#include "fit/uncertainty.h"

#include <math.h>
#include <string.h>

#include "base/linear.h"

enum { BLOCKS = 10 };
/* Effects below this share of the motion are rounding. */
static const double NEGLIGIBLE = 1e-8;
/* Added to a matrix with a unit diagonal, so that it has an inverse. An unknown that owes this much
 * of its variance to that has none of its own. */
static const double RIDGE = 1e-11, RIDGE_SHARE = 1e-5;

typedef struct {
    Arena arena;
    Fitting *fitting;
    size_t count, length; /* of the unknowns, and of normal equations in them */
    double *whole;        /* those equations, with the states eliminated */
    double *losses;       /* for each block, what they lose without it */
    double *effects;      /* their diagonal before the elimination */
    Determination *determinations;
    Elimination elimination;
    double *parts, *sum, *reduced;
    double *matrix, *factors;
} Information;

/* Adds the equations of the piece in hand, without one of its parts, if there is such a part. */
static void reduce_without(Information *information, size_t parts, size_t left_out, double *reduced)
{
    const size_t length = normal_length(information->fitting->width);
    memset(information->sum, 0, length * sizeof(double));
    for (size_t k = 0; k < parts; k++)
        if (k != left_out)
            linear_add_scaled(information->sum, 1, information->parts + k * length, length);
    elimination_factor(&information->elimination, information->sum, 0);
    elimination_reduce(&information->elimination, information->sum, reduced);
}

static bool add_piece(Information *information, Cut *cut, size_t index, size_t rows_before,
                      size_t all_rows, Error *error)
{
    Fitting *fitting = information->fitting;
    const FitPiece *piece = &cut->pieces[index];
    const size_t length = information->length, rows = piece->end - piece->first;
    const size_t wanted = (rows * BLOCKS + all_rows / 2) / all_rows, parts = wanted ? wanted : 1;
    const Block block = {cut->states + index * fitting->size, information->parts, NULL};
    memset(block.normal, 0, parts * normal_length(fitting->width) * sizeof(double));
    if (!piece_evaluate(fitting, piece, &block, parts, error))
        return false;
    double *own = information->reduced, *rest = own + length;
    memset(own, 0, length * sizeof *own);
    reduce_without(information, parts, parts, own);
    linear_add_scaled(information->whole, 1, own, length);
    for (size_t j = fitting->size; j < fitting->width; j++)
        information->effects[j - fitting->size] +=
            information->sum[normal_entry(fitting->width, j, j)];
    for (size_t k = 0; k < parts; k++) {
        const size_t middle = rows_before + (2 * k + 1) * rows / (2 * parts);
        double *loss = information->losses + middle * BLOCKS / all_rows * length;
        memset(rest, 0, length * sizeof *rest);
        reduce_without(information, parts, k, rest);
        linear_add_scaled(loss, 1, own, length);
        linear_add_scaled(loss, -1, rest, length);
    }
    return true;
}

static bool gather(Information *information, Cut *cut, Error *error)
{
    size_t all_rows = 0, rows_before = 0;
    for (size_t k = 0; k < cut->count; k++)
        all_rows += cut->pieces[k].end - cut->pieces[k].first;
    for (size_t k = 0; all_rows && k < cut->count; k++) {
        if (!add_piece(information, cut, k, rows_before, all_rows, error))
            return false;
        rows_before += cut->pieces[k].end - cut->pieces[k].first;
    }
    return true;
}

static double diagonal(const Information *information, size_t j)
{
    return information->whole[normal_entry(information->count, j, j)];
}

static void find_idle(const Information *information)
{
    const Fitting *fitting = information->fitting;
    double motion = 0;
    for (const Track *track = fitting->tracks; track < fitting->tracks + fitting->track_count;
         track++)
        for (size_t c = 0; c < track->record.response_count; c++) {
            const Channel *channel = &track->record.responses[c];
            motion += (double)channel->count * pow(channel->scale / track->agreements[c].sigma, 2);
        }
    for (size_t j = 0; j < information->count; j++) {
        const double size = fmax(fabs(fitting->values[j]), fabs(fitting->unknowns.guesses[j]));
        const double effect = information->effects[j];
        if (!(effect * (size > 0 ? size * size : 1) > NEGLIGIBLE * NEGLIGIBLE * motion))
            information->determinations[j] = UNKNOWN_WITHOUT_EFFECT;
        else if (!(diagonal(information, j) > NO_DISTINCTNESS * effect))
            information->determinations[j] = UNKNOWN_LIKE_THE_START;
    }
}

/* What brings an unknown's diagonal entry in the whole equations to 1; 0 if it is idle. */
static double scale_of(const Information *information, size_t j)
{
    const Determination determination = information->determinations[j];
    const bool idle =
        determination == UNKNOWN_WITHOUT_EFFECT || determination == UNKNOWN_LIKE_THE_START;
    return idle ? 0 : 1 / sqrt(diagonal(information, j));
}

/* Gives the inverse of the equations' matrix and the step to their least cost, both for scaled
 * unknowns. Returns the ridge that it took. */
static double invert(const Information *information, const double *normal, double *inverse,
                     double *step)
{
    const size_t count = information->count;
    for (size_t j = 0; j < count; j++) {
        const double scale = scale_of(information, j);
        step[j] = -scale * normal[1 + j];
        for (size_t k = 0; k < count; k++) {
            inverse[j * count + k] = j == k;
            information->matrix[j * count + k] =
                scale > 0 ? scale * scale_of(information, k) * normal[normal_entry(count, j, k)]
                          : j == k;
        }
    }
    double ridge = RIDGE;
    while (cholesky_factor(information->matrix, count, ridge, information->factors) < count &&
           ridge < 1)
        ridge *= 10;
    for (size_t j = 0; j < count; j++)
        cholesky_solve(information->factors, count, inverse + j * count);
    cholesky_solve(information->factors, count, step);
    return ridge;
}

/* With independent noise, the square of the move that leaving a block out causes is expected to be
 * the variance that this adds. Each block counts by its share of what is known. */
static void compare_moves(const Information *information, const double *inverse, const double *step,
                          double *room, double *ratios)
{
    const size_t count = information->count, length = information->length;
    double *partial_inverse = room, *partial_step = room + count * count;
    double *expected = partial_step + count, *normal = information->reduced;
    for (size_t b = 0; b < BLOCKS; b++) {
        memcpy(normal, information->whole, length * sizeof *normal);
        linear_add_scaled(normal, -1, information->losses + b * length, length);
        (void)invert(information, normal, partial_inverse, partial_step);
        for (size_t j = 0; j < count; j++) {
            const double variance = partial_inverse[j * count + j];
            ratios[j] += pow(partial_step[j] - step[j], 2) / variance;
            expected[j] += 1 - inverse[j * count + j] / variance;
        }
    }
    for (size_t j = 0; j < count; j++)
        ratios[j] = expected[j] > 0 ? sqrt(fmax(ratios[j] / expected[j], 1)) : 1;
}

static bool conclude(Information *information, Fit *fit, Error *error)
{
    const size_t count = information->count;
    Arena *arena = &information->arena;
    double *inverse = ARENA_NEW(arena, double, (count * count));
    double *step = ARENA_NEW(arena, double, count), *ratios = ARENA_NEW(arena, double, count);
    double *room = ARENA_NEW(arena, double, (count * (count + 2)));
    if (arena->failed)
        return error_no_memory(error);
    find_idle(information);
    const double ridge = invert(information, information->whole, inverse, step);
    compare_moves(information, inverse, step, room, ratios);
    fit->widening = 1;
    for (size_t j = 0; j < count; j++) {
        const double variance = inverse[j * count + j];
        if (variance * ridge > RIDGE_SHARE && scale_of(information, j) > 0)
            information->determinations[j] = UNKNOWN_INSEPARABLE;
        const bool determined = information->determinations[j] == UNKNOWN_DETERMINED;
        fit->estimates[j].error =
            determined ? ratios[j] * sqrt(variance) * scale_of(information, j) : NAN;
        fit->widening = fmax(fit->widening, determined ? ratios[j] : 1);
        for (size_t k = 0; k < count; k++)
            fit->correlations[j * count + k] =
                inverse[j * count + k] / sqrt(variance * inverse[k * count + k]);
    }
    return true;
}

bool uncertainty_find(Fit *fit, Determination *determinations, Fitting *fitting, Cut *cut,
                      Error *error)
{
    const size_t count = fitting->unknowns.count, length = normal_length(count);
    Information information = {.fitting = fitting, .count = count, .length = length};
    Arena *arena = &information.arena;
    information.determinations = determinations;
    information.whole = ARENA_NEW(arena, double, length);
    information.losses = ARENA_NEW(arena, double, (BLOCKS * length));
    information.effects = ARENA_NEW(arena, double, count);
    information.elimination = elimination_create(arena, fitting->size, fitting->width);
    information.parts = ARENA_NEW(arena, double, (BLOCKS * normal_length(fitting->width)));
    information.sum = ARENA_NEW(arena, double, normal_length(fitting->width));
    information.reduced = ARENA_NEW(arena, double, 2 * length);
    information.matrix = ARENA_NEW(arena, double, (count * count));
    information.factors = ARENA_NEW(arena, double, (count * count));
    const bool done = (!arena->failed || error_no_memory(error)) &&
                      gather(&information, cut, error) && conclude(&information, fit, error);
    arena_free(arena);
    return done;
}
