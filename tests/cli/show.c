#include <math.h>
#include <string.h>

#include "support/shell.h"

TEST(show_prints_the_textbook_equations)
{
    const char *out = shell_ok("pendula show cart-spring | tr -s ' \\n' ' '");
    assert_contains(
        out, "(M + m)*x'' + m*R*cos(theta)*theta'' - m*R*sin(theta)*theta'^2 + d*x' + k*x = F");
    assert_contains(out, "m*R*cos(theta)*x'' + m*R^2*theta'' + b*theta' + m*R*g*sin(theta) = 0");
}

TEST(show_lists_settings_and_presets)
{
    const char *out =
        shell_ok("pendula show cartpole --preset gym l=2 'F=sin(t)' | tr -s ' \\n' ' '");
    assert_contains(out, "m2 0.1 kg");
    assert_contains(out, "l 2 m");
    assert_contains(out, "F sin(t) N");
    assert_contains(out, "mu_s=0.05 mu_k=0.04");
    assert_contains(out, "Dry friction adds");
}

TEST(show_steps_go_from_the_energies_to_the_equation)
{
    test_write_file("bead.model", "param m = 1\nparam w = 2\ncoord r = 1\n"
                                  "let p = r*(cos(w*t), sin(w*t))\nkinetic m*dot(p', p')/2\n"
                                  "potential r^3/3\n");
    static const char *const lines[] = {"T = m*r'^2/2 + m*w^2*r^2/2\n",
                                        "V = r^3/3\n",
                                        "dL/dr' = m*r'\n",
                                        "d/dt(dL/dr') = m*r''\n",
                                        "dL/dr = m*w^2*r - r^2\n",
                                        "m*r'' + r^2 - m*w^2*r = 0\n",
                                        NULL};
    const char *rest = shell_ok("pendula show bead.model --steps");
    for (const char *const *line = lines; *line; line++) {
        assert_contains(rest, *line);
        rest = strstr(rest, *line);
    }
}

TEST(show_source_is_the_models_file)
{
    assert_string_equal(shell_ok("pendula show double --source"),
                        test_read_file(test_source_path("src/models/double.model")));
}

TEST(show_latex_compiles_whatever_the_names)
{
    if (shell("command -v pdflatex").status != 0)
        skip();
    test_write_file(
        "odd.model",
        "title \"50% of $x_1^2$ & {more} #1 \\ ~ <é> θ Ж 振\"\n"
        "param k_x_ = 1e-9 [N/m^2 °] \"[a] *b*\"\nparam _a = 2\nparam Ω0 = 1\nparam größe = 1\n"
        "angle θ_1 = 1\ncoord long_name2 = 0\nstate i = 0\nrate i = floor(i)^2 - 1e-7*i\n"
        "kinetic θ_1'^2 + größe*long_name2'^2/3\n"
        "potential k_x_*abs(θ_1)^_a + (Ω0^θ_1)^2/sqrt(1 + long_name2^2)\n"
        "force θ_1 = if(i <= 1 and t < 2 or i > 3, atan2(i, t), wrap(pi*t/2))\n");
    assert_contains(shell_ok("pendula show double --latex"), "\\ddot{\\theta }_{1}");
    shell_ok("pendula show odd.model --latex --steps -o odd.tex && "
             "pdflatex -draftmode -halt-on-error -interaction=nonstopmode odd.tex");
}

TEST(show_c_compiles_and_gives_the_rates)
{
    if (shell("command -v cc").status != 0)
        skip();
    test_write_file("main.c", "#include <stdio.h>\n#include \"rates.c\"\n"
                              "int main(void) {\n"
                              "    double state[] = {0.5, 1, -1, 2}, input[] = {3}, rate[4];\n"
                              "    cart_spring_rates(0, state, input, rate);\n"
                              "    printf(\"v,a\\n%.17g,%.17g\\n\", rate[1], rate[2]);\n}\n");
    const char *csv = shell_ok("pendula show cart-spring m=2 --c -o rates.c && "
                               "cc -std=c99 -Wall -Wextra -Werror main.c -lm -o main && ./main");
    double s = sin(1), c = cos(1);
    assert_near(csv_last(csv, "v"), 2, 0);
    assert_near(csv_last(csv, "a"), (2 * 4 * s + 2 * 9.81 * s * c - 6 * 0.5 + 3) / (1 + 2 * s * s),
                1e-14);
}

TEST(show_prints_one_form_at_a_time)
{
    assert_refused("pendula show double --source --latex", "choose one");
    assert_refused("pendula show doubel", "double");
}
