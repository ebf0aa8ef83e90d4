#include "sim/attitude.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

enum { ROLL, PITCH, YAW, SPIN };

const Label *attitude_label(const Description *description, size_t part)
{
    return &description->orientations[part / ORIENTATION_PARTS].parts[part % ORIENTATION_PARTS];
}

bool attitude_find(const Description *description, const char *name, size_t *part)
{
    for (*part = 0; *part < attitude_part_count(description); ++*part) {
        if (strcmp(attitude_label(description, *part)->name, name) == 0)
            return true;
    }
    return false;
}

static void multiply(const double a[4], const double b[4], double product[4])
{
    product[0] = a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
    for (int i = 0; i < 3; i++) {
        const int own = 1 + i, next = 1 + (i + 1) % 3, last = 1 + (i + 2) % 3;
        product[own] = a[0] * b[own] + a[own] * b[0] + a[next] * b[last] - a[last] * b[next];
    }
}

/* From the half sum and half difference of yaw and roll, which stay accurate at the poles. */
static void read_parts(const double q[4], const double rate[4], double parts[ORIENTATION_PARTS])
{
    const double sum = atan2(q[3] + q[1], q[0] - q[2]),
                 difference = atan2(q[3] - q[1], q[0] + q[2]);
    const double down = hypot(q[0] - q[2], q[3] + q[1]), up = hypot(q[0] + q[2], q[3] - q[1]);
    parts[ROLL] = remainder(sum - difference, 2 * NUMBER_PI);
    parts[PITCH] = atan2(up * up - down * down, 2 * up * down);
    parts[YAW] = remainder(sum + difference, 2 * NUMBER_PI);
    double half_spin[4];
    multiply((const double[]){q[0], -q[1], -q[2], -q[3]}, rate, half_spin);
    for (int i = 0; i < 3; i++)
        parts[SPIN + i] = 2 * half_spin[1 + i];
}

static size_t first_coordinate(const Description *description, size_t part)
{
    return description->orientations[part / ORIENTATION_PARTS].coordinate;
}

double attitude_read(const Description *description, const double *state, size_t part)
{
    const double *q = state + first_coordinate(description, part);
    double parts[ORIENTATION_PARTS];
    read_parts(q, q + description->coordinate_count, parts);
    return parts[part % ORIENTATION_PARTS];
}

static void compose(const double angles[ORIENTATION_ANGLES], double q[4])
{
    double turns[ORIENTATION_ANGLES][4] = {{0}}, tilt[4];
    for (int i = 0; i < ORIENTATION_ANGLES; i++) {
        turns[i][0] = cos(angles[i] / 2);
        turns[i][1 + i] = sin(angles[i] / 2);
    }
    multiply(turns[PITCH], turns[ROLL], tilt);
    multiply(turns[YAW], tilt, q);
}

void attitude_write(const Description *description, double *state, size_t part, double value)
{
    double *q = state + first_coordinate(description, part), parts[ORIENTATION_PARTS];
    double *rate = q + description->coordinate_count;
    read_parts(q, rate, parts);
    parts[part % ORIENTATION_PARTS] = value;
    if (attitude_part_is_angle(part))
        compose(parts, q);
    multiply(q, (const double[]){0, parts[SPIN] / 2, parts[SPIN + 1] / 2, parts[SPIN + 2] / 2},
             rate);
}

static bool read_default(const Setup *setup, size_t part, double *value, Error *error)
{
    const Description *description = &setup->model->description;
    const size_t first = description->parameter_count + first_coordinate(description, part);
    Setup *usual = setup_copy(setup, error);
    bool done = usual != NULL;
    for (size_t i = 0; done && i < 8; i++)
        done = setup_set(usual, first + i % 4 + i / 4 * description->coordinate_count, NULL, error);
    if (done)
        *value = attitude_read(description, usual->start, part);
    setup_destroy(usual);
    return done;
}

bool attitude_set_start(Setup *setup, size_t part, const char *text, double *value, Error *error)
{
    const Description *description = &setup->model->description;
    if (!(text ? setup_evaluate(setup, text, value, error)
               : read_default(setup, part, value, error)))
        return false;
    Arena arena = {0};
    double *start =
        arena_duplicate(&arena, setup->start, description->variable_count, sizeof *start);
    bool done = start || error_no_memory(error);
    if (done)
        attitude_write(description, start, part, *value);
    for (size_t i = 0; done && i < 8; i++) {
        const size_t entry =
            first_coordinate(description, part) + i % 4 + i / 4 * description->coordinate_count;
        done = setup_set(setup, description->parameter_count + entry,
                         number_text(start[entry]).text, error);
    }
    arena_free(&arena);
    return done;
}
