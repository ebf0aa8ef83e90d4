#include "cli/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/utf8.h"

const Option option_record = {"--record", "FILE", "write a trace", false};
const Option option_file = {"-o", "FILE", "write to a file instead of standard output", false};
const Option option_force = {"--force", NULL, "replace an existing file", false};
OptionList file_options = {&option_file, &option_force, NULL};

static bool refuse_write(const OutputFile *output, Error *error)
{
    return error_set(error, ERROR_FAILED, "cannot write %s: %s", output->name, strerror(errno));
}

static bool is_same_file(const char *path, const struct stat *status)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Fails, with errno set, unless the file's folder can be written to. */
static bool stat_folder(const char *path, struct stat *status)
{
    Text folder = {0};
    text_format(&folder, "%.*s.", (int)(file_name(path) - path), path);
    const bool usable =
        stat(text_string(&folder), status) == 0 && access(text_string(&folder), W_OK) == 0;
    text_free(&folder);
    return usable;
}

/* Neither file need exist yet. */
static bool is_same_place(const char *a, const char *b)
{
    struct stat a_folder, b_folder;
    return !strcmp(file_name(a), file_name(b)) && stat_folder(a, &a_folder) &&
           stat_folder(b, &b_folder) && a_folder.st_dev == b_folder.st_dev &&
           a_folder.st_ino == b_folder.st_ino;
}

bool output_check(const Arguments *arguments, const Option *option, Error *error)
{
    const char *path = arguments_value(arguments, option);
    const char *trace = arguments_value(arguments, &option_record);
    struct stat status;
    if (!path || !strcmp(path, "-"))
        return true;
    if (option != &option_record && trace && is_same_place(path, trace))
        return error_set(error, ERROR_INPUT, "%s and --record name the same file", option->name);
    if (stat(path, &status) != 0)
        return stat_folder(path, &status) ||
               error_set(error, ERROR_INPUT, "cannot create %s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return error_set(error, ERROR_INPUT, "%s is a folder", path);
    if (!S_ISREG(status.st_mode))
        return true;
    if (is_same_file(arguments->words[0], &status))
        return error_set(error, ERROR_INPUT, "%s %s would replace the file that is being read",
                         option->name, path);
    return arguments_has(arguments, &option_force) ||
           error_set(error, ERROR_INPUT, "%s exists already; --force replaces it", path);
}

bool output_open(OutputFile *output, const Arguments *arguments, Error *error)
{
    const char *path = arguments_value(arguments, &option_file);
    *output = (OutputFile){.file = stdout, .name = "standard output"};
    if (!path || !strcmp(path, "-"))
        return true;
    if (!output_check(arguments, &option_file, error))
        return false;
    *output = (OutputFile){.file = fopen(path, "wb"), .name = path};
    return output->file ||
           error_set(error, ERROR_INPUT, "cannot create %s: %s", path, strerror(errno));
}

bool output_end_row(OutputFile *output, Error *error)
{
    Text *row = &output->row;
    csv_end_row(row);
    if (row->failed)
        return error_no_memory(error);
    if (fwrite(text_string(row), 1, row->length, output->file) != row->length)
        return refuse_write(output, error);
    text_clear(row);
    return true;
}

bool output_close(OutputFile *output, bool succeeded, Error *error)
{
    text_free(&output->row);
    if (!output->file)
        return succeeded;
    bool written = fflush(output->file) == 0 && !ferror(output->file);
    if (output->file != stdout)
        written &= fclose(output->file) == 0;
    output->file = NULL;
    return succeeded && (written || refuse_write(output, error));
}

void output_message(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    if (text.data)
        utf8_make_printable(text.data);
    fprintf(stderr, "%s\n", text_string(&text));
    text_free(&text);
}
