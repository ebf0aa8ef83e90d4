ACLOCAL_AMFLAGS = -I .aux

AM_CPPFLAGS = $(FEATURE_CPPFLAGS) -I$(srcdir)/src -I$(srcdir)/tests \
	$(NCURSES_CFLAGS) $(TERMKEY_CFLAGS) $(LAPACKE_CFLAGS) $(IPOPT_CFLAGS) $(LIBPNG_CFLAGS) \
	$(GIFLIB_CFLAGS) $(CMOCKA_CFLAGS) $(VTERM_CFLAGS)
# Fused multiply-add would make results depend on the compiler and the CPU.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno -fvisibility=hidden -pthread $(WARNING_CFLAGS)

include src/sources.am

# The program needs more of the core than libpendula exports, so each links its own copy.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(core_sources)
nodist_libcore_la_SOURCES = catalogue_table.c

lib_LTLIBRARIES = libpendula.la
libpendula_la_SOURCES =
libpendula_la_LIBADD = libcore.la -lm
libpendula_la_LDFLAGS = -version-info 2:1:1 -no-undefined -export-symbols-regex '^pendula_'
include_HEADERS = src/api/pendula.h

noinst_LIBRARIES = libprogram.a
libprogram_a_SOURCES = $(program_sources)
ARFLAGS = cr
AR_FLAGS = cr

program_libraries = libprogram.a libcore.la $(NCURSES_LIBS) $(TERMKEY_LIBS) $(LAPACKE_LIBS) \
	$(IPOPT_LIBS) $(LIBPNG_LIBS) $(GIFLIB_LIBS) -lm

bin_PROGRAMS = pendula
pendula_SOURCES = src/cli/main.c
pendula_LDADD = $(program_libraries)

catalogue_table.c: src/models/embed src/models/order $(built_in_models) $(example_models)
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/models/embed $(srcdir)/src/models >$@.tmp && mv $@.tmp $@

modelsdir = $(pkgdatadir)/models
dist_models_DATA = $(built_in_models)
examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = $(example_models)
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = pendula.pc
bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = src/cli/completion/pendula.bash
zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = src/cli/completion/_pendula
dist_man_MANS = $(man_pages)

python_files = \
	src/python/pendula/__init__.py src/python/pendula/__main__.py src/python/pendula/_batch.py \
	src/python/pendula/_errors.py src/python/pendula/_library.py src/python/pendula/_places.py \
	src/python/pendula/_program.py src/python/pendula/_sim.py src/python/pendula/_task.py \
	src/python/pendula/_tools.py src/python/pendula/gym.py src/python/pendula/py.typed
packagedir = $(pythondir)/pendula
dist_package_DATA = $(python_files)
dist_noinst_DATA = src/python/pyproject.toml src/python/wheel_backend.py

# The package looks there for its library and its program.
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(packagedir)'
	printf '%s\n' '$(libdir)' '$(bindir)' >'$(DESTDIR)$(packagedir)/folders'
	chmod 644 '$(DESTDIR)$(packagedir)/folders'

uninstall-local:
	rm -rf '$(DESTDIR)$(packagedir)/folders' '$(DESTDIR)$(packagedir)/__pycache__'

.PHONY: wheel
wheel: pendula$(EXEEXT) libpendula.la
	$(PYTHON3) $(srcdir)/src/python/wheel_backend.py . .

EXTRA_DIST = README.md bootstrap src/README.md src/models/embed src/models/order \
	src/models/double.gif $(test_files)
CLEANFILES = catalogue_table.c pendula-*.whl $(EXTRA_PROGRAMS)

# Test and benchmark programs link with these.
LDADD = libsupport.a $(program_libraries) $(CMOCKA_LIBS) $(VTERM_LIBS)

include tests/sources.am

if CAN_WRAP
tests_test_allocation_LDFLAGS = \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=strdup,--wrap=free \
	-Wl,--wrap=arena_allocate,--wrap=arena_duplicate,--wrap=arena_copy_span,--wrap=arena_copy_string
endif

if CAN_TEST
check_LIBRARIES = libsupport.a
libsupport_a_SOURCES = $(support_sources)
check_PROGRAMS = $(test_programs)
# Python cannot load a library that was built with sanitizers; set this to nothing then.
python_tests = tests/python/run
TESTS = $(test_programs) $(python_tests)
AM_TESTS_ENVIRONMENT = export PENDULA_SOURCE='$(abs_srcdir)' PENDULA_BUILD='$(abs_builddir)';
else
check-local:
	@echo 'The tests need cmocka and libvterm (Debian: libcmocka-dev libvterm-dev).' >&2; exit 1
endif

installcheck-local:
	CC='$(CC)' $(SHELL) $(srcdir)/tests/install.sh '$(DESTDIR)$(bindir)' '$(DESTDIR)$(libdir)' \
		'$(DESTDIR)$(datadir)' '$(DESTDIR)$(mandir)' '$(DESTDIR)$(pythondir)'

EXTRA_PROGRAMS = $(bench_programs)

# `make bench BENCH='jack plan'` runs only those.
.PHONY: bench
bench: pendula$(EXEEXT) $(bench_programs)
	@$(srcdir)/tests/bench/run '$(abs_builddir)' $(BENCH)
