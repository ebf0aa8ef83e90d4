#!/bin/bash
# About ten thousand impacts of the jack in its box.
set -eu
# shellcheck source=tests/bench/common.sh
. "$BENCH_SOURCE/common.sh"

report "jack, 10,000 s (CPU s)" \
    "$(cpu_seconds "$PENDULA" run jack --time 10000 --every 10000)" 'at most' 2
