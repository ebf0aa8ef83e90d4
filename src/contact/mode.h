/* A mode says what each constraint row does, as an array with a Mode for each. All zeros is free
 * motion, and equal modes have equal bytes. */
#ifndef PENDULA_CONTACT_MODE_H
#define PENDULA_CONTACT_MODE_H

#include "contact/terms.h"

typedef struct {
    RowState state;
    int load_sign; /* of a friction that is on, and 0 for any other row */
} Mode;

/* In bytes. */
static inline size_t mode_size(const TermLayout *layout)
{
    return layout->rows * sizeof(Mode);
}

static inline bool mode_holds(Mode mode)
{
    return mode.state == ROW_HOLDS;
}

/* 0 unless it slides. */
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
