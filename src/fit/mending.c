#include "fit/mending.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/quantile.h"
#include "base/random.h"

/* A piece is sound if it costs at most this many times what the best quarter do, or the noise. */
static const double SOUND_FACTOR = 5;
/* Trial states whose angles agree to this are one. */
static const double SAME_ANGLE = 0.01;
enum { TRIAL_STATES = 6 };

typedef struct {
    Cut *cut;
    Fitting *fitting;
    double *costs; /* of each piece, for each of its measurements */
    double *trials;
    bool *mended;
} Mending;

static double *state_of(const Mending *mending, size_t index)
{
    return mending->cut->states + index * mending->fitting->size;
}

static bool try_state(const Mending *mending, size_t index, const double *start, Error *error)
{
    const FitPiece *piece = &mending->cut->pieces[index];
    const size_t size = mending->fitting->size;
    double *state = mending->trials + TRIAL_STATES * size, cost;
    memcpy(state, start, size * sizeof *state);
    if (!cut_settle(mending->cut, mending->fitting, index, state, &cost, error))
        return false;
    cost /= (double)record_count(&mending->fitting->tracks[piece->track].record, piece->first,
                                 piece->end);
    *mending->mended |=
        cost < mending->costs[index] / SOUND_FACTOR && isfinite(mending->costs[index]);
    if (cost < mending->costs[index]) {
        mending->costs[index] = cost;
        memcpy(state_of(mending, index), state, size * sizeof *state);
    }
    return true;
}

static void ignore_row(void *context, size_t row, const double *values, const double *derivatives)
{
    (void)context;
    (void)row;
    (void)values;
    (void)derivatives;
}

/* Starts a piece where the one before it leads. */
static bool try_following(const Mending *mending, size_t index, Error *error)
{
    const FitPiece *piece = &mending->cut->pieces[index];
    if (!index || piece[-1].track != piece->track || piece[-1].end != piece->first)
        return true;
    memcpy(mending->trials, state_of(mending, index), mending->fitting->size * sizeof(double));
    const Shot shot = {.first = piece[-1].first,
                       .end = piece->first + 1,
                       .state = state_of(mending, index - 1),
                       .last_state = mending->trials,
                       .on_row = ignore_row};
    return shooter_shoot(mending->fitting->tracks[piece->track].shooter, &shot, error) ==
               SHOT_DONE &&
           try_state(mending, index, mending->trials, error);
}

static bool repeats_a_trial(const Mending *mending, size_t nth)
{
    const size_t size = mending->fitting->size;
    const Variable *variables = mending->fitting->request->setup->model->description.variables;
    const double *trial = mending->trials + nth * size;
    for (const double *other = mending->trials; other < trial; other += size) {
        bool same = true;
        for (size_t i = 0; i < size; i++)
            if (variables[i].is_angle)
                same &= fabs(remainder(trial[i] - other[i], 2 * NUMBER_PI)) < SAME_ANGLE;
        if (same)
            return true;
    }
    return false;
}

/* Reads the state from the data again: first from the piece's own, and then from scattered ones. */
static bool try_reading(const Mending *mending, size_t index, size_t nth, Error *error)
{
    Fitting *fitting = mending->fitting;
    const FitPiece *piece = &mending->cut->pieces[index];
    const Variable *variables = fitting->request->setup->model->description.variables;
    double *trial = mending->trials + nth * fitting->size;
    memcpy(trial, state_of(mending, index), fitting->size * sizeof *trial);
    for (size_t i = 0; nth && i < fitting->size; i++) {
        const double number = quasi_random(index + nth, i);
        trial[i] = variables[i].is_angle ? NUMBER_PI * number : 2 * number * trial[i];
    }
    if (!piece_guess_state(fitting, piece, trial, error))
        return false;
    if (fitting->tracks[piece->track].inversion.is_direct && repeats_a_trial(mending, nth))
        return true;
    return try_state(mending, index, trial, error);
}

/* What a measurement costs if its residual is the noise alone. */
static double noise_cost(const Track *track)
{
    double sum = 0;
    for (size_t c = 0; c < track->record.response_count; c++)
        sum += pow(track->record.responses[c].noise / track->agreements[c].sigma, 2);
    return sum / (double)track->record.response_count;
}

static bool mend_all(const Mending *mending, double *room, Error *error)
{
    const Cut *cut = mending->cut;
    for (size_t k = 0; k < cut->count; k++) {
        mending->costs[k] = INFINITY;
        if (!try_state(mending, k, state_of(mending, k), error))
            return false;
        room[k] = mending->costs[k];
    }
    const bool has_contacts = mending->fitting->request->setup->model->description.contact_count;
    const double typical = quantile(room, cut->count, 0.25);
    for (size_t k = 0; k < cut->count; k++) {
        const Track *track = &mending->fitting->tracks[cut->pieces[k].track];
        const double sound = SOUND_FACTOR * fmax(typical, noise_cost(track));
        if ((has_contacts || mending->costs[k] > sound) && !try_following(mending, k, error))
            return false;
        for (size_t nth = 0; nth < TRIAL_STATES && mending->costs[k] > sound; nth++)
            if (!try_reading(mending, k, nth, error))
                return false;
    }
    return true;
}

bool mend_pieces(Cut *cut, Fitting *fitting, bool *mended, Error *error)
{
    Arena arena = {0};
    Mending mending = {cut, fitting, ARENA_NEW(&arena, double, cut->count),
                       ARENA_NEW(&arena, double, ((TRIAL_STATES + 1) * fitting->size)), NULL};
    mending.mended = mended;
    double *room = ARENA_NEW(&arena, double, cut->count);
    const bool done = arena.failed ? error_no_memory(error) : mend_all(&mending, room, error);
    arena_free(&arena);
    return done;
}
