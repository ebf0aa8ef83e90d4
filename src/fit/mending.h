/* Tries other start states for the pieces that fit badly. The data may allow several at an instant,
 * as the tip of two links does, or leave some of the state open. */
#ifndef PENDULA_FIT_MENDING_H
#define PENDULA_FIT_MENDING_H

#include "fit/pieces.h"

/* It uses the parameters last chosen. `mended` is set if a piece now fits far better. */
bool mend_pieces(Cut *cut, Fitting *fitting, bool *mended, Error *error);

#endif
