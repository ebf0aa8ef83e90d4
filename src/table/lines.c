#include "table/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/descriptor.h"
#include "base/utf16.h"

_Static_assert(sizeof(off_t) >= sizeof(int64_t), "traces outgrow 2 GB: set _FILE_OFFSET_BITS=64");

enum { BLOCK_BYTES = 1 << 16, MAX_LINE_BYTES = 1 << 23, SNIFFED_BYTES = 64 };

static const struct {
    const char *signature, *what;
} foreign_files[] = {{"PK\3\4", "a workbook or a zip archive; save it as CSV"},
                     {"\xD0\xCF\x11\xE0", "a workbook; save it as CSV"},
                     {"\x1F\x8B", "compressed; pipe it through zcat, and give - as the file"}};

static bool refuse_read(const Lines *lines, Error *error)
{
    return error_set(error, ERROR_INPUT, "cannot read %s: %s", text_string(&lines->name),
                     strerror(errno));
}

static bool refuse_copy(const Lines *lines, Error *error)
{
    return error_set(error, ERROR_FAILED, "cannot keep a temporary copy of %s: %s",
                     text_string(&lines->name), strerror(errno));
}

static int open_temporary(void)
{
    Text path = {0};
    const int file = descriptor_create_temporary(&path);
    if (file >= 0)
        unlink(path.data);
    text_free(&path);
    return file;
}

typedef enum { AS_IT_IS, FROM_UTF16_LITTLE, FROM_UTF16_BIG } Recoding;

/* Returns the bytes used, which leave out a character that the block cuts short. */
static size_t recode(Text *out, const char *bytes, size_t length, Recoding recoding)
{
    if (recoding == AS_IT_IS) {
        text_append_span(out, bytes, length);
        return length;
    }
    for (size_t used = 0;;) {
        uint32_t code;
        char encoded[UTF8_MAX_BYTES];
        const size_t size =
            utf16_decode(bytes + used, length - used, recoding == FROM_UTF16_BIG, &code);
        if (size == 0)
            return used;
        text_append_span(out, encoded, utf8_encode(code, encoded));
        used += size;
    }
}

static bool copy_blocks(Lines *lines, int copy, Recoding recoding, Error *error)
{
    Text recoded = {0};
    bool copied = true;
    size_t held = 0;
    ssize_t got = 0;
    lines->size = 0;
    while (copied && (got = read(lines->file, lines->buffer + held, BLOCK_BYTES - held)) > 0) {
        text_clear(&recoded);
        const size_t used = recode(&recoded, lines->buffer, held + (size_t)got, recoding);
        held = held + (size_t)got - used;
        memmove(lines->buffer, lines->buffer + used, held);
        lines->size += (int64_t)recoded.length;
        copied = (!recoded.failed && descriptor_write(copy, recoded.data, recoded.length)) ||
                 refuse_copy(lines, error);
    }
    text_free(&recoded);
    return got < 0 ? refuse_read(lines, error) : copied;
}

static bool replace_by_copy(Lines *lines, Recoding recoding, Error *error)
{
    const int copy = open_temporary();
    if (copy < 0)
        return refuse_copy(lines, error);
    const bool copied = copy_blocks(lines, copy, recoding, error);
    close(lines->file);
    lines->file = copy;
    return copied;
}

/* Digits and separators in UTF-16 have a zero for every other byte, which no other text has. */
static bool is_mostly_zero(const char *bytes, size_t length, size_t parity)
{
    size_t zeros = 0, others = 0;
    for (size_t i = 0; i < length; i++) {
        zeros += i % 2 == parity && !bytes[i];
        others += i % 2 != parity && !bytes[i];
    }
    return others == 0 && 4 * zeros > length;
}

static bool settle_encoding(Lines *lines, Error *error)
{
    char start[SNIFFED_BYTES] = {0};
    const ssize_t length = pread(lines->file, start, sizeof start, 0);
    if (length < 0)
        return refuse_read(lines, error);
    for (size_t i = 0; i < ARRAY_LENGTH(foreign_files); i++)
        if (!memcmp(start, foreign_files[i].signature, strlen(foreign_files[i].signature)))
            return error_set(error, ERROR_INPUT, "%s is %s", text_string(&lines->name),
                             foreign_files[i].what);
    bool is_little = !memcmp(start, "\xFF\xFE", 2), is_big = !memcmp(start, "\xFE\xFF", 2);
    if (is_little || is_big || !memcmp(start, "\xEF\xBB\xBF", 3))
        lines->first.offset = lines->next.offset = 3; /* a byte order mark, in UTF-8 */
    is_little |= is_mostly_zero(start, (size_t)length, 1);
    is_big |= is_mostly_zero(start, (size_t)length, 0);
    if (!is_little && !is_big)
        return true;
    return (lseek(lines->file, 0, SEEK_SET) == 0 || refuse_read(lines, error)) &&
           replace_by_copy(lines, is_little ? FROM_UTF16_LITTLE : FROM_UTF16_BIG, error);
}

bool lines_open(Lines *lines, const char *path, Error *error)
{
    const bool is_standard_input = !strcmp(path, "-");
    *lines = (Lines){.file = -1};
    text_append(&lines->name, is_standard_input ? "standard input" : path);
    if (!ARRAY_RESERVE(lines->buffer, lines->capacity, BLOCK_BYTES + 1))
        return error_no_memory(error);
    lines->file = is_standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (lines->file < 0 || fstat(lines->file, &status) != 0)
        return refuse_read(lines, error);
    /* An endless device would fill the disk with its copy. */
    if (S_ISBLK(status.st_mode) || (S_ISCHR(status.st_mode) && !isatty(lines->file) &&
                                    read(lines->file, lines->buffer, 1) != 0))
        return error_set(error, ERROR_INPUT, "%s is a device, not a file",
                         text_string(&lines->name));
    lines->size = status.st_size;
    const bool is_seekable = S_ISREG(status.st_mode) && lseek(lines->file, 0, SEEK_CUR) == 0;
    return (is_seekable || replace_by_copy(lines, AS_IT_IS, error)) &&
           settle_encoding(lines, error);
}

void lines_close(Lines *lines)
{
    if (lines->buffer && lines->file >= 0)
        close(lines->file);
    free(lines->buffer);
    text_free(&lines->name);
    *lines = (Lines){0};
}

/* Reads again from the start of the next line, with more than the `known` bytes of it. */
static bool refill(Lines *lines, size_t known, Error *error)
{
    size_t wanted = known < BLOCK_BYTES / 2 ? BLOCK_BYTES : 2 * known;
    if ((int64_t)wanted > lines->size - lines->next.offset)
        wanted = (size_t)(lines->size - lines->next.offset);
    if (!ARRAY_RESERVE(lines->buffer, lines->capacity, wanted + 1))
        return error_no_memory(error);
    lines->buffer_offset = lines->next.offset;
    lines->filled = 0;
    lines->buffer[0] = '\0';
    const ssize_t got = pread(lines->file, lines->buffer, wanted, (off_t)lines->next.offset);
    if (got < 0)
        return refuse_read(lines, error);
    if ((size_t)got <= known)
        return error_set(error, ERROR_FAILED, "%s shrank while it was being read",
                         text_string(&lines->name));
    lines->filled = (size_t)got;
    lines->buffer[got] = '\0';
    return true;
}

/* The length up to a line's ending, passing over any zero bytes. */
static size_t measure(const char *text, size_t available)
{
    size_t length = strcspn(text, "\r\n");
    while (length < available && text[length] == '\0')
        length += 1 + strcspn(text + length + 1, "\r\n");
    return length;
}

static void take_line(Lines *lines, const char *text, size_t length, size_t available)
{
    lines->text = text;
    lines->length = length;
    lines->is_whole = length < available;
    lines->place = lines->next;
    const bool is_crlf = text[length] == '\r' && text[length + 1] == '\n';
    lines->next.offset += (int64_t)(length + lines->is_whole + is_crlf);
    lines->next.line++;
}

LinesStatus lines_read(Lines *lines, Error *error)
{
    while (lines->next.offset < lines->size) {
        const int64_t start = lines->next.offset - lines->buffer_offset;
        size_t available = 0;
        if (start >= 0 && start < (int64_t)lines->filled) {
            const char *text = lines->buffer + start;
            available = lines->filled - (size_t)start;
            const size_t length = measure(text, available);
            if (length > MAX_LINE_BYTES) {
                lines->next.line++;
                (void)lines_refuse(lines, error, "the line is longer than %d bytes",
                                   MAX_LINE_BYTES);
                return LINES_FAILED;
            }
            /* One byte past the ending must be in sight, in case it is half of a CRLF. */
            if (length + 1 < available || lines->next.offset + (int64_t)available == lines->size) {
                take_line(lines, text, length, available);
                return LINES_READ;
            }
        }
        if (!refill(lines, available, error))
            return LINES_FAILED;
    }
    return LINES_END;
}
