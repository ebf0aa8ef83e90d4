#include "fit/verdict.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

/* As shares of a column's motion. A residual beyond the first is poor, unless it is noise; beyond
 * the second it is poor in any case; and beyond the third, if the pieces are short as well. */
static const double POOR = 0.15, HOPELESS = 0.7, POOR_IN_SHORT_PIECES = 0.02;
/* A residual this many times the noise from row to row is the model's fault. */
static const double BEYOND_NOISE = 2;
static const double MAX_STRAYS = 0.05;
/* Inseparable unknowns that are correlated this much belong to one group. */
static const double LINKED = 0.1;
/* The other way to join an input's rows is told of if it leaves this share of the residual. */
static const double FAR_BETTER = 0.85;
enum { SAMPLED_PIECES = 32 };

static const char *name_of(const Fitting *fitting, size_t unknown)
{
    return unknowns_label(&fitting->unknowns, unknown)->name;
}

static bool is_linked(const Fit *fit, const Determination *determinations, size_t count, size_t j,
                      size_t k)
{
    return determinations[k] == UNKNOWN_INSEPARABLE &&
           fabs(fit->correlations[j * count + k]) > LINKED;
}

/* A group is named at its first member. */
static void name_group(Fit *fit, const Fitting *fitting, const Determination *determinations,
                       size_t j)
{
    const size_t count = fitting->unknowns.count;
    size_t left = 0;
    for (size_t k = 0; k < count; k++)
        if (is_linked(fit, determinations, count, j, k)) {
            if (k < j)
                return;
            left++;
        }
    text_append(&fit->warnings, "the data cannot separate ");
    if (left == 1)
        text_format(&fit->warnings, "%s from the other parameters", name_of(fitting, j));
    for (size_t k = j, all = left; all > 1 && k < count; k++)
        if (is_linked(fit, determinations, count, j, k))
            text_format(&fit->warnings, "%s%s", name_of(fitting, k),
                        --left > 1 ? ", "
                        : left     ? " and "
                                   : "");
    text_append(&fit->warnings, ": other values fit just as well; measure one of them, set it, and "
                                "leave it out of the fit\n");
}

bool verdict_on_unknowns(Fit *fit, const Fitting *fitting, const Determination *determinations,
                         Error *error)
{
    const Unknowns *unknowns = &fitting->unknowns;
    size_t idle = 0;
    for (size_t j = 0; j < unknowns->count; j++) {
        const char *name = name_of(fitting, j);
        const Allowed allowed = unknowns_allowed(unknowns, j, fitting->parameters);
        Estimate *estimate = &fit->estimates[j];
        estimate->at_bound = estimate->value == allowed.low || estimate->value == allowed.high;
        idle += determinations[j] == UNKNOWN_WITHOUT_EFFECT;
        if (determinations[j] == UNKNOWN_WITHOUT_EFFECT) {
            *estimate = (Estimate){unknowns->guesses[j], NAN, false};
            text_format(
                &fit->warnings,
                "%s has no effect on what was measured; leave it out of the fit, measure something "
                "that depends on it, or, if it acts only beyond a threshold, guess a value there\n",
                name);
        } else if (determinations[j] == UNKNOWN_LIKE_THE_START) {
            text_format(
                &fit->warnings,
                "the data cannot separate %s from the start state; set it, and leave it out "
                "of the fit\n",
                name);
        } else if (determinations[j] == UNKNOWN_INSEPARABLE) {
            name_group(fit, fitting, determinations, j);
        } else if (allowed.open && estimate->error > estimate->value - allowed.low) {
            text_format(&fit->warnings,
                        "the data hardly determine %s, whose error is more than its value; set it, "
                        "or record a motion that depends on it more\n",
                        name);
        }
    }
    if (idle < unknowns->count || fit->is_poor)
        return true;
    return error_set(error, ERROR_INPUT, "%.*s", (int)fit->warnings.length - 1,
                     text_string(&fit->warnings));
}

static bool looks_like_degrees(const Channel *channel)
{
    return channel->is_angle && channel->spread > NUMBER_PI && channel->spread < 180;
}

/* The column that the model fits worst, by its own fault. */
typedef struct {
    const Track *track;
    size_t response;
    double share; /* its residual, of its motion; 0 if all are mere noise */
} Worst;

static Worst find_worst(const Fit *fit, const Fitting *fitting, const Misfit *misfit)
{
    Worst worst = {.track = fitting->tracks};
    for (size_t k = 0; k < fitting->track_count; k++)
        for (size_t c = 0; c < fit->files[k].column_count; c++) {
            const Channel *channel = &fitting->tracks[k].record.responses[c];
            const double residual = fit->files[k].columns[c].residual;
            const double share = residual / channel->scale;
            const bool is_fault = residual > BEYOND_NOISE * channel->noise;
            if ((is_fault || misfit->residual > HOPELESS) && share > worst.share)
                worst = (Worst){&fitting->tracks[k], c, share};
        }
    return worst;
}

/* Says how the fit is poor, if it is. */
static bool describe_fault(Fit *fit, const Worst *worst, const char *name, bool short_pieces,
                           const Misfit *misfit)
{
    const Channel *channel = &worst->track->record.responses[worst->response];
    const StrayStretch stretch = weights_find_stretch(worst->track, worst->response);
    const bool mostly_sound =
        worst->track->agreements[worst->response].sigma < POOR * channel->scale;
    const bool too_large = worst->share > POOR;
    Text *out = &fit->warnings;
    if ((too_large || misfit->strays > MAX_STRAYS) && mostly_sound && stretch.count) {
        text_format(out,
                    "the fit is poor from t = %s to %s, where the model does not follow %s; if the "
                    "motion was disturbed there, leave that out with --from or --time, or else ",
                    number_rounded(stretch.from, 4).text, number_rounded(stretch.to, 4).text, name);
    } else if (too_large) {
        text_format(out, "the fit is poor: the residual of %s is %s%% of its motion; ", name,
                    number_fixed(100 * worst->share, 0).text);
    } else if (short_pieces && worst->share > POOR_IN_SHORT_PIECES) {
        text_format(out, "the fit is poor: the model follows the data for only %s s at a time; ",
                    number_rounded(fit->piece_length, 2).text);
    } else {
        return false;
    }
    return true;
}

void verdict_on_residuals(Fit *fit, const Fitting *fitting, const Cut *cut, const Misfit *misfit,
                          bool outgrown)
{
    const Worst worst = find_worst(fit, fitting, misfit);
    const Channel *channel = &worst.track->record.responses[worst.response];
    const char *name = column_label(fitting->request->setup->model, channel->column).name;
    fit->is_poor = describe_fault(fit, &worst, name, outgrown && cut->length < PERIOD, misfit);
    if (!fit->is_poor)
        return;
    text_append(&fit->warnings,
                "check the columns' units, signs and zeros, that nothing held or pushed the "
                "apparatus, and whether the model lacks something; or start from a better guess\n");
    if (fitting->track_count > 1)
        text_format(&fit->warnings, "it is worst in %s\n",
                    text_string(&worst.track->record.file->name));
    if (worst.share > HOPELESS && looks_like_degrees(channel))
        text_format(&fit->warnings,
                    "if %s is in degrees, convert it, as in --column '%s=$2*1deg'\n", name, name);
}

static bool refit(Fitting *fitting, const Cut *cut, double *residual, Error *error)
{
    Cut sample = {0};
    Misfit misfit = {0};
    const bool done = cut_sample(&sample, cut, SAMPLED_PIECES, fitting, error) &&
                      cut_solve(&sample, fitting, (Stopping){5, 1, 0.01}, error) &&
                      weights_update(&sample, fitting, &misfit, error);
    *residual = misfit.residual;
    cut_free(&sample);
    return done;
}

/* Gives each track a shooter for which one input joins its rows the other way. */
static bool flip_input(Fitting *fitting, size_t column, Error *error)
{
    for (Track *track = fitting->tracks; track < fitting->tracks + fitting->track_count; track++) {
        Measurements file = *track->record.file;
        file.series =
            arena_duplicate(fitting->arena, file.series, file.series_count, sizeof *file.series);
        if (!file.series)
            return error_no_memory(error);
        for (MeasuredSeries *series = file.series; series < file.series + file.series_count;
             series++)
            if (series->column == column)
                series->role = series->role == MEASURED_HELD_INPUT ? MEASURED_LINEAR_INPUT
                                                                   : MEASURED_HELD_INPUT;
        if (!fitting_renew_shooter(fitting, track, &file, error))
            return false;
    }
    return true;
}

static void advise_hold(Fit *fit, const Fitting *fitting, size_t column, double share)
{
    const char *name = column_label(fitting->request->setup->model, column).name;
    const bool held =
        measurements_find(fitting->tracks->record.file, column)->role == MEASURED_HELD_INPUT;
    text_format(
        &fit->warnings,
        "the residual is %s%% smaller if %s is taken as %s between rows; if it was, %s --hold %s\n",
        number_fixed(100 * (1 - share), 0).text, name, held ? "linear" : "held",
        held ? "leave out" : "add", name);
}

/* The result keeps the fitted values that it has, so further simulations need room of their own. */
static bool detach_fitted_values(const Fitting *fitting, Error *error)
{
    for (Track *track = fitting->tracks; track < fitting->tracks + fitting->track_count; track++) {
        Record *record = &track->record;
        for (size_t c = 0; c < record->response_count; c++)
            track->agreements[c].fitted =
                ARENA_NEW(&record->arena, double, record->file->row_count);
        if (record->arena.failed)
            return error_no_memory(error);
    }
    return true;
}

bool verdict_on_holds(Fit *fit, Fitting *fitting, const Cut *cut, Error *error)
{
    const Record *record = &fitting->tracks->record;
    if (record->input_count == 0)
        return true;
    double own, other;
    if (!detach_fitted_values(fitting, error) || !refit(fitting, cut, &own, error))
        return false;
    for (size_t k = 0; k < record->input_count; k++) {
        if (!flip_input(fitting, record->inputs[k].column, error) ||
            !refit(fitting, cut, &other, error))
            return false;
        if (other < FAR_BETTER * own)
            advise_hold(fit, fitting, record->inputs[k].column, other / own);
    }
    return true;
}
