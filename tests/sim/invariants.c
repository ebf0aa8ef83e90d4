/* What must hold in every run: the balance of energy, momentum, and walls that hold. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"
#include "driving.h"
#include "models/catalogue.h"

/* Follows energy - work, and the largest energy that it is judged against. */
typedef struct {
    double start, worst, largest;
} Balance;

static void balance_add(Balance *balance, Sim *sim)
{
    const double energy = drive_value(sim, "energy"), work = drive_value(sim, "work");
    if (sim_time(sim) == 0)
        balance->start = energy;
    balance->worst = fmax(balance->worst, fabs(energy - work - balance->start));
    balance->largest = fmax(balance->largest, fmax(fabs(energy), fabs(work)));
}

/* A value that a bound or a contact refuses is left as it was. */
static void randomise(Sim *sim, uint64_t *seed)
{
    for (size_t i = 0; i < sim_setup(sim)->setting_count; i++) {
        const Setup *setup = sim_setup(sim);
        size_t index;
        const SettingKind kind = setup_kind(setup, i, &index);
        const double old = kind == SETTING_PARAMETER ? setup->parameters[index]
                           : kind == SETTING_START   ? setup->start[index]
                                                     : 0;
        const NumberText value = number_text(old != 0 ? old * random_between(seed, 0.7, 1.3)
                                                      : random_between(seed, 0, 0.1));
        const char *text = test_format(kind == SETTING_INPUT ? "%s*cos(3*t)" : "%s", value.text);
        Error ignored;
        sim_apply(
            sim, &(Command){.kind = COMMAND_SET, .name = setup_label(setup, i)->name, .text = text},
            &ignored);
    }
    drive_apply(sim, (Command){.kind = COMMAND_RESTART});
}

/* A family with four members is as good a test, and far quicker. */
static const char *small_version(const char *text)
{
    const char *count = strstr(text, "\ncount N = ");
    if (!count)
        return text;
    return test_format("%.*s\ncount N = 4%s", (int)(count - text), text, strchr(count + 1, '\n'));
}

TEST(energy_less_work_is_constant_in_every_model_with_random_settings)
{
    uint64_t seed = 11;
    for (size_t i = 0; i < catalogue_count; i++)
        for (int trial = 0; trial < 2; trial++) {
            Sim *sim =
                drive_start(small_version(catalogue[i].text), "", trial ? &method_dop853 : NULL);
            randomise(sim, &seed);
            Balance balance = {0};
            const bool has_energy = columns_of(sim_setup(sim)->model).energy != COLUMN_ABSENT;
            /* Once its stem lands it may hop for a long time, which is dear to follow. */
            const int rows = strcmp(catalogue[i].name, "tippe-top") == 0 ? 5 : 30;
            for (int row = 0; has_energy && row <= rows; row++) {
                drive_to(sim, row / 10.0);
                balance_add(&balance, sim);
            }
            sim_destroy(sim);
            test_near(balance.worst / fmax(balance.largest, 1), 0, 1e-9, catalogue[i].name,
                      __FILE__, __LINE__);
        }
}

enum { JACK_X = 1, JACK_Y, JACK_ANGLE, BOX_X, BOX_Y, BOX_ANGLE, RATE = 6 };

/* How far the outermost tip is beyond a wall. */
static double escape(const double *row, double arm, double side)
{
    double farthest = 0;
    for (int tip = 0; tip < 4; tip++) {
        const double angle = row[JACK_ANGLE] + tip * NUMBER_PI / 2;
        const double x = row[JACK_X] - row[BOX_X] + arm * cos(angle);
        const double y = row[JACK_Y] - row[BOX_Y] + arm * sin(angle);
        const double c = cos(row[BOX_ANGLE]), s = sin(row[BOX_ANGLE]);
        farthest = fmax(farthest, fmax(fabs(c * x + s * y), fabs(c * y - s * x)));
    }
    return farthest - side / 2;
}

static double angular_momentum(const double *row, size_t x, double mass, double inertia)
{
    return mass * (row[x] * row[x + 1 + RATE] - row[x + 1] * row[x + RATE]) +
           inertia * row[x + 2 + RATE];
}

TEST(ten_thousand_impacts_keep_the_jack_inside_and_its_energy_and_momenta)
{
    Sim *sim = drive_start("jack", "", NULL);
    const double box_inertia = 100 * 100 / 3.0;
    for (int second = 0; second <= 10000; second++) {
        drive_to(sim, second);
        const Row row = drive_row(sim);
        const double *v = row.values;
        assert_true(escape(v, 1, 10) < 1e-9);
        assert_near((4 * v[JACK_X + RATE] + 100 * v[BOX_X + RATE]) / 20, 1, 1e-9);
        assert_near((4 * v[JACK_Y + RATE] + 100 * v[BOX_Y + RATE]) / 20, 0, 1e-9);
        assert_near(angular_momentum(v, JACK_X, 4, 4) +
                        angular_momentum(v, BOX_X, 100, box_inertia),
                    box_inertia, 1e-9);
    }
    assert_near(drive_value(sim, "energy"), 50 + box_inertia / 2, 1e-9);
    assert_in_range(sim_counts(sim).impacts, 7000, 14000);
    sim_destroy(sim);
}

TEST(each_preset_of_the_jack_runs_300_seconds_without_drift)
{
    Setup *setup = test_setup("jack", "");
    const Description *description = &setup->model->description;
    assert_int_equal(description->preset_count, 7);
    for (size_t i = 0; i < description->preset_count; i++) {
        Error error;
        assert_ok(setup_use_preset(setup, description->presets[i].label.name, &error), &error);
        Sim *sim = sim_create(setup, NULL, &error);
        assert_ok(sim, &error);
        Balance balance = {0};
        for (int second = 0; second <= 300; second++) {
            drive_to(sim, second);
            balance_add(&balance, sim);
            const Row row = drive_row(sim);
            assert_true(escape(row.values, 1, 10) < 1e-9);
        }
        assert_near(balance.worst / balance.largest, 0, 1e-9);
        sim_destroy(sim);
    }
    setup_destroy(setup);
}

static const char *setting(const char *settings, const char *name, double value)
{
    return test_format("%s %s=%s", settings, name, number_text(value).text);
}

static void check_random_jack(uint64_t *seed, double restitution, const Method *method)
{
    static const char *const velocities[] = {"jack_x_dot", "jack_y_dot", "jack_theta_dot",
                                             "box_theta_dot"};
    const double arm = exp(random_between(seed, -2, 1)), side = arm * random_between(seed, 2.2, 12);
    const double force_x = random_between(seed, -50, 50), force_y = random_between(seed, -50, 50);
    const char *settings = setting(setting(setting("", "r", arm), "side", side), "e", restitution);
    settings = setting(setting(settings, "jack_fx", force_x), "jack_fy", force_y);
    settings = setting(settings, "m_tip", exp(random_between(seed, -2, 3)));
    for (size_t i = 0; i < ARRAY_LENGTH(velocities); i++)
        settings = setting(settings, velocities[i], random_between(seed, -9, 9));

    Sim *sim = drive_start("jack", settings + 1, method);
    Balance balance = {0};
    double last = INFINITY;
    for (int i = 0; i <= 100; i++) {
        drive_to(sim, i / 50.0);
        balance_add(&balance, sim);
        const Row row = drive_row(sim);
        if (!(escape(row.values, arm, side) < 1e-9))
            fail_with("a tip escapes with%s", settings);
        /* With the steady force's potential, the energy can only fall. */
        const double total = drive_value(sim, "energy") - force_x * row.values[JACK_X] -
                             force_y * row.values[JACK_Y];
        if (sim_method(sim)->adaptive && !(total <= last + 1e-9 * balance.largest))
            fail_with("energy is gained with%s", settings);
        last = total;
    }
    if (sim_method(sim)->adaptive)
        test_near(balance.worst / balance.largest, 0, 1e-9, settings, __FILE__, __LINE__);
    sim_destroy(sim);
}

TEST(random_jacks_never_escape_gain_energy_or_hang)
{
    uint64_t seed = 5;
    for (size_t trial = 0; trial < 48; trial++) {
        const double restitution = fmin(fmax(random_between(&seed, -0.2, 1.2), 0), 1);
        check_random_jack(&seed, restitution,
                          trial % 2 ? NULL : method_at(trial / 2 % method_count()));
    }
}
