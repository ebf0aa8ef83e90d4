#!/bin/bash
# The interactive program on a pty at 80x24, for each built-in model with the default panels.
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

measure() {
    "$BENCH_PROGRAMS/screen" "$1" "'$PENDULA' $model"
}

for model in cart-spring pendulum double spring-pendulum cartpole furuta jack; do
    report "$model: first frame, ms" "$(measure start)" 'at most' 50

    read -r cpu bytes frames paused_bytes wake_ups < <(measure steady)
    report "$model: percent of a core, at $frames frames a second" "$cpu" 'at most' 3
    report "$model: bytes a second" "$bytes" 'at most' 12000
    report "$model: bytes while paused" "$paused_bytes" 'at most' 0
    report "$model: wake-ups while paused" "$wake_ups" 'at most' 0

    # Both mostly wait for their links, so they can run side by side.
    measure 2000 >slowest.txt &
    report "$model: seconds for a key to show at 9,600 B/s" "$(measure 9600)" 'at most' 0.25
    wait
    report "$model: seconds for a key to show at 2,000 B/s" "$(cat slowest.txt)" 'at most' 1
done

for model in 'double --chart-kind section' 'cart-spring --chart-kind spectrum' \
    'pendulum --chart-kind potential' 'cart-spring --chart x,theta,tension'; do
    read -r cpu bytes frames paused_bytes wake_ups < <(measure steady)
    report "$model: percent of a core" "$cpu" 'at most' 3
    report "$model: bytes a second" "$bytes" 'at most' 12000
    report "$model: bytes and wake-ups while paused" "$((paused_bytes + wake_ups))" 'at most' 0
done

# The gallery, over the default model, at its slowest preview to load and its busiest ones.
for model in bicycle tippe-top wave; do
    read -r cpu bytes wait < <("$BENCH_PROGRAMS/screen" gallery "'$PENDULA'" "$model")
    report "gallery at $model: percent of a core" "$cpu" 'at most' 3
    report "gallery at $model: bytes a second" "$bytes" 'at most' 12000
    report "gallery at $model: seconds for a key to show" "$wait" 'at most' 0.25
done
