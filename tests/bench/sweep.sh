#!/bin/bash
# The double pendulum's flip map, against the same map in scalar C, and a sweep at machine precision
# against heyoka's batches.
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

flip_map() {
    local model=$1 range='-pi*255/256:pi*255/256:256'
    shift
    "$PENDULA" sweep "$model" --over "theta1=$range" --over "theta2=$range" \
        --until 'abs(theta1) > pi or abs(theta2) > pi' --method rk4 --dt 0.005 --columns t "$@"
}

wall_seconds() {
    local TIMEFORMAT=%3R times
    if times=$({ time "$@" >/dev/null 2>&1; } 2>&1); then echo "$times"; else echo failed; fi
}

one_thread() { wall_seconds flip_map double --threads 1; }
two_threads() { wall_seconds flip_map double --threads 2; }
in_scalar_c() { cpu_seconds ./scalar_flipmap; }
on_lanes() { cpu_seconds flip_map "$model" --threads 1; }

flips=$(flip_map double | awk -F, 'NR > 1 && $3 != "" && $3 < 10 { n++ } END { print n + 0 }')
report "flip map: points that flip, distance from 37,710" \
    "$((flips > 37710 ? flips - 37710 : 37710 - flips))" 'at most' 40

if [ "$(nproc)" -ge 2 ]; then
    read -r one two < <(race 7 one_thread two_threads)
    report "flip map: speed on two threads / on one" "$(ratio "$one" "$two")" 'at least' 1.8
else
    skip "flip map on two threads" "there is only one core"
fi

cc -O2 "$BENCH_SOURCE/peers/scalar_flipmap.c" -o scalar_flipmap -lm || exit 1

cat >by_hand.model <<'MODEL'
param g = 9.81
angle theta1 = 2
angle theta2 = 2
let upper = (sin(theta1), -cos(theta1))
let lower = upper + (sin(theta2), -cos(theta2))
kinetic   (dot(upper', upper') + dot(lower', lower'))/2
potential g*(upper.y + lower.y)
MODEL

for model in double by_hand.model; do
    read -r scalar lanes < <(race 3 in_scalar_c on_lanes)
    report "flip map of $model: speed / scalar C" "$(ratio "$scalar" "$lanes")" 'at least' 6
done

exact_map() {
    "$PENDULA" sweep "$1" --over theta1=-3:3:128 --over theta2=-3:3:128 --columns theta1 --threads 1
}

in_batches() {
    "$PYTHON" "$BENCH_SOURCE/peers/heyoka_batch.py" |
        awk -F '[ =]' '$3 == "cpu_s" && $5 == "jit_s" { print $4 + $6 }'
}

both_exact_maps() {
    cpu_seconds exact_map double >>double.seconds
    cpu_seconds exact_map by_hand.model >>by_hand.model.seconds
}

if ! "$PYTHON" -c 'import heyoka' 2>/dev/null; then
    skip 'exact maps / heyoka' "$PYTHON cannot import heyoka; set PYTHON"
    exit
fi
read -r batches < <(race 2 in_batches both_exact_maps)
for model in double by_hand.model; do
    report "exact map of $model / heyoka's batches" \
        "$(ratio "$(sort -g "$model.seconds" | head -n 1)" "$batches")" 'at most' 0.6
done
