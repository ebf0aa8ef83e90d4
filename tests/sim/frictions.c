/* Many frictions, whose modes are solved as numbers. */
#include <math.h>

#include "sim/driving.h"

/* Every third mass has a second friction, whose load changes sign. */
static const char CHAIN[] = "count N = 24\nlet x[0] = 0\nfor i = 1..N\n"
                            "coord x[i] = 0\nstart x[i]' = sin(2.4*i)\n"
                            "kinetic (1.5 + sin(i))*x[i]'^2/2\n"
                            "potential 300*(x[i] - x[i - 1])^2\n"
                            "friction x[i], static = 0.4, sliding = 0.3, load = 9.81\nend\n"
                            "for i = 1..8\n"
                            "friction x[3*i], static = 0.3, sliding = 0.2,"
                            " load = 0.1 + 90*x[3*i - 1]\nend\n"
                            "output jolt = x[5]''\n";

/* Taylor's method builds a graph for each mode. */
TEST(a_long_chain_sticks_and_slips_as_with_a_graph_for_each_mode)
{
    Sim *numbers = drive_start(CHAIN, "", NULL), *graphs = drive_start(CHAIN, "", &method_taylor);
    size_t stuck = 0;
    for (int i = 1; i <= 6; i++) {
        drive_to(numbers, 0.05 * i);
        drive_to(graphs, 0.05 * i);
        assert_ptr_equal(sim_method(numbers), &method_dop853);
        const Row row = drive_row(numbers), wanted = drive_row(graphs);
        for (size_t k = 0; k < MAX_COLUMNS; k++) {
            assert_near(row.values[k], wanted.values[k], 1e-10);
            assert_int_equal(row.values[k] == 0, wanted.values[k] == 0);
        }
        for (size_t k = 25; k <= 48; k++)
            stuck += row.values[k] == 0;
    }
    assert_true(stuck > 0);
    sim_destroy(numbers);
    sim_destroy(graphs);
}
