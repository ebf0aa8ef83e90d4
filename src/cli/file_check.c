#include "cli/file_check.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/place.h"
#include "models/catalogue.h"

typedef enum { ROLE_INPUT, ROLE_OUTPUT, ROLE_IDLE_STREAM } FileRole;

typedef struct {
    FileRole role;
    const char *label; /* the option, or the stream */
    const char *path;  /* empty for a stream */
    Place place;
} UsedFile;

typedef struct {
    UsedFile *items;
    size_t count;
} UsedFiles;

void file_check_reserve_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static void add_stream(UsedFiles *files, FileRole role, const char *label, int stream)
{
    UsedFile *file = &files->items[files->count];
    *file = (UsedFile){.role = role, .label = label, .path = ""};
    file->place.exists = fstat(stream, &file->place.status) == 0;
    files->count += file->place.exists;
}

static void add_path(UsedFiles *files, FileRole role, const char *label, const char *path)
{
    UsedFile *file = &files->items[files->count];
    if (strcmp(path, "-") != 0) {
        *file = (UsedFile){.role = role, .label = label, .path = path};
        files->count += place_find(&file->place, path);
    } else if (role == ROLE_INPUT) {
        add_stream(files, role, label, STDIN_FILENO);
    }
}

static bool counts(const Arguments *arguments, const GivenOption *given)
{
    return (given->option->traits & OPTION_REPEATS) ||
           arguments_value(arguments, given->option) == given->value;
}

/* The inputs come first, and the streams last. */
static void gather(UsedFiles *files, const Subcommand *subcommand, const Arguments *arguments)
{
    const char *operand = arguments->words[0];
    if (operand && !(subcommand_takes_model(subcommand) && catalogue_find(operand)))
        add_path(files, ROLE_INPUT, "", operand);
    for (FileRole role = ROLE_INPUT; role <= ROLE_OUTPUT; role++)
        for (size_t i = 0; i < arguments->given_count; i++) {
            const GivenOption *given = &arguments->given[i];
            const unsigned trait = role == ROLE_INPUT ? OPTION_READS : OPTION_WRITES;
            if ((given->option->traits & trait) && counts(arguments, given))
                add_path(files, role, given->option->name, given->value);
        }
    const char *path = arguments_value(arguments, &option_file);
    const bool prints_data = !path || !strcmp(path, "-");
    add_stream(files, prints_data ? ROLE_OUTPUT : ROLE_IDLE_STREAM, "standard output",
               STDOUT_FILENO);
    add_stream(files, ROLE_IDLE_STREAM, "standard error", STDERR_FILENO);
}

/* A stream that carries no data may be shared with the other, or be named on purpose. */
static bool clash(const UsedFile *first, const UsedFile *second)
{
    const mode_t mode = first->place.status.st_mode;
    const bool can_be_spoilt = !first->place.exists || !(S_ISCHR(mode) || S_ISSOCK(mode));
    if (second->role == ROLE_INPUT || !can_be_spoilt ||
        !place_is_same(&first->place, &second->place))
        return false;
    if (first->role == ROLE_INPUT)
        return first->place.exists;
    return second->role == ROLE_OUTPUT || (*first->path && !place_names_descriptor(first->path));
}

static bool refuse(const UsedFile *first, const UsedFile *second, Error *error)
{
    if (first->role == ROLE_INPUT)
        return error_set(error, ERROR_INPUT, "%s%s%s would replace the file that is being read%s%s",
                         second->label, *second->path ? " " : "", second->path,
                         *first->label ? " by " : "", first->label);
    return error_set(error, ERROR_INPUT, "%s and %s name the same file, %s", first->label,
                     second->label, first->path);
}

bool file_check(const Subcommand *subcommand, const Arguments *arguments, Error *error)
{
    /* An option may both read and write; the operand and two streams make three more. */
    UsedFiles files = {calloc(2 * arguments->given_count + 3, sizeof *files.items), 0};
    if (!files.items)
        return error_no_memory(error);
    gather(&files, subcommand, arguments);
    bool is_sound = true;
    for (size_t second = 1; second < files.count; second++)
        for (size_t first = 0; is_sound && first < second; first++)
            if (clash(&files.items[first], &files.items[second]))
                is_sound = refuse(&files.items[first], &files.items[second], error);
    free(files.items);
    for (size_t i = 0; is_sound && i < arguments->given_count; i++)
        if (arguments->given[i].option->traits & OPTION_WRITES)
            is_sound = output_check(arguments, arguments->given[i].option, error);
    const char *trace = arguments_value(arguments, &option_record);
    if (is_sound && trace)
        output_warn_if_picture(trace);
    return is_sound;
}

static bool is_keyboard(const char *path)
{
    struct stat status;
    return path && (!strcmp(path, "-") || (stat(path, &status) == 0 && S_ISCHR(status.st_mode)));
}

bool file_check_reads_keyboard(const Arguments *arguments)
{
    for (size_t i = 0; i < arguments->given_count; i++)
        if ((arguments->given[i].option->traits & OPTION_READS) &&
            is_keyboard(arguments->given[i].value))
            return true;
    return is_keyboard(arguments->words[0]);
}
