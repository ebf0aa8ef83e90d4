#include "study/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/number.h"
#include "sim/sim.h"

/* The second run must round differently. Taylor series at two tolerances would not, in free flight.
 */
static const Integration exact = {.tolerance = 1e-16};
static const Integration second_opinion = {.method = &method_dop853, .tolerance = 1e-15};

enum { MAX_SHORTENINGS = 12 };

typedef struct {
    Sim *sim;
    Columns columns;
    double *row;
} Run;

static bool run_start(Run *run, const ReferenceRun *reference, Integration integration,
                      Error *error)
{
    *run = (Run){.columns = columns_of(reference->setup->model)};
    Setup *setup = setup_copy(reference->setup, error);
    if (!setup)
        return false;
    setup->integration = integration;
    run->sim = sim_create(
        setup, &(SimOptions){.compiler = reference->compiler, .duration = reference->duration},
        error);
    setup_destroy(setup);
    if (run->sim)
        sim_require_outputs(run->sim, NULL, 0);
    run->row = calloc(run->columns.count, sizeof *run->row);
    return run->sim && (run->row || error_no_memory(error));
}

static void run_free(Run *run)
{
    sim_destroy(run->sim);
    free(run->row);
}

static bool run_to_sample(Run *run, const ReferenceRun *reference, size_t sample, Error *error)
{
    meter_report(reference->meter, (double)sample / COMPARE_SAMPLES);
    double time = reference->duration * (double)sample / COMPARE_SAMPLES;
    return sim_advance(run->sim, time, SIZE_MAX, error) == SIM_REACHED &&
           sim_read_row(run->sim, run->row, error);
}

static size_t state_size(const ReferenceRun *reference)
{
    return reference->setup->model->description.variable_count;
}

static double distance(const ReferenceRun *reference, size_t sample, const Run *run)
{
    size_t size = state_size(reference);
    double largest = 0;
    for (size_t i = 0; i < size; i++)
        largest = fmax(
            largest, fabs(run->row[run->columns.state + i] - reference->states[sample * size + i]));
    return largest;
}

/* Stores the samples for as long as the second run agrees, and counts them. */
static bool run_both(ReferenceRun *reference, Run *run, Run *second, size_t *trusted, Error *error)
{
    size_t size = state_size(reference);
    reference->method = sim_method(run->sim);
    reference->uncertainty = reference->size = 0;
    for (*trusted = 0; *trusted <= COMPARE_SAMPLES; ++*trusted) {
        if (!run_to_sample(run, reference, *trusted, error) ||
            !run_to_sample(second, reference, *trusted, error))
            return error_prefix(error, "the reference run failed: ");
        double *state = &reference->states[*trusted * size];
        memcpy(state, &run->row[run->columns.state], size * sizeof *state);
        for (size_t i = 0; i < size; i++)
            reference->size = fmax(reference->size, fabs(state[i]));
        reference->uncertainty =
            fmax(reference->uncertainty, distance(reference, *trusted, second));
        if (reference->uncertainty > COMPARE_TRUST * fmax(1, reference->size / 1e4))
            break;
    }
    return true;
}

static bool sample_reference(ReferenceRun *reference, size_t *trusted, Error *error)
{
    Run run = {0}, second = {0};
    bool done = run_start(&run, reference, exact, error) &&
                run_start(&second, reference, second_opinion, error) &&
                run_both(reference, &run, &second, trusted, error);
    const char *warning = done ? sim_take_warning(run.sim) : NULL;
    error_format(&reference->warning, warning ? ERROR_FAILED : ERROR_NONE, "%s",
                 warning ? warning : "");
    run_free(&run);
    run_free(&second);
    return done;
}

static double round_down_to_two_digits(double value)
{
    double unit = pow(10, floor(log10(value)) - 1);
    number_parse(number_rounded(floor(value / unit) * unit, 2).text, &value);
    return value;
}

bool reference_compute(ReferenceRun *reference, const Setup *setup, double duration,
                       const KernelCompiler *compiler, const Meter *meter, Error *error)
{
    *reference =
        (ReferenceRun){.setup = setup, .compiler = compiler, .meter = meter, .duration = duration};
    reference->states = calloc((COMPARE_SAMPLES + 1) * state_size(reference), sizeof(double));
    if (!reference->states)
        return error_no_memory(error);
    for (int attempt = 0; attempt < MAX_SHORTENINGS; attempt++) {
        size_t trusted;
        if (!sample_reference(reference, &trusted, error))
            return false;
        if (trusted > COMPARE_SAMPLES)
            return true;
        /* With few samples trusted, the end is known too roughly: look again, more closely. */
        double samples = trusted < 10 ? (double)trusted + 1 : (double)trusted - 1;
        reference->duration =
            round_down_to_two_digits(reference->duration * samples / COMPARE_SAMPLES);
    }
    return error_set(error, ERROR_FAILED, "two runs at machine precision disagree from the start");
}

void reference_free(ReferenceRun *reference)
{
    free(reference->states);
    reference->states = NULL;
}

static bool measure(Trial *trial, const ReferenceRun *reference, Run *run, Error *error)
{
    double balance = 0;
    clock_t began = clock();
    for (size_t sample = 0; sample <= COMPARE_SAMPLES; sample++) {
        if (!run_to_sample(run, reference, sample, error))
            return false;
        double now = column_balance(&run->columns, run->row);
        balance = sample ? balance : now;
        trial->drift = fmax(trial->drift, fabs(now - balance));
        trial->error = fmax(trial->error, distance(reference, sample, run));
    }
    if (run->columns.energy == COLUMN_ABSENT)
        trial->drift = NAN;
    trial->seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    SimCounts counts = sim_counts(run->sim);
    trial->steps = (double)counts.steps;
    trial->evaluations = (double)counts.evaluations;
    if (trial->integration.method->adaptive)
        trial->step = reference->duration / fmax(1, trial->steps);
    return true;
}

bool trial_run(Trial *trial, const ReferenceRun *reference, Integration integration, Error *error)
{
    double step = integration.method->adaptive ? NAN : integration.step;
    *trial = (Trial){.integration = integration, .step = step};
    Run run;
    const bool started = run_start(&run, reference, integration, error);
    const bool measured = started && measure(trial, reference, &run, error);
    if (!measured)
        *trial = (Trial){integration, true, step, NAN, NAN, NAN, NAN, NAN};
    run_free(&run);
    /* A method may refuse a model that the reference ran; only a want of memory is an error. */
    return measured || (started ? !error_is_no_memory(error) : error->kind == ERROR_INPUT);
}

double trial_order(const ReferenceRun *reference, const Trial *coarse, const Trial *fine)
{
    double noise = 10 * fmax(reference->uncertainty, 1e-15 * reference->size);
    bool telling = fine->integration.method != &method_taylor && coarse->step >= 1.2 * fine->step &&
                   fmin(coarse->error, fine->error) > noise &&
                   fmax(coarse->error, fine->error) < reference->size / 4;
    return telling ? log(coarse->error / fine->error) / log(coarse->step / fine->step) : NAN;
}
