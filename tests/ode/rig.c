#include "rig.h"

#include <math.h>
#include <string.h>

#include "lang/description.h"

static Expr parse(const Description *names, Graph *graph, const char *text)
{
    Error error;
    Expr expr;
    assert_ok(
        description_parse_expression(names, graph, text ? text : "0", USE_INPUT, &expr, &error),
        &error);
    return expr;
}

Stepper *rig_create(const Equations *equations, StepperOptions options)
{
    static const char text[] = "param x = 0\nparam y = 0\nparam z = 0\nparam u = 0\n"
                               "coord q = 0\nkinetic q'^2\n";
    Error error;
    Description names;
    const ModelSource source = {.name = "rig", .text = text, .length = strlen(text)};
    assert_ok(description_parse(&names, &source, &error), &error);
    Graph *graph = graph_fork(names.graph);
    Expr symbols[RIG_SIZE + 1], rates[RIG_SIZE];
    for (size_t i = 0; i <= RIG_SIZE; i++)
        symbols[i] = expr_symbol(graph, SYMBOL_PARAMETER, i);
    for (size_t i = 0; i < RIG_SIZE; i++)
        rates[i] = parse(&names, graph, equations->rates[i]);
    const Expr pivot = parse(&names, graph, equations->pivot);
    const Problem problem = {.graph = graph,
                             .time = expr_symbol(graph, SYMBOL_TIME, 0),
                             .state = symbols,
                             .rates = rates,
                             .size = RIG_SIZE,
                             .held = &symbols[RIG_SIZE],
                             .held_count = 1,
                             .pivots = &pivot,
                             .pivot_count = equations->pivot != NULL};
    Stepper *stepper = stepper_create(&problem, &options, &error);
    graph_destroy(graph);
    description_free(&names);
    assert_ok(stepper, &error);
    stepper_restart(stepper, 0, equations->start, &(double){0});
    return stepper;
}

static _Noreturn void fail_step(const StepFailure *failure, double time)
{
    Error error;
    step_failure_describe(failure, NULL, &error);
    fail_with("at t = %.17g: %s", time, error.message);
}

void rig_step(Stepper *stepper, double limit)
{
    StepFailure failure;
    if (!stepper_step(stepper, limit, &failure))
        fail_step(&failure, stepper_time(stepper));
}

Result rig_try(const Equations *equations, StepperOptions options, double time)
{
    Stepper *stepper = rig_create(equations, options);
    Result result = {0};
    while (stepper_time(stepper) < time && !result.failed) {
        result.failed = !stepper_step(stepper, INFINITY, &result.failure);
        assert_true(stepper_counts(stepper).steps < 1000000);
    }
    result.time = fmin(time, stepper_time(stepper));
    stepper_interpolate(stepper, result.time, result.state);
    result.counts = stepper_counts(stepper);
    stepper_destroy(stepper);
    return result;
}

Result rig_run(const Equations *equations, StepperOptions options, double time)
{
    const Result result = rig_try(equations, options, time);
    if (result.failed)
        fail_step(&result.failure, result.time);
    return result;
}
