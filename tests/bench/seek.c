/* seek TRACE: opens a trace as `pendula replay` does, and prints the slowest of many seeks, in
 * seconds on the wall clock. */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "trace/player.h"

enum { SEEKS = 200 };

/* Multiples of it spread evenly, and successive ones lie far apart. */
#define GOLDEN_RATIO 1.618033988749895

static double now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
    Error error = {ERROR_INPUT, "usage: seek TRACE"};
    Player *player = argc == 2 ? player_open(argv[1], &error) : NULL;
    bool succeeded = player != NULL;
    double slowest = 0;
    for (int i = 1; succeeded && i <= SEEKS; i++) {
        const double start = now();
        succeeded =
            player_seek(player, fmod(i * GOLDEN_RATIO, 1) * player_status(player).duration, &error);
        slowest = fmax(slowest, now() - start);
    }
    player_close(player);
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%.4f\n", slowest);
    return 0;
}
