/* A mode says which contacts rest, and what each friction does. It is an array of small numbers:
 * for each contact 1 if it rests, then for each friction its direction, 0 while it sticks, then for
 * each friction the sign of its load. A sign of 0 leaves that friction out, so the mode of all
 * zeros is free motion.
 *
 * A mode lasts while none of its guards is negative. Each contact has one guard: its force while it
 * rests, and its gap otherwise. Each friction then has FRICTION_GUARDS. */
#ifndef PENDULA_CONTACT_MODE_H
#define PENDULA_CONTACT_MODE_H

#include <string.h>

#include "contact/terms.h"

typedef signed char Mode;

typedef enum {
    GUARD_GRIP,          /* stuck: the grip to spare against a push forwards */
    GUARD_GRIP_BACKWARD, /* and backwards */
    GUARD_SPEED,         /* sliding: the speed in its direction */
    GUARD_LOAD,          /* the load times its sign */
    GUARD_SOLVABLE,      /* positive while the load has one solution */
    GUARD_UNIQUE,        /* positive while it has no other of the opposite sign */
    FRICTION_GUARDS
} FrictionGuard;

static inline size_t mode_size(const TermLayout *layout)
{
    return layout->contacts + 2 * layout->frictions;
}

static inline size_t mode_direction(const TermLayout *layout, size_t friction)
{
    return layout->contacts + friction;
}

static inline size_t mode_load_sign(const TermLayout *layout, size_t friction)
{
    return layout->contacts + layout->frictions + friction;
}

static inline bool mode_has_resting(const TermLayout *layout, const Mode *mode)
{
    return memchr(mode, 1, layout->contacts) != NULL;
}

static inline bool mode_sticks(const TermLayout *layout, const Mode *mode, size_t friction)
{
    return mode[mode_load_sign(layout, friction)] && !mode[mode_direction(layout, friction)];
}

static inline bool mode_slides(const TermLayout *layout, const Mode *mode, size_t friction)
{
    return mode[mode_load_sign(layout, friction)] && mode[mode_direction(layout, friction)];
}

static inline size_t mode_guard_count(const TermLayout *layout)
{
    return layout->contacts + FRICTION_GUARDS * layout->frictions;
}

static inline size_t mode_guard(const TermLayout *layout, size_t friction, FrictionGuard guard)
{
    return layout->contacts + FRICTION_GUARDS * friction + guard;
}

#endif
