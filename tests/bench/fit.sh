#!/usr/bin/env bash
# Fits of simulated measurements: against CasADi, as the rows grow, and how honest the errors are.
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

# with_noise SIGMA MEMORY SEED
with_noise() {
    awk -v sigma="$1" -v memory="$2" -v seed="$3" -f "$BENCH_SOURCE/fit_noise.awk"
}

# The peer's double pendulum: one damping for both joints.
chaos=(double b2=b1)
guess=(l1=1 l2=1 m2=2 b1=0.004)

# make_chaos SECONDS EVERY
make_chaos() {
    "$PENDULA" run "${chaos[@]}" l1=0.3 l2=0.22 m2=0.6 b1=0.0008 theta1=2.6 theta2=2.9 \
        --time "$1" --every "$2" --columns t,theta1,theta2 | with_noise 0.01 0 1 >chaos.csv
}

fit_chaos() {
    "$PENDULA" fit "${chaos[@]}" "${guess[@]}" --data chaos.csv --fit l1,l2,m2,b1 --csv
}

our_seconds() {
    cpu_seconds fit_chaos
}

# The peer's own figure, which includes loading CasADi.
their_seconds() {
    "$PYTHON" "$BENCH_SOURCE/peers/casadi_fit.py" chaos chaos.csv |
        awk '/Solve_Succeeded/ { print $(NF - 1); found = 1 } END { if (!found) print "failed" }'
}

# The furthest that a value is from the truth, in its own errors.
chaos_miss() {
    awk -F, 'BEGIN { truth["l1"] = 0.3; truth["l2"] = 0.22; truth["m2"] = 0.6; truth["b1"] = 0.0008 }
        $3 > 0 && $1 in truth { n++; z = ($2 - truth[$1]) / $3; if (z * z > most) most = z * z }
        END { if (n == 4) printf "%.2f\n", sqrt(most); else print "failed" }'
}

measure_speed() {
    local ours theirs
    make_chaos 20 0.01
    report 'fit, chaos: worst value, in errors' "$(fit_chaos 2>fit.log | chaos_miss)" 'at most' 4
    if ! "$PYTHON" -c 'import casadi' 2>fit.log; then
        skip 'fit, chaos: over CasADi' 'no casadi'
        return
    fi
    read -r ours theirs < <(race 2 our_seconds their_seconds)
    report "fit, chaos: over CasADi ($ours s / $theirs s)" "$(ratio "$ours" "$theirs")" 'at most' 0.15
}

# A swing that is kept up for ever, so that more rows are more motion.
swing_seconds() {
    "$PENDULA" run pendulum l=0.4 --time "$1" --columns t,theta | with_noise 0.01 0 1 >swing.csv
    cpu_seconds "$PENDULA" fit pendulum --data swing.csv --fit l,b --csv
}

# compare_sizes LABEL FEW MANY
compare_sizes() {
    report "fit, ten times the rows: $1 ($3 s / $2 s)" "$(ratio "$3" "$2")" 'at most' 12
}

measure_scaling() {
    local few
    few=$(swing_seconds 100)
    compare_sizes 'longer' "$few" "$(swing_seconds 1000)"
    make_chaos 20 0.001
    few=$(our_seconds)
    make_chaos 20 0.0001
    compare_sizes 'denser' "$few" "$(our_seconds)"
}

# A limit on addresses, in KiB, is a limit on memory too.
measure_memory() {
    local seconds
    "$PENDULA" run pendulum l=0.4 --time 10000 --columns t,theta | with_noise 0.01 0 1 >swing.csv
    seconds=$(ulimit -v 488000 && cpu_seconds "$PENDULA" fit pendulum --data swing.csv --fit l,b)
    report 'fit, a million rows in 500 MB: seconds' "$seconds" 'at most' 120
}

# measure_coverage LABEL MEMORY TARGET
measure_coverage() {
    local seed name
    "$PENDULA" run pendulum l=0.42 b=0.11 theta=1.2 --time 20 --every 1/30 --columns t,theta >clean.csv
    for ((seed = 1; seed <= 200; seed++)); do
        with_noise 0.01 "$2" "$seed" <clean.csv >trial.csv
        "$PENDULA" fit pendulum --data trial.csv --fit l,b --csv 2>fit.log
    done >trials.csv
    for name in l=0.42 b=0.11; do
        report "fit, $1 noise: 95% intervals that hold ${name%=*}, in %" "$(
            awk -F, -v name="${name%=*}" -v truth="${name#*=}" '
                $1 == name && ($2 - truth) ^ 2 <= (1.96 * $3) ^ 2 { held++ }
                END { print held / 2 }' trials.csv
        )" 'at least' "$3"
    done
}

measure_speed
measure_scaling
measure_memory
measure_coverage white 0 90
measure_coverage correlated 0.9 85
