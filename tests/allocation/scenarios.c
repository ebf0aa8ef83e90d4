/* The library and the subcommands, with too little memory. */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocation/injection.h"
#include "api/pendula.h"
#include "cli/subcommand.h"
#include "support/shell.h"

enum { MAX_WORDS = 32 };

/* A block that bounces, comes to rest, slides and sticks. */
static const char block[] = "param g = 9.81 [m/s^2] \"gravity\"\n"
                            "coord x = 0\ncoord y = 0.01\ninput F = 0\n"
                            "let p = (x, y)\n"
                            "kinetic dot(p', p')/2\npotential g*y\nforce x = F + abs(t - 0.1)\n"
                            "contact y >= 0, restitution = 0.2, force = N\n"
                            "friction x, static = 0.5, sliding = 0.4, load = N\n"
                            "output push = x''\ndraw bob, at = p\n";

static bool use_library(char *const *words, Error *error)
{
    pendula_sim *sim = pendula_create();
    if (!sim)
        return error_no_memory(error);
    double x = 0;
    const bool failed = pendula_load(sim, "pendulum") || pendula_load_text(sim, words[0], block) ||
                        pendula_set(sim, "x_dot", 0.5) || pendula_advance_to(sim, 0.3) ||
                        pendula_set(sim, "g", 5) || pendula_set_expression(sim, "F", "20*t") ||
                        pendula_set_method(sim, "rk4", 0.01, 0) || pendula_advance_to(sim, 0.4) ||
                        pendula_get(sim, "x", &x) || pendula_restart(sim);
    if (failed)
        error_format(error, ERROR_FAILED, "%s", pendula_error(sim));
    pendula_destroy(sim);
    printf("%a\n", x);
    return !failed;
}

static bool use_subcommand(char *const *words, Error *error)
{
    const Subcommand *subcommand = subcommand_find(words[0]);
    Arguments arguments;
    const bool done = arguments_parse(&arguments, words + 1, subcommand->options, error) &&
                      subcommand->run(&arguments, error);
    arguments_free(&arguments);
    return done;
}

static size_t faults_of(const char *command)
{
    char *words[MAX_WORDS + 1] = {0}, *rest = test_keep(strdup(command));
    for (size_t i = 0; rest && i < MAX_WORDS; i++)
        words[i] = strsep(&rest, " ");
    return count_mishandled_failures(use_subcommand, words);
}

TEST(the_library_survives_allocation_failures)
{
    assert_int_equal(count_mishandled_failures(use_library, (char *[]){"library", NULL}), 0);
}

TEST(constraints_survive_allocation_failures)
{
    test_write_file("crank.model", "coord a = 1\ncoord x = 1\nkinetic x'^2\npotential x\n"
                                   "constraint (x, 2*x) = (sin(a), 2*sin(a)), force = F\n");
    assert_int_equal(faults_of("run crank.model x=0.5 --time 0.02") +
                         faults_of("lyapunov crank.model x=0.5 --time 0.01 --csv"),
                     0);
}

TEST(runs_survive_allocation_failures)
{
    test_write_file("block.model", block);
    size_t faults = faults_of("run block.model x_dot=0.5 --time 0.3 --record a.csv --force");
    faults +=
        faults_of("run pendulum --param w=2 tau=sin(w*t) --output h=cos(theta) --until theta<0");
    faults += faults_of("show block.model");
    assert_int_equal(faults, 0);
}

TEST(reading_traces_survives_allocation_failures)
{
    test_write_file("block.model", block);
    shell_ok("pendula run block.model x_dot=0.5 --time 0.3 --record a.csv");
    size_t faults = faults_of("verify a.csv");
    faults += faults_of("export a.csv --params");
    faults += faults_of("plot a.csv x y");
    faults += faults_of("plot a.csv 2*x --by sign(t+1) --spectrum");
    assert_int_equal(faults, 0);
}

TEST(measurements_survive_allocation_failures)
{
    test_write_file("lab.csv",
                    "Bench 4\nTime,Theta,tau,note\nms,deg,N m,\n0,1,2,a\n10,2,3,b\n20,3,1,c\n");
    size_t faults = faults_of("export lab.csv --column n=$0");
    faults += faults_of("run pendulum --data lab.csv --column tau=$3 --record a.csv --force");
    assert_int_equal(faults, 0);
}

TEST(fits_survive_allocation_failures)
{
    test_write_file("swing.csv",
                    "t,theta,tau\n0,1,0\n0.1,0.96,0\n0.2,0.84,0\n0.3,0.65,0\n0.4,0.39,0\n"
                    "0.5,0.1,0\n0.6,-0.2,0\n0.7,-0.48,0\n");
    assert_int_equal(faults_of("fit pendulum --data swing.csv --fit l -o a.csv --force"), 0);
}

TEST(studies_survive_allocation_failures)
{
    size_t faults = faults_of("lyapunov pendulum --time 1");
    faults += faults_of("compare pendulum --method rk4 --levels 2 --time 0.1");
    faults += faults_of("run pendulum --time 0.1 --stat period:theta,max:theta");
    faults += faults_of("sweep pendulum --over theta=1:2:2 --until theta<0 --threads 1 --time 1");
    faults += faults_of("sweep pendulum --over theta=1:2:2 --over l=1:2:2 --method rk4 --dt 0.05 "
                        "--time 0.2 --threads 1 --map theta");
    assert_int_equal(faults, 0);
}

TEST(control_survives_allocation_failures)
{
#ifndef HAVE_LAPACKE
    skip();
#endif
    size_t faults = faults_of("linearize pendulum");
    faults += faults_of("lqr pendulum --rate 100");
    faults += faults_of("run pendulum theta=3 --control balance --rate 100 --time 0.05");
    test_write_file("rig.model", "param m = 1\ncoord y = 0\ninput F = 0\nkinetic m*y'^2/2\n"
                                 "force y = F\ngoal y = 0\nsensor h = y, noise = 0.1\n");
    faults += faults_of("run rig.model --control balance --observer --design m=2 --goal y=t "
                        "--rate 100 --time 0.02");
    faults += faults_of("lqr rig.model --c --observer");
    assert_int_equal(faults, 0);
}
