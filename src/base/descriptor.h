/* Writing to a file descriptor, without stdio's buffer. */
#ifndef PENDULA_BASE_DESCRIPTOR_H
#define PENDULA_BASE_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

/* Writes every byte, or sets errno. It is safe in a signal handler. */
bool descriptor_write(int descriptor, const char *bytes, size_t length);

#endif
