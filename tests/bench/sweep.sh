#!/bin/bash
# The double pendulum's flip map, against the same map in scalar C.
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
