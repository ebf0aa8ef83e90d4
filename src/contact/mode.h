/* A mode says what each constraint row does, as an array with a Mode for each. All zeros is free
 * motion, and equal modes have equal bytes. */
#ifndef PENDULA_CONTACT_MODE_H
#define PENDULA_CONTACT_MODE_H

#include <math.h>

#include "contact/terms.h"

typedef struct {
    RowState state;
    int load_sign; /* of a friction that is on, and 0 for any other row */
    /* A normal that leans: its force. A slip that leans: its force over the static limit. One that
     * breaks away: the seed that is added to it, to give its direction. Otherwise 0. */
    double share;
} Mode;

/* A row that leans may gain this share of the speeds that make up its rate, and this share of its
 * natural speed, before it counts as moving. That is well above an adaptive method's error. */
#define LEAN_SHARE 1e-10
#define LEAN_FLOOR 1e-12

/* A slip that is breaking away has stopped when it has gone backwards by this share of its seed,
 * which is more than the method's error could take it. */
#define SEED_OVERSHOOT 0x1p-8

/* In bytes. */
static inline size_t mode_size(const TermLayout *layout)
{
    return layout->rows * sizeof(Mode);
}

static inline bool mode_holds(Mode mode)
{
    return mode.state == ROW_HOLDS;
}

/* Whether it is still, and may bear a force. */
static inline bool mode_bears(Mode mode)
{
    return mode.state == ROW_HOLDS || mode.state == ROW_LEANS;
}

static inline bool mode_slides(Mode mode)
{
    return mode.state != ROW_FREE && !mode_bears(mode);
}

/* 0 unless it slides forwards or backwards. */
static inline int mode_direction(Mode mode)
{
    return (mode.state == ROW_SLIDES_FORWARDS) - (mode.state == ROW_SLIDES_BACKWARDS);
}

static inline RowState mode_friction_state(double velocity)
{
    return velocity > 0 ? ROW_SLIDES_FORWARDS : velocity < 0 ? ROW_SLIDES_BACKWARDS : ROW_HOLDS;
}

/* Whether a multiplier holds any row, so that the method's error has to be projected away. */
static inline bool mode_has_resting(const TermLayout *layout, const Mode *mode)
{
    for (size_t i = 0; i < layout->multipliers; i++)
        if (mode_holds(mode[i]))
            return true;
    return false;
}

#endif
