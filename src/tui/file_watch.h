/* Noticing that a file has been saved. A zeroed FileWatch watches nothing. */
#ifndef PENDULA_TUI_FILE_WATCH_H
#define PENDULA_TUI_FILE_WATCH_H

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    char *path; /* resolved */
    int descriptor;
    struct stat known, latest;
    double next_poll;
} FileWatch;

/* Anything but a regular file is left unwatched. */
void file_watch_start(FileWatch *watch, const char *path);
void file_watch_stop(FileWatch *watch);

/* Becomes readable when the file may have been saved. It is -1 without inotify, and then a save is
 * noticed only while the program is awake for another reason. */
int file_watch_descriptor(const FileWatch *watch);

bool file_watch_was_saved(FileWatch *watch, double now);

#endif
