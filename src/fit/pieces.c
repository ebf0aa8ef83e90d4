#include "fit/pieces.h"

#include <math.h>
#include <string.h>

#include "fit/differences.h"

/* In time scales: a quarter of a swing, and more where the columns do not show the whole state. */
static const double SHORTEST = 3, SHORTEST_INDIRECT = 6;
/* A piece has at least this many measurements of each column for each entry of its state that the
 * column has to show. */
enum { MEASUREMENTS_PER_ENTRY = 3, RUN_OF_PIECES = 8 };

typedef struct {
    Fitting *fitting;
    const Cut *cut;
} Shooting;

typedef struct {
    const Track *track;
    const FitPiece *piece;
    double *normals;
    size_t width, parts;
} Tally;

void cut_free(Cut *cut)
{
    arena_free(&cut->arena);
    *cut = (Cut){0};
}

static bool cut_reserve(Cut *cut, size_t most, double length, const Fitting *fitting, Error *error)
{
    cut_free(cut);
    cut->length = length;
    cut->pieces = ARENA_NEW(&cut->arena, FitPiece, most);
    cut->states = ARENA_NEW(&cut->arena, double, (most * fitting->size));
    cut->distinctness = ARENA_NEW(&cut->arena, double, fitting->unknowns.count);
    return !cut->arena.failed || error_no_memory(error);
}

static double *state_of(const Cut *cut, const Fitting *fitting, size_t index)
{
    return cut->states + index * fitting->size;
}

static void copy_piece(Cut *to, const Cut *from, size_t index, const Fitting *fitting)
{
    memcpy(state_of(to, fitting, to->count), state_of(from, fitting, index),
           fitting->size * sizeof(double));
    to->pieces[to->count++] = from->pieces[index];
}

double piece_duration(const Fitting *fitting, const FitPiece *piece)
{
    const double *times = fitting->tracks[piece->track].record.file->times;
    return times[piece->end - 1] - times[piece->first];
}

/* Where a piece that starts at a row has both its length and its measurements; 0 if nowhere. */
static size_t find_end(const Record *record, size_t first, double duration, size_t least)
{
    const Measurements *file = record->file;
    size_t count = 0;
    for (size_t row = first; row < file->row_count; row++) {
        if (count >= least && file->times[row] - file->times[first] >= duration)
            return row;
        count += record_count(record, row, row + 1);
    }
    return count >= least ? file->row_count : 0;
}

static void cut_track(Cut *cut, const Fitting *fitting, size_t track, size_t least)
{
    const Record *record = &fitting->tracks[track].record;
    const size_t rows = record->file->row_count;
    for (size_t first = 0; first < rows;) {
        const size_t end = find_end(record, first, cut->length * record->time_scale, least);
        if (end || !first)
            cut->pieces[cut->count++] = (FitPiece){track, first, 0};
        first = cut->pieces[cut->count - 1].end = end ? end : rows;
    }
}

bool cut_shortest(Cut *cut, const Fitting *fitting, Error *error)
{
    const size_t least = MEASUREMENTS_PER_ENTRY * fitting->size;

    double length = SHORTEST;
    size_t most = 0;
    for (size_t k = 0; k < fitting->track_count; k++) {
        const Record *record = &fitting->tracks[k].record;
        if (!fitting->tracks[k].inversion.is_direct)
            length = SHORTEST_INDIRECT;
        most += 2 + (size_t)(record->duration / (SHORTEST * record->time_scale));
    }
    if (!cut_reserve(cut, most, length, fitting, error))
        return false;
    for (size_t k = 0; k < fitting->track_count; k++)
        cut_track(cut, fitting, k, least);
    return true;
}

bool cut_sample(Cut *sample, const Cut *cut, size_t most, const Fitting *fitting, Error *error)
{
    const size_t count = cut->count < most ? cut->count : most;
    const size_t runs = (count + RUN_OF_PIECES - 1) / RUN_OF_PIECES;
    if (!cut_reserve(sample, count, cut->length, fitting, error))
        return false;
    for (size_t k = 0; k < count; k++)
        copy_piece(sample, cut, k + k / RUN_OF_PIECES * (cut->count - count) / runs, fitting);
    return true;
}

/* A long pause in a file is no piece of motion. */
static bool can_join(const Fitting *fitting, const FitPiece *first, const FitPiece *second,
                     double length)
{
    const Record *record = &fitting->tracks[first->track].record;
    const double *times = record->file->times;
    return first->track == second->track && first->end == second->first &&
           times[second->first] - times[first->end - 1] <=
               fmax(length * record->time_scale, piece_duration(fitting, first));
}

bool cut_double(Cut *doubled, const Cut *cut, const Fitting *fitting, Error *error)
{
    if (!cut_reserve(doubled, cut->count, 2 * cut->length, fitting, error))
        return false;
    for (size_t k = 0; k < cut->count; k++) {
        copy_piece(doubled, cut, k, fitting);
        if (k + 1 < cut->count &&
            can_join(fitting, &cut->pieces[k], &cut->pieces[k + 1], cut->length))
            doubled->pieces[doubled->count - 1].end = cut->pieces[++k].end;
    }
    return true;
}

bool piece_guess_state(Fitting *fitting, const FitPiece *piece, double *state, Error *error)
{
    Track *track = &fitting->tracks[piece->track];
    return inversion_find(&track->inversion, track->record.file->times[piece->first], state, error);
}

bool cut_guess_states(Cut *cut, Fitting *fitting, Error *error)
{
    for (size_t k = 0; k < cut->count; k++) {
        const FitPiece *piece = &cut->pieces[k];
        double *state = state_of(cut, fitting, k);
        memcpy(state, k && piece->first ? state - fitting->size : fitting->request->setup->start,
               fitting->size * sizeof *state);
        if (!piece_guess_state(fitting, piece, state, error) || !fitting_poll(fitting, error))
            return false;
    }
    return true;
}

static void tally_row(void *context, size_t row, const double *values, const double *derivatives)
{
    const Tally *tally = context;
    const FitPiece *piece = tally->piece;
    const size_t part =
        tally->parts > 1 ? (row - piece->first) * tally->parts / (piece->end - piece->first) : 0;
    double *normal = tally->normals + part * normal_length(tally->width);
    for (size_t c = 0; c < tally->track->record.response_count; c++) {
        const Channel *channel = &tally->track->record.responses[c];
        const Agreement *agreement = &tally->track->agreements[c];
        if (!isnan(channel->values[row]) && !agreement->wild[row])
            normal_add(normal, tally->width,
                       channel_difference(channel, values[c], channel->values[row]),
                       derivatives + c * tally->width, agreement->sigma);
    }
}

bool piece_evaluate(Fitting *fitting, const FitPiece *piece, const Block *block, size_t parts,
                    Error *error)
{
    const Track *track = &fitting->tracks[piece->track];
    Tally tally = {track, piece, block->normal, fitting->width, parts};
    const Shot shot = {.first = piece->first,
                       .end = piece->end,
                       .state = block->state,
                       .tangent = block->tangent,
                       .differentiates = true,
                       .on_row = tally_row,
                       .context = &tally};
    fitting->stage.shots++;
    if (!fitting_poll(fitting, error))
        return false;
    const ShotStatus status = shooter_shoot(track->shooter, &shot, error);
    if (status != SHOT_INEXACT)
        return status == SHOT_DONE;
    fitting->used_differences = true;
    memset(block->normal, 0, parts * normal_length(fitting->width) * sizeof(double));
    return differences_shoot(track->shooter, &fitting->unknowns, &track->record, &shot, error);
}

static void choose(void *context, const double *parameters)
{
    fitting_choose(((Shooting *)context)->fitting, parameters);
}

static bool evaluate(void *context, size_t index, const Block *block, Error *error)
{
    const Shooting *shooting = context;
    return piece_evaluate(shooting->fitting, &shooting->cut->pieces[index], block, 1, error);
}

static BlockProblem problem_of(Shooting *shooting)
{
    const Model *model = shooting->fitting->request->setup->model;
    return (BlockProblem){.unknowns = &shooting->fitting->unknowns,
                          .block_count = shooting->cut->count,
                          .size = shooting->fitting->size,
                          .constrained =
                              model->description.constraint_count || terms_layout(model).rows,
                          .choose = choose,
                          .evaluate = evaluate,
                          .context = shooting,
                          .distinctness = shooting->cut->distinctness};
}

bool cut_solve(Cut *cut, Fitting *fitting, Stopping stopping, Error *error)
{
    Shooting shooting = {fitting, cut};
    const BlockProblem problem = problem_of(&shooting);
    return solver_run(&problem, stopping, fitting->values, cut->states, error);
}

bool cut_settle(Cut *cut, Fitting *fitting, size_t index, double *state, double *cost, Error *error)
{
    static const Stopping stopping = {10, 0.1, 0.02};
    Shooting shooting = {fitting, cut};
    const BlockProblem problem = problem_of(&shooting);
    return solver_settle(&problem, stopping, index, state, cost, error);
}

static void keep_row(void *context, size_t row, const double *values, const double *derivatives)
{
    (void)derivatives;
    const Track *track = context;
    for (size_t c = 0; c < track->record.response_count; c++) {
        const Channel *channel = &track->record.responses[c];
        const double measured = channel->values[row];
        track->agreements[c].fitted[row] =
            isnan(measured) ? values[c]
                            : measured + channel_difference(channel, values[c], measured);
    }
}

bool cut_simulate(Cut *cut, Fitting *fitting, Error *error)
{
    for (size_t k = 0; k < cut->count; k++) {
        const FitPiece *piece = &cut->pieces[k];
        Track *track = &fitting->tracks[piece->track];
        const Shot shot = {.first = piece->first,
                           .end = piece->end,
                           .state = state_of(cut, fitting, k),
                           .on_row = keep_row,
                           .context = track};
        if (!fitting_poll(fitting, error) ||
            shooter_shoot(track->shooter, &shot, error) != SHOT_DONE)
            return false;
    }
    return true;
}
