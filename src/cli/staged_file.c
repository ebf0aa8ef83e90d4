#include "cli/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "term/ending.h"

enum { MAX_ATTEMPTS = 1000, HIDDEN_NAME_SIZE = 64 };

struct StagedFile {
    Place place;
    bool replaces, is_on_disk;
    char hidden[PATH_MAX + HIDDEN_NAME_SIZE];
    Cleanup cleanup;
};

static void remove_hidden(void *context)
{
    const StagedFile *staged = context;
    if (staged->is_on_disk)
        unlink(staged->hidden);
}

/* Not mkstemp, whose file ignores the umask. Hosts that share a folder may share a process id. */
static int create_hidden(StagedFile *staged)
{
    const Place *place = &staged->place;
    int descriptor = -1;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        snprintf(staged->hidden, sizeof staged->hidden, "%.*s.pendula-%ld-%d.partial",
                 (int)place->name_offset, place->path, (long)getpid(), attempt);
        descriptor = open(staged->hidden, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            break;
    }
    return descriptor;
}

StagedFile *staged_file_create(const Place *place, bool replace, int *descriptor, Error *error)
{
    StagedFile *staged = calloc(1, sizeof *staged);
    if (!staged) {
        (void)error_no_memory(error);
        return NULL;
    }
    staged->place = *place;
    staged->replaces = replace;
    staged->cleanup = (Cleanup){.run = remove_hidden, .context = staged};
    ending_add(&staged->cleanup);
    ending_hold();
    *descriptor = create_hidden(staged);
    staged->is_on_disk = *descriptor >= 0;
    if (!staged->is_on_disk)
        descriptor_explain_refusal(place->path, error);
    ending_release();
    if (!staged->is_on_disk) {
        staged_file_discard(staged);
        return NULL;
    }
    if (place->exists)
        fchmod(*descriptor, place->status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return staged;
}

/* A link is made only where there is no file. Some file systems have none; there, as when a file
 * is to be replaced, the name is held as any other writer would hold it. */
static bool take_name(const StagedFile *staged, Error *error)
{
    const char *path = staged->place.path;
    if (link(staged->hidden, path) == 0) {
        unlink(staged->hidden);
        return true;
    }
    const int holder = descriptor_reserve(path, staged->replaces, error);
    if (holder < 0)
        return false;
    const bool is_renamed = rename(staged->hidden, path) == 0;
    if (!is_renamed)
        descriptor_explain_refusal(path, error);
    close(holder);
    return is_renamed;
}

bool staged_file_publish(StagedFile *staged, Error *error)
{
    ending_hold();
    const bool is_published = take_name(staged, error);
    staged->is_on_disk = false;
    ending_release();
    if (!is_published)
        error_format(error, ERROR_FAILED, "%s; the result is kept in %s", error->message,
                     staged->hidden);
    staged_file_discard(staged);
    return is_published;
}

void staged_file_discard(StagedFile *staged)
{
    remove_hidden(staged);
    ending_remove(&staged->cleanup);
    free(staged);
}
