/* ./bootstrap on other systems, whose package managers and build tools are stubs here. */
#include "support/shell.h"

/* Installing NAME makes system/opt/NAME, as Homebrew does. */
static const char manager[] = "#!/bin/sh\n"
                              "[ \"$1\" = --prefix ] && echo \"$HOME/system\" && exit\n"
                              "echo \"${0##*/} $*\" >>\"$HOME/calls\"\n"
                              "for word; do mkdir -p \"$HOME/system/opt/$word\"; done\n";

/* A bare system, on which pkg-config knows the modules that are listed in ./modules. */
static void prepare_system(const char *kernel, const char *manager_name, int user)
{
    shell_ok("mkdir bin src && : >calls && : >modules && : >configure.ac && : >Makefile.am && "
             "cp '%s' . && for tool in basename cat chmod dirname env find grep head mkdir rm tail "
             "tee touch xargs echo; do ln -s \"$(which $tool)\" bin; done",
             test_source_path("bootstrap"));
    test_write_file(test_format("bin/%s", manager_name), manager);
    test_write_file("bin/uname", test_format("#!/bin/sh\necho %s\n", kernel));
    test_write_file("bin/id", test_format("#!/bin/sh\necho %d\n", user));
    test_write_file("bin/cc", "#!/bin/sh\nexit 1\n");
    test_write_file("bin/pkg-config", "#!/bin/sh\ngrep -qx \"$2\" \"$HOME/modules\"\n");
    test_write_file("bin/make", "#!/bin/sh\necho '#!/bin/sh' >build/pendula\n"
                                "chmod +x build/pendula\n");
    test_write_file("configure", "#!/bin/sh\necho configure >>../calls\n: >Makefile\n");
    shell_ok("find bin configure -type f -exec chmod +x {} +");
}

#define BOOTSTRAP ": >calls; env -i HOME=\"$PWD\" PATH=\"$PWD/bin\" ./bootstrap "

TEST(bootstrap_installs_with_homebrew_and_without_root)
{
    prepare_system("Darwin", "brew", 501);
    /* Homebrew's pkg-config also offers the old ncurses of macOS. */
    test_write_file("modules", "ncursesw\n");
    assert_string_equal(
        shell_ok(BOOTSTRAP "check && cat calls"),
        "brew install ncurses libtermkey cmocka libvterm\nbrew install lapack\n"
        "brew install ipopt\nbrew install libpng\nbrew install giflib\nconfigure\n");
    assert_string_equal(shell_ok(BOOTSTRAP "check && cat calls"), "");
}

TEST(bootstrap_installs_with_dnf)
{
    prepare_system("Linux", "dnf", 0);
    test_write_file("modules", "libpng\n");
    assert_string_equal(shell_ok(BOOTSTRAP "run && cat calls"),
                        "dnf install -y ncurses-devel libtermkey-devel\n"
                        "dnf install -y lapack-devel\ndnf install -y coin-or-Ipopt-devel\n"
                        "dnf install -y giflib-devel\nconfigure\n");
}

TEST(bootstrap_installs_tools_and_then_libraries_with_apt_get)
{
    prepare_system("Linux", "apt-get", 0);
    test_write_file("modules", "ncursesw\nlapacke\nipopt\nlibpng\n");
    assert_string_equal(shell_ok("rm bin/cc; " BOOTSTRAP "run && cat calls"),
                        "apt-get update\n"
                        "apt-get install -y --no-install-recommends gcc libc6-dev\n"
                        "apt-get install -y --no-install-recommends libtermkey-dev\n"
                        "apt-get install -y --no-install-recommends libgif-dev\nconfigure\n");
}

TEST(bootstrap_without_root_gives_the_command_for_pacman)
{
    prepare_system("Linux", "pacman", 1000);
    const Outcome outcome = shell(BOOTSTRAP "run");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "pacman -S --needed --noconfirm ncurses libtermkey");
    assert_string_equal(test_read_file("calls"), "");
}

TEST(bootstrap_builds_again_once_a_package_has_appeared)
{
    prepare_system("Linux", "pacman", 1000);
    test_write_file("modules", "ncursesw\ntermkey\n");
    const Outcome first = shell(BOOTSTRAP "run && cat calls");
    assert_string_equal(first.out, "configure\n");
    assert_contains(first.err, "without lapacke");
    assert_string_equal(shell_ok(BOOTSTRAP "run 2>&1 && cat calls"), "");
    test_write_file("modules", "ncursesw\ntermkey\nlapacke\n");
    assert_string_equal(shell_ok(BOOTSTRAP "run && cat calls"), "configure\n");
    assert_string_equal(shell_ok(BOOTSTRAP "run 2>&1 && cat calls"), "");
}
