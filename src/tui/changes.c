#include "tui/changes.h"

#include <math.h>
#include <string.h>

void changes_add(Changes *changes, double time)
{
    if (time <= changes_latest(changes))
        return;
    if (changes->count == MAX_CHANGES) {
        changes->forgotten = changes->times[0];
        memmove(changes->times, changes->times + 1, --changes->count * sizeof *changes->times);
    }
    changes->times[changes->count++] = time;
}

void changes_rewind(Changes *changes, double time)
{
    while (changes->count > 0 && changes->times[changes->count - 1] > time)
        changes->count--;
    changes->forgotten = fmin(changes->forgotten, fmax(time, 0));
}

double changes_latest(const Changes *changes)
{
    return changes->count > 0 ? changes->times[changes->count - 1] : changes->forgotten;
}
