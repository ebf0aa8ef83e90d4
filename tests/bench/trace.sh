#!/bin/bash
# Writing and reading a 1 GB trace: numbers a second, peak memory, and the time of a seek.
# TRACE_SECONDS shortens the simulated run.
set -eu
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"
trap 'rm -f big.csv big.svg' EXIT

# peak_megabytes COMMAND...
peak_megabytes() {
    if /usr/bin/time -f %M -o peak.log "$@" >peak.out; then
        awk '{ printf "%.1f\n", $1 * 1024 / 1e6 }' peak.log
    else
        echo failed
    fi
}

seconds=${TRACE_SECONDS:-56000}
writing=$(cpu_seconds "$PENDULA" run cart-spring --time "$seconds" --columns t --record big.csv --force)
millions=$(head -n 1 big.csv | awk -F, -v seconds="$seconds" '{ print NF * (100 * seconds + 1) / 1e6 }')
report 'size of the trace (GB)' "$(ratio "$(wc -c <big.csv)" 1000000000)" 'at least' 1
report 'numbers simulated and written (millions a CPU second)' \
    "$(ratio "$millions" "$writing")" 'at least' 2
report 'numbers read, opening it for replay (millions a CPU second)' \
    "$(ratio "$millions" "$(cpu_seconds "$BENCH_PROGRAMS/seek" big.csv)")" 'at least' 2
report 'numbers exported (millions a CPU second)' \
    "$(ratio "$millions" "$(cpu_seconds "$PENDULA" export big.csv)")" 'at least' 2
report 'slowest of 200 seeks (s)' "$("$BENCH_PROGRAMS/seek" big.csv)" 'at most' 0.1

if [ ! -x /usr/bin/time ]; then
    skip 'peak memory' 'GNU time is not installed'
    exit 0
fi
report 'memory to export (MB)' "$(peak_megabytes "$PENDULA" export big.csv -o /dev/null)" 'at most' 100
report 'memory to plot (MB)' "$(peak_megabytes "$PENDULA" plot big.csv -o big.svg)" 'at most' 100
report 'memory to open for replay (MB)' \
    "$(peak_megabytes "$BENCH_PROGRAMS/seek" big.csv)" 'at most' 100
