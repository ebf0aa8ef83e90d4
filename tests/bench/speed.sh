#!/bin/bash
# The integrators against heyoka, GSL and C written by hand.
set -eu
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

peers=$BENCH_SOURCE/peers
long_run=(--time 10000 --every 10000)

# median_seconds ARGUMENT...: of three whole processes of `pendula run`, compiling included.
median_seconds() {
    for _ in 1 2 3; do cpu_seconds "$PENDULA" run "$@"; done | sort -g | sed -n 2p
}

# figure NAME LINE: the value of NAME= in what a peer printed.
figure() {
    tr ' ' '\n' <<<"$2" | sed -n "s/^$1=//p"
}

# peer_seconds LINE: its time to run, plus any time to compile.
peer_seconds() {
    awk -v run="$(figure cpu_s "$1")" -v jit="$(figure jit_s "$1")" 'BEGIN { print run + jit }'
}

# compare LABEL OURS THEIRS TARGET
compare() {
    report "$1 ($2 s / $3 s)" "$(ratio "$2" "$3")" 'at most' "$4"
}

# largest_difference A,B,... A,B,...
largest_difference() {
    awk -v a="$1" -v b="$2" 'BEGIN {
        count = split(b, y, ",")
        if (split(a, x, ",") != count) { print "failed"; exit }
        for (i = 1; i <= count; i++) if ((x[i] - y[i]) ^ 2 > worst) worst = (x[i] - y[i]) ^ 2
        printf "%.2g\n", sqrt(worst)
    }'
}

measure_accuracy() {
    # heyoka in quadruple precision and mpmath agree on this state at 10 s.
    local exact=-0.60216261066585557,-10.501474515714521,-6.2421670950198470,-4.8979696631631192
    local state energies
    state=$("$PENDULA" run double --columns theta1,theta2,theta1_dot,theta2_dot | tail -n 1)
    report 'double: error at 10 s' "$(largest_difference "$state" "$exact")" 'at most' 1e-10
    mapfile -t energies < <("$PENDULA" run double "${long_run[@]}" --columns energy)
    report 'double: drift at 10,000 s (J)' \
        "$(largest_difference "${energies[1]}" "${energies[2]}")" 'at most' 3e-11
}

# These two read the variables of against_c.
our_run() { median_seconds double "${long_run[@]}" "${options[@]}"; }
peer_run() { peer_seconds "$(./peer 1e-14)"; }

# against_c LABEL SOURCE TARGET [PENDULA_ARGUMENT...]. Only the peer that uses GSL links it.
against_c() {
    local label=$1 source=$peers/$2 target=$3 libraries=(-lm) options=("${@:4}") ours theirs
    if grep -q '<gsl/' "$source"; then libraries=(-lgsl -lgslcblas -lm); fi
    if cc -O2 "$source" -o peer "${libraries[@]}" 2>/dev/null; then
        read -r ours theirs < <(race 3 our_run peer_run)
        compare "$label" "$ours" "$theirs" "$target"
    else
        skip "$label" "cannot compile $source with ${libraries[*]}"
    fi
}

# against_heyoka_double LABEL FORM TARGET [PENDULA_ARGUMENT...]
against_heyoka_double() {
    local label=$1 form=$2 target=$3
    shift 3
    compare "$label" "$(median_seconds double "${long_run[@]}" "$@")" \
        "$(peer_seconds "$("$PYTHON" "$peers/heyoka_w.py" "$form" 0 3)")" "$target"
}

# against_heyoka NAME MODEL SECONDS
against_heyoka() {
    local line angle
    line=$("$PYTHON" "$peers/heyoka_lagrangian.py" "$1" "$3")
    angle=$("$PENDULA" run "$2" --time 1 --columns theta1 | tail -n 1)
    report "$1: difference from heyoka at 1 s" \
        "$(largest_difference "$angle" "$(figure angle "$line")")" 'at most' 1e-12
    compare "$1 for $3 s / heyoka" "$(median_seconds "$2" --time "$3" --every "$3")" \
        "$(peer_seconds "$line")" 1
}

measure_accuracy
against_c 'double / GSL rk8pd' gsl_w.c 0.7
against_c 'double by rk4 / C by hand' scalar_rk4_w.c 1.2 --method rk4 --dt 0.001
if ! "$PYTHON" -c 'import heyoka' 2>/dev/null; then
    skip 'double, furuta and chain / heyoka' "$PYTHON cannot import heyoka; set PYTHON"
    exit
fi
against_heyoka_double 'double / heyoka by hand' hand 0.8
against_heyoka_double 'bytecode / heyoka from the Lagrangian' lagrangian 1 --engine bytecode
against_heyoka furuta furuta 30000
against_heyoka chain "$BENCH_SOURCE/speed_chain.model" 2000
