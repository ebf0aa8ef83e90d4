#include "cli/place.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"

enum { MAX_LINKS = 40 };

static bool set_path_from(Place *place, size_t offset, const char *text)
{
    if (offset + strlen(text) + sizeof "." > sizeof place->path) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(place->path + offset, text, strlen(text) + 1);
    const char *slash = strrchr(place->path, '/');
    place->name_offset = slash ? (size_t)(slash + 1 - place->path) : 0;
    return true;
}

static bool follow_links(Place *place, const char *path)
{
    if (!set_path_from(place, 0, path))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(place->path, target, sizeof target - 1);
        if (length < 0)
            return true;
        target[length] = '\0';
        if (!set_path_from(place, target[0] == '/' ? 0 : place->name_offset, target))
            return false;
    }
    errno = ELOOP;
    return false;
}

static void name_folder(const Place *place, char folder[PATH_MAX])
{
    memcpy(folder, place->path, place->name_offset);
    memcpy(folder + place->name_offset, ".", sizeof ".");
}

bool place_find(Place *place, const char *path)
{
    if (!follow_links(place, path))
        return false;
    place->exists = stat(path, &place->status) == 0;
    if (place->exists)
        return true;
    /* A descriptor that is closed now could be one of our own files later. */
    if (place_names_descriptor(place->path))
        errno = EBADF;
    if (errno != ENOENT || !*path)
        return false;
    char folder[PATH_MAX];
    name_folder(place, folder);
    return stat(folder, &place->status) == 0;
}

bool place_is_same(const Place *a, const Place *b)
{
    return a->exists == b->exists && a->status.st_dev == b->status.st_dev &&
           a->status.st_ino == b->status.st_ino &&
           (a->exists || !strcmp(a->path + a->name_offset, b->path + b->name_offset));
}

bool place_is_writable(const Place *place)
{
    char folder[PATH_MAX];
    name_folder(place, folder);
    return access(folder, W_OK) == 0;
}

bool place_names_descriptor(const char *path)
{
    static const char *const starts[] = {"/dev/std", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < ARRAY_LENGTH(starts); i++)
        if (!strncmp(path, starts[i], strlen(starts[i])))
            return true;
    return false;
}
