#!/bin/bash
# Closed loops against MuJoCo at its finest step, and how the cost of a rope grows with its links.
set -eu
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

models=$BENCH_SOURCE/../fixtures/constraint

# best_seconds ARGUMENT...: of three whole processes of `pendula run`.
best_seconds() {
    for _ in 1 2 3; do cpu_seconds "$PENDULA" run "$@"; done | sort -g | head -n 1
}

# against_mujoco NAME MODEL SECONDS COLUMN EXACT
against_mujoco() {
    local run=("$models/$2.model" --time "$3" --every "$3") line seconds error
    line=$("$PYTHON" "$BENCH_SOURCE/peers/mujoco_loops.py" --finest "$1" | tail -n 1)
    seconds=$(best_seconds "${run[@]}")
    error=$("$PENDULA" run "${run[@]}" --columns "$4" |
        awk -v exact="$5" 'END { printf "%.2g\n", ($1 > exact ? $1 - exact : exact - $1) }')
    echo "$line; pendula: cpu $seconds s, off by $error"
    report "$2: time / MuJoCo's" \
        "$(ratio "$seconds" "$(awk '{ print $6 / 1000 }' <<<"$line")")" 'at most' 0.1
    report "$2: error / MuJoCo's" "$(ratio "$error" "${line##* }")" 'at most' 0.001
}

# step_seconds LINKS STEPS: a step of rk4 in bytecode, with its projection, and without loading.
step_seconds() {
    local run=("$models/rope.model" "N=$1" --method rk4 --dt 1e-5 --every 1 --engine bytecode)
    awk -v whole="$(best_seconds "${run[@]}" --time "$2e-5")" -v steps="$2" \
        -v load="$(best_seconds "${run[@]}" --time 0)" 'BEGIN { print (whole - load) / steps }'
}

if "$PYTHON" -c 'import mujoco' 2>/dev/null; then
    against_mujoco fourbar double-fourbar 10 a1 -30.1798008601912
    against_mujoco bricard bricard 8.5 q1 2.08113688325857
    against_mujoco andrews andrews 0.03 beta 15.81077119629904
else
    skip 'closed loops against MuJoCo' "$PYTHON cannot import mujoco"
fi

rope=$models/rope.model
report 'rope: a step of 200 links / one of 20' \
    "$(ratio "$(step_seconds 200 3000)" "$(step_seconds 20 30000)")" 'at most' 15
report 'rope of 200 links: load (CPU s)' "$(best_seconds "$rope" N=200 --time 0)" 'at most' 1
if [ -x /usr/bin/time ]; then
    /usr/bin/time -f %M -o peak.log "$PENDULA" run "$rope" N=200 --time 0.01 >/dev/null
    report 'rope of 200 links: memory (MB)' "$(ratio "$(<peak.log)" 1000)" 'at most' 100
else
    skip 'rope of 200 links: memory' 'no /usr/bin/time'
fi
report 'rope of 50 links: 10 s in bytecode (CPU s)' \
    "$(cpu_seconds "$PENDULA" run "$rope" N=50 --every 0.03 --engine bytecode)" 'at most' 5
report 'rope of 1,000 links: load (CPU s)' \
    "$(cpu_seconds "$PENDULA" run "$rope" N=1000 --time 0)" 'at most' 2
