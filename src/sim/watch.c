/* The --until condition and the --section expression. They only read the steps. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "expr/operations.h"
#include "expr/walk.h"
#include "sim/running.h"

static const char *const WATCH_NAMES[WATCH_COUNT] = {"--until", "--section"};

static bool parse(System *system, WatchKind kind, const char *text, Expr *expr, Error *error)
{
    if (!system_parse(system, text, expr, error))
        return false;
    const Op op = graph_node(system->graph, *expr).op;
    if (kind == WATCH_SECTION)
        return !op_is_condition(op) ||
               error_set(error, ERROR_INPUT,
                         "it takes an expression that passes through zero, such as x - 1, and not "
                         "a condition");
    double number;
    const bool folded = (*expr == EXPR_ZERO || *expr == EXPR_ONE) && !number_parse(text, &number);
    if (!op_is_condition(op) && op != OP_IF && !folded)
        return error_set(error, ERROR_INPUT, "it takes a condition, such as t > 2");
    *expr = expr_sub(system->graph, expr_constant(system->graph, 0.5), *expr);
    return true;
}

/* Whether the text may read a force, as any output might. One that is malformed does not. */
static bool depends_on_mode(const Sim *sim, const char *text)
{
    Graph *graph = sim->phase->system->graph;
    Expr expr;
    Error ignored;
    return description_parse_expression(&sim->setup->model->description, graph, text, USE_COLUMN,
                                        &expr, &ignored) &&
           expr_symbol_kinds(graph, expr) & (MODE_SYMBOLS | 1u << SYMBOL_OUTPUT);
}

typedef struct {
    const Description *description;
    const Graph *graph;
    const char *name;
} ReadingSearch;

static uint32_t stop_at_reading(void *context, Expr expr, const uint32_t *operands)
{
    (void)operands;
    ReadingSearch *search = context;
    const Node node = graph_node(search->graph, expr);
    if (node.op != OP_SYMBOL || node.symbol.kind != SYMBOL_OUTPUT ||
        !search->description->outputs[node.symbol.index].is_reading)
        return 1;
    search->name = search->description->outputs[node.symbol.index].label.name;
    return 0;
}

/* A jump across zero is no crossing, so a section of a reading would find none. */
static bool check_no_reading(const Sim *sim, const char *text, Error *error)
{
    Graph *graph = sim->phase->system->graph;
    ReadingSearch search = {&sim->setup->model->description, graph, NULL};
    Expr expr;
    if (!description_parse_expression(search.description, graph, text, USE_COLUMN, &expr, error))
        return false;
    expr_walk(graph, &expr, 1, &(Visitor){stop_at_reading, NULL, &search}, NULL);
    return !search.name ||
           error_set(error, ERROR_INPUT,
                     "%s is read only at ticks, so it jumps across zero and never passes through "
                     "it; use what it measures",
                     search.name);
}

static EventFunctions *build(const Sim *sim, WatchKind kind, const char *text, Error *error)
{
    System *system = sim->phase->pile && depends_on_mode(sim, text)
                         ? engine_exact_system(sim->engine, sim->phase, error)
                         : sim->phase->system;
    Expr expr;
    if (system && (kind != WATCH_SECTION || check_no_reading(sim, text, error)) &&
        parse(system, kind, text, &expr, error)) {
        const KernelSpec spec = system_spec(system, &expr, 1);
        return event_functions_create_unitless(&spec, error);
    }
    error_format_prefix(error, "%s: ", WATCH_NAMES[kind]);
    return NULL;
}

EventFunctions *watch_functions(Sim *sim, WatchKind kind, Error *error)
{
    EventFunctions **functions = &sim->phase->watches[kind];
    if (!*functions)
        *functions = build(sim, kind, sim->watches[kind].text, error);
    return *functions;
}

static void turn_off(Sim *sim, WatchKind kind)
{
    free(sim->watches[kind].text);
    sim->watches[kind].text = NULL;
    for (size_t i = 0; sim->engine && i < sim->engine->phase_count; i++) {
        event_functions_destroy(sim->engine->phases[i]->watches[kind]);
        sim->engine->phases[i]->watches[kind] = NULL;
    }
}

void watch_clear(Sim *sim)
{
    for (WatchKind kind = 0; kind < WATCH_COUNT; kind++)
        turn_off(sim, kind);
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool set_watch(Sim *sim, WatchKind kind, const char *text, Error *error)
{
    Watch *watch = &sim->watches[kind];
    if (same_text(text, watch->text))
        return true;
    EventFunctions *functions = NULL;
    char *copy = NULL;
    if (text && !(functions = build(sim, kind, text, error)))
        return false;
    if (text && !(copy = strdup(text))) {
        event_functions_destroy(functions);
        return error_no_memory(error);
    }
    turn_off(sim, kind);
    sim->phase->watches[kind] = functions;
    *watch = (Watch){copy, {.eager = true}};
    const double start = stepper_start_time(sim->phase->stepper);
    const double length = stepper_time(sim->phase->stepper) - start;
    event_search_start(&watch->search, sim->stepping ? (sim->time - start) / length : 0);
    return true;
}

bool sim_watch(Sim *sim, const char *until, const char *section, Error *error)
{
    return set_watch(sim, WATCH_UNTIL, until, error) &&
           set_watch(sim, WATCH_SECTION, section, error);
}
