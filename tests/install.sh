#!/bin/sh
# install.sh BINDIR LIBDIR DATADIR MANDIR PYTHONDIR: tries the installed copy.
# `make installcheck` runs it.
set -eu
bindir=$1 libdir=$2 datadir=$3 mandir=$4 pythondir=$5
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

sed -n '/^\.Sh DESCRIPTION/,/^\.Ed/p' "$mandir/man3/libpendula.3" |
    sed -e '1,/^\.Bd/d' -e '$d' -e 's/\\e/\\/g' >example.c
flags=$(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs pendula)
# shellcheck disable=SC2086
${CC:-cc} -std=c11 -Wall -Wextra -Werror example.c $flags -o example
LD_LIBRARY_PATH=$libdir ./example >printed

# The example's spring moves as cos(2 t).
awk '{ rows++; if (($2 - cos(2 * $1))^2 > 1e-11) bad = 1 } END { exit bad || rows != 5 }' printed ||
    fail "the manual's example printed: $(cat printed)"

# The later displays are the body of one function, and assert what they say.
{
    printf '%s\n' '#include <assert.h>' '#include <pendula.h>' 'int main(void) {'
    sed -n '/^\.Ss Loading/,$p' "$mandir/man3/libpendula.3" | sed -n '/^\.Bd/,/^\.Ed/p' |
        grep -v '^\.'
    echo '}'
} >fragments.c
grep -q pendula_batch_step fragments.c || fail "the manual's fragments were not found"
# shellcheck disable=SC2086
${CC:-cc} -std=c11 -Wall -Wextra -Werror fragments.c $flags -o fragments
LD_LIBRARY_PATH=$libdir ./fragments || fail "the manual's fragments failed"

for python in /usr/bin/python3 python3; do
    "$python" -c 'import numpy' 2>/dev/null || continue
    env -u LD_LIBRARY_PATH -u PENDULA_BUILD PYTHONPATH="$pythondir" "$python" -c 'import pendula
assert pendula.run("ball", time=1)["t"][-1] == 1
assert len(pendula.sweep("pendulum", over="l=1,2", time=1)["l"]) == 2' ||
        fail "the Python package does not work"
    break
done
echo "The installed copy works."
