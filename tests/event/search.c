#include "event/search.h"

#include <math.h>

#include "support/test.h"

static double polynomial_at(const double *coefficients, size_t degree, double x)
{
    double value = 0;
    for (size_t k = degree + 1; k-- > 0;)
        value = value * x + coefficients[k];
    return value;
}

TEST(the_bound_of_every_operation_holds_its_values)
{
    enum { DEGREE = 10 };
    uint64_t seed = 2;
    for (Op op = OP_ADD; op < OP_COUNT; op++) {
        const bool is_logical = op == OP_AND || op == OP_OR;
        size_t tight = 0;
        for (int trial = 0; trial < 400; trial++) {
            const double centre = random_between(&seed, 0, 1);
            const double radius = exp(random_between(&seed, -7, 0));
            double inputs[3][DEGREE + 1];
            Bound bounds[3];
            const Bound zero = bound_constant(0);
            const size_t conditions = is_logical ? 2 : op == OP_IF;
            for (size_t i = 0; i < 3; i++) {
                for (size_t k = 0; k <= DEGREE; k++)
                    inputs[i][k] = random_between(&seed, -2, 2) / (double)(k + 1);
                bounds[i] = bound_polynomial(inputs[i], DEGREE, 1, centre, radius);
                if (i < conditions)
                    bounds[i] = bound_apply(OP_LESS, &bounds[i], &zero, &zero);
            }
            const Bound bound = bound_apply(op, &bounds[0], &bounds[1], &bounds[2]);
            tight += bound.remainder < 1e-10;
            for (int sample = -4; sample <= 4; sample++) {
                double x[3];
                for (size_t i = 0; i < 3; i++) {
                    x[i] = polynomial_at(inputs[i], DEGREE, centre + radius * sample / 4);
                    x[i] = i < conditions ? x[i] < 0 : x[i];
                }
                const double value = op_evaluate(op, x[0], x[1], x[2]);
                const double guess = polynomial_at(bound.coefficient, bound.degree, sample / 4.0);
                if (fabs(value - guess) >
                    bound.remainder + 1e-11 * fmax(1, bound_radius(&bound) + fabs(value)))
                    fail_with("%s leaves its bound in trial %d", op_name(op), trial);
            }
        }
        assert_true(tight > 40);
    }
}

/* Searches height + cos(rate * t) from t = 0 to 1, with the height as the state. */
static EventSearch search_wave(double height, double rate)
{
    Graph *graph = graph_create();
    const Expr arguments[] = {expr_symbol(graph, SYMBOL_TIME, 0),
                              expr_symbol(graph, SYMBOL_STATE, 0)};
    const Expr phase = expr_mul(graph, expr_constant(graph, rate), arguments[0]);
    const Expr wave = expr_add(graph, arguments[1], expr_unary(graph, OP_COS, phase));
    Error error;
    EventFunctions *functions =
        event_functions_create(&(KernelSpec){graph, arguments, 2, &wave, 1}, &error);
    graph_destroy(graph);
    assert_ok(functions, &error);
    const EventStep step = {.coefficients = &height, .size = 1, .end = 1};
    EventSearch search = {0};
    event_search_start(&search, 0);
    for (int i = 0; !event_search_done(&search); i++) {
        assert_true(i < 2000);
        event_search_stretch(&search, functions, &step);
    }
    event_functions_destroy(functions);
    return search;
}

TEST(the_first_of_many_crossings_is_located_to_rounding)
{
    const EventSearch search = search_wave(0.5, 1000);
    assert_true(search.found && !search.jumped);
    assert_near(search.position * 1000, acos(-0.5), 1e-15);
}

TEST(a_dip_just_past_rounding_is_found_and_a_touch_is_not)
{
    const EventSearch dip = search_wave(1 - 1e-13, 100);
    assert_true(dip.found);
    assert_near(dip.position * 100, acos(-1 + 1e-13), 1e-9);
    assert_false(search_wave(1, 100).found);
}

TEST(a_function_that_starts_below_zero_has_jumped_there)
{
    const EventSearch search = search_wave(-2, 1);
    assert_true(search.found && search.jumped && search.position == 0);
}

/* Searches norm(x, y) - 1 + sin(t)/8, along a path whose coefficients are given. */
static EventSearch search_path(const double *path, size_t degree, bool screened)
{
    Graph *graph = graph_create();
    const Expr t = expr_symbol(graph, SYMBOL_TIME, 0), x = expr_symbol(graph, SYMBOL_STATE, 0),
               y = expr_symbol(graph, SYMBOL_STATE, 1);
    const Expr square = expr_add(graph, expr_mul(graph, x, x), expr_mul(graph, y, y));
    const Expr sway = expr_div(graph, expr_unary(graph, OP_SIN, t), expr_constant(graph, 8));
    const Expr gap =
        expr_add(graph, expr_sub(graph, expr_unary(graph, OP_SQRT, square), EXPR_ONE), sway);
    Error error;
    EventFunctions *functions =
        event_functions_create(&(KernelSpec){graph, (const Expr[]){t, x, y}, 3, &gap, 1}, &error);
    graph_destroy(graph);
    assert_ok(functions, &error);
    const EventStep step = {.coefficients = path, .degree = degree, .size = 2, .end = 1};
    size_t doubtful;
    assert_ok(event_functions_add_screen(functions, &error), &error);
    if (screened)
        event_functions_select(functions, &doubtful, event_screen(functions, &step, &doubtful));
    EventSearch search = {0};
    event_search_start(&search, 0);
    while (!event_search_done(&search))
        event_search_stretch(&search, functions, &step);
    event_functions_destroy(functions);
    return search;
}

TEST(a_screen_hides_no_event)
{
    enum { DEGREE = 5, TRIALS = 200 };
    uint64_t seed = 3;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const double size = exp(random_between(&seed, -6, 1));
        double path[2 * (DEGREE + 1)] = {1 + size * random_between(&seed, 0, 1), 0};
        for (size_t i = 2; i < sizeof path / sizeof *path; i++)
            path[i] = size * random_between(&seed, -2, 2);
        const EventSearch plain = search_path(path, DEGREE, false);
        const EventSearch screened = search_path(path, DEGREE, true);
        assert_int_equal(screened.found, plain.found);
        assert_near(screened.position, plain.position, 1e-10);
        found += plain.found;
    }
    assert_true(found > TRIALS / 10 && found < TRIALS - TRIALS / 10);
}

/* A body wanders in and out of a wall, in steps of all sizes. */
TEST(a_screen_does_not_depend_on_earlier_ones)
{
    Graph *graph = graph_create();
    const Expr t = expr_symbol(graph, SYMBOL_TIME, 0), x = expr_symbol(graph, SYMBOL_STATE, 0);
    const Expr gap = expr_sub(graph, expr_mul(graph, x, x), EXPR_ONE);
    Error error;
    EventFunctions *functions =
        event_functions_create(&(KernelSpec){graph, (const Expr[]){t, x}, 2, &gap, 1}, &error);
    graph_destroy(graph);
    assert_ok(functions && event_functions_add_screen(functions, &error), &error);
    uint64_t seed = 4;
    double path[2] = {1.1, 0};
    size_t doubted = 0, index;
    for (int i = 0; i < 4000; i++) {
        path[1] = exp(random_between(&seed, -12, -2)) * (random_between(&seed, 0.7, 1.4) - path[0]);
        const EventStep step = {.coefficients = path, .degree = 1, .size = 1, .end = 1};
        const size_t count = event_screen(functions, &step, &index);
        const double least = fmin(path[0], path[0] + path[1]);
        if (least <= 1 || least > 1.001 + 2 * fabs(path[1]))
            assert_int_equal(count, least <= 1);
        doubted += count;
        path[0] += path[1];
    }
    assert_true(doubted > 100 && doubted < 3900);
    event_functions_destroy(functions);
}
