/* A balancing controller, with its observer if it has one, as a file of C99 for a microcontroller.
 */
#ifndef PENDULA_STUDY_C_CONTROLLER_H
#define PENDULA_STUDY_C_CONTROLLER_H

#include "sim/controller.h"

/* The controller is one for `setup` itself, with a goal that does not depend on t. */
bool c_controller_write(Text *text, const Controller *controller, const Setup *setup, Error *error);

#endif
