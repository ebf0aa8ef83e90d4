/* What `render` draws: a stretch of a recording. A model is first run into a temporary one, since
 * its motion must be known whole before the first frame can be framed. */
#ifndef PENDULA_CLI_FOOTAGE_H
#define PENDULA_CLI_FOOTAGE_H

#include "cli/arguments.h"
#include "study/meter.h"
#include "trace/player.h"

extern const Option option_at;

typedef struct {
    Player *player;
    double from, to; /* the player's positions */
} Footage;

/* The moments that will be drawn, so that a run can have a row at each. */
typedef struct {
    double interval;    /* they are whole multiples of this; or 0 */
    size_t count;       /* or else so many share the stretch evenly; or 0 */
    double most;        /* intervals that the stretch may hold */
    const char *excess; /* the refusal of more */
} Moments;

/* Close the player even if this fails. */
bool footage_open(Footage *footage, const Arguments *arguments, Moments moments, Meter meter,
                  Error *error);

#endif
