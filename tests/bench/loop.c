/* A control loop through libpendula: prints the nanoseconds of a plain step, of a step with a new
 * input, and of a restart from a new state.
 *
 * usage: loop MODEL INPUT METHOD SECONDS [PRESET] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "api/pendula.h"

enum { STEPS = 20000, ROUNDS = 5, EPISODE = 500 };

static void require(const pendula_sim *sim, pendula_status status)
{
    if (status == PENDULA_OK)
        return;
    fprintf(stderr, "%s\n", pendula_error(sim));
    exit(1);
}

static double nanoseconds_each(clock_t began)
{
    return (double)(clock() - began) / CLOCKS_PER_SEC / STEPS * 1e9;
}

/* `input` is NULL for plain steps. */
static double time_steps(pendula_sim *sim, const char *input, double seconds)
{
    const char *read = pendula_column_name(sim, 1);
    const clock_t began = clock();
    for (int i = 0; i < STEPS; i++) {
        double value;
        if (i % EPISODE == 0)
            require(sim, pendula_restart(sim));
        if (input)
            require(sim, pendula_set(sim, input, (i * 37 % 101 - 50) / 151.0));
        require(sim, pendula_advance_to(sim, (i % EPISODE + 1) * seconds));
        require(sim, pendula_get(sim, read, &value));
    }
    return nanoseconds_each(began);
}

static double time_restarts(pendula_sim *sim)
{
    const char *entry = pendula_column_name(sim, 1);
    const clock_t began = clock();
    for (int i = 0; i < STEPS; i++) {
        require(sim, pendula_restart(sim));
        require(sim, pendula_set(sim, entry, i / (double)STEPS));
    }
    return nanoseconds_each(began);
}

static pendula_sim *load(char **arguments)
{
    pendula_sim *sim = pendula_create();
    require(sim, pendula_load(sim, arguments[1]));
    require(sim, pendula_configure(sim, arguments[5], NULL, NULL));
    require(sim, pendula_set_method(sim, arguments[3], strtod(arguments[4], NULL), 0));
    return sim;
}

int main(int count, char **arguments)
{
    if (count < 5)
        return 2;
    const double seconds = strtod(arguments[4], NULL);
    pendula_sim *plain = load(arguments), *driven = load(arguments);
    double best[3] = {INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        best[0] = fmin(best[0], time_steps(plain, NULL, seconds));
        best[1] = fmin(best[1], time_steps(driven, arguments[2], seconds));
    }
    best[2] = time_restarts(driven);
    printf("%.0f %.0f %.0f\n", best[0], best[1], best[2]);
    pendula_destroy(plain);
    pendula_destroy(driven);
    return 0;
}
