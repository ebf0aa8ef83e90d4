/* Cyclic coordinates, momentum() and show --hamiltonian. */
#include <string.h>

#include "support/shell.h"

#define ORBIT "coord r = 1\nangle phi = 0\nstart phi' = 0.8\nlet p = r*(cos(phi), sin(phi))\n"
#define ENERGIES "kinetic 3*dot(p', p')/2\npotential -3/norm(p)\n"

TEST(momenta_of_cyclic_coordinates_are_conserved_unless_something_acts)
{
    static const char *const cases[][2] = {
        {"", "p_phi = 3*r^2*phi'\n  Its momentum is conserved."},
        {"force p = -p", "is conserved."},
        {"force phi = 1", "changed by a force"},
        {"dissipation dot(p', p')", "changed by damping"},
        {"param c = 0\ndissipation c*phi'^2", "unless you bring in damping"},
        {"input u = 1\nforce phi = u", "changed by an input"},
        {"friction phi, sliding = 1, load = 1", "changed by dry friction"},
        {"constraint p.x = 1", "changed by a constraint"},
        {"contact p.y >= -1", "changed by a contact"},
        {"contact r >= 0.1", "is conserved."}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        test_write_file("orbit.model", test_format(ORBIT ENERGIES "%s\n", cases[k][0]));
        const char *text = shell_ok("pendula show orbit.model");
        assert_contains(text, cases[k][1]);
        assert_null(strstr(text, "Cyclic coordinate r"));
    }
    assert_contains(shell_ok("pendula show cartpole F=2"), "changed by an input");
}

TEST(momenta_can_be_outputs)
{
    test_write_file("orbit.model", ORBIT ENERGIES "output L = momentum(phi)\npotential 1\n");
    const char *csv = shell_ok("pendula run orbit.model --output \"q=momentum(r) - 3*r'\"");
    assert_near(csv_last(csv, "L"), 2.4, 1e-10);
    assert_near(csv_last(csv, "q"), 0, 1e-14);
    assert_refused("pendula run orbit.model --output 'q=momentum(2*r)'", "one coordinate");
    test_write_file("early.model", ORBIT "output L = momentum(phi)\n" ENERGIES);
    assert_refused("pendula run early.model", "above the first momentum()");
}

TEST(momenta_give_way_to_a_models_own_name)
{
    test_write_file("own.model", ORBIT ENERGIES "let momentum(v) = 7*v\noutput a = momentum(1)\n");
    assert_near(csv_last(shell_ok("pendula run own.model --time 0.1"), "a"), 7, 0);
    test_write_file("own.model", ORBIT ENERGIES "output momentum = 5\nparam p_r = 1\n"
                                                "output a = momentum + momentum(phi)\n");
    assert_near(csv_last(shell_ok("pendula run own.model --time 0.1"), "a"), 7.4, 1e-12);
    assert_contains(shell_ok("pendula show own.model --hamiltonian"), "r' = P_r/3");
}

TEST(momenta_that_do_not_give_the_velocities_have_no_hamiltonian)
{
    test_write_file("fast.model", "coord x = 0\nlagrangian -sqrt(1 - x'^2)\n");
    assert_refused("pendula show fast.model --hamiltonian", "not linear in the velocities");
    assert_refused("pendula show top --hamiltonian", "singular");
    assert_refused("pendula show lorenz --hamiltonian", "without coordinates");
    assert_refused("pendula show double --hamiltonian --steps", "choose one");
    assert_contains(shell_ok("pendula show spherical --hamiltonian --latex"), "\\dot{p}_{");
}

TEST(momenta_and_equations_print_no_squared_root)
{
    test_write_file("root.model", "param g = 1\nparam l = 2\ncoord x = 1\nlet w = sqrt(g/l)\n"
                                  "kinetic l*x'^2/2\npotential l*w^2*x^2/2\n");
    assert_contains(shell_ok("pendula show root.model"), "l*x'' + g*x = 0");
}
