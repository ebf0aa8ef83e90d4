/* Numbers as the screen shows them: short, and steady in width. */
#ifndef PENDULA_TUI_NUMERALS_H
#define PENDULA_TUI_NUMERALS_H

#include <math.h>

#include "base/number.h"
#include "sim/setup.h"

#define DEGREES_PER_RADIAN (180 / NUMBER_PI)

enum { NUMERAL_WIDTH = 7 };

/* Three digits or so, for a value that moves. One that is not finite shows as a dash. */
NumberText numeral_reading(double value);
/* With as many more digits as fit, for a value that someone chose. */
NumberText numeral_setting(double value);

/* A column in the unit that people think in: degrees for an angle. */
typedef struct {
    const char *name, *unit;
    double scale;
    bool is_angle;
} Quantity;

/* The same for a parameter: degrees if the model or its setting gives it in them. */
Quantity quantity_of_parameter(const Setup *setup, size_t parameter);

/* On screen, the parts of the orientations count as further columns, after those of a row. */
Quantity quantity_of_column(const Model *model, size_t column);
double shown_value(const Model *model, const double *row, size_t column);

static inline double within_turn(double angle)
{
    return remainder(angle, 2 * NUMBER_PI);
}

#endif
