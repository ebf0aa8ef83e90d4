# shellcheck shell=bash
# What every benchmark sources.
export LC_ALL=C

# cpu_seconds COMMAND...: user plus system time, children included, with the output discarded.
# It prints "failed" if the command does, which no target accepts.
cpu_seconds() {
    local TIMEFORMAT='%3U %3S' times
    if times=$({ time "$@" >/dev/null 2>cpu_seconds.log; } 2>&1); then
        awk '{ print $1 + $2 }' <<<"$times"
    else
        cat cpu_seconds.log >&2
        echo failed
    fi
}

# race ROUNDS FIRST SECOND: runs two commands that print seconds by turns, and prints the best of
# each, since other work on the machine only ever adds time. A failure sorts first.
race() {
    local round first_times=() second_times=()
    for ((round = 0; round < $1; round++)); do
        first_times+=("$("$2")") second_times+=("$("$3")")
    done
    echo "$(printf '%s\n' "${first_times[@]}" | sort -g | head -n 1)" \
        "$(printf '%s\n' "${second_times[@]}" | sort -g | head -n 1)"
}

# ratio A B
ratio() {
    awk -v a="$1" -v b="$2" 'BEGIN { if (a == a + 0 && b + 0 > 0) printf "%.3g\n", a / b; else print "failed" }'
}

# report LABEL VALUE 'at most'|'at least' TARGET
report() {
    awk -v label="$1" -v value="$2" -v sense="$3" -v target="$4" 'BEGIN {
        met = value == value + 0 && (sense == "at most" ? value <= target : value >= target)
        printf "%-62s %10s  %-8s %-8s %s\n", label, value, sense, target, met ? "ok" : "MISSED"
    }'
}

# skip LABEL REASON
skip() {
    printf '%-62s skipped: %s\n' "$1" "$2"
}
