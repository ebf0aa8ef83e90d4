/* Moving about in a recording. It shows the recorded rows, and simulates only to take over.
 *
 * The player always stands on a row. A position is in seconds from the first row, with the segments
 * laid end to end. */
#ifndef PENDULA_TRACE_PLAYER_H
#define PENDULA_TRACE_PLAYER_H

#include "sim/sim.h"

typedef struct Player Player;

typedef enum { PLAYED_COMMAND, PLAYED_NOTICE, PLAYED_SEGMENT } PlayedKind;

typedef struct {
    PlayedKind kind;
    double time;
    const char *description; /* one printable line: "set k = 8", "impact: floor", "rewind" */
    const Command *command;  /* of PLAYED_COMMAND */
    Notice notice;           /* of PLAYED_NOTICE */
} PlayedEvent;

/* Either callback may be NULL. During `on_row` the player stands on that row. */
typedef struct {
    void (*on_row)(void *context, const double *row);
    void (*on_event)(void *context, const PlayedEvent *event);
    void *context;
} PlayerListener;

/* The recording, and what holds at this row. The pointers are valid until the player moves. */
typedef struct {
    bool ends_early;
    double position, duration; /* of this row, and of the last */
    size_t segment, segment_count;
    uint64_t impacts;             /* in this segment so far */
    const double *row;            /* as columns_of lays it out */
    const Setup *setup;           /* equal models are one Model */
    const char *method;           /* the one in use, also under `auto` */
    const Controller *controller; /* or NULL */
} PlayerStatus;

/* Reads the whole file once, refusing a damaged one, and stands on the first row. */
Player *player_open(const char *path, Error *error);
void player_close(Player *player);

PlayerStatus player_status(const Player *player);
/* The position of the first row in or after a segment. Segments count from 1. */
double player_segment_position(const Player *player, size_t segment);

/* Each moves to the last row at or before `position`, which is clamped. Seeking goes either way and
 * is silent. Playing goes forward, and tells the listener of all that it passes. */
bool player_seek(Player *player, double position, Error *error);
bool player_play(Player *player, double position, const PlayerListener *listener, Error *error);
/* One row on, or one back. At either end it stays. */
bool player_step(Player *player, const PlayerListener *listener, Error *error);
bool player_step_back(Player *player, Error *error);

/* A checkpoint at this row, for session_restore. It continues the recorded run exactly if that can
 * be simulated again here within a second or so, and otherwise starts from the row's numbers. */
bool player_checkpoint(Player *player, Checkpoint *checkpoint, Error *error);

#endif
