#include "sim/measurements.h"

#include <math.h>

#include "base/array.h"
#include "base/number.h"
#include "support/setups.h"

enum { X = 1, THETA, X_DOT, THETA_DOT, FORCE };

static const MeasurementOptions whole = {.end = INFINITY};

static bool try_reading(Measurements *data, const char *text, MeasurementOptions options,
                        Error *error)
{
    Setup *setup = test_setup("cartpole", "");
    test_write_file("data.csv", text);
    const bool succeeded = measurements_read(data, setup->model, "data.csv", &options, error);
    setup_destroy(setup);
    return succeeded;
}

static Measurements read_text(const char *text, MeasurementOptions options)
{
    Error error;
    Measurements data;
    assert_ok(try_reading(&data, text, options, &error), &error);
    return data;
}

static double value_at(const Measurements *data, size_t column, size_t row)
{
    const MeasuredSeries *series = measurements_find(data, column);
    if (!series || row >= data->row_count)
        fail_with("column %zu has no row %zu", column, row);
    return series->values[row];
}

TEST(measured_columns_match_in_any_case_and_units_are_converted)
{
    Measurements data = read_text("T (C),Time (ms),THETA [deg],X (cm),theta_dot (deg/s),note\n"
                                  "20,1000,90,5,180,a\n21,1350,,7,360,b\n",
                                  whole);
    assert_int_equal(data.series_count, 3);
    assert_near(data.times[0], 0, 0);
    assert_near(data.times[1], 0.35, 1e-15);
    assert_near(value_at(&data, THETA, 0), NUMBER_PI / 2, 1e-15);
    assert_true(isnan(value_at(&data, THETA, 1)));
    assert_near(value_at(&data, X, 1), 0.07, 0);
    assert_near(value_at(&data, THETA_DOT, 1), 2 * NUMBER_PI, 1e-15);
    assert_contains(data.notes.data, "theta from \"THETA [deg]\" converted to rad");
    assert_contains(data.notes.data, "left out: T (C), note");
    measurements_free(&data);
}

TEST(measured_columns_come_from_formulas)
{
    const char *const formulas[] = {"t=$0/4", "theta=$\"Angle (deg)\"*1deg", "x' = $1 - $x"};
    Measurements data = read_text("a,Angle (deg),x\n5,180,1\n7,90,\n9,0,2\n",
                                  (MeasurementOptions){formulas, 3, .end = INFINITY});
    assert_null(measurements_find(&data, X));
    assert_near(data.times[2], 0.5, 0);
    assert_near(value_at(&data, THETA, 0), NUMBER_PI, 1e-15);
    assert_true(isnan(value_at(&data, X_DOT, 1)));
    assert_near(value_at(&data, X_DOT, 2), 7, 0);
    measurements_free(&data);
}

TEST(measured_inputs_have_their_gaps_filled_before_a_part_is_taken)
{
    const char *log = "t,F,x\n10,,1\n11,2,\n11,,5\n12,,6\n15,10,\n16,,7\n", *const held[] = {"F"};
    Measurements data = read_text(log, whole);
    const double linear[] = {2, 2, 4, 10, 10};
    assert_int_equal(data.row_count, ARRAY_LENGTH(linear));
    for (size_t i = 0; i < ARRAY_LENGTH(linear); i++)
        assert_near(value_at(&data, FORCE, i), linear[i], 0);
    assert_near(value_at(&data, X, 1), 5, 0);
    measurements_free(&data);

    data = read_text(log, (MeasurementOptions){.held = held, .held_count = 1, .from = 2, .end = 5});
    assert_int_equal(data.row_count, 2);
    assert_near(data.times[0], 2, 0);
    assert_near(value_at(&data, FORCE, 0), 2, 0);
    measurements_free(&data);
}

TEST(unusable_measurements_are_refused_with_advice)
{
    static const char *const cases[][3] = {
        {"t,x\n0,1\n2,1\n1,1\n", NULL, "line 4: time runs backwards, from 2 to 1"},
        {"t,angle\n0,1\n", NULL, "(it has angle) is named like one of test"},
        {"frame,x\n0,1\n", NULL, "no column t or time"},
        {"t,x (m),x (px)\n0,1,2\n", NULL, "columns 2 and 3 of data.csv may both be x"},
        {"t,x\n0,1\n1,oops\n2,1\n", NULL, "'oops' in column x"},
        {"t,a\n0,1\n", "x=", "single quotes"},
        {"t,a\n0,1\n", "x=$3", "no column $3; it has 2"},
        {"t,angle\n0,1\n", "x=$angel", "did you mean 'angle'"},
        {"t,a\n0,1\n", "thta=$2", "did you mean 'theta'"},
        {"t,a\n0,1\n1,0\n", "x=1/$a", "line 3: --column 'x=1/$a' is not a finite"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        Error error;
        Measurements data;
        const MeasurementOptions options = {&cases[i][1], cases[i][1] != NULL, .end = INFINITY};
        assert_false(try_reading(&data, cases[i][0], options, &error));
        assert_contains(error.message, cases[i][2]);
        measurements_free(&data);
    }
}
