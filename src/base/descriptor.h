/* Opening a file to write, and writing to it without stdio's buffer. */
#ifndef PENDULA_BASE_DESCRIPTOR_H
#define PENDULA_BASE_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/text.h"

/* Opens a file for appending, and locks it until it is closed. An existing file is refused unless
 * `replace` is set, and a locked one always. A device or a pipe, which holds nothing that could be
 * replaced, is simply opened. Returns -1 on failure. */
int descriptor_reserve(const char *path, bool replace, Error *error);
/* The same, and empties the file. */
int descriptor_create(const char *path, bool replace, Error *error);

/* Makes a new file in TMPDIR, and gives its path. Returns -1 and sets errno on failure. */
int descriptor_create_temporary(Text *path);

/* Fails if a writer holds that lock on the file. */
bool descriptor_check_unlocked(const char *path, Error *error);

/* Says from errno why the file cannot be made, and returns false. */
bool descriptor_explain_refusal(const char *path, Error *error);

/* Writes every byte, or sets errno. It is safe in a signal handler. */
bool descriptor_write(int descriptor, const char *bytes, size_t length);

#endif
