#include "tui/file_watch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/inotify.h>

/* Many editors save by renaming a new file into place, so it is the folder that is watched. */
static int subscribe(char *path)
{
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    char *slash = strrchr(path, '/');
    if (descriptor >= 0 && slash) {
        *slash = '\0';
        inotify_add_watch(descriptor, *path ? path : "/", IN_CLOSE_WRITE | IN_MOVED_TO);
        *slash = '/';
    }
    return descriptor;
}

static bool has_save_event(const FileWatch *watch)
{
    _Alignas(struct inotify_event) char events[4096];
    const char *slash = strrchr(watch->path, '/');
    bool found = false;
    for (ssize_t length; (length = read(watch->descriptor, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + length;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            found = found || (slash && event->len > 0 && strcmp(event->name, slash + 1) == 0);
            at += sizeof *event + event->len;
        }
    }
    return found;
}
#else
static int subscribe(const char *path)
{
    (void)path;
    return -1;
}

static bool has_save_event(const FileWatch *watch)
{
    (void)watch;
    return false;
}
#endif

static const double poll_interval = 0.25;

void file_watch_start(FileWatch *watch, const char *path)
{
    *watch = (FileWatch){0};
    if (stat(path, &watch->known) != 0 || !S_ISREG(watch->known.st_mode))
        return;
    watch->latest = watch->known;
    watch->path = realpath(path, NULL);
    if (watch->path)
        watch->descriptor = subscribe(watch->path);
}

void file_watch_stop(FileWatch *watch)
{
    if (file_watch_descriptor(watch) >= 0)
        close(watch->descriptor);
    free(watch->path);
    *watch = (FileWatch){0};
}

int file_watch_descriptor(const FileWatch *watch)
{
    return watch->path ? watch->descriptor : -1;
}

static bool same_version(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtime == b->st_mtime;
}

/* Looking at the file also catches a save from another machine, which inotify misses. It counts
 * once the file has held still between two looks, so that half a file is not read. */
bool file_watch_was_saved(FileWatch *watch, double now)
{
    if (!watch->path)
        return false;
    bool has_event = watch->descriptor >= 0 && has_save_event(watch);
    if (!has_event && now < watch->next_poll)
        return false;
    watch->next_poll = now + poll_interval;
    struct stat previous = watch->latest;
    if (stat(watch->path, &watch->latest) != 0)
        return false;
    bool has_settled = same_version(&watch->latest, &previous);
    if (!has_event && (!has_settled || same_version(&watch->latest, &watch->known)))
        return false;
    watch->known = watch->latest;
    return true;
}
