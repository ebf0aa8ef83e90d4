/* The linear system that a command line describes, for `linearize` and `lqr`. */
#ifndef PENDULA_CLI_LINEARIZATION_H
#define PENDULA_CLI_LINEARIZATION_H

#include "cli/control_options.h"
#include "cli/table.h"
#include "control/operating_point.h"

enum { LINEARIZATION_DIGITS = 6 };

typedef struct {
    Arena arena;
    Setup *setup;
    const Description *description;
    ControlRequest request;
    Plant plant;
    Choices choices;
    OperatingPoint point;
} Linearization;

/* A controller may hold any goal with a steady effort, within its limits. This says on standard
 * error what it leaves out. Free the result even if it fails. */
bool linearization_read(const Arguments *arguments, bool for_controller, Linearization *result,
                        Error *error);
void linearization_free(Linearization *linearization);

const char *linearization_state_name(const Linearization *linearization, size_t index);
const char *linearization_actuator_name(const Linearization *linearization, size_t index);

/* For people: the operating point as settings, on one line. */
void linearization_print_point(const Linearization *linearization, FILE *file);
/* For people: a heading, and then one value a line. */
void linearization_print_poles(const char *heading, const Spectrum *poles, FILE *file);

#endif
