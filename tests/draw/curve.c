#include "draw/curve.h"

#include "picture.h"

enum { LIMIT = 4096, MANY = 200000 };

static Rectangle bounds_of(Curve *curve)
{
    size_t count;
    const Point *points = curve_points(curve, &count);
    Rectangle bounds = RECTANGLE_EMPTY;
    assert_true(count <= LIMIT);
    for (size_t i = 0; i < count; i++)
        rectangle_include(&bounds, points[i]);
    return bounds;
}

TEST(a_short_curve_is_kept_whole)
{
    Curve *curve = curve_create(CURVE_LINE, LIMIT);
    curve_add(curve, 1, 2);
    curve_add(curve, 2, INFINITY);
    curve_add(curve, NAN, 0);
    curve_add(curve, 3, 4);
    size_t count;
    const Point *points = curve_points(curve, &count);
    assert_int_equal(count, 3);
    assert_true(points[0].y == 2 && isnan(points[1].y) && points[2].y == 4);
    curve_destroy(curve);
}

TEST(thinning_keeps_every_lone_peak)
{
    Curve *curve = curve_create(CURVE_LINE, LIMIT);
    for (int i = 0; i < MANY; i++)
        curve_add(curve, i * 0.01, i % 9973 == 5 ? (i % 2 ? 2 : -2) * (1 + i * 1e-6) : sin(i));
    size_t count, peaks = 0;
    const Point *points = curve_points(curve, &count);
    for (size_t i = 0; i < count; i++) {
        peaks += fabs(points[i].y) >= 2;
        assert_true(i == 0 || points[i].x > points[i - 1].x);
    }
    assert_int_equal(peaks, MANY / 9973 + 1);
    assert_near(bounds_of(curve).high.x, (MANY - 1) * 0.01, 0);
    curve_destroy(curve);
}

TEST(thinning_keeps_the_breaks_of_a_wrapped_angle)
{
    Curve *curve = curve_create(CURVE_LINE, LIMIT);
    for (int i = 0; i < MANY; i++)
        curve_add(curve, i, i % 10007 ? fmod(i, 10007) : NAN);
    size_t count;
    const Point *points = curve_points(curve, &count);
    for (size_t i = 1; i < count; i++)
        assert_false(points[i].y < points[i - 1].y);
    curve_destroy(curve);
}

TEST(a_thinned_orbit_is_whole_and_has_no_chords)
{
    Curve *curve = curve_create(CURVE_LINE, LIMIT);
    for (int i = 0; i < MANY; i++)
        curve_add(curve, cos(i * 0.03), sin(i * 0.03));
    for (int i = 0; i < MANY; i++)
        curve_add(curve, 0.5 * cos(i * 0.03), 0.5 * sin(i * 0.03));
    size_t count, sectors[36] = {0}, chords = 0;
    const Point *points = curve_points(curve, &count);
    for (size_t i = 1; i < count; i++) {
        double length = point_distance(points[i], points[i - 1]);
        chords += length > 0.2;
        if (length > 0 && hypot(points[i].x, points[i].y) > 0.9)
            sectors[(int)(atan2(points[i].y, points[i].x) * 5.7 + 18)]++;
    }
    assert_int_equal(chords, 1); /* from the outer circle to the inner */
    for (int i = 0; i < 36; i++)
        assert_true(sectors[i] > 0);
    curve_destroy(curve);
}

TEST(thinning_keeps_the_extremes_of_anything)
{
    uint64_t seed = 4;
    for (int trial = 0; trial < 6; trial++) {
        Curve *curve = curve_create((CurveStyle)(trial % 2), trial < 2 ? 0 : LIMIT);
        Rectangle all = RECTANGLE_EMPTY;
        for (int i = 0; i < 20000; i++) {
            Point point = {random_between(&seed, -1, 1), random_between(&seed, 5, 6)};
            if (trial >= 4)
                point = (Point){random_awkward(&seed), random_awkward(&seed)};
            rectangle_include(&all, point);
            curve_add(curve, point.x, point.y);
        }
        Rectangle kept = bounds_of(curve);
        assert_true(rectangle_holds(kept, all.low) && rectangle_holds(kept, all.high));
        curve_destroy(curve);
    }
}
