/* A model's equations as C that needs nothing of pendula. */
#ifndef PENDULA_STUDY_C_EXPORT_H
#define PENDULA_STUDY_C_EXPORT_H

#include "base/text.h"
#include "sim/setup.h"

/* Appends a file with one function that gives the state's rates. */
bool c_export_rates(const Setup *setup, Text *text, Error *error);

#endif
