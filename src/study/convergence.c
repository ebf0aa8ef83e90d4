#include "study/convergence.h"

#include <math.h>

#include "base/number.h"

/* Rough evaluations for each simulated second, which only pace the meter. */
static const double ADAPTIVE_COST = 300, REFERENCE_COST = 3000;

/* Rounded so that it prints as a person would type it. */
static double tidy(double value)
{
    number_parse(number_rounded(value, 14).text, &value);
    return value;
}

/* Steps fall as 1, 0.5, 0.2, 0.1 and so on, and tolerances by 100 each time. */
static void plan_trials(const Convergence *study, MethodTrials *runs)
{
    static const double within_decade[] = {1, 0.5, 0.2};
    for (size_t level = 0; level < study->levels; level++) {
        Integration integration = {.method = runs->method};
        size_t decades = level / 3;
        if (runs->method->adaptive)
            integration.tolerance = tidy(study->loosest_tolerance / pow(100, (double)level));
        else
            integration.step =
                tidy(study->largest_step * within_decade[level % 3] / pow(10, (double)decades));
        if (runs->method->adaptive && integration.tolerance < 1e-16)
            break;
        runs->trials[runs->count++].integration = integration;
    }
}

static double cost_of(const Trial *trial)
{
    const Integration *integration = &trial->integration;
    return integration->method->adaptive ? ADAPTIVE_COST
                                         : integration->method->order / integration->step;
}

/* Returns the cost of the whole comparison. */
static double plan_all_trials(const Convergence *study)
{
    double cost = REFERENCE_COST;
    for (size_t i = 0; i < study->method_count; i++) {
        MethodTrials *runs = &study->methods[i];
        plan_trials(study, runs);
        for (size_t level = 0; level < runs->count; level++)
            cost += cost_of(&runs->trials[level]);
    }
    return cost;
}

static bool run_method(Convergence *study, MethodTrials *runs, double whole_cost, Error *error)
{
    Meter *meter = &study->meter;
    for (size_t level = 0; level < runs->count; level++) {
        Trial *trial = &runs->trials[level];
        meter->from = meter->to;
        meter->to += cost_of(trial) / whole_cost;
        if (!trial_run(trial, &study->reference, trial->integration, error))
            return false;
    }
    return true;
}

bool convergence_run(Convergence *study, const KernelCompiler *compiler, Error *error)
{
    const double whole_cost = plan_all_trials(study);
    study->meter.to = REFERENCE_COST / whole_cost;
    bool done = reference_compute(&study->reference, study->setup, study->duration, compiler,
                                  &study->meter, error);
    for (size_t i = 0; done && i < study->method_count; i++)
        done = run_method(study, &study->methods[i], whole_cost, error);
    return done;
}
