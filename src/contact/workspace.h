/* The inside of the contact solver, shared by its parts. */
#ifndef PENDULA_CONTACT_WORKSPACE_H
#define PENDULA_CONTACT_WORKSPACE_H

#include "contact/coulomb_problem.h"
#include "contact/solver.h"

/* A gap within this many times its rounding of zero is closed, so contacts that close together to
 * within rounding are solved together. */
#define CLOSED_FACTOR 8

/* A friction that is on, while a mode is chosen. Those on one coordinate share an unknown. */
typedef struct {
    const ConstraintRow *row;
    size_t unknown;
    bool broken;     /* static friction has given way */
    bool fixed_sign; /* of the load */
    double load, unforced_load, load_scale;
    double *load_slopes; /* by each unknown */
} DryFriction;

/* A contact's slip, while a mode is chosen or an impact resolved. */
typedef struct {
    bool is_rough;
    bool at_rest, broken; /* static friction has given way */
    size_t unknown;       /* of its normal */
    double direction[2], seed[2];
    double tolerance; /* the largest slip that counts as none */
} Grip;

/* The coordinates outside which a row is always zero. */
typedef struct {
    const size_t *columns;
    size_t count;
} Support;

/* An entry of a row's mobility, in the list of those in its column. */
typedef struct MobilityLink {
    size_t row;
    double value;
    const struct MobilityLink *earlier;
} MobilityLink;

struct ContactSolver {
    Arena arena;
    const Description *description;
    ConstraintRow *rows;
    Support *supports, whole; /* of each row's gradient, and of all the coordinates */
    TermLayout layout;
    const NaturalUnits *units, *coordinate_units;
    Kernel *kernel; /* of all the terms */
    Pile *pile;
    PileTerms pile_terms;
    bool *in_use;
    double *evaluated_point;
    uint64_t evaluated_stamp;   /* of the pile's terms at that point */
    EqualitySolver *equalities; /* NULL without constraints; with them, M^-1 keeps to them */
    DryFriction *frictions;
    size_t friction_count;
    Grip *grips;         /* for each contact */
    bool is_rough;       /* some contact is */
    double stopped_slip; /* what is left of a slip that a guard has found to stop */
    double lasting_slip; /* or what it has, if it is real however slight; see lasting_slip */
    bool jam_was_idle;   /* the last one in this switch stopped no slip */
    CoulombRow *jam;     /* for each row, the status and rank that repeat its solution */
    bool *leaves_room;   /* for each row: only friction or a wall that moves can leave none */
    bool mass_varies;    /* with the velocities, so that momentum is not linear in them */

    double *terms; /* at the point last evaluated */
    bool *locked;  /* for each coordinate: it may not move */

    /* The problem has an unknown force for each row in hand. */
    const ConstraintRow **in_hand;
    Complementarity problem;
    CoulombProblem coulomb; /* the same with rough contacts, which shares its offsets and x */
    double *delassus;       /* J M^-1 J'; see workspace_form_delassus */
    IndexPair *couplings;
    MobilityLink *links; /* with the next two, room for forming it */
    const MobilityLink **last_in_column;
    size_t *last_met;
    double *jacobian;
    double *mobility;   /* M^-1 J' row by row, and then M^-1 times workspace_couple's load */
    Support *written;   /* for each row of those two, outside which it is zero */
    double *drive_work; /* for each of those as an impulse, what moving constraints do */
    double *mass;
    size_t *swaps; /* for solving with it */

    bool *touching; /* for each contact: closed, and not moving apart */
    size_t touching_count;
    double *vectors;      /* WORKSPACE_VECTORS with an entry for each coordinate */
    double *impulses;     /* for each unknown */
    double *restitutions; /* for each contact, in the impact in hand */
    bool *spent;          /* for each contact: its rebound would be too slight to follow */
    double *spare_point;  /* two of them */
    size_t point_size;

    bool *at_rest; /* for each unknown: it may hold or give way, so its state is to be chosen */
    double *mode_matrix;
    size_t *mode_swaps;
    Mode *old_mode, *trial_mode;
};

enum { WORKSPACE_VECTORS = 3 };

static inline double *point_coordinates(double *point)
{
    return point + 1;
}

static inline double *point_velocities(const ContactSolver *solver, double *point)
{
    return point + 1 + solver->layout.coordinates;
}

static inline const double *workspace_gradient(const ContactSolver *solver, size_t row)
{
    return solver->terms + solver->layout.gradient + row * solver->layout.coordinates;
}

static inline double workspace_size(const ContactSolver *solver, const double *motion)
{
    return natural_size(solver->coordinate_units, motion, solver->layout.coordinates);
}

/* The largest entry of a row's gradient, with each coordinate in its own unit. */
double workspace_slope(const ContactSolver *solver, size_t row);

/* The product of a motion with the gradient of the row in hand `k`, once that is coupled. */
double workspace_rate(const ContactSolver *solver, size_t k, const double *motion);

/* The largest gap that counts as closed. */
static inline double gap_tolerance(const Switch *change, size_t contact)
{
    return change->rounding[contact] * (CLOSED_FACTOR + change->tolerance_factor);
}

/* Makes sure of a contact's terms, from now until workspace_forget. */
void workspace_use(ContactSolver *solver, size_t contact);
void workspace_forget(const ContactSolver *solver);

/* A closed contact is taken into use. */
static inline bool workspace_is_closed(ContactSolver *solver, const Switch *change, size_t contact)
{
    const bool closed =
        solver->terms[solver->layout.gap + contact] <= gap_tolerance(change, contact);
    if (closed)
        workspace_use(solver, contact);
    return closed;
}

/* For a pile this gives only the forces, the gaps and the contacts that are in use. Its other terms
 * are left over from earlier points, and must not be read. */
void workspace_evaluate(ContactSolver *solver, const double *point);
void workspace_evaluate_all(ContactSolver *solver, const double *point);

/* Locks the coordinates that are stuck in the mode, or none if it is NULL. */
void workspace_lock(ContactSolver *solver, const Mode *mode);

/* Takes in hand a row whose unknown is a push, from 0 up. Set `problem.size` to 0 to start. */
void workspace_add_row(ContactSolver *solver, size_t row, double offset, double scale);

/* Works out the mobilities of the rows. `load` may be NULL. */
bool workspace_couple(ContactSolver *solver, const double *load, Error *error);

/* Works out `delassus` for rows that are coupled, as the matrix of `coulomb`. */
void workspace_form_delassus(ContactSolver *solver);

/* Solves `problem` for rows that are coupled. `guess` is a mode near the answer, or NULL. */
bool workspace_solve(ContactSolver *solver, const Mode *guess);

/* Sets the problem's motion from forces that were found in some other way. */
void workspace_move(ContactSolver *solver);

/* Adds the motion that the problem's solution gives. */
void workspace_add_motion(const ContactSolver *solver, double *motion);

/* Says that the contacts among the rows leave no room, and returns false. */
bool workspace_fail_infeasible(const ContactSolver *solver, Error *error);

#endif
