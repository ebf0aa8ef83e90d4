#!/bin/bash
# Ticks a second with a C program as the controller. The processor time of both programs counts.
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
plain() {
    cpu_seconds "$PENDULA" run pendulum theta=3 --controller ./hold --time $((ticks / 1000)) "$@"
}
recorded() { plain --record outside.csv --force; }

read -r plain_seconds recorded_seconds <<<"$(race 3 plain recorded)"
report 'ticks a CPU second, with a C controller' "$(ratio $ticks "$plain_seconds")" 'at least' 20000
report 'the same while recording' "$(ratio $ticks "$recorded_seconds")" 'at least' 20000
