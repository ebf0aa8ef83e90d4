/* The recent past of a simulation, in bounded memory. A zeroed History is empty and ready.
 *
 * It holds a checkpoint for each second and each command, so simulating on from one of them meets
 * no command before the next, and gives the same bits as the first time. With each checkpoint go
 * the answers that an outside controller gave after it. */
#ifndef PENDULA_SIM_HISTORY_H
#define PENDULA_SIM_HISTORY_H

#include "sim/answers.h"

enum { HISTORY_SECONDS = 900, HISTORY_MAX_MOMENTS = 8192 };

typedef struct Moment Moment;

typedef struct {
    Moment *moments;
    size_t count, capacity;
} History;

/* Call the first as the simulation advances, and the second after each command. */
bool history_follow(History *history, const Sim *sim, Error *error);
bool history_mark(History *history, const Sim *sim, Error *error);
bool history_add_answer(History *history, Answer answer, Error *error);

/* A new simulation at `time`, or at the oldest moment held. Where commands came so thick that some
 * were let go, it stands up to a quarter of a second earlier. All that is later is forgotten. */
Sim *history_rewind(History *history, double time, const SimOptions *options, Error *error);

void history_free(History *history);

#endif
