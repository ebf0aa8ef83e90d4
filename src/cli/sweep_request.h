/* What the options of `pendula sweep` ask for. */
#ifndef PENDULA_CLI_SWEEP_REQUEST_H
#define PENDULA_CLI_SWEEP_REQUEST_H

#include "cli/control_options.h"
#include "cli/stat_option.h"
#include "sweep/sweep.h"

extern const Option option_over, option_trajectories, option_map, option_shard;

/* It points into itself, so it must not be moved. */
typedef struct {
    const Arguments *arguments;
    Setup *setup;
    ControlRequest control;
    size_t *columns;
    SweepSpec spec;
    bool is_shard, has_header;
    bool is_map; /* of the row's only cell */
} SweepRequest;

/* Free the request even if this fails. */
bool sweep_request_read(SweepRequest *request, const Arguments *arguments, Error *error);
void sweep_request_free(SweepRequest *request);

#endif
