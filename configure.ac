AC_PREREQ([2.69])
AC_INIT([pendula], [1.2.0])
AC_CONFIG_SRCDIR([src/api/pendula.h])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_MACRO_DIRS([.aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
AC_PATH_PROG([PKG_CONFIG], [pkg-config], [false])
AC_ARG_VAR([PKG_CONFIG_PATH], [more folders for pkg-config to search])
AC_ARG_VAR([WARNING_CFLAGS], [warning flags, which are kept out of these tests])
: "${WARNING_CFLAGS=-Wall -Wextra}"
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([backtrace], [execinfo])

dnl Feature macros must come before every header, so they go on the command line. glibc shows POSIX
dnl only if asked, whereas macOS and the BSDs take the asking as a wish to hide everything else.
AS_CASE([$host_os],
    [darwin*], [FEATURE_CPPFLAGS=-D_DARWIN_C_SOURCE],
    [*bsd* | dragonfly*], [FEATURE_CPPFLAGS=],
    [FEATURE_CPPFLAGS='-D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE'])
AC_SYS_LARGEFILE
AS_IF([grep '_FILE_OFFSET_BITS 64' confdefs.h >/dev/null],
    [FEATURE_CPPFLAGS="$FEATURE_CPPFLAGS -D_FILE_OFFSET_BITS=64"])
AC_SUBST([FEATURE_CPPFLAGS])

dnl Homebrew keeps ncurses and LAPACK off every search path, since macOS has old ones of its own.
AS_CASE([$host_os], [darwin*], [homebrew=$(brew --prefix 2>/dev/null)], [homebrew=])
AS_IF([test -n "$homebrew"], [
    for folder in "$homebrew/opt/ncurses" "$homebrew/opt/lapack" "$homebrew"; do
        test -d "$folder/lib" || continue
        export PKG_CONFIG_PATH="${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$folder/lib/pkgconfig"
        CPPFLAGS="$CPPFLAGS -isystem $folder/include" LDFLAGS="$LDFLAGS -L$folder/lib"
    done])

dnl PENDULA_LIBRARY(PREFIX, MODULE, CFLAGS, LIBS, HEADER, CALL, IF-MISSING)
dnl Takes the flags from pkg-config, or else the usual ones, and proves them by linking CALL.
dnl A builder's own PREFIX_CFLAGS and PREFIX_LIBS come first.
AC_DEFUN([PENDULA_LIBRARY], [
AC_ARG_VAR([$1_CFLAGS], [compiler flags for $2])
AC_ARG_VAR([$1_LIBS], [linker flags for $2])
AC_MSG_CHECKING([for $2])
: "${$1_CFLAGS=$($PKG_CONFIG --cflags $2 2>/dev/null || echo "$3")}"
: "${$1_LIBS=$($PKG_CONFIG --libs $2 2>/dev/null || echo "$4")}"
dnl Warnings in a library's headers are not ours, and the feature macros are ours to set.
$1_CFLAGS=$(echo " $$1_CFLAGS" | sed -e 's/ -D_[[^ ]]*//g' -e 's/ -I/ -isystem /g')
saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $$1_CFLAGS" LIBS="$$1_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[
@%:@include <setjmp.h>
@%:@include <stdarg.h>
@%:@include <stddef.h>
@%:@include <stdint.h>
@%:@include <$5>]], [[$6]])], [found_$1=yes], [found_$1=no $1_CFLAGS= $1_LIBS=])
CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
AC_MSG_RESULT([$found_$1])
AS_IF([test $found_$1 = no], [$7])])

dnl PENDULA_OPTIONAL(PREFIX, NAME, FEATURE, MODULE, CFLAGS, LIBS, HEADER, CALL)
AC_DEFUN([PENDULA_OPTIONAL], [
AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [build without $3])], [], [with_$2=check])
found_$1=no
AS_IF([test "$with_$2" != no], [PENDULA_LIBRARY([$1], [$4], [$5], [$6], [$7], [$8],
    [AS_IF([test "$with_$2" = yes], [AC_MSG_ERROR([--with-$2 was given, but $4 is missing])])])])
AS_IF([test $found_$1 = yes], [AC_DEFINE([HAVE_$1], [1], [Defined if $4 is there.])],
    [AC_MSG_NOTICE([building without $3])])])

dnl Only some systems split ncurses in two.
AC_CHECK_LIB([tinfo], [tigetstr], [tinfo=-ltinfo], [tinfo=])
PENDULA_LIBRARY([NCURSES], [ncursesw], [], [-lncursesw $tinfo], [curses.h], [endwin();],
    [AC_MSG_ERROR([ncursesw is required (Debian: libncurses-dev; Homebrew: ncurses)])])
PENDULA_LIBRARY([TERMKEY], [termkey], [], [-ltermkey], [termkey.h], [termkey_destroy(NULL);],
    [AC_MSG_ERROR([libtermkey is required (Debian: libtermkey-dev; Homebrew: libtermkey)])])
PENDULA_OPTIONAL([LAPACKE], [lapacke], [controller design], [lapacke], [], [-llapacke],
    [lapacke.h], [LAPACKE_dlamch('E');])
PENDULA_OPTIONAL([IPOPT], [ipopt], [planning], [ipopt], [-I/usr/include/coin], [-lipopt],
    [IpStdCInterface.h], [FreeIpoptProblem(NULL);])
PENDULA_OPTIONAL([LIBPNG], [libpng], [PNG output], [libpng], [], [-lpng],
    [png.h], [png_access_version_number();])
PENDULA_OPTIONAL([GIFLIB], [giflib], [GIF output], [libgif], [], [-lgif],
    [gif_lib.h], [EGifSetGifVersion(NULL, 1);])

test_libraries=yes
PENDULA_LIBRARY([CMOCKA], [cmocka], [], [-lcmocka], [cmocka.h], [cmocka_set_test_filter("");],
    [test_libraries=no])
PENDULA_LIBRARY([VTERM], [vterm], [], [-lvterm], [vterm.h], [vterm_new(1, 1);],
    [test_libraries=no])
AM_CONDITIONAL([CAN_TEST], [test $test_libraries = yes])
dnl Apple's linker has no --wrap, by which tests/allocation makes allocations fail.
AS_CASE([$host_os], [darwin*], [can_wrap=no], [can_wrap=yes])
AM_CONDITIONAL([CAN_WRAP], [test $can_wrap = yes])

dnl The package goes where this Python looks, if that is anywhere in the prefix's lib.
AC_PATH_PROG([PYTHON3], [python3], [python3])
AS_IF([test "$prefix" = NONE], [python_prefix=$ac_default_prefix], [python_prefix=$prefix])
python_folder=$("$PYTHON3" -c '
import os, site, sys
prefix = os.path.join(sys.argv[[1]], "")
folders = site.getsitepackages() + [[site.getusersitepackages()]]
found = [[name[len(prefix):] for name in folders if name.startswith(prefix + "lib")]]
print(found[[0]] if found else "lib/python%d.%d/site-packages" % sys.version_info[[:2]])
' "$python_prefix" 2>/dev/null || echo lib/python3/site-packages)
AC_SUBST([pythondir], ["\${prefix}/$python_folder"])

AC_CONFIG_FILES([Makefile pendula.pc:src/api/pendula.pc.in])
AC_OUTPUT
