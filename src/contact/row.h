/* A constraint row is one direction in which a force can act to hold the motion: a contact's
 * normal, a component of its slip, or a friction's coordinate. Rows are numbered kind by kind, and
 * each has its guards: the functions that stay non-negative while its mode lasts.
 *
 * A new kind needs its traits and its name in row.c, its terms in terms.c, its guards in
 * mode_guards.c, and its bounds in mode_choice.c. */
#ifndef PENDULA_CONTACT_ROW_H
#define PENDULA_CONTACT_ROW_H

#include "lang/description.h"

/* Contacts are first, so that a contact and its row have one number. The kinds that are held by a
 * multiplier come before friction, which is held by eliminating its coordinate. */
typedef enum { ROW_CONTACT, ROW_SLIP, ROW_FRICTION, ROW_KINDS } RowKind;

/* Checkpoints store these numbers. */
typedef enum {
    ROW_FREE,  /* it gives no force */
    ROW_HOLDS, /* a contact rests, and a slip or a friction sticks */
    ROW_SLIDES_FORWARDS,
    ROW_SLIDES_BACKWARDS,
    ROW_SLIDES_ACROSS, /* the lesser component of a round cone's slip */
    ROW_BREAKS_AWAY,   /* a round cone's slip, while it is too slight to give its own direction */
    ROW_LEANS /* rows that hold keep it still, and it bears a set share of the load with them */
} RowState;

typedef enum {
    GUARD_NONE,
    GUARD_CONTACT,   /* its force while it rests, and its gap otherwise */
    GUARD_CONE,      /* a slip that holds: the friction to spare */
    GUARD_SLIP,      /* one that slides: its speed; one that leans: its stillness */
    GUARD_JAM,       /* positive while a sliding contact's force has one solution */
    GUARD_FORWARDS,  /* stuck: the static friction to spare against a push forwards */
    GUARD_BACKWARDS, /* and backwards */
    GUARD_SPEED,     /* sliding: the speed in its direction */
    GUARD_LOAD,      /* the load times its sign */
    GUARD_SOLVABLE,  /* positive while the load has one solution */
    GUARD_UNIQUE     /* positive while it has no other of the opposite sign */
} GuardKind;

typedef struct {
    const char *noun;                 /* goes before the row's name in a message */
    RowState first_state, last_state; /* that the solver may choose */
    GuardKind first_guard, last_guard;
} RowTraits;

typedef struct {
    RowKind kind;
    const RowTraits *traits;
    size_t number, index; /* among all rows, and among those of its kind */
    size_t guards;        /* the number of its first */
    size_t coordinate;    /* of a friction */
    size_t contact;       /* of a normal or a slip */
    size_t partner;       /* the number of a round cone's other row, and otherwise its own */
    const char *name;
} ConstraintRow;

typedef struct {
    GuardKind kind;
    ConstraintRow row;
} Guard;

#define NO_GUARD SIZE_MAX

/* How many rows, or guards, belong to the kinds before this one. ROW_KINDS counts them all. */
size_t rows_before(const Description *description, RowKind kind);
size_t guards_before(const Description *description, RowKind kind);

/* The slip rows that each contact has: as many as the longest slip needs. The spare ones stay free.
 */
size_t slip_width(const Description *description);

ConstraintRow row_of_kind(const Description *description, RowKind kind, size_t index);
ConstraintRow row_at(const Description *description, size_t number);

/* NO_GUARD gives GUARD_NONE. */
Guard guard_at(const Description *description, size_t number);

static inline size_t row_guard(const ConstraintRow *row, GuardKind kind)
{
    return row->guards + kind - row->traits->first_guard;
}

#endif
