/* The inside of the equality solver. Each of its files calls only those before it:
 * equality_workspace.c, equality_search.c, equality_tuning.c, assembly.c. */
#ifndef PENDULA_CONTACT_EQUALITY_WORKSPACE_H
#define PENDULA_CONTACT_EQUALITY_WORKSPACE_H

#include "contact/equality_solver.h"
#include "kernel/rounding.h"

/* Positions meet the gaps of the rows on positions, and velocities the rates of all rows. */
typedef enum { LEVEL_POSITIONS, LEVEL_VELOCITIES, LEVEL_COUNT } Level;

/* Which rows a matrix has, and how they are made safe to eliminate. */
typedef struct {
    Level level;
    const bool *locked;
    bool with_redundant;
    double damping;  /* the rows give way by this share of their mobility */
    double softness; /* and of their strength */
    double weakest;  /* a pivot below this share of its strength is left out */
} RowChoice;

struct EqualitySolver {
    Arena arena;
    const EqualityLayout *layout;
    const Description *description;
    size_t tuning_start, point_size;
    Kernel *kernel; /* of the terms before the gaps */
    Program misses[LEVEL_COUNT];
    Rounded *slots;

    double *terms, *tuning;             /* at the point last evaluated */
    double *inertia;                    /* the diagonal of the matrix last factored */
    double *factors, *least, *inverses; /* see sparse_factor */
    double *miss;                       /* of each row, as last measured */
    double blur;                        /* the largest rounding of a miss, as an inertial length */
    double *first_miss, allowed_share;  /* a miss counts from that share of the first */
    size_t search_steps;                /* taken so far, for a caller to limit its tries by */
    double *unknowns;                   /* the coordinates' and then the rows' */
    double *trial, *origin, *neighbour, *stage; /* points */
    double *other_terms, *masses, *blame;       /* room for the tuning and the messages */
    double *old_holds, *saved;
};

static inline double *tuning_part(const EqualitySolver *solver, double *tuning, TuningPart part)
{
    return tuning + part * solver->layout->rows;
}

/* Of the point last evaluated. */
static inline double row_tuning(const EqualitySolver *solver, TuningPart part, size_t row)
{
    return tuning_part(solver, solver->tuning, part)[row];
}

static inline bool row_is_on_level(const EqualitySolver *solver, Level level, size_t row)
{
    return level == LEVEL_VELOCITIES || !equality_on_velocities(solver->layout, row);
}

static inline double *level_values(const EqualitySolver *solver, double *point, Level level)
{
    return point + 1 + level * solver->layout->coordinates;
}

static inline double row_pivot(const EqualitySolver *solver, size_t row)
{
    return fabs(solver->factors[solver->layout->coordinates + row]);
}

/* Whether the matrix last factored has it. */
static inline bool row_is_solved(const EqualitySolver *solver, size_t row)
{
    return solver->inverses[solver->layout->coordinates + row] != 0;
}

void copy_point(const EqualitySolver *solver, double *to, const double *from);

/* As equality_evaluate does, but without the terms. */
void take_tuning(EqualitySolver *solver, const double *point);

/* Factors the terms last evaluated. */
void rows_factor(EqualitySolver *solver, const RowChoice *choice);

/* Finds each row's miss, and its rounding. False if that explains every miss. */
bool rows_measure(EqualitySolver *solver, const double *point, Level level);

/* Leaves in `unknowns` the least move that takes away the misses. */
void rows_solve_misses(EqualitySolver *solver);

/* The length of a vector of the coordinates, by their inertia. */
double inertial_norm(const EqualitySolver *solver, const double *vector);

/* A miss over what rounding explains, in any row or in values of that inertial norm. */
double row_excess(const EqualitySolver *solver, size_t row, double norm);

/* Says "the constraints A and B " and then the rest, of the rows with a fair share of `blame`. The
 * two texts are for one and for several. It returns false. */
bool rows_fail(const EqualitySolver *solver, ErrorKind kind, const char *one, const char *several,
               Error *error);

/* Searches for positions or velocities that meet every row, from however far. On failure the point
 * is as near as it came, and `blame` is set. It needs the mobilities alone of the tuning. */
bool rows_search(EqualitySolver *solver, double *point, Level level, const bool *locked);

/* Moves each free coordinate in no special direction, by up to `share` of its likely range. */
void point_scatter(const EqualitySolver *solver, double *point, const bool *locked, double share,
                   size_t seed);

void tune_mobilities(EqualitySolver *solver, double *point);
/* The whole tuning, from nothing, at a point that meets the rows on positions. False, with
 * `blame` set, if the masses differ too widely to be solved for. */
bool tune_afresh(EqualitySolver *solver, double *point);
/* Follows the motion. The rows that hold have just been factored, on the level of velocities. */
void tune_onward(EqualitySolver *solver, double *point, const bool *locked);
size_t count_redundant(const EqualitySolver *solver, const double *point, Level level);

#endif
