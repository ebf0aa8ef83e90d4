/* Printed equations are in the model language, so these tests read them back and evaluate them. */
#include "mechanics/equation_text.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "expr/calculus.h"
#include "mechanics/probe.h"
#include "mechanics/wrap.h"

enum { MAX_LINES = 400 };

static char *printed(const Model *model, EquationStyle style)
{
    Text text = {0};
    Error error;
    assert_ok(equations_write(model, &style, &text, &error), &error);
    return test_keep(text.data);
}

static Expr parse(const Model *model, Graph *graph, const char *text)
{
    Expr expr;
    Error error;
    if (!description_parse_expression(&model->description, graph, text, USE_COLUMN, &expr, &error))
        fail_with("%s in %s", error.message, text);
    return expr;
}

typedef struct {
    const char *left[MAX_LINES], *right[MAX_LINES];
    size_t count;
} Lines;

static Lines split_equations(char *text)
{
    Lines lines = {0};
    bool follows_cyclic = false;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        char *equals = strstr(line, " = ");
        follows_cyclic = !equals ? !strncmp(line, "Cyclic", 6) : follows_cyclic;
        if (!equals || follows_cyclic)
            continue;
        *equals = '\0';
        assert_true(lines.count < MAX_LINES);
        lines.left[lines.count] = line;
        lines.right[lines.count++] = equals + 3;
    }
    return lines;
}

/* The derived accelerations must satisfy the printed equations. Returns the number of named parts,
 * which are read as further parameters and then replaced by their definitions. */
static size_t check_read_back(const char *source, uint64_t *seed)
{
    const Model *model = probe_load(source);
    size_t size = model->description.coordinate_count;
    double state[2 * PROBE_MAX_COORDINATES], accelerations[PROBE_MAX_COORDINATES];
    for (size_t i = 0; i < 2 * size; i++)
        state[i] = random_between(seed, 0.1, 0.6);
    probe_accelerations(model, (ProbePoint){.state = state}, accelerations);
    Lines lines = split_equations(printed(model, (EquationStyle){0}));
    model_release(model);

    for (size_t i = size; i < lines.count; i++)
        source = test_format("%s\nparam %s = 0", source, lines.left[i]);
    model = probe_load(source);
    Graph *graph = graph_fork(model->graph);
    Expr from[MAX_LINES], to[MAX_LINES];
    for (size_t i = 0; i < lines.count; i++) {
        from[i] = i < size ? expr_symbol(graph, SYMBOL_ACCELERATION, i)
                           : parse(model, graph, lines.left[i]);
        to[i] =
            i < size ? expr_constant(graph, accelerations[i]) : parse(model, graph, lines.right[i]);
    }
    for (size_t i = 0; i < size; i++) {
        Expr residual =
            parse(model, graph, test_format("%s - (%s)", lines.left[i], lines.right[i]));
        for (size_t pass = size; pass <= lines.count; pass++)
            expr_substitute(graph, &residual, 1, from, to, lines.count, &residual);
        probe_substitute(model, graph, (ProbePoint){.state = state}, &residual, 1, &residual);
        if (!(fabs(expr_evaluate(graph, residual, NULL)) < 1e-9))
            fail_with("wrong: %s = %s\nfor %s", lines.left[i], lines.right[i], source);
    }
    graph_destroy(graph);
    model_release(model);
    return lines.count - size;
}

TEST(printed_equations_hold)
{
    static const char *const names[] = {"cart-spring", "double", "furuta", "spring-pendulum"};
    uint64_t seed = 7;
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        assert_int_equal(check_read_back(probe_built_in(names[i]), &seed), 0);
    assert_int_equal(check_read_back(probe_chain(3, true), &seed), 0);
    assert_int_equal(check_read_back(probe_chain(9, false), &seed), 0);
}

/* Each line is read back at a state of the Lagrangian motion. The momenta, the determinants and the
 * named parts become parameters, and are replaced by what their lines say. */
static void check_hamilton(const char *source, uint64_t *seed)
{
    const Model *model = probe_load(source);
    const size_t size = model->description.coordinate_count;
    double state[2 * PROBE_MAX_COORDINATES], accelerations[PROBE_MAX_COORDINATES];
    for (size_t i = 0; i < 2 * size; i++)
        state[i] = random_between(seed, 0.1, 0.6);
    const ProbePoint point = {.state = state};
    probe_accelerations(model, point, accelerations);
    const Lines lines = split_equations(printed(model, (EquationStyle){.hamiltonian = true}));
    model_release(model);
    for (size_t i = 0; i < lines.count; i++)
        if (!strchr(lines.left[i], '\''))
            source = test_format("%s\nparam %s = 0", source, lines.left[i]);
    model = probe_load(source);
    Graph *graph = graph_fork(model->graph);
    Expr from[MAX_LINES], to[MAX_LINES];
    size_t known = 0, checked = 0;
    for (; known < size; known++) {
        from[known] = expr_symbol(graph, SYMBOL_ACCELERATION, known);
        to[known] = expr_constant(graph, accelerations[known]);
    }
    for (size_t i = 0; i < lines.count; i++)
        if (!strchr(lines.left[i], '\'')) {
            from[known] = parse(model, graph, lines.left[i]);
            to[known++] = parse(model, graph, lines.right[i]);
        }
    for (size_t i = 0; i < lines.count; i++) {
        const char *left = lines.left[i] + 2;
        const int length = (int)strcspn(left, "'");
        Expr truth = model->energy;
        if (left[length] && !strncmp(left, "p_", 2))
            truth = parse(model, graph, test_format("momentum(%.*s)'", length - 2, left + 2));
        else if (left[length])
            truth = parse(model, graph, left);
        else if (strcmp(left, "H") != 0)
            continue;
        Expr miss = expr_sub(graph, truth, parse(model, graph, lines.right[i]));
        for (size_t pass = 0; pass <= known; pass++)
            expr_substitute(graph, &miss, 1, from, to, known, &miss);
        probe_substitute(model, graph, point, &miss, 1, &miss);
        if (!(fabs(expr_evaluate(graph, miss, NULL)) < 1e-9))
            fail_with("wrong: %s = %s\nfor %s", left, lines.right[i], source);
        checked++;
    }
    assert_int_equal(checked, 2 * size + 1);
    graph_destroy(graph);
    model_release(model);
}

TEST(hamiltons_equations_give_the_lagrangian_motion)
{
    static const char *const names[] = {"cart-spring", "double", "furuta", "spring-pendulum"};
    uint64_t seed = 9;
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        check_hamilton(probe_built_in(names[i]), &seed);
    check_hamilton(probe_chain(3, true), &seed);
    check_hamilton(probe_chain(5, false), &seed);
    check_hamilton(
        "coord x = 0\ncoord y = 0\nlet A = (-y*(2 + x), x)*sin(3*t + 1)\n"
        "lagrangian (2 + cos(t + 1))*(x'^2 + y'^2 + x'*y')/2 + dot(A, (x', y')) - x*y*t\n"
        "dissipation 0.3*x'^2 + y'^4\nforce y = x*x' + 1",
        &seed);
}

static const char *random_term(uint64_t *seed, int depth)
{
    static const char *const leaves[] = {"x", "y", "a", "b", "x", "y", "2", "0.3", "pi", "t"};
    static const char *const forms[] = {"(%s + %s)",
                                        "(%s - %s)",
                                        "%s*%s",
                                        "%s*%s",
                                        "(-%s)*%s/3",
                                        "%s/(2 + (%s)^2)",
                                        "sin(%s - %s)",
                                        "cos(%s)*%s",
                                        "(%s - %s)^2",
                                        "norm((%s, %s + 0.7))",
                                        "(3 + sin(%s))^(%s/9)",
                                        "max(%s, %s + 0.01)",
                                        "if(x < y or a <= x and y < b, %s, %s)",
                                        "atan2(%s, 1 + exp(%s/9))"};
    if (depth == 0)
        return leaves[random_bits(seed) % ARRAY_LENGTH(leaves)];
    const char *form = forms[random_bits(seed) % ARRAY_LENGTH(forms)];
    const char *first = random_term(seed, depth - 1), *second = random_term(seed, depth - 1);
    const char *gap = strstr(form, "%s"), *later = strstr(gap + 2, "%s");
    return test_format("%.*s%s%.*s%s%s", (int)(gap - form), form, first, (int)(later - gap - 2),
                       gap + 2, second, later + 2);
}

TEST(printed_equations_of_random_models_hold)
{
    uint64_t seed = 8;
    size_t parts = 0;
    for (int trial = 0; trial < 150; trial++) {
        const char *path = random_term(&seed, 1 + trial % 2);
        const char *potential = random_term(&seed, 1 + trial % 4);
        const char *source =
            test_format("param a = 0.7\nparam b = 0.4\ncoord x = 0\nangle y = 0\nlet s = %s\n"
                        "kinetic x'^2 + b*y'^2 + s'^2/2\npotential %s\ndissipation a*(x' - y')^2",
                        path, potential);
        parts += check_read_back(source, &seed);
    }
    assert_true(parts > 0);
}

TEST(lets_that_double_print_in_proportion_to_their_number)
{
    const char *source = "coord x = 0\nlet a0 = x\n";
    for (int i = 1; i <= 200; i++)
        source = test_format("%slet a%d = a%d*a%d/2 + sin(a%d)\n", source, i, i - 1, i - 1, i - 1);
    const Model *model = probe_load(test_format("%skinetic a200'^2\npotential a200", source));
    const char *text = printed(model, (EquationStyle){.steps = true, .width = 80});
    assert_contains(text, "\nWhere\n  u1 = ");
    assert_null(strstr(text, "too long"));
    assert_in_range(strlen(text), 1000, 150000);
    model_release(model);
}

TEST(a_short_bracket_is_not_broken)
{
    Text text = {0};
    wrap_equation(&text, "k*x + m2*l1*l2*cos(theta1 - theta2)*theta2''", 32);
    assert_contains(text_string(&text), "cos(theta1 - theta2)");
    text_free(&text);
}

TEST(lines_fit_the_width)
{
    const Model *model = probe_load(probe_built_in("furuta"));
    for (size_t width = 30; width < 100; width += 7) {
        char *text = printed(model, (EquationStyle){.steps = true, .width = width});
        for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
            assert_in_range(strlen(line), 1, width);
    }
    model_release(model);
}
