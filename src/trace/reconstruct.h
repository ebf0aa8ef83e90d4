/* Turning what a trace says back into models, set-ups, checkpoints and commands.
 *
 * Each works on the reader's latest opening or command, and names its line in an error. */
#ifndef PENDULA_TRACE_RECONSTRUCT_H
#define PENDULA_TRACE_RECONSTRUCT_H

#include "trace/reader.h"

/* Each distinct model is loaded once. A zeroed ModelCache is empty and ready. */
typedef struct {
    const Model **models;
    size_t count, capacity;
} ModelCache;

void model_cache_free(ModelCache *cache);

/* Refuses a header that is not the model's. A method that this version lacks becomes `auto`. */
Setup *reconstruct_setup(const TraceReader *reader, ModelCache *cache, Error *error);
/* Follows a command that changes a setting or the method, and passes over any other. */
bool reconstruct_edit(const TraceReader *reader, Setup *setup, Error *error);
/* An empty or NULL text gives no controller. */
bool reconstruct_controller(const TraceReader *reader, const char *text,
                            const Controller **controller, Error *error);

/* The simulation as the segment begins, with its rows set going. Destroy it even if this fails. */
bool reconstruct_sim(const TraceReader *reader, ModelCache *cache, SimOptions options, Sim **sim,
                     Sampler *sampler, Error *error);
/* Applies the command at the simulation's reading point. */
bool reconstruct_command(const TraceReader *reader, Sim *sim, Error *error);

#endif
