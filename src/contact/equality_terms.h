/* The terms that a model's `constraint` rows are solved from, as one flat list for expressions and
 * for numbers. These rows, the equalities, hold in every mode.
 *
 * Their forces come from the sparse matrix [M G'; G 0], whose unknowns are the coordinates and then
 * the rows. Where M is singular, M + G' W G stands in for it, which changes no motion. */
#ifndef PENDULA_CONTACT_EQUALITY_TERMS_H
#define PENDULA_CONTACT_EQUALITY_TERMS_H

#include "base/sparse.h"
#include "mechanics/model.h"

/* The list opens with the matrix's values. The other parts have an entry for each row. */
typedef struct {
    const Model *model;
    size_t coordinates, rows;
    bool augmented; /* M is singular */
    bool has_velocity_rows;
    SparsePattern pattern;
    size_t **gradients; /* for each row, where the entries of its gradient lie in the list */
    size_t bias, wall_rate, gap, rate;
    size_t count;
} EqualityLayout;

/* What the equations need to know of the neighbourhood of the state. It is found numerically, and
 * changes without a new graph. Each part has a number for each row. */
typedef enum {
    TUNING_HOLDS,    /* 1, or 0 for a redundant row, which is set aside */
    TUNING_MOBILITY, /* a typical G M^-1 G' of the row alone: its scale, and 1 / W */
    TUNING_STRENGTH, /* the largest that its pivot has been, to tell a singular position by */
    TUNING_CEILING,  /* the most that its strength may count as */
    TUNING_PARTS
} TuningPart;

/* At a singular position a pivot vanishes. Each row gives way by this share of its strength, and
 * by the rounding of its mobility; each sweep of refinement then takes back all but that share. */
#define EQUALITY_SOFTNESS 2e-9
#define EQUALITY_ROUNDING 1e-14
enum { EQUALITY_SWEEPS = 2 };

/* False without memory. */
bool equality_layout(EqualityLayout *layout, const Model *model, const double *parameters,
                     Arena *arena);
void equality_gather(const EqualityLayout *layout, Expr *terms);

/* Numbers from 0.3 to 1 in no pattern that a mechanism would share. */
double equality_generic(size_t index);

static inline const SparseRow *equality_gradient(const EqualityLayout *layout, size_t row)
{
    return &layout->model->constraints[row].gradient;
}

static inline bool equality_on_velocities(const EqualityLayout *layout, size_t row)
{
    return layout->model->description.constraints[row].on_velocities;
}

#endif
