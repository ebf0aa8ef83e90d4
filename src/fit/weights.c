#include "fit/weights.h"

#include <math.h>
#include <stdlib.h>

#include "base/quantile.h"

/* A median would take the quiet end of a decay for the whole. Nine normal values in ten lie within
 * this many standard deviations. */
static const double SHARE = 0.9, SHARE_WIDTH = 1.645;
/* During the search the sound pieces set the weights, even if they are few. This many times that
 * share of normal values is a little more than nine in ten. */
static const double SEARCH_SHARE = 0.3, SEARCH_WIDTH = 5;
/* In standard deviations: normal noise gets so far once in two million rows. */
static const double FAR = 5;
enum { NEIGHBOURS = 12, WINDOW = 2 * NEIGHBOURS };

typedef struct {
    double rows, log_residual, log_excess, strays;
} Sums;

static double miss_at(const Channel *channel, const Agreement *agreement, size_t row)
{
    const double miss = fabs(agreement->fitted[row] - channel->values[row]);
    return isnan(miss) ? INFINITY : miss;
}

static size_t gather_misses(const Cut *cut, const Fitting *fitting, size_t track, size_t response,
                            double *misses)
{
    const Channel *channel = &fitting->tracks[track].record.responses[response];
    const Agreement *agreement = &fitting->tracks[track].agreements[response];
    size_t count = 0;
    for (const FitPiece *piece = cut->pieces; piece < cut->pieces + cut->count; piece++)
        for (size_t row = piece->first; piece->track == track && row < piece->end; row++)
            if (!isnan(channel->values[row]) && !channel->spikes[row])
                misses[count++] = miss_at(channel, agreement, row);
    return count;
}

/* The start states and the unknowns take up some of the noise, so residuals understate it. */
static double understatement(const Cut *cut, const Fitting *fitting, size_t track, double *room)
{
    const Description *description = &fitting->request->setup->model->description;
    double measurements = 0, taken = (double)fitting->unknowns.count / (double)fitting->track_count;
    const double freedoms =
        fmax((double)fitting->size - 2 * (double)description->constraint_count, 2);
    for (size_t c = 0; c < fitting->tracks[track].record.response_count; c++)
        measurements += (double)gather_misses(cut, fitting, track, c, room);
    for (size_t k = 0; k < cut->count; k++)
        taken += cut->pieces[k].track == track ? freedoms : 0;
    return sqrt(measurements / fmax(measurements - taken, 1));
}

static void weigh_track(const Cut *cut, Fitting *fitting, size_t track, double *misses, Sums *sums)
{
    const Record *record = &fitting->tracks[track].record;
    const double factor = understatement(cut, fitting, track, misses) / SHARE_WIDTH;
    for (size_t c = 0; c < record->response_count; c++) {
        const Channel *channel = &record->responses[c];
        const size_t count = gather_misses(cut, fitting, track, c, misses);
        if (!count)
            continue;
        const double size = fmin(factor * quantile(misses, count, SHARE), 1e6 * channel->scale);
        const double sigma = fmax(size, channel->least_noise);
        const double lenient = SEARCH_WIDTH * factor * quantile(misses, count, SEARCH_SHARE);
        const double wanted =
            fitting->is_searching ? fmin(sigma, fmax(lenient, channel->noise)) : sigma;
        fitting->tracks[track].agreements[c].sigma = fmin(wanted, 2 * channel->scale);
        sums->rows += (double)count;
        sums->log_residual += (double)count * log(sigma / channel->scale);
        sums->log_excess += (double)count * log(fmax(sigma / channel->noise, 1));
        for (size_t i = 0; i < count; i++)
            sums->strays += misses[i] > FAR * sigma;
    }
}

bool weights_update(Cut *cut, Fitting *fitting, Misfit *misfit, Error *error)
{
    if (!cut_simulate(cut, fitting, error))
        return false;
    Sums sums = {0};
    for (size_t k = 0; k < fitting->track_count; k++) {
        double *misses = malloc(fitting->tracks[k].record.file->row_count * sizeof *misses);
        if (!misses)
            return error_no_memory(error);
        weigh_track(cut, fitting, k, misses, &sums);
        free(misses);
    }
    *misfit = (Misfit){exp(sums.log_residual / sums.rows), exp(sums.log_excess / sums.rows),
                       sums.strays / sums.rows};
    return true;
}

/* A stretch that the model fails to follow is not wild: it tells against the model. */
static bool stands_out(const Channel *channel, const Agreement *agreement, size_t row, size_t rows)
{
    double misses[WINDOW + 1];
    size_t count = 0;
    for (size_t i = row + 1; i-- > 0 && count <= NEIGHBOURS;)
        if (!isnan(channel->values[i]))
            misses[count++] = miss_at(channel, agreement, i);
    for (size_t i = row + 1; i < rows && count <= WINDOW; i++)
        if (!isnan(channel->values[i]))
            misses[count++] = miss_at(channel, agreement, i);
    return count && miss_at(channel, agreement, row) > FAR * quantile(misses, count, 0.5);
}

void weights_mark_wild(Fitting *fitting)
{
    for (Track *track = fitting->tracks; track < fitting->tracks + fitting->track_count; track++)
        for (size_t c = 0; c < track->record.response_count; c++) {
            const Channel *channel = &track->record.responses[c];
            const Agreement *agreement = &track->agreements[c];
            const size_t rows = track->record.file->row_count;
            for (size_t row = 0; row < rows; row++) {
                agreement->wild[row] = !isnan(channel->values[row]) &&
                                       miss_at(channel, agreement, row) > FAR * agreement->sigma &&
                                       stands_out(channel, agreement, row, rows);
            }
        }
}

StrayStretch weights_find_stretch(const Track *track, size_t response)
{
    const Channel *channel = &track->record.responses[response];
    const Agreement *agreement = &track->agreements[response];
    const Measurements *file = track->record.file;
    StrayStretch longest = {0}, stretch = {0};
    size_t sound = NEIGHBOURS + 1; /* since the last stray */
    for (size_t row = 0; row < file->row_count; row++) {
        if (isnan(channel->values[row]))
            continue;
        if (miss_at(channel, agreement, row) <= FAR * agreement->sigma) {
            sound++;
            continue;
        }
        if (sound > NEIGHBOURS)
            stretch = (StrayStretch){.from = file->times[row]};
        stretch.to = file->times[row];
        sound = 0;
        stretch.count += !agreement->wild[row];
        if (stretch.count && stretch.count >= longest.count)
            longest = stretch;
    }
    return longest;
}
