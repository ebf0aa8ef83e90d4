/* Where a path leads once its links are followed, whether or not a file is there yet. */
#ifndef PENDULA_CLI_PLACE_H
#define PENDULA_CLI_PLACE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

typedef struct {
    char path[PATH_MAX]; /* whose last part is no link */
    size_t name_offset;  /* of that part */
    bool exists;
    struct stat status; /* of the file, or else of its folder */
} Place;

/* Fails, with errno set, if not even the folder is there. */
bool place_find(Place *place, const char *path);
bool place_is_same(const Place *a, const Place *b);

/* Whether a file can be made there; errno says why not. */
bool place_is_writable(const Place *place);

/* As /dev/stdout and /dev/fd/3 do. */
bool place_names_descriptor(const char *path);

#endif
