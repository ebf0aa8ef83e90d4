#include "fit/fitting.h"

#include <string.h>

#include "expr/calculus.h"

/* The method's error adds up along a piece, and noise averages out, so the tolerance is a small
 * share of the residual. */
static const double FIRST_TOLERANCE = 1e-8, TOLERANCE_SHARE = 1e-6;

/* The rows of a file must say more than its start state and the unknowns can take up. */
static bool check_record(const Fitting *fitting, const Record *record, Error *error)
{
    const char *name = text_string(&record->file->name);
    size_t numbers = 0;
    bool moves = false;
    for (size_t c = 0; c < record->response_count; c++) {
        numbers += record->responses[c].count;
        moves |= record->responses[c].spread > 0;
    }
    if (!record->response_count)
        return error_set(error, ERROR_INPUT,
                         "%s gives only inputs, and no motion to match; name a measured column of "
                         "the model, as in --column '%s=$2'",
                         name, column_label(fitting->request->setup->model, 1).name);
    if (numbers < 2 * fitting->width || record->file->row_count < 3)
        return error_set(error, ERROR_INPUT,
                         "%s has too few rows: %zu measurements, where the start state and %zu "
                         "parameter%s need at least %zu; use a longer record, or fit fewer "
                         "parameters",
                         name, numbers, fitting->unknowns.count,
                         fitting->unknowns.count == 1 ? "" : "s", 2 * fitting->width);
    if (!moves && fitting->request->file_count == 1)
        return error_set(error, ERROR_INPUT,
                         "nothing moves in %s; check the columns, and --from and --time", name);
    return true;
}

static bool check_columns(const Track *track, Error *error)
{
    const System *system = track->inversion.system;
    const Model *model = track->inversion.unknowns->setup->model;
    for (size_t c = 0; c < track->record.response_count; c++) {
        const size_t column = track->record.responses[c].column;
        if (expr_depends_on(system->graph, system->columns[column],
                            system->arguments[system->at.work]))
            return error_set(error, ERROR_INPUT,
                             "%s cannot be fitted, since the work done depends on all that went "
                             "before; leave that column out, or declare it as a `state`",
                             column_label(model, column).name);
    }
    return true;
}

bool fitting_renew_shooter(const Fitting *fitting, Track *track, const Measurements *file,
                           Error *error)
{
    shooter_destroy(track->shooter);
    track->shooter =
        shooter_create(&fitting->options, &track->record, file, fitting->tolerance, error);
    return track->shooter != NULL;
}

static bool create_track(Fitting *fitting, Track *track, const Measurements *file, Error *error)
{
    Record *record = &track->record;
    if (!record_create(record, fitting->request->setup->model, file, error) ||
        !check_record(fitting, record, error) ||
        !inversion_create(&track->inversion, &fitting->options, record, error) ||
        !check_columns(track, error))
        return false;
    track->agreements = ARENA_NEW(fitting->arena, Agreement, record->response_count);
    for (size_t c = 0; track->agreements && c < record->response_count; c++)
        track->agreements[c] = (Agreement){record->responses[c].scale,
                                           ARENA_NEW(fitting->arena, double, file->row_count),
                                           ARENA_NEW(fitting->arena, bool, file->row_count)};
    if (fitting->arena->failed)
        return error_no_memory(error);
    return fitting_renew_shooter(fitting, track, file, error);
}

bool fitting_create(Fitting *fitting, const FitRequest *request, Arena *arena, Error *error)
{
    const Description *description = &request->setup->model->description;
    const size_t count = request->parameter_count;
    *fitting = (Fitting){.request = request,
                         .arena = arena,
                         .tolerance = FIRST_TOLERANCE,
                         .options = {&fitting->unknowns, request->compiler},
                         .tracks = ARENA_NEW(arena, Track, request->file_count),
                         .size = description->variable_count,
                         .width = description->variable_count + count,
                         .values = ARENA_NEW(arena, double, count),
                         .parameters = ARENA_NEW(arena, double, description->parameter_count)};
    if (arena->failed)
        return error_no_memory(error);
    if (!unknowns_create(&fitting->unknowns, request->setup, request->parameters, count, error))
        return false;
    memcpy(fitting->values, fitting->unknowns.guesses, count * sizeof(double));
    for (size_t k = 0; k < request->file_count; k++)
        if (!create_track(fitting, &fitting->tracks[fitting->track_count++], &request->files[k],
                          error))
            return false;
    return true;
}

void fitting_free(Fitting *fitting)
{
    for (size_t k = 0; k < fitting->track_count; k++) {
        shooter_destroy(fitting->tracks[k].shooter);
        inversion_free(&fitting->tracks[k].inversion);
        record_free(&fitting->tracks[k].record);
    }
    unknowns_free(&fitting->unknowns);
}

void fitting_choose(const Fitting *fitting, const double *parameters)
{
    const size_t count = fitting->request->setup->model->description.parameter_count;
    for (size_t k = 0; k < fitting->track_count; k++) {
        inversion_choose(&fitting->tracks[k].inversion, parameters);
        memcpy(shooter_parameters(fitting->tracks[k].shooter), parameters,
               count * sizeof *parameters);
    }
}

bool fitting_choose_values(const Fitting *fitting)
{
    if (!unknowns_expand(&fitting->unknowns, fitting->values, fitting->parameters))
        return false;
    fitting_choose(fitting, fitting->parameters);
    return true;
}

bool fitting_suit_tolerance(Fitting *fitting, double residual, Error *error)
{
    if (TOLERANCE_SHARE * residual > fitting->tolerance / 10)
        return true;
    fitting->tolerance = TOLERANCE_SHARE * residual;
    for (Track *track = fitting->tracks; track < fitting->tracks + fitting->track_count; track++)
        if (!fitting_renew_shooter(fitting, track, track->record.file, error))
            return false;
    (void)fitting_choose_values(fitting);
    return true;
}

static double share_done(const FitStage *stage)
{
    if (stage->shots == 0)
        return stage->from;
    return stage->from +
           (stage->to - stage->from) * stage->shots / (stage->shots + stage->usual_shots);
}

void fitting_begin_stage(Fitting *fitting, double end, size_t piece_count)
{
    const double shots_of_a_piece = 20;
    fitting->stage = (FitStage){.from = share_done(&fitting->stage),
                                .to = end,
                                .usual_shots = shots_of_a_piece * (double)piece_count};
}

bool fitting_poll(const Fitting *fitting, Error *error)
{
    const FitRequest *request = fitting->request;
    if (request->on_progress &&
        !request->on_progress(request->context, share_done(&fitting->stage), fitting->values))
        return error_set(error, ERROR_FAILED, "the fit was cancelled");
    return true;
}
