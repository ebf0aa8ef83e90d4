#!/bin/bash
# How long it takes to derive the equations of a long pendulum and print its first row.
set -eu
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

# chain LINKS absolute|relative
chain() {
    local i above
    printf 'param l = 0.3\nparam g = 9.81\nlet p0 = (0, 0)\nlet a0 = 0\n'
    for ((i = 1; i <= $1; i++)); do
        above=0
        [ "$2" = absolute ] || above=$((i - 1))
        cat <<LINK
angle theta$i = 1
let a$i = a$above + theta$i
let p$i = p$((i - 1)) + l*(sin(a$i), -cos(a$i))
kinetic dot(p$i', p$i')/2
potential g*p$i.y
LINK
    done
}

# measure LINKS absolute|relative SECONDS TARGET
measure() {
    chain "$1" "$2" >chain.model
    report "$1 links in $2 angles, run for $3 s (CPU s)" \
        "$(cpu_seconds "$PENDULA" run chain.model --time "$3")" 'at most' "$4"
}

measure 10 absolute 0 0.05
measure 30 absolute 0 1
measure 30 relative 0.1 5
