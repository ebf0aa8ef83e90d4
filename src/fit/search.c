#include "fit/search.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "fit/balance.h"
#include "fit/mending.h"

/* Guesses are tried on this many short pieces, however long the files. */
enum { SAMPLED_PIECES = 96, MAX_ATTEMPTS = 10, MAX_REWEIGHINGS = 6 };
/* Later guesses are up to this many e-folds from the user's. */
static const double SCATTER = 2.5;
/* A residual within this factor of another, or of the noise, is as good. */
static const double SAME = 1.1, NOISE_ALONE = 1.5;
/* A residual of this share of the motion, found twice, ends the search. */
static const double CONVINCING = 0.05;
/* Doubling stops when it makes the residual grow by these factors: any pieces, and long ones. */
static const double MAX_GROWTH = 4, MAX_LONG_GROWTH = 1.2, LONG_PIECE = 3 * PERIOD;
/* Beyond this the method's drift would rival what the length gains. */
static const double LONGEST_PIECE = 128 * PERIOD;
/* Doubling also stops when the model loses hold of this share of the rows. */
static const double MAX_NEW_STRAYS = 0.005;
/* And when chaos drowns an unknown's effect in that of the start states: its distinctness falls by
 * the first factor, to below the second number. */
static const double DROWNING = 30, MIN_DISTINCTNESS = 1e-4;
/* Shares of the work. */
static const double SEARCH_SHARE = 0.5, GROWTH_SHARE = 0.4;

static const Stopping ROUGHLY = {8, 1, 2e-3}, EXACTLY = {40, 2e-3, 0};

/* Solves and weighs by turns, until the weights stay. `misfit` is that of the present weights. */
static bool refine(Cut *cut, Fitting *fitting, bool mends, int most, Misfit *misfit, Error *error)
{
    for (int round = 0; round < most; round++) {
        const double before = misfit->residual;
        bool mended = false;
        if ((mends && round && !mend_pieces(cut, fitting, &mended, error)) ||
            !cut_solve(cut, fitting, ROUGHLY, error) ||
            !weights_update(cut, fitting, misfit, error))
            return false;
        const bool steady = fmax(before / misfit->residual, misfit->residual / before) < 1.3;
        const bool whole = misfit->excess < SAME && misfit->strays == 0;
        if (whole || (steady && !mended && (round || !mends)))
            break;
    }
    return true;
}

static bool fit_from_data(Cut *cut, Fitting *fitting, Misfit *misfit, Error *error)
{
    (void)fitting_choose_values(fitting);
    return cut_guess_states(cut, fitting, error) && weights_update(cut, fitting, misfit, error) &&
           refine(cut, fitting, true, MAX_REWEIGHINGS, misfit, error);
}

/* Scales each unknown's distance from its lower bound, or else the unknown itself. */
static void scatter(Fitting *fitting, size_t attempt)
{
    const Unknowns *unknowns = &fitting->unknowns;
    for (size_t j = 0; j < unknowns->count; j++) {
        const Allowed allowed = unknowns_allowed(unknowns, j, unknowns->setup->parameters);
        const double low = isfinite(allowed.low) ? allowed.low : 0, guess = unknowns->guesses[j];
        const double number = quasi_random(attempt, j);
        fitting->values[j] = isfinite(allowed.high - allowed.low)
                                 ? low + (allowed.high - low) * (1 + number) / 2
                                 : low + (guess - low) * exp(SCATTER * number);
        if (!fitting_choose_values(fitting))
            fitting->values[j] = guess;
    }
}

/* The attempts are the user's guess balanced, the same with its offsets centred, the guess as it
 * is, and then scattered ones. `fresh` is false if this one would only repeat another. */
static bool make_guess(Fitting *fitting, Balance *balance, size_t attempt, bool *fresh,
                       Error *error)
{
    memcpy(fitting->values, fitting->unknowns.guesses, fitting->unknowns.count * sizeof(double));
    if (attempt > 2)
        scatter(fitting, attempt);
    const bool centred = attempt != 0 && attempt != 2 && balance_centre_offsets(balance);
    *fresh = attempt != 1 || centred;
    const bool balances =
        attempt < 2 || (attempt > 2 && (attempt % 2 || fitting->tracks->inversion.is_direct));
    return !*fresh || !balances || balance_improve(balance, error);
}

/* The best attempt so far. */
typedef struct {
    double *values, *states;
    Misfit misfit;
} Attempt;

static bool try_guesses(Fitting *fitting, Balance *balance, Cut *sample, Attempt *best,
                        Error *error)
{
    const size_t bytes = fitting->unknowns.count * sizeof(double);
    const size_t state_bytes = sample->count * fitting->size * sizeof(double);
    fitting_begin_stage(fitting, SEARCH_SHARE, sample->count);
    for (size_t attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        bool fresh;
        Misfit misfit = {0};

        if (!make_guess(fitting, balance, attempt, &fresh, error))
            return false;
        if (!fresh)
            continue;
        if (!fit_from_data(sample, fitting, &misfit, error))
            return false;
        const double least = attempt ? best->misfit.residual : INFINITY;
        const bool again = misfit.residual < SAME * least && least < SAME * misfit.residual;
        /* Of two equal fits, the earlier is nearer to what the user has in mind. */
        if (attempt == 0 || misfit.residual * sqrt(SAME) < least) {
            best->misfit = misfit;
            memcpy(best->values, fitting->values, bytes);
            memcpy(best->states, sample->states, state_bytes);
        }
        if (misfit.residual < CONVINCING && (misfit.excess < NOISE_ALONE || (again && attempt > 1)))
            break;
    }
    memcpy(fitting->values, best->values, bytes);
    memcpy(sample->states, best->states, state_bytes);
    (void)fitting_choose_values(fitting);
    return true;
}

static void swap_cuts(Cut *one, Cut *other)
{
    const Cut first = *one;
    *one = *other;
    *other = first;
}

static bool find_start(Fitting *fitting, Cut *cut, Misfit *misfit, Error *error)
{
    Cut sample = {0};
    Attempt best = {.values = ARENA_NEW(fitting->arena, double, fitting->unknowns.count),
                    .states = ARENA_NEW(fitting->arena, double, (SAMPLED_PIECES * fitting->size))};
    if (fitting->arena->failed)
        return error_no_memory(error);
    fitting->is_searching = true;
    Balance *balance = balance_create(fitting, error);
    bool done = balance && cut_shortest(cut, fitting, error) &&
                cut_sample(&sample, cut, SAMPLED_PIECES, fitting, error) &&
                try_guesses(fitting, balance, &sample, &best, error);
    if (done && sample.count == cut->count)
        swap_cuts(cut, &sample);
    else if (done)
        done = fit_from_data(cut, fitting, misfit, error);
    fitting->is_searching = false;
    done = done && weights_update(cut, fitting, misfit, error);
    balance_destroy(balance);
    cut_free(&sample);
    return done;
}

static bool drowns_an_unknown(const Cut *cut, const Cut *doubled, size_t count)
{
    for (size_t j = 0; j < count; j++)
        if (cut->distinctness[j] > NO_DISTINCTNESS &&
            doubled->distinctness[j] < fmin(cut->distinctness[j] / DROWNING, MIN_DISTINCTNESS))
            return true;
    return false;
}

static bool is_outgrown(const Cut *doubled, const Misfit *before, const Misfit *after)
{
    const double growth = after->residual / before->residual;
    if (doubled->length <= LONG_PIECE)
        return !(growth <= MAX_GROWTH);
    return !(growth <= MAX_LONG_GROWTH) || after->strays > before->strays + MAX_NEW_STRAYS;
}

/* Pieces that were in the wrong valley may show it only now. With contacts that includes one that
 * starts on the wrong side of an impact. Long pieces of a smooth model fail for other reasons. */
static bool fit_doubled(Cut *doubled, Fitting *fitting, Misfit *misfit, Error *error)
{
    const Misfit before = *misfit;
    if (!refine(doubled, fitting, false, 2, misfit, error))
        return false;
    const bool lost_hold = misfit->strays > before.strays + MAX_NEW_STRAYS;
    const bool suspect = fitting->request->setup->model->description.contact_count
                             ? lost_hold || misfit->residual > sqrt(SAME) * before.residual
                             : lost_hold && doubled->length <= LONG_PIECE;
    bool mended = false;
    return !suspect || (mend_pieces(doubled, fitting, &mended, error) &&
                        refine(doubled, fitting, false, 2, misfit, error));
}

static bool grow(Fitting *fitting, Cut *cut, Cut *doubled, double *kept, Misfit *misfit,
                 bool *outgrown, Error *error)
{
    const size_t bytes = fitting->unknowns.count * sizeof *kept;
    const double most_stages = log2((double)cut->count) + 1;
    for (int stage = 1;; stage++) {

        if (!cut_double(doubled, cut, fitting, error))
            return false;
        if (doubled->count == cut->count || doubled->length > LONGEST_PIECE)
            return true;
        fitting_begin_stage(fitting, SEARCH_SHARE + GROWTH_SHARE * fmin(stage / most_stages, 1),
                            doubled->count);
        Misfit after = *misfit;
        memcpy(kept, fitting->values, bytes);
        if (!fit_doubled(doubled, fitting, &after, error))
            return false;
        *outgrown = is_outgrown(doubled, misfit, &after);
        if (*outgrown || drowns_an_unknown(cut, doubled, fitting->unknowns.count)) {
            memcpy(fitting->values, kept, bytes);
            (void)fitting_choose_values(fitting);
            return weights_update(cut, fitting, misfit, error);
        }
        swap_cuts(cut, doubled);
        *misfit = after;
    }
}

bool search_run(Fitting *fitting, Cut *cut, Misfit *misfit, bool *outgrown, Error *error)
{
    Cut doubled = {0};
    double *kept = ARENA_NEW(fitting->arena, double, fitting->unknowns.count);
    *outgrown = false;
    const bool grown = (kept || error_no_memory(error)) &&
                       find_start(fitting, cut, misfit, error) &&
                       grow(fitting, cut, &doubled, kept, misfit, outgrown, error);
    cut_free(&doubled);
    if (!grown)
        return false;
    fitting_begin_stage(fitting, 1, cut->count);
    weights_mark_wild(fitting);
    const double precision = misfit->residual * fmin(LONG_PIECE / cut->length, 1);
    return fitting_suit_tolerance(fitting, precision, error) &&
           cut_solve(cut, fitting, EXACTLY, error) && weights_update(cut, fitting, misfit, error);
}
