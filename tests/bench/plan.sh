#!/usr/bin/env bash
# Eight plans with no guess given: their costs, whether they can be followed, and the time of the
# whole command in units of CasADi's for Kelly's swing-up (SIAM Review, 2017) from a good guess.
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

kelly=(cartpole theta=0 --to 'x=1,theta=pi' --time 2 --limit F=-20:20 --limit x=-2:2)
models=$BENCH_SOURCE/plans

# The furthest that the first COUNT states of the last row of one file are from another's.
distance() {
    tail -q -n 1 "$2" "$3" | awk -F, -v count="$1" '
        NR == 1 { split($0, first) }
        NR == 2 { for (i = 2; i <= count + 1; i++) sum += ($i - first[i]) ^ 2 }
        END { if (NR == 2) printf "%.2g\n", sqrt(sum); else print "failed" }'
}

# measure LABEL HIGHEST_COST STATES MODEL ARGUMENT...
measure() {
    local label=$1 highest=$2 states=$3 model=$4 seconds
    shift 3
    rm -f plan.csv
    seconds=$(cpu_seconds "$PENDULA" plan "$@" --threads 1 -o plan.csv)
    times+=("$seconds")
    report "plan, $label: cost (in $seconds s)" \
        "$(awk -F, 'END { if (NR > 1) printf "%.6g\n", $NF; else print "failed" }' plan.csv)" \
        'at most' "$highest"
    "$PENDULA" run "$model" --follow plan.csv --time 30 --from 30 >followed.csv
    report "plan, $label: off its end when followed" \
        "$(distance "$states" plan.csv followed.csv)" 'at most' 0.001
}

our_seconds() {
    cpu_seconds "$PENDULA" plan "${kelly[@]}" --threads 1
}

# Building the problem and solving it once, without loading Python and CasADi.
their_seconds() {
    "$PYTHON" "$BENCH_SOURCE/peers/casadi_swingup.py" 50 pump 1 | awk -F'[ =]' '
        /Solve_Succeeded/ { print ($NF + $(NF - 2)) / 1000; found = 1 }
        END { if (!found) print "failed" }'
}

if ! "$PENDULA" plan "${kelly[@]}" >plan.csv 2>plan.log && grep -q 'needs Ipopt' plan.log; then
    skip 'plan' 'built without Ipopt'
    exit 0
fi

# The costs allowed are half a percent above the lowest that other solvers have found.
times=()
measure 'cart-pole' 58.23 4 "${kelly[@]}"
measure 'rotary' 15.645 4 "$models/qube.model" --time 1.5 --limit V=-5:5 --limit theta=-1.5:1.5
measure 'acrobot' 0.2874 4 "$models/acrobot.model" --inputs u2 --time 4 --limit u2=-6:6
measure 'pendubot' 1.485 4 "$models/acrobot.model" --inputs u1 --time 2 --limit u1=-6:6
measure 'two on a cart' 456.6 6 "$models/cart2.model" --time 2.2 --limit F=-60:60 \
    --limit x=-0.7:0.7
measure 'three on a cart' 836.9 8 "$models/cart3.model" --time 3.5 --limit F=-100:100 \
    --limit x=-0.7:0.7
measure 'quadrotor flip' 20.87 6 "$models/quadrotor.model" --to 'x=0,y=0,th=2*pi' --time 1.5 \
    --limit f1=0:6 --limit f2=0:6
measure 'rotary, least time' 0.541 4 "$models/qube.model" --cost 1 --time 0.3:2 \
    --limit V=-10:10 --limit theta=-1.5:1.5

mean=$(printf '%s\n' "${times[@]}" |
    awk '{ sum += $1; bad += $1 != $1 + 0 } END { print bad ? "failed" : sum / NR }')
# Too quick for the usual mesh. CasADi's multiple shooting, started from this plan, keeps 99027.
measure 'acrobot in a second' 99500 4 double theta1=0 theta2=0 --inputs tau2 --time 1

if ! "$PYTHON" -c 'import casadi' 2>plan.log; then
    skip 'plan: over CasADi' 'no casadi'
    exit 0
fi
read -r ours theirs < <(race 3 our_seconds their_seconds)
report "plan, cart-pole: over CasADi ($ours s / $theirs s)" "$(ratio "$ours" "$theirs")" 'at most' 1
report "plan, mean of eight: over CasADi ($mean s / $theirs s)" "$(ratio "$mean" "$theirs")" \
    'at most' 10
