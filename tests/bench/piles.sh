#!/bin/bash
# Discs that settle in a box, and a chain of masses with dry friction.
set -eu
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

settle() {
    cpu_seconds "$PENDULA" run "$BENCH_SOURCE/../fixtures/contact/discs.model" N="$1" mu="$2" \
        --time 3 --every 3
}

report "9 smooth discs, 3 s (CPU s)" "$(settle 9 0)" 'at most' 1
report "9 rough discs, 3 s (CPU s)" "$(settle 9 0.4)" 'at most' 1
report "30 smooth discs, 3 s (CPU s)" "$(settle 30 0)" 'at most' 10
report "30 rough discs, 3 s (CPU s)" "$(settle 30 0.4)" 'at most' 10

cat >masses.model <<'MODEL'
count N = 20
let x[0] = 0
for i = 1..N
    coord x[i] = 0
    start x[i]' = sin(2.4*i)
    kinetic x[i]'^2/2
    potential 50*(x[i] - x[i - 1])^2
    friction x[i], static = 0.4, sliding = 0.3, load = 9.81
end
MODEL

rub() {
    cpu_seconds "$PENDULA" run masses.model N="$1" --time 0.1 --every 0.1
}

report "80 masses with friction over 20, 0.1 s" "$(ratio "$(rub 80)" "$(rub 20)")" 'at most' 8
