/* Constraints through the library's own interfaces: edits, checkpoints and allowed motions. */
#include "sim/constraints.h"

#include <math.h>
#include <stdlib.h>

#include "base/linear.h"
#include "base/text.h"
#include "driving.h"

enum { MAX_LINKS = 4, CHAINS = 12 };

static const char *fixture_text(const char *name)
{
    return test_read_file(
        test_source_path(test_format("tests/fixtures/constraint/%s.model", name)));
}

/* Link i runs from point i - 1 to point i. It is a uniform rod with a further mass at its end. */
static void add_link(Text *angles, Text *points, size_t i, uint64_t *seed)
{
    const double length = exp(random_between(seed, -1, 0.5)), angle = random_between(seed, -3, 3);
    const double speed = random_between(seed, -2, 2), mass = exp(random_between(seed, -3, 3));
    const double rod = random_bits(seed) % 2 ? exp(random_between(seed, -3, 1)) : 0;
    text_format(angles, "angle a%zu = %.17g\nstart a%zu' = %.17g\n", i, angle, i, speed);
    text_format(angles, "let p%zu = p%zu + %.17g*(sin(a%zu), -cos(a%zu))\n", i, i - 1, length, i,
                i);
    text_format(angles, "output x%zu = p%zu.x\noutput y%zu = p%zu.y\n", i, i, i, i);

    text_format(points, "let s%zu = s%zu + rotate((0, -%.17g), %.17g)\n", i, i - 1, length, angle);
    text_format(points, "let v%zu = v%zu + rotate((%.17g, 0), %.17g)\n", i, i - 1, length * speed,
                angle);
    text_format(points, "coord x%zu = s%zu.x\ncoord y%zu = s%zu.y\n", i, i, i, i);
    text_format(points, "start x%zu' = v%zu.x, y%zu' = v%zu.y\n", i, i, i, i);
    text_format(points, "let p%zu = (x%zu, y%zu)\n", i, i, i);
    if (random_bits(seed) % 2)
        text_format(points, "constraint norm(p%zu - p%zu) = %.17g\n", i, i - 1, length);
    else
        text_format(points, "constraint dot(p%zu - p%zu, p%zu - p%zu) = %.17g^2\n", i, i - 1, i,
                    i - 1, length);

    for (Text *text = angles; text; text = text == angles ? points : NULL) {
        text_format(text, "kinetic %.17g*dot(p%zu', p%zu')\n", mass / 2 + rod / 6, i, i);
        text_format(text, "kinetic %.17g*dot(p%zu', p%zu' + p%zu')\n", rod / 6, i - 1, i - 1, i);
        text_format(text, "potential 9.81*(%.17g*p%zu.y + %.17g*p%zu.y)\n", mass + rod / 2, i,
                    rod / 2, i - 1);
    }
}

TEST(random_chains_move_alike_in_angles_and_in_constrained_points)
{
    uint64_t seed = 14;
    for (int chain = 0; chain < CHAINS; chain++) {
        const size_t links = 1 + random_bits(&seed) % MAX_LINKS;
        Text angles = {0}, points = {0};
        text_append(&angles, "let p0 = (0, 0)\n");
        text_append(&points, "let p0 = (0, 0)\nlet s0 = (0, 0)\nlet v0 = (0, 0)\n");
        for (size_t i = 1; i <= links; i++)
            add_link(&angles, &points, i, &seed);
        Sim *free_chain = drive_start(test_keep(angles.data), "", NULL);
        Sim *tied_chain = drive_start(test_keep(points.data), "", NULL);
        drive_to(free_chain, 1);
        drive_to(tied_chain, 1);
        assert_near(drive_value(tied_chain, "energy"), drive_value(free_chain, "energy"), 1e-9);
        for (size_t i = 0; i < 2 * links; i++) {
            const char *column = test_format("%c%zu", "xy"[i % 2], i / 2 + 1);
            assert_near(drive_value(tied_chain, column), drive_value(free_chain, column), 1e-9);
        }
        sim_destroy(free_chain);
        sim_destroy(tied_chain);
    }
}

static void set(Sim *sim, const char *name, const char *text)
{
    drive_apply(sim, (Command){.kind = COMMAND_SET, .name = name, .text = text});
}

TEST(edits_pushes_and_drags_keep_to_the_constraints)
{
    Sim *sim = drive_start(fixture_text("bob"), "", NULL);
    drive_apply(sim,
                (Command){.kind = COMMAND_PLACE, .values = (double[]){3, -4}, .value_count = 2});
    assert_near(drive_value(sim, "x"), 0.48, 1e-15);
    set(sim, "l", "5");
    assert_near(drive_value(sim, "x"), 3, 1e-12);
    assert_contains(sim_assembly_note(sim), "y from -0.64 to -4");

    /* The tangent is (0.8, 0.6), and the mass is 2. */
    drive_apply(sim,
                (Command){.kind = COMMAND_PUSH, .values = (double[]){10, 0}, .value_count = 2});
    assert_near(drive_value(sim, "x_dot"), 3.2, 1e-12);
    assert_near(drive_value(sim, "y_dot"), 2.4, 1e-12);
    assert_null(sim_assembly_note(sim));

    set(sim, "x", "4");
    assert_true(drive_value(sim, "x") == 4);
    assert_near(drive_value(sim, "y"), -3, 1e-15);
    assert_near(drive_value(sim, "energy") - drive_value(sim, "work"), -2 * 9.81 * 0.8 * cos(2.5),
                1e-13);
    drive_apply(sim, (Command){.kind = COMMAND_RESTART});
    assert_true(drive_value(sim, "x") == 4);
    assert_near(drive_value(sim, "y"), -3, 1e-15);
    sim_destroy(sim);
}

/* A command restarts the method, and an edit tunes the constraints afresh. */
TEST(an_edit_near_a_singular_position_changes_no_motion)
{
    static const char *const models[] = {"double-fourbar", "double-fourbar-points"};
    Sim *exact = drive_start("angle a = pi/2\nstart a' = -1\nkinetic 1.5*a'^2\n"
                             "potential 3.5*9.81*sin(a)\n",
                             "", NULL);
    Error error;
    assert_ok(sim_watch(exact, "a < 0", NULL, &error), &error);
    assert_int_equal(sim_advance(exact, 2, SIZE_MAX, &error), SIM_UNTIL);
    const double flat = sim_time(exact);
    assert_ok(sim_watch(exact, NULL, NULL, &error), &error);
    drive_to(exact, 2);
    for (size_t m = 0; m < 2; m++)
        for (int power = -9; power <= 9; power++) {
            Sim *sim = drive_start(fixture_text(models[m]), "", NULL);
            drive_to(sim, flat + power * pow(10, -abs(power) - 1));
            set(sim, "g", "9.81");
            drive_to(sim, 2);
            assert_near(drive_value(sim, "x1"), cos(drive_value(exact, "a")), 2e-8);
            sim_destroy(sim);
        }
    sim_destroy(exact);
}

TEST(an_edit_that_cannot_be_assembled_changes_nothing)
{
    Sim *sim = drive_start(fixture_text("driven-crank"), "", NULL);
    drive_to(sim, 0.3);
    const Row before = drive_row(sim);
    Error error;
    assert_false(
        sim_apply(sim, &(Command){.kind = COMMAND_SET, .name = "l", .text = "0.1"}, &error));
    assert_contains(error.message, "phi = w*t");
    const Row after = drive_row(sim);
    assert_memory_equal(&before, &after, sizeof before);
    sim_destroy(sim);
}

TEST(a_checkpoint_of_a_redundant_linkage_repeats_bit_for_bit)
{
    Sim *sim = drive_start(fixture_text("bricard"), "q1_dot=10", NULL);
    drive_to(sim, 0.7);
    Checkpoint checkpoint;
    Error error;
    assert_ok(sim_checkpoint(sim, &checkpoint, &error), &error);
    Sim *copy = sim_restore(&checkpoint, NULL, &error);
    checkpoint_free(&checkpoint);
    assert_ok(copy, &error);
    for (int i = 71; i <= 150; i++) {
        drive_to(sim, i / 100.0);
        drive_row(sim);
    }
    drive_to(copy, 1.5);
    const Row watched = drive_row(sim), unwatched = drive_row(copy);
    assert_memory_equal(&watched, &unwatched, sizeof watched);
    sim_destroy(sim);
    sim_destroy(copy);
}

enum { SIZE = 16, DIMENSION = 10, CONDITIONS = SIZE - DIMENSION }; /* of the bicycle */

static double miss_after_step(Constraints *constraints, const double *state, const double *vector,
                              double step)
{
    double stepped[SIZE], mended[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        stepped[i] = mended[i] = state[i] + step * vector[i];
    Error error;
    assert_ok(constraints_project(constraints, 0, mended, &error), &error);
    linear_add_scaled(mended, -1, stepped, SIZE);
    return linear_largest(mended, SIZE);
}

TEST(the_basis_spans_the_motions_that_the_constraints_allow)
{
    Setup *setup = test_setup(fixture_text("bicycle"), "lean=0.2 steer=0.3");
    Error error;
    Constraints *constraints = constraints_create(setup, &error);
    assert_ok(constraints, &error);
    double state[SIZE], jacobian[CONDITIONS * SIZE], basis[DIMENSION * SIZE];
    size_t independent[DIMENSION];
    assert_ok(constraints_assemble_start(constraints, setup, state, &error), &error);
    assert_int_equal(constraints_dimension(constraints), DIMENSION);
    assert_ok(constraints_jacobian(constraints, jacobian, &error), &error);
    assert_ok(constraints_basis(constraints, NULL, basis, independent, &error), &error);
    for (size_t k = 0; k < DIMENSION; k++) {
        const double *vector = basis + k * SIZE;
        for (size_t j = 0; j < DIMENSION; j++)
            assert_true(vector[independent[j]] == (j == k));
        for (size_t row = 0; row < CONDITIONS; row++)
            assert_near(linear_dot(jacobian + row * SIZE, vector, SIZE), 0, 1e-12);
        /* A small step along it misses the constraints by its square alone. */
        assert_true(miss_after_step(constraints, state, vector, 1e-7) <
                    miss_after_step(constraints, state, vector, 1e-6) / 90 + 1e-13);
    }
    constraints_destroy(constraints);
    setup_destroy(setup);
}
