/* Noticing that a file has been saved. A zeroed Watch watches nothing. */
#ifndef PENDULA_TUI_WATCH_H
#define PENDULA_TUI_WATCH_H

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    char *path; /* resolved */
    int descriptor;
    struct stat known, latest;
    double next_look;
} Watch;

/* Anything but a regular file is left unwatched. */
void watch_start(Watch *watch, const char *path);
void watch_stop(Watch *watch);

/* Becomes readable when the file may have been saved. It is -1 without inotify, and then a save is
 * noticed only while the program is awake for another reason. */
int watch_descriptor(const Watch *watch);

bool watch_was_saved(Watch *watch, double now);

#endif
