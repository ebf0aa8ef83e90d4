/* The sizes that a motion gives to each row's lengths, speeds and forces. A gap such as y has no
 * rounding error at y = 0, so what is negligible there is measured in these, not the user's. */
#ifndef PENDULA_CONTACT_NATURAL_UNITS_H
#define PENDULA_CONTACT_NATURAL_UNITS_H

#include "contact/mode.h"

/* Each is a power of two, and is 1 wherever that is near enough or the motion tells nothing. */
typedef struct {
    double length, time, speed, force;
} NaturalUnits;

/* Fills in `units` for each row and then each coordinate, from the terms at a point. The time is
 * the same in all. */
void natural_units_measure(const TermLayout *layout, const double *terms, const double *state,
                           NaturalUnits *units);

bool natural_units_are_ordinary(const NaturalUnits *units, size_t count);

/* The largest entry of a motion, with each coordinate in its own unit, so that
 * angles and lengths can be compared. `units` are the coordinates'. */
double natural_size(const NaturalUnits *units, const double *motion, size_t count);

/* With a NULL mode, the least that it has in any. */
double natural_unit_of_guard(const NaturalUnits *units, const Guard *guard, const Mode *mode);

#endif
