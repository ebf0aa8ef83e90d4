/* The table of integration methods. Where a method may be NULL, that stands for `auto`. */
#ifndef PENDULA_ODE_METHOD_H
#define PENDULA_ODE_METHOD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/tableau.h"

typedef struct Scheme Scheme;
typedef struct Stepper Stepper;

typedef struct {
    uint64_t steps, rejections;
    uint64_t evaluations; /* of the rates; each order of a Taylor series counts as one */
} StepperCounts;

typedef struct {
    const char *name;
    const char *summary;
    int order;              /* of `taylor`, at its default tolerance */
    bool adaptive;          /* takes a tolerance; the others take a step */
    double tolerance;       /* the default of an adaptive method */
    const Tableau *tableau; /* of `euler`, `heun` and `rk4`; otherwise NULL */
    const Scheme *scheme;
} Method;

#define METHOD_AUTO_NAME "auto"
#define METHOD_DEFAULT_STEP 0.001
/* What a run with no known end is taken to last. */
#define METHOD_USUAL_DURATION 10.0
/* What a user may ask for. dop853 treats any tolerance below 1e-15 as that. */
#define METHOD_MIN_TOLERANCE 1e-20
#define METHOD_MAX_TOLERANCE 0.1

extern const Method method_euler, method_heun, method_rk4, method_gauss4;
extern const Method method_dop853, method_taylor;

/* In the order above, without `auto`. */
size_t method_count(void);
const Method *method_at(size_t index);

/* "auto" gives NULL. The error suggests the nearest name. */
bool method_find(const char *name, const Method **method, Error *error);
const char *method_name(const Method *method);

#endif
