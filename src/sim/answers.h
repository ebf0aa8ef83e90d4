/* Driving a simulation whose controller is outside it.
 *
 * At each tick of such a controller sim_advance fails, for want of an answer, and the simulation
 * waits there. Whoever runs it gives the answer: from a user's program, a trace or the history. So
 * a simulation never calls out, and the same answers give the same bits. */
#ifndef PENDULA_SIM_ANSWERS_H
#define PENDULA_SIM_ANSWERS_H

#include "sim/sim.h"

/* A number for each actuator, in the order of the inputs. */
typedef struct {
    const double *values;
    size_t count;
} Answer;

typedef enum { REPLY_ANSWERED, REPLY_PENDING, REPLY_FAILED } Reply;

/* A source of answers. */
typedef struct {
    /* For a simulation that waits. It returns promptly, and is called again while the reply is
     * pending. The answer lasts until the next call. */
    Reply (*ask)(void *context, const Sim *sim, Answer *answer, Error *error);
    /* The next question does not follow from the last. */
    void (*start_over)(void *context);
    void *context;
} Responder;

/* Whether the advance that has just failed did so only for want of an answer. */
bool sim_awaits_answer(const Sim *sim);

/* The question of a simulation that waits: t, then the sensors, or the state if there are none. */
const double *sim_question(const Sim *sim, size_t *count);
const char *sim_question_name(const Sim *sim, size_t index);

/* Takes the tick that is due. */
bool sim_answer(Sim *sim, Answer answer, Error *error);

#endif
