#!/bin/sh
# cross.sh [ARCHITECTURE [FOLDER...]]: builds pendula for another processor, in build/cross/, and
# runs the tests of the core, or of those folders, under qemu. ARCHITECTURE is Debian's name: arm64
# (the default) or armhf. It needs Debian's qemu-user and crossbuild-essential-ARCHITECTURE, and
# unpacks the libraries itself, without root. CFLAGS=-O0 builds sooner.
set -eu
top=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
architecture=${1:-arm64}
[ $# = 0 ] || shift
[ $# -gt 0 ] || set -- base table expr lang mechanics kernel event ode contact sim trace models api native
case $architecture in
arm64) host=aarch64-linux-gnu qemu=qemu-aarch64 ;;
armhf) host=arm-linux-gnueabihf qemu=qemu-arm ;;
*) echo "usage: tests/cross.sh [arm64|armhf [FOLDER...]]" >&2 && exit 2 ;;
esac
for tool in "$host-gcc" "$qemu"; do
    command -v "$tool" >/dev/null && continue
    echo "$tool is missing: install qemu-user and crossbuild-essential-$architecture" >&2
    exit 1
done

work=$top/build/cross/$architecture
root=$work/root
libraries=$root/usr/lib/$host:$root/lib/$host

foreign_apt() {
    apt-get -qq -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt" \
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o Dir::State::Status=/dev/null -o Debug::NoLocking=1 "$@"
}

unpack_libraries() (
    mkdir -p "$work/apt/lists/partial"
    cd "$work/apt"
    foreign_apt update
    foreign_apt download libncurses-dev libncursesw6 libtinfo6 libtermkey-dev libtermkey1 \
        libunibilium4 libcmocka-dev libcmocka0 libvterm-dev libvterm0
    for archive in ./*.deb; do
        dpkg-deb -x "$archive" unpacked
    done
    # Links to absolute paths would lead out of the folder.
    find unpacked -lname '/*' | while read -r link; do
        ln -sf "$root$(readlink "$link")" "$link"
    done
    mv unpacked "$root"
)

[ -d "$root" ] || unpack_libraries
[ -f "$top/configure" ] || autoreconf -i "$top"
cd "$work"
[ -f Makefile ] || "$top/configure" --quiet --host="$host" --build="$("$top/.aux/config.guess")" \
    --disable-shared --enable-static --without-lapacke --without-ipopt --without-libpng \
    --without-giflib \
    ac_cv_path_PKG_CONFIG=false CFLAGS="${CFLAGS:--O2}" CPPFLAGS="-isystem $root/usr/include" \
    LDFLAGS="-L$root/usr/lib/$host -L$root/lib/$host -Wl,-rpath-link,$libraries"
printf 'tests/test_%s\n' "$@" | xargs make -s -j"$(nproc)" pendula

# The tests start `pendula` by name, and it compiles code for its own processor.
mkdir -p emulated
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$qemu" "$work/pendula" >emulated/pendula
chmod +x emulated/pendula
export QEMU_LD_PREFIX="/usr/$host" QEMU_SET_ENV="LD_LIBRARY_PATH=$libraries"
export PENDULA_SOURCE="$top" PENDULA_BUILD="$work/emulated" PENDULA_CC="$host-gcc"
status=0
for folder; do
    if "$qemu" "tests/test_$folder" >"$folder.log" 2>&1; then
        echo "ok      $folder ($(grep -c '^\[       OK \]' "$folder.log") tests)"
    else
        grep -v -e '^\[ RUN ' -e '^\[       OK \]' "$folder.log"
        echo "FAILED  $folder"
        status=1
    fi
done
exit $status
