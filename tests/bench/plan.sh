#!/usr/bin/env bash
# The cart-pole swing-up of Kelly (SIAM Review, 2017): the whole command, all first guesses included.
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

plan=("$PENDULA" plan cartpole theta=0 --to 'x=1,theta=pi' --time 2 --limit F=-20:20 --limit x=-2:2)

if ! rows=$("${plan[@]}" 2>plan.log) && grep -q 'needs Ipopt' plan.log; then
    skip 'plan' 'built without Ipopt'
    exit 0
fi
cost=$(awk -F, 'END { if (NR > 1) printf "%.4f\n", $NF; else print "failed" }' <<<"$rows")
report 'plan, cart-pole swing-up: cost' "$cost" 'at most' 57.95
report 'plan, cart-pole swing-up: seconds' "$(cpu_seconds "${plan[@]}")" 'at most' 2
