/* The options that several subcommands share, and the set-up that they describe. */
#ifndef PENDULA_CLI_OPTIONS_H
#define PENDULA_CLI_OPTIONS_H

#include "cli/output.h"
#include "kernel/kernel.h"
#include "sim/sampler.h"
#include "sim/sim.h"

extern const Option option_preset, option_param, option_output;
extern const Option option_observer; /* it adds columns, so the model is read with it */
extern const Option option_method, option_dt, option_tol, option_engine, option_threads;
extern const Option option_time, option_every, option_from, option_columns;
extern const Option option_until, option_section;
extern const Option option_csv, option_glyphs;

extern OptionList model_options;       /* --preset --param --output */
extern OptionList integration_options; /* --method --dt --tol --engine */
extern OptionList row_options;         /* --time --every --from --columns --until --section */

#define DEFAULT_DURATION 10.0
#define DEFAULT_ROW_INTERVAL 0.01

/* Reads the words as [MODEL] [SETTING...], with the model and integration options. */
Setup *options_read_setup(const Arguments *arguments, Error *error);

/* Says so if --dt or --tol was given to a method that does not take it. */
void options_note_unused(const Integration *integration);

/* Says so if the constraints moved a run's start a long way. The second is for a caller that has no
 * simulation at hand, and fails if none can start. */
void options_note_assembly(const Sim *sim);
bool options_check_assembly(const Setup *setup, Error *error);

extern const char *const engine_names[]; /* ends in NULL */

/* What --engine asks for; NULL for bytecode. */
bool options_read_engine(const Arguments *arguments, const KernelCompiler **compiler, Error *error);

/* After the job, says so if --engine native could not be obeyed. */
void options_note_engine(const Arguments *arguments);

/* What --threads asks for, or else as many as can run at once. */
bool options_read_threads(const Arguments *arguments, size_t *threads, Error *error);

/* Refuses a --dt with which a run to `end` would never get there. `step` is 0 without one. */
bool options_check_step(double step, double end, Error *error);

/* Where the row options put the rows. `end` is the default for --time. */
bool options_read_schedule(const Arguments *arguments, double end, Schedule *rows, Error *error);

/* The columns that --columns names, or all. Free the result. */
size_t *options_read_columns(const Arguments *arguments, const Model *model, size_t *count,
                             Error *error);

#endif
