/* A model with its settings and the choice of method: all that a run starts from.
 *
 * Settings are numbered: the parameters, then the state's start values, then the inputs. */
#ifndef PENDULA_SIM_SETUP_H
#define PENDULA_SIM_SETUP_H

#include "mechanics/model.h"
#include "ode/method.h"
#include "sim/signal.h"

typedef struct {
    const Method *method; /* NULL for `auto` */
    double step;          /* of a fixed-step method; 0 for the default */
    double tolerance;     /* of an adaptive method; 0 for its default */
} Integration;

typedef struct {
    const Model *model; /* retained */
    Integration integration;
    size_t setting_count;
    char **texts;       /* each setting's expression, or NULL while it follows its default */
    double *parameters; /* the values that the texts and defaults come to */
    double *start;
    /* Borrowed, or NULL for none: marks the parameters that a simulation takes as arguments, so
     * that it can start again with other values and build nothing. */
    const bool *free_parameters;
    /* Without a controller, a simulation takes each input whose text is a number as an argument,
     * so that another number builds nothing. */
    bool holds_inputs;
    /* Retained, or NULL. Runs start at its first knot, and it gives each of its inputs that has no
     * text. */
    const Signal *signal;
} Setup;

typedef enum { SETTING_PARAMETER, SETTING_START, SETTING_INPUT } SettingKind;

Setup *setup_create(const Model *model, Error *error);
Setup *setup_copy(const Setup *setup, Error *error);
void setup_destroy(Setup *setup);

double setup_start_time(const Setup *setup);

/* Finds NAME, NAME_dot or NAME'. The error suggests the nearest name. */
bool setup_find(const Setup *setup, const char *name, size_t *setting, Error *error);
const Label *setup_label(const Setup *setup, size_t setting);
/* `index` receives its number among the parameters, the state or the inputs. */
SettingKind setup_kind(const Setup *setup, size_t setting, size_t *index);
size_t setup_input_setting(const Setup *setup, size_t input);
bool setup_is_count(const Setup *setup, size_t setting);

/* Whether `holds_inputs` applies to that input, which then has that value. */
bool setup_holds_input(const Setup *setup, size_t input, double *value);

/* Marks the entries of the state whose start values have been set, for an assembly to keep. */
void setup_mark_given_starts(const Setup *setup, bool *given);

/* The finite value of an expression in the parameters. */
bool setup_evaluate(const Setup *setup, const char *text, double *value, Error *error);

/* Each change checks every bound, and leaves the setup as it was if it fails. A NULL text restores
 * the default. */
bool setup_set(Setup *setup, size_t setting, const char *text, Error *error);
/* The same for an input and a number, on which nothing else depends. */
bool setup_set_input(Setup *setup, size_t input, double value, Error *error);
/* With no check, for a text that is known to be such a number. */
bool setup_replace_text(Setup *setup, size_t setting, const char *text, Error *error);
/* Applies NAME=EXPR settings together, so that their order does not matter to the bounds. */
bool setup_assign(Setup *setup, const char *const *assignments, size_t count, Error *error);
/* Restores every default, then applies the preset. The counts stay; see counts.h. */
bool setup_use_preset(Setup *setup, const char *name, Error *error);

#endif
