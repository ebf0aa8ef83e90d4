/* pendula plan: the cheapest trajectory between two states, as CSV. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/linear.h"
#include "base/number.h"
#include "cli/control_options.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/subcommand.h"
#include "control/equilibria.h"
#include "plan/plan.h"
#include "sim/columns.h"

static const Option option_to = {"--to", "NAME=VALUE,...", "where to end (the model's goal)",
                                 OPTION_REPEATS, GROUP_GOAL};
static const Option option_duration = {
    "--time", "SECONDS", "how long it takes; LOW:HIGH leaves that free", OPTION_PLAIN, GROUP_TIME};
static const Option option_cost = {"--cost", "EXPR", "what is integrated (the squared inputs)",
                                   OPTION_PLAIN, GROUP_SEARCH};
static const Option option_guess = {"--guess", "PLAN", "start from an earlier plan", OPTION_READS,
                                    GROUP_SEARCH};

#define MAX_ROWS 1e8

typedef struct {
    Setup *setup;
    ControlRequest request;
    PlanRequest wish;
    Dataset guess;
    double every;
    Progress progress;
    Meter meter;
    Plan plan;
} Job;

static bool check_cost_is_free(const Model *model, Error *error)
{
    size_t column;
    Error absent;
    return !column_find(model, "cost", &column, &absent) ||
           error_set(error, ERROR_INPUT, "a plan adds the column 'cost'; rename the one in %s",
                     model->description.source.name);
}

static bool read_duration(const Arguments *arguments, Job *job, Error *error)
{
    PlanRequest *wish = &job->wish;
    const char *text = arguments_value(arguments, &option_duration);
    if (!text)
        return error_set(error, ERROR_INPUT, "plan needs --time SECONDS, the length of the motion");
    const char *colon = strchr(text, ':');
    if (!colon) {
        const bool good =
            arguments_number(arguments, &option_duration, POSITIVE, &wish->longest, error);
        wish->shortest = wish->longest;
        return good;
    }
    const char *low = arena_copy_span(&job->request.arena, text, (size_t)(colon - text));
    if (!low)
        return error_no_memory(error);
    if ((*low && !setup_evaluate(job->setup, low, &wish->shortest, error)) ||
        (colon[1] && !setup_evaluate(job->setup, colon + 1, &wish->longest, error)))
        return error_prefix(error, "--time: ");
    return (wish->shortest >= 0 && wish->shortest <= wish->longest && wish->longest > 0) ||
           error_set(error, ERROR_INPUT,
                     "--time LOW:HIGH needs 0 <= LOW <= HIGH, and HIGH above 0, not '%s'", text);
}

static bool show_progress(void *context, double share)
{
    meter_report(&((const Job *)context)->meter, share);
    return true;
}

static bool read_job(const Arguments *arguments, Job *job, Error *error)
{
    job->every = DEFAULT_ROW_INTERVAL;
    if (!(job->setup = options_read_setup(arguments, error)) ||
        !control_options_read(arguments, job->setup, &job->request, error) ||
        !read_duration(arguments, job, error) ||
        !options_read_threads(arguments, &job->wish.threads, error) ||
        !arguments_number(arguments, &option_every, POSITIVE, &job->every, error))
        return false;
    if (job->wish.longest / job->every > MAX_ROWS)
        return error_set(error, ERROR_INPUT, "that would be over %s rows; raise --every",
                         number_text(MAX_ROWS).text);
    const char *guess = arguments_value(arguments, &option_guess);
    if (guess && !control_read_table(&job->guess, guess, error))
        return false;
    job->wish.guess = guess ? &job->guess : NULL;
    job->wish.control = &job->request;
    job->wish.cost = arguments_value(arguments, &option_cost);
    job->wish.to = control_options_list(arguments, &option_to, &job->request.arena);
    if (job->request.arena.failed)
        return error_no_memory(error);
    return check_cost_is_free(job->setup->model, error);
}

/* An end at rest that cannot be reached is often one that nothing can hold. */
static void suggest_end(Job *job, Error *error)
{
    const Transfer *transfer = &job->plan.transfer;
    const size_t size = transfer->description->variable_count;
    const size_t count = transfer->description->coordinate_count;
    bool *is_named = ARENA_NEW(&job->plan.arena, bool, size);
    if (!is_named || linear_largest(transfer->end + count, count) > 0)
        return;
    for (size_t i = 0; i < size; i++)
        is_named[i] = transfer->end_kinds[i] != END_FREE;
    equilibria_suggest(job->setup, transfer->end, is_named, "--to", error);
}

static bool find_plan(Job *job, Error *error)
{
    job->meter = progress_meter(&job->progress);
    job->wish.report = show_progress;
    job->wish.context = job;
    const bool found = plan_find(&job->plan, &job->wish, job->setup, error);
    progress_erase(&job->progress);
    if (!found && job->plan.guesses_tried)
        suggest_end(job, error);
    return found;
}

/* Rounding to the digits that a double is sure of turns 7 * 0.01 into 0.07. */
static double row_time(const Job *job, size_t index)
{
    double time = (double)index * job->every;
    if (time >= job->plan.duration * (1 - 1e-12))
        return job->plan.duration;
    number_parse(number_rounded(time, DBL_DIG).text, &time);
    return time;
}

static bool print_rows(Job *job, OutputFile *output, Error *error)
{
    const Model *model = job->setup->model;
    size_t count = columns_of(model).count;
    double *row = ARENA_NEW(&job->plan.arena, double, count);
    if (!row)
        return error_no_memory(error);
    for (size_t i = 0; i < count; i++)
        csv_put_text(&output->row, column_label(model, i).name);
    csv_put_text(&output->row, "cost");
    if (!output_end_row(output, error))
        return false;
    for (size_t index = 0; job->plan.time < job->plan.duration; index++) {
        if (!plan_read_row(&job->plan, row_time(job, index), row, error))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!isfinite(row[i]))
                return error_set(error, ERROR_FAILED, "at t = %s, %s is not finite",
                                 number_text(job->plan.time).text, column_label(model, i).name);
        csv_put_numbers(&output->row, row, count);
        csv_put_numbers(&output->row, &job->plan.cost, 1);
        if (!output_end_row(output, error))
            return false;
    }
    return true;
}

static void summarise(const Plan *plan, const PlanRequest *wish)
{
    if (plan->left_guess)
        output_message("the guess led to no plan, so this one was searched for");
    if (wish->shortest < wish->longest)
        output_message("it takes %s s", number_rounded(plan->duration, 6).text);
    output_message("cost %s, on %zu segments; %zu of %zu first guesses converged",
                   number_rounded(plan->cost, 6).text, plan->trajectory.segments,
                   plan->guesses_solved, plan->guesses_tried);
    if (plan->mismatch.whole <= PLAN_AGREEMENT)
        output_message("integrating its inputs agrees with it to a relative %s",
                       number_rounded(plan->mismatch.whole, 2).text);
    else
        output_message("integrating its inputs agrees with it to a relative %s over each half "
                       "swing, but not over the whole: it needs --follow",
                       number_rounded(plan->mismatch.stretch, 2).text);
}

static bool run_plan(const Arguments *arguments, Error *error)
{
    Job job = {0};
    OutputFile output = {0};
    bool done = read_job(arguments, &job, error) && find_plan(&job, error) &&
                output_open(&output, arguments, error) && print_rows(&job, &output, error);
    done = output_close(&output, done, error);
    if (done)
        summarise(&job.plan, &job.wish);
    plan_free(&job.plan);
    dataset_free(&job.guess);
    control_request_free(&job.request);
    setup_destroy(job.setup);
    return done;
}

static OptionList plan_options = {&option_to,     &option_duration, &option_limit,
                                  &option_inputs, &option_cost,     &option_guess,
                                  &option_every,  &option_threads,  NULL};

const Subcommand plan_subcommand = {.name = "plan",
                                    .operands = "MODEL [SETTING...]",
                                    .summary =
                                        "Find the cheapest or quickest motion between two states",
                                    .group = COMMANDS_CONTROL,
                                    .page = "pendula-plan(7)",
                                    .options = {model_options, plan_options, file_options},
                                    .run = run_plan};
