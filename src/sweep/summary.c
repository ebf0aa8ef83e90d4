#include "sweep/summary.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "study/lyapunov.h"

/* An angle that goes round repeats only in its sine, so it is followed both ways. */
enum { ITSELF, SINE, VIEW_COUNT };

struct Summary {
    SummarySpec spec;
    Sim *sim;
    double reached;
    Statistic totalled[MAX_STATISTICS];
    Tally totals;
    SwingRecord *swings[MAX_STATISTICS][VIEW_COUNT];
    bool reads_steps;
    double row[];
};

static bool start_statistic(Summary *summary, size_t i, size_t *totalled)
{
    const Statistic *statistic = &summary->spec.statistics[i];
    summary->reads_steps |= statistic->kind != STATISTIC_LYAPUNOV;
    if (statistic_is_total(statistic))
        summary->totalled[(*totalled)++] = *statistic;
    if (statistic->kind != STATISTIC_PERIOD)
        return true;
    const Model *model = sim_setup(summary->sim)->model;
    const bool is_angle = column_is_angle(model, statistic->column) ||
                          strcmp(column_label(model, statistic->column).unit, "rad") == 0;
    const size_t views = is_angle ? VIEW_COUNT : 1;
    for (size_t view = 0; view < views; view++)
        if (!(summary->swings[i][view] = swings_create()))
            return false;
    return true;
}

Summary *summary_create(const SummarySpec *spec, Sim *sim, Error *error)
{
    const size_t width = columns_of(sim_setup(sim)->model).count;
    Summary *summary = calloc(1, sizeof *summary + width * sizeof(double));
    bool started = summary != NULL;
    size_t totalled = 0;
    if (started) {
        summary->spec = *spec;
        summary->sim = sim;
        summary->reached = sim_time(sim);
    }
    for (size_t i = 0; started && i < spec->count; i++)
        started = start_statistic(summary, i, &totalled);
    if (!started) {
        summary_destroy(summary);
        (void)error_no_memory(error);
        return NULL;
    }
    tally_start(&summary->totals, summary->totalled, totalled);
    return summary;
}

void summary_destroy(Summary *summary)
{
    for (size_t i = 0; summary && i < summary->spec.count; i++)
        for (size_t view = 0; view < VIEW_COUNT; view++)
            swings_destroy(summary->swings[i][view]);
    free(summary);
}

/* It goes a step at a time, so that each piece is smooth and can be read. It stops just short of
 * the end, because a step can no longer be read once a controller has ticked there. */
Leg summary_next_leg(const Summary *summary, size_t most_steps)
{
    const SummarySpec *spec = &summary->spec;
    const double last_read = nextafter(spec->end, 0);
    if (!summary->reads_steps || summary->reached >= last_read)
        return (Leg){spec->end, most_steps};
    return summary->reached < spec->from ? (Leg){spec->from, most_steps} : (Leg){last_read, 1};
}

static bool peek(void *sim, double time, double *row, Error *error)
{
    return sim_peek_row(sim, time, row, error);
}

bool summary_follow(Summary *summary, Error *error)
{
    const SummarySpec *spec = &summary->spec;
    const Piece piece = {summary->reached, sim_time(summary->sim), peek, summary->sim,
                         summary->row};
    summary->reached = piece.to;
    if (piece.from < spec->from || piece.to - piece.from <= DBL_EPSILON * piece.to)
        return true;
    for (size_t i = 0; i < spec->count; i++)
        for (size_t view = 0; view < VIEW_COUNT && summary->swings[i][view]; view++)
            if (!tally_swings(summary->swings[i][view], spec->statistics[i].column, view == SINE,
                              &piece, spec->spacing, error))
                return false;
    return summary->totals.count == 0 || tally_add(&summary->totals, &piece, spec->spacing, error);
}

static double find_period(const Summary *summary, size_t i, Text *remarks)
{
    SwingRecord *const *swings = summary->swings[i];
    Text remark = {0}, of_sine = {0};
    double period = swings_period(swings[ITSELF], &remark);
    if (swings[SINE] && swings_range(swings[ITSELF]) > 2 * NUMBER_PI) {
        /* An angle may wobble several times before it is back in the same place. */
        const double round_trip = swings_period(swings[SINE], &of_sine);
        if (isnan(period) || round_trip > 1.5 * period) {
            period = round_trip;
            text_clear(&remark);
            text_append(&remark, text_string(&of_sine));
        }
    }
    const Model *model = sim_setup(summary->sim)->model;
    const char *name = column_label(model, summary->spec.statistics[i].column).name;
    if (isnan(period))
        text_format(remarks, "period_%s is empty: ", name);
    if (remark.length > 0)
        text_format(remarks, "%s %s\n", name, text_string(&remark));
    remarks->failed |= remark.failed || of_sine.failed;
    text_free(&of_sine);
    text_free(&remark);
    return period;
}

static void judge_exponent(const LyapunovSpectrum *spectrum, Text *remarks)
{
    const Exponent *largest = spectrum->exponents;
    if (spectrum->is_unresolved)
        text_append(remarks, "lyapunov may be wrong: the step is too long for some exponent\n");
    else if (spectrum->may_miss_jumps)
        text_append(remarks, "lyapunov leaves out any jumps of the forces with the state\n");
    else if (fabs(largest->value) <= 2 * largest->uncertainty)
        text_format(remarks, "lyapunov cannot be told from 0: its uncertainty is %.2g\n",
                    largest->uncertainty);
}

static double find_exponent(const Summary *summary, double end, Text *remarks)
{
    const SummarySpec *spec = &summary->spec;
    const LyapunovRequest request = {spec->from, end, 1, spec->compiler, spec->meter};
    LyapunovSpectrum spectrum = {0};
    Error reason;
    double exponent = NAN;
    if (end <= spec->from) {
        text_append(remarks, "lyapunov is empty: the run ends at --from\n");
    } else if (lyapunov_compute(&spectrum, sim_setup(summary->sim), &request, &reason)) {
        exponent = spectrum.exponents[0].value;
        judge_exponent(&spectrum, remarks);
    } else {
        text_format(remarks, "lyapunov is empty: %s\n", reason.message);
    }
    spectrum_free(&spectrum);
    return exponent;
}

bool summary_finish(Summary *summary, const double *last_row, double *values, Text *remarks,
                    Error *error)
{
    const SummarySpec *spec = &summary->spec;
    double totals[MAX_STATISTICS];
    tally_finish(&summary->totals, last_row[0] - spec->from, last_row, totals);
    for (size_t i = 0, totalled = 0; i < spec->count; i++) {
        if (statistic_is_total(&spec->statistics[i]))
            values[i] = totals[totalled++];
        else if (last_row[0] < spec->from)
            values[i] = NAN;
        else if (spec->statistics[i].kind == STATISTIC_PERIOD)
            values[i] = find_period(summary, i, remarks);
        else
            values[i] = find_exponent(summary, last_row[0], remarks);
    }
    return !remarks->failed || error_no_memory(error);
}
