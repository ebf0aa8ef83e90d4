#include "sim/belief.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "expr/calculus.h"

static bool forget_disturbances(Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    const unsigned of_state = 1u << SYMBOL_COORDINATE | 1u << SYMBOL_VELOCITY | 1u << SYMBOL_STATE;
    Graph *graph = graph_fork(setup->model->graph);
    bool good = graph || error_no_memory(error);
    for (size_t j = 0; good && j < description->input_count; j++) {
        char **text = &setup->texts[setup_input_setting(setup, j)];
        Expr value = EXPR_ZERO;
        if (*text)
            good =
                description_parse_expression(description, graph, *text, USE_INPUT, &value, error);
        if (good && !(expr_symbol_kinds(graph, value) & of_state)) {
            free(*text);
            *text = NULL;
        }
    }
    graph_destroy(graph);
    return good;
}

bool belief_build(Equations *equations, const Setup *believed, Error *error)
{
    const SystemOptions options = {.omit_contacts_and_friction = true, .inputs = INPUTS_HELD};
    *equations = (Equations){0};
    Setup *known = setup_copy(believed, error);
    const bool built = known && forget_disturbances(known, error) &&
                       equations_build(equations, known, &options, error);
    setup_destroy(known);
    return built;
}

const Expr *belief_with_jacobian(Equations *equations, const Expr *functions, size_t count,
                                 size_t width)
{
    const System *system = equations->system;
    Expr *results = ARENA_NEW(&equations->arena, Expr, (count * (1 + width)));
    Expr *column = ARENA_NEW(&equations->arena, Expr, count);
    if (equations->arena.failed)
        return NULL;
    for (size_t i = 0; i < count; i++)
        results[i] = functions[i];
    for (size_t j = 0; j < width; j++) {
        const size_t at =
            j < system->size ? system->at.state + j : system->at.inputs + j - system->size;
        expr_differentiate_all(system->graph, functions, count, system->arguments[at], column);
        for (size_t i = 0; i < count; i++)
            results[count + i * width + j] = column[i];
    }
    return results;
}

/* An arena that has failed makes equations_kernel say so. */
Kernel *belief_kernel(Equations *equations, const Expr *functions, size_t count, size_t width,
                      Error *error)
{
    const Expr *results = belief_with_jacobian(equations, functions, count, width);
    return equations_kernel(equations, results, count * (1 + width), error);
}

double belief_sensor_period(const Equations *equations, size_t sensor)
{
    const System *system = equations->system;
    const Node node = graph_node(system->graph, system->sensed[sensor]);
    double period = 0;
    if (node.op == OP_MOD && expr_is_constant(system->graph, node.operand[1], &period))
        return fabs(period);
    return node.op == OP_WRAP || node.op == OP_ATAN2 ? 2 * NUMBER_PI : 0;
}
