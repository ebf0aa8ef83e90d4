#include "contact/natural_units.h"

#include <math.h>

/* Sizes within this factor of 1 leave ample room between rounding and the motion, so most set-ups
 * share their units, and with them their engine. */
static const double NEAR_ENOUGH = 0x1p14;

/* Orders of magnitude only, so the mass matrix is taken as diagonal. */
typedef struct {
    double length, speed, acceleration, mobility;
} RowSizes;

static RowSizes sizes_of(const TermLayout *layout, const double *terms, const double *coordinates,
                         size_t row)
{
    const size_t n = layout->coordinates;
    const double *gradient = terms + layout->gradient + row * n;
    RowSizes sizes = {fabs(terms[layout->gap + row]), fabs(terms[layout->rate + row]),
                      fabs(terms[layout->bias + row]), 0};
    for (size_t i = 0; i < n; i++) {
        const double slope = fabs(gradient[i]), mass = terms[layout->mass + i * n + i];
        sizes.length += slope * fabs(coordinates[i]);
        if (slope > 0 && mass > 0) {
            sizes.acceleration += slope * fabs(terms[layout->force + i]) / mass;
            sizes.mobility += slope * slope / mass;
        }
    }
    return sizes;
}

/* The time to cross the row's length, or to turn its speed round, whichever is longer. */
static double time_of(RowSizes sizes)
{
    const double crossing =
        fmin(sizes.length / sizes.speed, sqrt(sizes.length / sizes.acceleration));
    const double turning = sizes.speed / sizes.acceleration;
    return isfinite(turning) ? fmax(crossing, turning) : crossing;
}

static double unit_near(double size)
{
    const bool is_far = size > NEAR_ENOUGH || size < 1 / NEAR_ENOUGH;
    return isnormal(size) && is_far ? ldexp(1, ilogb(size)) : 1;
}

static double distance_in(RowSizes sizes, double time)
{
    return sizes.length + time * (sizes.speed + time * sizes.acceleration);
}

/* A slip shares the length of its contact, since it often starts with none of its own. */
static double length_of(const TermLayout *layout, const double *terms, const double *state,
                        size_t row, double time)
{
    const double length = distance_in(sizes_of(layout, terms, state, row), time);
    if (row < layout->contacts || row >= layout->multipliers)
        return length;
    const RowSizes normal =
        sizes_of(layout, terms, state, (row - layout->contacts) / layout->slip_width);
    return fmax(length, distance_in(normal, time));
}

static NaturalUnits units_near(double length, double time, double mass)
{
    return (NaturalUnits){unit_near(length), unit_near(time), unit_near(length / time),
                          unit_near(mass * length / time / time)};
}

/* The geometric mean of the rows' times. */
static double measure_time(const TermLayout *layout, const double *terms, const double *state)
{
    double log_sum = 0, timed_rows = 0;
    for (size_t row = 0; row < layout->rows; row++) {
        const double time = time_of(sizes_of(layout, terms, state, row));
        if (isnormal(time)) {
            log_sum += ilogb(time);
            timed_rows++;
        }
    }
    return timed_rows > 0 ? ldexp(1, (int)(log_sum / timed_rows)) : 1;
}

static void measure_rows(const TermLayout *layout, const double *terms, const double *state,
                         double time, NaturalUnits *units)
{
    for (size_t row = 0; row < layout->rows; row++)
        units[row] = units_near(length_of(layout, terms, state, row, time), time,
                                1 / sizes_of(layout, terms, state, row).mobility);
}

/* A coordinate's length moves a row by its own, unless that takes more inertia than any row has. */
static void measure_coordinates(const TermLayout *layout, const double *terms, const double *state,
                                double time, NaturalUnits *units)
{
    const size_t n = layout->coordinates;
    for (size_t i = 0; i < n; i++)
        units[i].length = INFINITY;
    double inertia = 0; /* the largest mass of a row, times its length squared */
    for (size_t row = 0; row < layout->rows; row++) {
        const double mobility = sizes_of(layout, terms, state, row).mobility;
        const double length = length_of(layout, terms, state, row, time);
        if (!isnormal(length) || !isnormal(mobility))
            continue;
        inertia = fmax(inertia, length * length / mobility);
        for (size_t i = 0; i < n; i++)
            units[i].length =
                fmin(units[i].length, length / fabs(terms[layout->gradient + row * n + i]));
    }
    for (size_t i = 0; i < n; i++) {
        const double mass = terms[layout->mass + i * n + i];
        const double length = fmin(units[i].length, sqrt(inertia / mass));
        const double own = fabs(state[i]) + time * fabs(state[n + i]);
        units[i] = units_near(inertia > 0 ? fmax(length, own) : 1, time, mass);
    }
}

void natural_units_measure(const TermLayout *layout, const double *terms, const double *state,
                           NaturalUnits *units)
{
    const double time = measure_time(layout, terms, state);
    measure_rows(layout, terms, state, time, units);
    measure_coordinates(layout, terms, state, time, units + layout->rows);
}

bool natural_units_are_ordinary(const NaturalUnits *units, size_t count)
{
    for (const NaturalUnits *its = units; its < units + count; its++)
        if (its->length != 1 || its->time != 1 || its->speed != 1)
            return false;
    return true;
}

double natural_size(const NaturalUnits *units, const double *motion, size_t count)
{
    double size = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(motion[i]) > size * units[i].length)
            size = fabs(motion[i]) / units[i].length;
    return size;
}

double natural_unit_of_guard(const NaturalUnits *units, const Guard *guard, const Mode *mode)
{
    const NaturalUnits own = units[guard->row.number];
    switch (guard->kind) {
    case GUARD_CONTACT:
        if (!mode)
            return fmin(own.force, own.length);
        return mode_holds(mode[guard->row.number]) ? own.force : own.length;
    case GUARD_CONE:
        return units[guard->row.contact].force;
    case GUARD_FORWARDS:
    case GUARD_BACKWARDS:
    case GUARD_LOAD:
        return own.force;
    case GUARD_SLIP:
    case GUARD_SPEED:
        return own.speed;
    case GUARD_NONE:
    case GUARD_JAM:
    case GUARD_SOLVABLE:
    case GUARD_UNIQUE:
        break;
    }
    return 1;
}
