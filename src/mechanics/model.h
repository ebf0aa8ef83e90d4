/* A model with its equations derived, M q'' = f, and its parameters still symbolic.
 *
 * A model never changes after loading, so simulations and threads share it. To build further
 * expressions, fork its graph. */
#ifndef PENDULA_MECHANICS_MODEL_H
#define PENDULA_MECHANICS_MODEL_H

#include "expr/sparse.h"
#include "lang/description.h"

/* The gap's rate is gradient . q' + wall_rate, and its acceleration is gradient . q'' + bias. */
typedef struct {
    Expr gap, rate, wall_rate, bias;
    const Expr *gradient;
    SparseRow nonzeros; /* of the gradient */
} ContactTerms;

/* The same for a constraint or a slip. One on the velocities is its own rate, and has no gap. */
typedef struct {
    Expr gap, rate, wall_rate, bias;
    SparseRow gradient;
} RowTerms;

typedef struct {
    Description description;
    const Graph *graph;
    size_t written;             /* the graph's first nodes, which come from the statements */
    const Expr *mass;           /* row by row, symmetric */
    const SparseRow *mass_rows; /* the same; with constraints it may be singular */
    const Expr *force;          /* all of f; inputs are SYMBOL_INPUT */
    const Expr *momentum;       /* dL/dq' */
    Expr energy;                /* the Hamiltonian */
    Expr power;                 /* the rate of `work`, without constraints, contacts and friction */
    const ContactTerms *contacts;
    const RowTerms *constraints;
    const RowTerms *slips; /* at 2 contact + component; zero where a contact has none */
} Model;

const Model *model_load(const ModelSource *source, Error *error);
const Model *model_retain(const Model *model);
void model_release(const Model *model);

/* A friction is on unless both its coefficients are 0. Without `parameters`, one that depends on
 * any is on. */
bool friction_is_on(const Graph *graph, const Friction *friction, const double *parameters);
/* The first contact whose friction is on, or NULL. */
const Contact *model_rough_contact(const Model *model, const double *parameters);
/* The first friction that is on, or NULL. */
const Friction *model_active_friction(const Model *model, const double *parameters);

#endif
