/* Which Poincare section the screen takes: once in each period of the drive, where a coordinate
 * rises through a level, or where an expression of the user's rises through zero. */
#ifndef PENDULA_TUI_SECTION_H
#define PENDULA_TUI_SECTION_H

#include "base/text.h"
#include "sim/setup.h"

#define SECTION_NO_VARIABLE SIZE_MAX

/* The swings of the variable since its level was set. */
typedef struct {
    double low, high, latest;
    int direction, turns;
} Swings;

/* A zeroed Section takes the default. */
typedef struct {
    size_t choice; /* how often the next has been asked for */
    Text typed;    /* unless it is empty, it overrides the choice */
    Text refused;  /* the last that was typed, if it was not accepted */

    double period;   /* of the drive, or 0 */
    size_t variable; /* of the state, if that is what crosses */
    size_t fixed;    /* the same, or the only one that a typed expression uses */
    double level;
    Swings swings;
    Text expression; /* as for --section */
    Text words;      /* as in "every 2 s" */
    bool is_watched; /* the simulation has been given this expression */
} Section;

void section_free(Section *section);

/* Works out the expression for the choice and the set-up. */
void section_settle(Section *section, const Setup *setup);
/* Whether it shows more than a phase portrait does, or has been asked for. */
bool section_is_worthwhile(const Section *section, const Model *model);

/* For rows that pass with no crossing. Once the variable has swung to and fro, its level moves to
 * the middle, and the result is true: settle it again. */
bool section_seek_level(Section *section, const Model *model, const double *row);

#endif
