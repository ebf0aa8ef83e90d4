/* Turning what a trace says back into models, set-ups, checkpoints and commands.
 *
 * Each works on the reader's latest opening or command, and names its line in an error. */
#ifndef PENDULA_TRACE_REVIVE_H
#define PENDULA_TRACE_REVIVE_H

#include "trace/reader.h"

/* Each distinct model is loaded once. A zeroed ModelShelf is empty and ready. */
typedef struct {
    const Model **models;
    size_t count, capacity;
} ModelShelf;

void model_shelf_free(ModelShelf *shelf);

/* Refuses a header that is not the model's. A method that this version lacks becomes `auto`. */
Setup *revive_setup(const TraceReader *reader, ModelShelf *shelf, Error *error);
/* Follows a command that changes a setting or the method, and passes over any other. */
bool revive_edit(const TraceReader *reader, Setup *setup, Error *error);
/* An empty or NULL text gives no controller. */
bool revive_controller(const TraceReader *reader, const char *text, const Controller **controller,
                       Error *error);

/* The simulation as the segment begins, with its rows set going. Destroy it even if this fails. */
bool revive_sim(const TraceReader *reader, ModelShelf *shelf, const SimOptions *options, Sim **sim,
                Sampler *sampler, Error *error);
/* Applies the command at the simulation's reading point. */
bool revive_command(const TraceReader *reader, Sim *sim, Error *error);

#endif
