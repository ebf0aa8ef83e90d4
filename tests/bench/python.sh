#!/usr/bin/env bash
# A control loop through the library, and the Python package's cart-pole against Gymnasium's.
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

for method in auto rk4; do
    read -r plain driven _ < <("$BENCH_PROGRAMS/loop" cartpole F "$method" 0.02)
    report "library, $method: new input over plain ($driven ns / $plain ns)" \
        "$(ratio "$driven" "$plain")" 'at most' 2
done

if ! "$PYTHON" -c 'import gymnasium' 2>/dev/null; then
    skip 'cart-pole: over Gymnasium' 'no gymnasium'
    exit 0
fi

export PYTHONPATH=$BENCH_SOURCE/../../src/python PENDULA_BUILD=${PENDULA%/*}
for _ in 1 2 3; do
    "$PYTHON" -B "$BENCH_SOURCE/peers/gym_steps.py" pendula.gym:pendula/CartPole-v1 >>ours.txt
    "$PYTHON" -B "$BENCH_SOURCE/peers/gym_steps.py" >>theirs.txt
done

# best KIND FILE
best() {
    grep -o "$1=[0-9]*" "$2" | cut -d= -f2 | sort -n | tail -n 1
}

# compare KIND TARGET
compare() {
    local ours theirs
    ours=$(best "$1" ours.txt) theirs=$(best "$1" theirs.txt)
    report "cart-pole, $1: over Gymnasium ($ours / $theirs)" "$(ratio "$ours" "$theirs")" \
        'at least' "$2"
}

compare single 2
compare vector 5
