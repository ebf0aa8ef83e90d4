#include "fit/fit.h"

#include <math.h>
#include <string.h>

#include "fit/verdict.h"

static FittedColumn summarise_column(const Channel *channel, const Agreement *agreement,
                                     size_t rows, size_t *lost)
{
    FittedColumn column = {.column = channel->column,
                           .fitted = agreement->fitted,
                           .wild = agreement->wild,
                           .count = channel->count,
                           .spread = fmin(channel->spread, channel->scale)};
    double squares = 0, used = 0;
    for (size_t row = 0; row < rows; row++) {
        const double miss = agreement->fitted[row] - channel->values[row];
        column.wild_count += agreement->wild[row];
        *lost += !isnan(channel->values[row]) && !isfinite(miss);
        if (!agreement->wild[row] && isfinite(miss)) {
            squares += miss * miss;
            used++;
        }
    }
    column.residual = sqrt(squares / used);
    return column;
}

/* A fit in which the simulation fails for most rows is none. */
static bool summarise_file(Fit *fit, const Fitting *fitting, size_t index, Error *error)
{
    const Track *track = &fitting->tracks[index];
    const Record *record = &track->record;
    FittedFile *file = &fit->files[index];
    file->columns = ARENA_NEW(&fit->arena, FittedColumn, record->response_count);
    if (!file->columns)
        return error_no_memory(error);
    size_t lost = 0, count = 0;
    for (size_t c = 0; c < record->response_count; c++) {
        file->columns[file->column_count++] = summarise_column(
            &record->responses[c], &track->agreements[c], record->file->row_count, &lost);
        count += record->responses[c].count;
    }
    const Error *failure = shooter_last_failure(track->shooter);
    const char *cause = failure->kind ? failure->message : "a measured column is undefined";
    if (2 * lost > count)
        return error_set(error, ERROR_FAILED, "the model cannot be simulated along %s: %s",
                         text_string(&record->file->name), cause);
    if (lost)
        text_format(&fit->warnings, "%zu measurements in %s could not be simulated: %s\n", lost,
                    text_string(&record->file->name), cause);
    return true;
}

static bool summarise(Fit *fit, const Fitting *fitting, const Cut *cut, Error *error)
{
    const size_t count = fitting->unknowns.count;
    fit->estimates = ARENA_NEW(&fit->arena, Estimate, count);
    fit->correlations = ARENA_NEW(&fit->arena, double, (count * count));
    fit->files = ARENA_NEW(&fit->arena, FittedFile, fitting->track_count);
    if (fit->arena.failed)
        return error_no_memory(error);
    for (size_t j = 0; j < count; j++)
        fit->estimates[j].value = fitting->values[j];
    fit->piece_count = cut->count;
    for (size_t k = 0; k < cut->count; k++) {
        const FitPiece *piece = &cut->pieces[k];
        fit->piece_length = fmax(fit->piece_length, piece_duration(fitting, piece));
        if (piece->first == 0)
            fit->files[piece->track].start = arena_duplicate(
                &fit->arena, cut->states + k * fitting->size, fitting->size, sizeof(double));
    }
    for (size_t k = 0; k < fitting->track_count; k++)
        if (!summarise_file(fit, fitting, k, error))
            return false;
    return true;
}

static bool conclude(Fit *fit, Fitting *fitting, Cut *cut, Error *error)
{
    Misfit misfit;
    bool outgrown;
    Determination *determinations = ARENA_NEW(&fit->arena, Determination, fitting->unknowns.count);
    if (!determinations)
        return error_no_memory(error);
    if (!search_run(fitting, cut, &misfit, &outgrown, error) ||
        !summarise(fit, fitting, cut, error))
        return false;
    fitting->used_differences = false;
    if (!uncertainty_find(fit, determinations, fitting, cut, error))
        return false;
    fit->by_differences = fitting->used_differences;
    verdict_on_residuals(fit, fitting, cut, &misfit, outgrown);
    (void)fitting_choose_values(fitting);
    return verdict_on_unknowns(fit, fitting, determinations, error) &&
           verdict_on_holds(fit, fitting, cut, error);
}

bool fit_run(Fit *fit, const FitRequest *request, Error *error)
{
    *fit = (Fit){0};
    if (!request->file_count || !request->parameter_count)
        return error_set(error, ERROR_INPUT,
                         "a fit needs measurements, and a parameter to estimate");
    Fitting fitting;
    Cut cut = {0};
    const bool done = fitting_create(&fitting, request, &fit->arena, error) &&
                      conclude(fit, &fitting, &cut, error);
    cut_free(&cut);
    fitting_free(&fitting);
    return done && (!(fit->arena.failed || fit->warnings.failed) || error_no_memory(error));
}

void fit_free(Fit *fit)
{
    text_free(&fit->warnings);
    arena_free(&fit->arena);
    *fit = (Fit){0};
}
