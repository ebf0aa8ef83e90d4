#include "mechanics/probe.h"

#include <string.h>

#include "expr/calculus.h"
#include "mechanics/solve.h"

enum { MAX_SYMBOLS = 512 };

const Model *probe_load(const char *text)
{
    Error error;
    const Model *model =
        model_load(&(ModelSource){.name = "probe", .text = text, .length = strlen(text)}, &error);
    assert_ok(model, &error);
    return model;
}

const char *probe_built_in(const char *name)
{
    return test_read_file(test_source_path(test_format("src/models/%s.model", name)));
}

const char *probe_chain(size_t links, bool relative)
{
    const char *text = "param l = 0.3\nparam g = 9.81\nlet p0 = (0, 0)\nlet a0 = 0\n";
    for (size_t i = 1; i <= links; i++) {
        text = test_format("%sangle q%zu = 1\nlet a%zu = a%zu + q%zu\n", text, i, i,
                           relative ? i - 1 : 0, i);
        text = test_format("%slet p%zu = p%zu + l*(sin(a%zu), -cos(a%zu))\n", text, i, i - 1, i, i);
        text = test_format("%skinetic dot(p%zu', p%zu')/2\npotential g*p%zu.y\n", text, i, i, i);
    }
    return text;
}

void probe_substitute(const Model *model, Graph *graph, ProbePoint point, const Expr *exprs,
                      size_t count, Expr *results)
{
    const Description *description = &model->description;
    Expr from[MAX_SYMBOLS], to[MAX_SYMBOLS];
    double values[MAX_SYMBOLS];
    size_t pairs = 0;
    for (size_t i = 0; i < description->parameter_count; i++) {
        values[i] = point.parameters
                        ? point.parameters[i]
                        : expr_evaluate(graph, description->parameters[i].value, values);
        from[pairs] = expr_symbol(graph, SYMBOL_PARAMETER, i);
        to[pairs++] = expr_constant(graph, values[i]);
    }
    for (size_t i = 0; point.state && i < description->variable_count; i++) {
        from[pairs] = description->variables[i].symbol;
        to[pairs++] = expr_constant(graph, point.state[i]);
    }
    for (size_t i = 0; i <= description->input_count; i++) {
        from[pairs] =
            i ? expr_symbol(graph, SYMBOL_INPUT, i - 1) : expr_symbol(graph, SYMBOL_TIME, 0);
        to[pairs++] = EXPR_ZERO;
    }
    expr_substitute(graph, exprs, count, from, to, pairs, results);
}

double probe_value(const Model *model, ProbePoint point, Expr expr)
{
    Graph *graph = graph_fork(model->graph);
    probe_substitute(model, graph, point, &expr, 1, &expr);
    double value = expr_evaluate(graph, expr, NULL);
    graph_destroy(graph);
    return value;
}

void probe_solve(const Model *model, Graph *graph, ProbePoint point, Expr *accelerations)
{
    size_t size = model->description.coordinate_count;
    Expr mass[PROBE_MAX_COORDINATES * PROBE_MAX_COORDINATES];
    probe_substitute(model, graph, point, model->mass, size * size, mass);
    probe_substitute(model, graph, point, model->force, size, accelerations);
    ldl_factor(graph, mass, size);
    ldl_solve(graph, mass, size, accelerations);
}

void probe_accelerations(const Model *model, ProbePoint point, double *accelerations)
{
    Graph *graph = graph_fork(model->graph);
    Expr solved[PROBE_MAX_COORDINATES];
    probe_solve(model, graph, point, solved);
    for (size_t i = 0; i < model->description.coordinate_count; i++)
        accelerations[i] = expr_evaluate(graph, solved[i], NULL);
    graph_destroy(graph);
}
