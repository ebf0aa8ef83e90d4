#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool descriptor_explain_refusal(const char *path, Error *error)
{
    if (errno == EEXIST)
        return error_set(error, ERROR_INPUT, "%s exists already; --force replaces it", path);
    return error_set(error, errno == ENOSPC || errno == EDQUOT ? ERROR_FAILED : ERROR_INPUT,
                     "cannot create %s: %s", path, strerror(errno));
}

/* flock, since a lock of fcntl's does not keep out its own process. A file system that has no locks
 * is used without. */
static bool lock(int descriptor, int kind, const char *path, Error *error)
{
    if (flock(descriptor, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    return error_set(error, ERROR_INPUT,
                     "%s is being written by another program, which has locked it", path);
}

bool descriptor_check_unlocked(const char *path, Error *error)
{
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return true;
    const bool is_unlocked = lock(descriptor, LOCK_SH, path, error);
    close(descriptor);
    return is_unlocked;
}

int descriptor_reserve(const char *path, bool replace, Error *error)
{
    struct stat status;
    const bool is_file =
        stat(path, &status) != 0 || !(S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode));
    const int creation = !is_file ? 0 : replace ? O_CREAT : O_CREAT | O_EXCL;
    const int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | creation, 0666);
    if (descriptor < 0) {
        descriptor_explain_refusal(path, error);
    } else if (is_file && !lock(descriptor, LOCK_EX, path, error)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

int descriptor_create(const char *path, bool replace, Error *error)
{
    const int descriptor = descriptor_reserve(path, replace, error);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        ftruncate(descriptor, 0) == 0)
        return descriptor;
    descriptor_explain_refusal(path, error);
    close(descriptor);
    return -1;
}

int descriptor_create_temporary(Text *path)
{
    const char *folder = getenv("TMPDIR");
    text_format(path, "%s/pendula-XXXXXX", folder && *folder ? folder : "/tmp");
    return path->failed ? -1 : mkstemp(path->data);
}

bool descriptor_write(int descriptor, const char *bytes, size_t length)
{
    while (length > 0) {
        const ssize_t written = write(descriptor, bytes, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written == 0)
            errno = EIO;
        if (written <= 0)
            return false;
        bytes += written;
        length -= (size_t)written;
    }
    return true;
}
