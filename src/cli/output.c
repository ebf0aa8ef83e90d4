#include "cli/output.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/array.h"
#include "base/descriptor.h"
#include "base/utf8.h"
#include "term/status_line.h"

const Option option_record = {"--record", "FILE", "record a trace, to replay or verify",
                              OPTION_WRITES, GROUP_OUTPUT};
const Option option_file = {"-o", "FILE", "write to a file instead of standard output",
                            OPTION_WRITES, GROUP_OUTPUT};
const Option option_force = {"--force", NULL, "replace an existing file", OPTION_PLAIN,
                             GROUP_OUTPUT};
OptionList file_options = {&option_file, &option_force, NULL};

static bool refuse_write(const OutputFile *output, Error *error)
{
    return error_set(error, ERROR_FAILED, "cannot write %s: %s", output->name, strerror(errno));
}

/* `start` is how the file begins. */
static void warn_unless_picture(const char *path, const char *start)
{
    static const struct {
        const char *extension, *signature; /* NULL for a format that is never written */
    } formats[] = {{".png", "\x89PNG"}, {".gif", "GIF8"}, {".svg", "<"},   {".jpg", NULL},
                   {".jpeg", NULL},     {".pdf", NULL},   {".eps", NULL},  {".bmp", NULL},
                   {".tif", NULL},      {".tiff", NULL},  {".webp", NULL}, {".mp4", NULL}};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < ARRAY_LENGTH(formats); i++) {
        const char *signature = formats[i].signature;
        if (!strcasecmp(dot, formats[i].extension) &&
            !(signature && !strncmp(start, signature, strlen(signature))))
            output_message("pendula: warning: %s gets CSV or other text, not a picture; "
                           "`pendula plot FILE -o NAME.svg` draws a chart",
                           path);
    }
}

void output_warn_if_picture(const char *path)
{
    warn_unless_picture(path, "");
}

static bool find_place(Place *place, const char *path, bool replace, Error *error)
{
    if (!place_find(place, path))
        return descriptor_explain_refusal(path, error);
    if (!place->exists && !place_is_writable(place))
        return descriptor_explain_refusal(path, error);
    if (place->exists && S_ISDIR(place->status.st_mode))
        return error_set(error, ERROR_INPUT, "%s is a folder", path);
    /* A link to nothing exists too. */
    const bool is_taken =
        place->exists ? S_ISREG(place->status.st_mode) : strcmp(place->path, path) != 0;
    if (!is_taken)
        return true;
    errno = EEXIST;
    if (!replace || (place->exists && access(path, W_OK) != 0))
        return descriptor_explain_refusal(path, error);
    return descriptor_check_unlocked(path, error);
}

bool output_check(const Arguments *arguments, const Option *option, Error *error)
{
    const char *path = arguments_value(arguments, option);
    Place place;
    return !path || !strcmp(path, "-") ||
           find_place(&place, path, arguments_has(arguments, &option_force), error);
}

static void flush_rows(void *context)
{
    FILE *file = context;
    flockfile(file);
    fflush(file);
}

/* A file that somebody else has open, or in a folder that is closed to us, is written in place. */
static bool can_be_staged(const Place *place, const char *path)
{
    return (!place->exists || S_ISREG(place->status.st_mode)) && !place_names_descriptor(path) &&
           place_is_writable(place);
}

static bool open_path(OutputFile *output, const char *path, bool replace, bool streams,
                      Error *error)
{
    Place place;
    int descriptor = -1;
    *output = (OutputFile){.name = path};
    if (!find_place(&place, path, replace, error))
        return false;
    if (!streams && can_be_staged(&place, path))
        output->staged = staged_file_create(&place, replace, &descriptor, error);
    else
        descriptor = descriptor_create(path, replace, error);
    if (descriptor < 0)
        return false;
    output->file = fdopen(descriptor, "wb");
    if (!output->file) {
        close(descriptor);
        return error_no_memory(error);
    }
    if (!output->staged) {
        output->cleanup = (Cleanup){.run = flush_rows, .context = output->file};
        ending_add(&output->cleanup);
    }
    if (streams)
        output_warn_if_picture(path);
    return true;
}

static bool open_chosen(OutputFile *output, const Arguments *arguments, bool streams, Error *error)
{
    const char *path = arguments_value(arguments, &option_file);
    const bool replace = arguments_has(arguments, &option_force);
    *output = (OutputFile){.file = stdout, .name = "standard output"};
    if (path && strcmp(path, "-") != 0 && !open_path(output, path, replace, streams, error))
        return false;
    output->is_terminal = isatty(fileno(output->file));
    /* What reads a pipe may print on the terminal too. */
    if (!output->staged)
        status_line_erase();
    return true;
}

bool output_open(OutputFile *output, const Arguments *arguments, Error *error)
{
    return open_chosen(output, arguments, false, error);
}

bool output_open_stream(OutputFile *output, const Arguments *arguments, Error *error)
{
    return open_chosen(output, arguments, true, error);
}

bool output_end_row(OutputFile *output, Error *error)
{
    Text *row = &output->row;
    csv_end_row(row);
    if (row->failed)
        return error_no_memory(error);
    if (output->is_terminal)
        status_line_erase();
    if (fwrite(text_string(row), 1, row->length, output->file) != row->length)
        return refuse_write(output, error);
    text_clear(row);
    return true;
}

static bool close_file(OutputFile *output, bool succeeded, Error *error)
{
    bool written = fflush(output->file) == 0 && !ferror(output->file);
    char start[8] = "";
    if (written && succeeded && output->staged &&
        pread(fileno(output->file), start, sizeof start - 1, 0) >= 0)
        warn_unless_picture(output->name, start);
    ending_remove(&output->cleanup);
    if (output->file != stdout)
        written &= fclose(output->file) == 0;
    return succeeded && (written || refuse_write(output, error));
}

bool output_close(OutputFile *output, bool succeeded, Error *error)
{
    text_free(&output->row);
    status_line_erase();
    if (output->file)
        succeeded = close_file(output, succeeded, error);
    if (output->staged && succeeded)
        succeeded = staged_file_publish(output->staged, error);
    else if (output->staged)
        staged_file_discard(output->staged);
    output->file = NULL;
    output->staged = NULL;
    return succeeded;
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
    status_line_erase();
    fprintf(stderr, "%s\n", text_string(&text));
    text_free(&text);
}

void output_notes(const Text *notes)
{
    for (const char *line = text_string(notes); *line;) {
        const size_t length = strcspn(line, "\n");
        output_message("pendula: %.*s", (int)length, line);
        line += length + (line[length] != '\0');
    }
}
