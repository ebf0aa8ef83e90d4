#!/bin/bash
# Ticks a second with a C program as the controller. The two processes take turns, so the time
# that they spend waking each other counts too, and this one figure is by the wall clock.
set -eu
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

cat >hold.c <<'END'
#include <stdio.h>

int main(void)
{
    char line[256];
    double t, theta, theta_dot;
    if (!fgets(line, sizeof line, stdin))
        return 1;
    while (scanf("%lf,%lf,%lf", &t, &theta, &theta_dot) == 3) {
        printf("%.17g\n", 30 * (3.141592653589793 - theta) - 8 * theta_dot);
        fflush(stdout);
    }
    return 0;
}
END
"${CC:-cc}" -O2 -o hold hold.c

ticks=50000
# wall_seconds OPTION...
wall_seconds() {
    local TIMEFORMAT=%3R seconds
    seconds=$({ time "$PENDULA" run pendulum theta=3 --controller ./hold --rate 1000 \
        --time $((ticks / 1000)) "$@" >/dev/null 2>outside.log; } 2>&1) || seconds=failed
    echo "$seconds"
}
plain() { wall_seconds; }
recorded() { wall_seconds --record outside.csv --force; }

read -r plain_seconds recorded_seconds <<<"$(race 3 plain recorded)"
report 'ticks a second, with a C controller' "$(ratio $ticks "$plain_seconds")" 'at least' 20000
report 'the same while recording' "$(ratio $ticks "$recorded_seconds")" 'at least' 20000
