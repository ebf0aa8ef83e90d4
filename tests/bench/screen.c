/* screen MEASURE COMMAND: runs the interactive program on a pty at 80 x 24, and prints figures.
 *
 *   start    milliseconds to the first whole frame: the median of several starts
 *   steady   percent of a core, bytes a second and frames a second; then bytes and wake-ups in a
 *            second of pause
 *   gallery  with the gallery open at the model that a third argument names: percent of a core and
 *            bytes a second, and the longest wait for a key, in seconds, while previews load
 *   RATE     the longest of several waits, in seconds, for a key to show over RATE bytes a second
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "support/emulator.h"

enum { STARTS = 5, KEY_PRESSES = 6 };

static const double patience = 20;

static _Noreturn void give_up(void)
{
    puts("failed failed failed failed failed");
    exit(1);
}

static double await(Emulator *emulator, const char *part)
{
    double wait = emulator ? emulator_await(emulator, part, true, patience) : -1;
    if (wait < 0)
        give_up();
    return wait;
}

static Emulator *start(const char *command, double bytes_per_second)
{
    Emulator *emulator =
        emulator_start(command, (EmulatorOptions){.bytes_per_second = bytes_per_second});
    await(emulator, "q quit");
    return emulator;
}

static int compare_numbers(const void *a, const void *b)
{
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static void measure_start(const char *command)
{
    double times[STARTS];
    for (size_t i = 0; i < STARTS; i++) {
        double began = clock_now();
        Emulator *emulator = start(command, 0);
        times[i] = clock_now() - began;
        emulator_destroy(emulator);
    }
    qsort(times, STARTS, sizeof *times, compare_numbers);
    printf("%.1f\n", 1e3 * times[STARTS / 2]);
}

typedef struct {
    double cpu_seconds, sleeps, bytes, frames;
} Cost;

/* Each frame ends in a status query. */
static Cost cost_of(Emulator *emulator, double seconds)
{
    Cost before = {0}, cost = {0};
    size_t written = emulator->output.length;
    bool is_known = emulator_usage(emulator, &before.cpu_seconds, &before.sleeps);
    emulator_run_for(emulator, seconds);
    if (!is_known || !emulator_usage(emulator, &cost.cpu_seconds, &cost.sleeps))
        give_up();
    cost.cpu_seconds -= before.cpu_seconds;
    cost.sleeps -= before.sleeps;
    cost.bytes = (double)(emulator->output.length - written);
    for (const char *at = emulator->output.data + written; (at = strstr(at, "\033[5n")); at++)
        cost.frames++;
    return cost;
}

static void measure_steady(const char *command)
{
    const double duration = 6;
    Emulator *emulator = start(command, 0);
    Cost running = cost_of(emulator, duration);
    emulator_send(emulator, " ", 1);
    await(emulator, "paused");
    emulator_run_for(emulator, 0.2);
    Cost paused = cost_of(emulator, 1);
    printf("%.2f %.0f %.1f %.0f %.0f\n", 100 * running.cpu_seconds / duration,
           running.bytes / duration, running.frames / duration, paused.bytes, paused.sleeps);
    emulator_destroy(emulator);
}

/* The keys change the speed, so that the picture never rests and the link stays full. The last
 * comes on the heels of a change of model, which repaints everything. */
static void measure_keys(const char *command, double bytes_per_second)
{
    Emulator *emulator = start(command, bytes_per_second);
    double longest = 0;
    emulator_run_for(emulator, 3);
    for (int i = 0; i < KEY_PRESSES; i++) {
        emulator_run_for(emulator, 0.37);
        emulator_send(emulator, i % 2 ? "[" : "]", 1);
        longest = fmax(longest, await(emulator, i % 2 ? "running x1" : "running x2"));
    }
    emulator_send(emulator, "\t", 1);
    emulator_run_for(emulator, 0.1);
    emulator_send(emulator, " ", 1);
    printf("%.3f\n", fmax(longest, await(emulator, "paused")));
    emulator_destroy(emulator);
}

static void measure_gallery(const char *command, const char *model)
{
    const double duration = 6;
    Emulator *emulator = start(command, 0);
    emulator_send(emulator, "m", 1);
    double longest = await(emulator, "type to filter");
    for (int i = 0; i < KEY_PRESSES; i++) {
        emulator_send(emulator, model, strlen(model));
        emulator_await(emulator, "type to filter", false, patience);
        emulator_send(emulator, "\025", 1);
        longest = fmax(longest, await(emulator, "type to filter"));
    }
    emulator_send(emulator, model, strlen(model));
    emulator_run_for(emulator, 4);
    const Cost cost = cost_of(emulator, duration);
    printf("%.2f %.0f %.3f\n", 100 * cost.cpu_seconds / duration, cost.bytes / duration, longest);
    emulator_destroy(emulator);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "gallery") == 0)
        measure_gallery(argv[2], argv[3]);
    else if (argc != 3)
        give_up();
    else if (strcmp(argv[1], "start") == 0)
        measure_start(argv[2]);
    else if (strcmp(argv[1], "steady") == 0)
        measure_steady(argv[2]);
    else
        measure_keys(argv[2], strtod(argv[1], NULL));
    return 0;
}
