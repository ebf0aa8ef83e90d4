/* libpendula: simulate a mechanical system from its Lagrangian. See libpendula(3).
 *
 * The library never prints or exits, and keeps no global state. A handle serves one thread at a
 * time. */
#ifndef PENDULA_H
#define PENDULA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define PENDULA_API __attribute__((visibility("default")))
#else
#define PENDULA_API
#endif

/* One simulation, with its model, its settings and its last error. */
typedef struct pendula_sim pendula_sim;

/* The first three are the program's exit statuses. The last comes only with a budget. */
typedef enum {
    PENDULA_OK = 0,
    PENDULA_FAILED = 1,
    PENDULA_BAD_INPUT = 2,
    PENDULA_BUSY = 3
} pendula_status;

PENDULA_API const char *pendula_version(void);

/* A handle with no model yet; NULL without memory. */
PENDULA_API pendula_sim *pendula_create(void);
PENDULA_API void pendula_destroy(pendula_sim *sim);

/* The message of the last call that failed, or "". */
PENDULA_API const char *pendula_error(const pendula_sim *sim);

/* Each of these starts afresh at t = 0, and changes nothing if it fails. `model` is the name of a
 * built-in model or the path of a file. */
PENDULA_API pendula_status pendula_load(pendula_sim *sim, const char *model);
PENDULA_API pendula_status pendula_load_text(pendula_sim *sim, const char *name, const char *text);
PENDULA_API pendula_status pendula_use_preset(pendula_sim *sim, const char *preset);
PENDULA_API pendula_status pendula_restart(pendula_sim *sim);

/* These two also start afresh. The first restores the defaults, and applies the preset, unless it
 * is NULL, and then the NAME=EXPR settings together. The NAME=EXPR outputs add columns. Both lists
 * end in NULL, and either may be NULL. The second sets all the start values at once. */
PENDULA_API pendula_status pendula_configure(pendula_sim *sim, const char *preset,
                                             const char *const *settings,
                                             const char *const *outputs);
PENDULA_API pendula_status pendula_restart_from(pendula_sim *sim, const double *state,
                                                size_t count);

/* Sets a parameter, an entry of the state or an input, from now on. A NULL expression restores the
 * default. */
PENDULA_API pendula_status pendula_set(pendula_sim *sim, const char *name, double value);
PENDULA_API pendula_status pendula_set_expression(pendula_sim *sim, const char *name,
                                                  const char *expression);

/* A step or tolerance of 0 is the method's default. */
PENDULA_API pendula_status pendula_set_method(pendula_sim *sim, const char *method, double step,
                                              double tolerance);

/* Runs on to `time`. How a run is divided into calls does not change it. */
PENDULA_API pendula_status pendula_advance_to(pendula_sim *sim, double time);

/* A name lasts until the next model is loaded, and is NULL past the last column. */
PENDULA_API size_t pendula_column_count(const pendula_sim *sim);
PENDULA_API const char *pendula_column_name(const pendula_sim *sim, size_t column);

/* Reads a column or a parameter by name. */
PENDULA_API pendula_status pendula_get(pendula_sim *sim, const char *name, double *value);

/* Reads every column into `row`, which has room for `capacity` numbers. */
PENDULA_API pendula_status pendula_read_row(pendula_sim *sim, double *row, size_t capacity);

/* The columns are t, then the state, then the inputs, and then the rest. */
PENDULA_API size_t pendula_state_count(const pendula_sim *sim);
PENDULA_API size_t pendula_input_count(const pendula_sim *sim);
PENDULA_API double pendula_time(const pendula_sim *sim);

/* Access by index. Only the state and the inputs can be set. */
PENDULA_API pendula_status pendula_find_column(pendula_sim *sim, const char *name, size_t *column);
PENDULA_API pendula_status pendula_get_column(pendula_sim *sim, size_t column, double *value);
PENDULA_API pendula_status pendula_set_column(pendula_sim *sim, size_t column, double value);

/* The most that the model lets a controller give to the input in that column; it may be infinite.
 */
PENDULA_API pendula_status pendula_get_limit(pendula_sim *sim, size_t column, double *limit);

/* The columns that a loop sets, which are inputs, and those that it reads. */
typedef struct {
    const size_t *inputs;
    size_t input_count;
    const size_t *outputs;
    size_t output_count;
} pendula_ports;

/* Sets the inputs, runs on to `time`, and reads the outputs. */
PENDULA_API pendula_status pendula_step_to(pendula_sim *sim, const pendula_ports *ports,
                                           const double *inputs, double time, double *outputs);

/* Runs on to each of the rising times, and reads a whole row there. `done` receives the number of
 * rows read, also after a failure. */
PENDULA_API pendula_status pendula_read_rows(pendula_sim *sim, const double *times, size_t count,
                                             double *rows, size_t *done);

/* From now on a call that runs the simulation returns PENDULA_BUSY after about so many steps; call
 * it again to go on. 0 is no limit. */
PENDULA_API pendula_status pendula_set_budget(pendula_sim *sim, size_t steps);

/* The next warning that `pendula run` would print, or NULL. It lasts until the next call. */
PENDULA_API const char *pendula_take_warning(pendula_sim *sim);

/* The equations of motion, as plain text or as LaTeX. They last until the next such call. */
PENDULA_API pendula_status pendula_equations(pendula_sim *sim, int latex, const char **text);

/* All of a simulation at one instant. Any handle can go on from it, bit for bit. */
typedef struct pendula_snapshot pendula_snapshot;

PENDULA_API pendula_status pendula_save(pendula_sim *sim, pendula_snapshot **snapshot);
PENDULA_API pendula_status pendula_restore(pendula_sim *sim, const pendula_snapshot *snapshot);
PENDULA_API void pendula_snapshot_destroy(pendula_snapshot *snapshot);

/* Writes all that follows to a trace, with a row every so many seconds. */
PENDULA_API pendula_status pendula_record(pendula_sim *sim, const char *path, double every,
                                          int replace);
PENDULA_API pendula_status pendula_stop_recording(pendula_sim *sim);

/* Steps many copies of a simulation's model, with the settings and the method that it had. */
typedef struct pendula_batch pendula_batch;

PENDULA_API pendula_status pendula_batch_create(pendula_sim *sim, const pendula_ports *ports,
                                                size_t count, pendula_batch **batch);
PENDULA_API void pendula_batch_destroy(pendula_batch *batch);
PENDULA_API const char *pendula_batch_error(const pendula_batch *batch);
PENDULA_API const char *pendula_batch_take_warning(pendula_batch *batch);

/* Each array has a row for each copy. A point is the time and the state, and is moved on. */
PENDULA_API pendula_status pendula_batch_step(pendula_batch *batch, double *points,
                                              const double *inputs, double duration,
                                              double *outputs);

typedef struct {
    size_t column; /* in the state */
    double from, to;
} pendula_range;

/* For reinforcement learning. The batch's outputs are the observations, then the reward, and then
 * a column that is not 0 once the episode is over. */
typedef struct {
    double duration;
    size_t max_steps;            /* 0 for no limit */
    const pendula_range *ranges; /* of the start values that are random */
    size_t range_count;
    const double *random; /* uniform from 0 to 1 */
    size_t random_count, random_used;

    /* Each has a row for each copy. */
    const double *inputs;
    double *points;
    size_t *steps;
    float *observations, *rewards;
    unsigned char *terminated, *truncated;
} pendula_episodes;

/* A copy that is terminated or truncated starts again, and every other takes a step. */
PENDULA_API pendula_status pendula_batch_step_episodes(pendula_batch *batch,
                                                       pendula_episodes *episodes);

#ifdef __cplusplus
}
#endif

#endif
