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

/* The same numbers as the program's exit statuses. */
typedef enum { PENDULA_OK = 0, PENDULA_FAILED = 1, PENDULA_BAD_INPUT = 2 } pendula_status;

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

#ifdef __cplusplus
}
#endif

#endif
