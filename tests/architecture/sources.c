/* Holds the sources to the table of folders in src/README.md. */
#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

enum { MAX_NODES = 512, MAX_TYPES = 2048 };

/* Folders or modules, and which of them uses which. */
typedef struct {
    const char *names[MAX_NODES];
    size_t count;
    bool uses[MAX_NODES][MAX_NODES];
} Dependencies;

typedef struct {
    const char *path, *text; /* the path is from src/; a NULL one ends a list */
} SourceFile;

static Dependencies *dependencies_create(void)
{
    return test_keep(calloc(1, sizeof(Dependencies)));
}

static size_t node_of(Dependencies *graph, const char *name)
{
    for (size_t i = 0; i < graph->count; i++)
        if (!strcmp(graph->names[i], name))
            return i;
    assert_true(graph->count < MAX_NODES);
    graph->names[graph->count] = name;
    return graph->count++;
}

/* Warshall's algorithm. */
static void close_transitively(Dependencies *graph)
{
    for (size_t via = 0; via < graph->count; via++)
        for (size_t from = 0; from < graph->count; from++)
            for (size_t to = 0; graph->uses[from][via] && to < graph->count; to++)
                graph->uses[from][to] |= graph->uses[via][to];
}

static const char *up_to(const char *text, const char *stops)
{
    return test_format("%.*s", (int)strcspn(text, stops), text);
}

/* The first group of each match, and then NULL. */
static const char **find_all(const char *text, const char *pattern)
{
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE), 0);
    const char **found = test_keep(calloc(MAX_NODES + 1, sizeof *found));
    regmatch_t match[2];
    for (size_t i = 0; !regexec(&compiled, text, 2, match, i ? REG_NOTBOL : 0); i++) {
        assert_true(i < MAX_NODES);
        found[i] =
            test_format("%.*s", (int)(match[1].rm_eo - match[1].rm_so), text + match[1].rm_so);
        text += match[0].rm_eo;
    }
    regfree(&compiled);
    return found;
}

static const SourceFile *read_sources(const char *pattern)
{
    const char *top = test_source_path("src/");
    glob_t paths;
    assert_int_equal(glob(test_format("%s%s", top, pattern), 0, NULL, &paths), 0);
    SourceFile *files = test_keep(calloc(paths.gl_pathc + 1, sizeof *files));
    for (size_t i = 0; i < paths.gl_pathc; i++)
        files[i] = (SourceFile){test_format("%s", paths.gl_pathv[i] + strlen(top)),
                                test_read_file(paths.gl_pathv[i])};
    globfree(&paths);
    return files;
}

static const char **includes_of(const SourceFile *file)
{
    return find_all(file->text, "^#include \"([^\"]+/[^\"]+)\"");
}

/* A row may name only folders above it, so the table has no cycle. Other words are libraries. */
static Dependencies *read_table(void)
{
    Dependencies *folders = dependencies_create();
    const char *page = test_read_file(test_source_path("src/README.md"));
    for (const char **row = find_all(page, "^\\| ([a-z0-9_]+/ \\|[^|]*\\|[^|]*)"); *row; row++) {
        const size_t folder = node_of(folders, up_to(*row, "/"));
        const char *uses = strrchr(*row, '|');
        for (size_t above = 0; above < folder; above++) {
            const char *name = folders->names[above];
            folders->uses[folder][above] = strstr(uses, "all above") ||
                                           strstr(uses, test_format(" %s,", name)) ||
                                           strstr(uses, test_format(" %s ", name));
        }
    }
    close_transitively(folders);
    return folders;
}

TEST(each_folder_includes_only_what_its_row_allows)
{
    Dependencies *folders = read_table();
    const size_t rows = folders->count;
    size_t faults = 0, crossings = 0;
    for (const SourceFile *file = read_sources("*/*.[ch]"); file->path; file++) {
        const size_t from = node_of(folders, up_to(file->path, "/"));
        if (from >= rows)
            fail_with("src/README.md has no row for the folder of %s", file->path);
        for (const char **header = includes_of(file); *header; header++) {
            const size_t to = node_of(folders, up_to(*header, "/"));
            crossings += to != from;
            if (to != from && !folders->uses[from][to]) {
                print_error("%s may not include %s\n", file->path, *header);
                faults++;
            }
        }
    }
    assert_true(crossings > 0);
    assert_int_equal(faults, 0);
}

TEST(each_row_names_a_header_to_start_at)
{
    const char *page = test_read_file(test_source_path("src/README.md"));
    const char **rows = find_all(page, "^\\| ([a-z0-9_]+/ .*\\.h) \\|$");
    assert_non_null(*rows);
    for (; *rows; rows++)
        test_read_file(
            test_source_path(test_format("src/%s%s", up_to(*rows, " "), strrchr(*rows, ' ') + 1)));
}

/* Shows and counts the uses that lie on a cycle. */
static size_t count_circular(const Dependencies *direct, const char *verb)
{
    Dependencies *closure = dependencies_create();
    *closure = *direct;
    close_transitively(closure);
    size_t faults = 0;
    for (size_t from = 0; from < direct->count; from++)
        for (size_t to = 0; to < direct->count; to++)
            if (direct->uses[from][to] && closure->uses[to][from]) {
                print_error("%s %s %s, which leads back to it\n", direct->names[from], verb,
                            direct->names[to]);
                faults++;
            }
    return faults;
}

TEST(no_headers_include_each_other_in_a_circle)
{
    Dependencies *headers = dependencies_create();
    for (const SourceFile *file = read_sources("*/*.h"); file->path; file++) {
        const size_t from = node_of(headers, file->path);
        for (const char **header = includes_of(file); *header; header++)
            headers->uses[from][node_of(headers, *header)] = true;
    }
    assert_int_equal(count_circular(headers, "includes"), 0);
}

static const char **functions_exported_by(const SourceFile *file)
{
    const char **functions = find_all(file->text, "^(\\w[^(=;]*)\\(");
    size_t count = 0;
    for (const char **head = functions; *head; head++) {
        const char *name = strrchr(*head, ' ');
        if (name && strncmp(*head, "static ", 7) != 0 && strncmp(*head, "typedef ", 8) != 0)
            functions[count++] = name + strspn(name, " *");
    }
    functions[count] = NULL;
    return functions;
}

static bool calls_any(const char *text, const char *const *functions)
{
    for (; *functions; functions++)
        for (const char *at = text; (at = strstr(at, *functions)); at++)
            if (at > text && strchr(" ()[{!*-", at[-1]) && at[strlen(*functions)] == '(')
                return true;
    return false;
}

/* Calls, not includes: a helper may well use the types in the header of the file that calls it. */
TEST(no_files_call_each_other_in_a_circle)
{
    Dependencies *calls = dependencies_create();
    const SourceFile *files = read_sources("*/*.c");
    for (const SourceFile *callee = files; callee->path; callee++) {
        const char **functions = functions_exported_by(callee);
        const size_t to = node_of(calls, callee->path), folder = strcspn(callee->path, "/") + 1;
        for (const SourceFile *caller = files; caller->path; caller++)
            if (caller != callee && !strncmp(caller->path, callee->path, folder))
                calls->uses[node_of(calls, caller->path)][to] = calls_any(caller->text, functions);
    }
    assert_int_equal(count_circular(calls, "calls"), 0);
}

TEST(no_two_headers_define_one_type_name)
{
    /* The end of a body; a one-line typedef; a function type; a pointer to a function. */
    static const char *const definitions[] = {
        "^\\} (\\w+);", "^typedef [^(;]*[ *](\\w+);", "^typedef [^(;]*\\{.*\\} (\\w+);",
        "^typedef [^(;]*[ *](\\w+)\\(", "^typedef [^(;]*\\(\\*(\\w+)\\)"};
    const char *names[MAX_TYPES], *paths[MAX_TYPES];
    size_t count = 0, faults = 0;
    for (const SourceFile *file = read_sources("*/*.h"); file->path; file++)
        for (size_t i = 0; i < sizeof definitions / sizeof *definitions; i++)
            for (const char **name = find_all(file->text, definitions[i]); *name; name++) {
                assert_true(count < MAX_TYPES);
                names[count] = *name;
                paths[count++] = file->path;
            }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (paths[i] != paths[j] && !strcmp(names[i], names[j])) {
                print_error("%s is defined in %s and in %s\n", names[i], paths[j], paths[i]);
                faults++;
            }
    assert_true(count > 0);
    assert_int_equal(faults, 0);
}
