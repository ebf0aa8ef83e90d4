#!/bin/sh
# install.sh BINDIR LIBDIR DATADIR MANDIR: tries the installed copy. `make installcheck` runs it.
set -eu
bindir=$1 libdir=$2 datadir=$3 mandir=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "installed copy: $*" >&2
    exit 1
}

for file in "$mandir/man1/pendula.1" "$mandir/man5/pendula-model.5" \
    "$mandir/man5/pendula-trace.5" "$mandir/man7/pendula-tutorial.7" \
    "$datadir/bash-completion/completions/pendula.bash" "$datadir/zsh/site-functions/_pendula"; do
    [ -s "$file" ] || fail "$file is missing"
done

for model in "$datadir"/pendula/examples/*.model; do
    "$bindir/pendula" run "$model" --time 0.1 >by-path.csv
    "$bindir/pendula" run "$(basename "$model" .model)" --time 0.1 | cmp - by-path.csv
done

nm -D --defined-only "$libdir/libpendula.so" | awk '{ print $3 }' >exported
grep -q '^pendula_load$' exported || fail "pendula_load is not exported"
if grep -v '^pendula_' exported; then
    fail "those symbols should not be exported"
fi

sed -n '/^\.Sh EXAMPLES/,/^\.Ed/p' "$mandir/man3/libpendula.3" |
    sed -e '1,/^\.Bd/d' -e '$d' -e 's/\\e/\\/g' >example.c
flags=$(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs pendula)
# shellcheck disable=SC2086
${CC:-cc} -std=c11 -Wall -Wextra -Werror example.c $flags -o example
LD_LIBRARY_PATH=$libdir ./example >printed

# The example's spring moves as cos(2 t).
awk '{ rows++; if (($2 - cos(2 * $1))^2 > 1e-11) bad = 1 } END { exit bad || rows != 5 }' printed ||
    fail "the manual's example printed: $(cat printed)"
echo "The installed copy works."
