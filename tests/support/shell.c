#include "support/shell.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

/* Only a hang takes this long, even under the sanitizers on a busy machine. */
enum { PATIENCE_SECONDS = 120 };

static _Noreturn void become_shell(const char *command)
{
    setpgid(0, 0);
    if (freopen("/dev/null", "r", stdin) && freopen(".stdout", "w", stdout) &&
        freopen(".stderr", "w", stderr))
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

static Outcome run_line(const char *format, va_list arguments, const char **command)
{
    Text line = {0};
    text_format_list(&line, format, arguments);
    *command = test_keep(line.data);
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0)
        fail_with("cannot start: %s", *command);
    if (child == 0)
        become_shell(*command);
    const time_t deadline = time(NULL) + PATIENCE_SECONDS;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (time(NULL) > deadline) {
            kill(-child, SIGKILL);
            waitpid(child, &status, 0);
            fail_with("it hangs: %s", *command);
        }
        usleep(500);
    }
    const Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                             test_read_file(".stdout"), test_read_file(".stderr")};
    /* A sanitizer's exit status could pass for an expected failure. */
    if (strstr(outcome.err, "Sanitizer") || strstr(outcome.err, "runtime error:"))
        fail_with("%s\n%s", *command, outcome.err);
    return outcome;
}

Outcome shell(const char *format, ...)
{
    const char *command = NULL;
    va_list arguments;
    va_start(arguments, format);
    const Outcome outcome = run_line(format, arguments, &command);
    va_end(arguments);
    return outcome;
}

const char *shell_ok(const char *format, ...)
{
    const char *command = NULL;
    va_list arguments;
    va_start(arguments, format);
    const Outcome outcome = run_line(format, arguments, &command);
    va_end(arguments);
    if (outcome.status)
        fail_with("exit %d from: %s\n%s", outcome.status, command, outcome.err);
    return outcome.out;
}

void shell_refused(const char *command, const char *part, const char *file, int line)
{
    const Outcome outcome = shell("%s", command);
    if (outcome.status != 2 || *outcome.out)
        test_fail(file, line, "exit %d from: %s\n%.500s%s", outcome.status, command, outcome.out,
                  outcome.err);
    test_contains(outcome.err, part, file, line);
}

/* The next line of data after `line`, or NULL. */
static const char *next_row(const char *line)
{
    do {
        line = strchr(line, '\n');
        if (!line || !*++line)
            return NULL;
    } while (*line == '#');
    return line;
}

static const char *next_cell(const char *cell)
{
    cell += strcspn(cell, ",\n");
    return *cell == ',' ? cell + 1 : NULL;
}

size_t csv_row_count(const char *csv)
{
    size_t count = 0;
    for (const char *row = next_row(csv); row; row = next_row(row))
        count++;
    return count;
}

static size_t find_column(const char *csv, const char *name)
{
    size_t column = 0;
    for (const char *cell = csv; cell; cell = next_cell(cell), column++)
        if (strcspn(cell, ",\n") == strlen(name) && !strncmp(cell, name, strlen(name)))
            return column;
    fail_with("no column %s in:\n%.300s", name, csv);
}

const double *csv_column(const char *csv, const char *name)
{
    const size_t column = find_column(csv, name);
    double *values = test_keep(calloc(csv_row_count(csv) + 1, sizeof *values));
    size_t count = 0;
    for (const char *row = next_row(csv); row; row = next_row(row)) {
        const char *cell = row;
        for (size_t i = 0; cell && i < column; i++)
            cell = next_cell(cell);
        if (!cell)
            fail_with("row %zu has no cell for %s", count, name);
        values[count++] = strcspn(cell, ",\n") ? strtod(cell, NULL) : NAN;
    }
    return values;
}

double csv_last(const char *csv, const char *name)
{
    const size_t count = csv_row_count(csv);
    if (!count)
        fail_with("no rows in:\n%s", csv);
    return csv_column(csv, name)[count - 1];
}
