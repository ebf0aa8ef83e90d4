#!/bin/bash
# Rendering a GIF: how its time compares with playing it, and whether memory grows with its length.
set -eu
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

if ! "$PENDULA" render pendulum --time 0 -o out.gif --force 2>/dev/null; then
    skip 'rendering' 'giflib is not in this build'
    exit 0
fi

# share LABEL ARGUMENT...
share() {
    report "$1, 10 s: time to render over time to play" \
        "$(ratio "$(cpu_seconds "$PENDULA" render "${@:2}" -o out.gif --force)" 10)" 'at most' 1
}

for model in double jack lorenz discs bicycle; do
    share "$model" "$model"
done
for model in double bicycle; do
    share "$model, 1080p" "$model" --size 1920x1080
done

if [ ! -x /usr/bin/time ]; then
    skip 'peak memory' 'GNU time is not installed'
    exit 0
fi
peak_kilobytes() {
    /usr/bin/time -f %M "$PENDULA" render double --time "$1" --engine bytecode -o out.gif --force 2>&1
}
short=$(peak_kilobytes 10)
report 'memory for 10 s (MB)' "$(ratio "$short" 977)" 'at most' 100
report 'memory for 300 s over that for 10 s' "$(ratio "$(peak_kilobytes 300)" "$short")" 'at most' 1.1
