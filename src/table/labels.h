/* Finding a column by its label, which is all that the header says of it.
 *
 * "Run 1: Angle (deg)" answers to that, to "Run 1: Angle", to "Angle (deg)" and to "Angle". A match
 * in the same letter case beats one in another. */
#ifndef PENDULA_TABLE_LABELS_H
#define PENDULA_TABLE_LABELS_H

#include <stddef.h>

#include "base/error.h"

/* What stands between the parts of a label that come from different rows of a header. */
#define LABEL_JOINT ": "

typedef enum { MATCH_NONE, MATCH_ANY_CASE, MATCH_PART, MATCH_WHOLE } LabelMatch;

typedef struct {
    char text[32];
} LabelUnit;

LabelMatch label_match(const char *label, const char *typed);
/* The unit in "x (mm)", "x [mm]" or "x / mm", without blanks; empty if there is none. */
LabelUnit label_unit(const char *label);

/* Returns how many labels answer to the name equally well, and gives the first. */
size_t labels_look_up(const char *const *labels, size_t count, const char *typed, size_t *column);
/* Requires just one. The error names `file`, and suggests or lists its columns. */
bool labels_find(const char *file, const char *const *labels, size_t count, const char *typed,
                 size_t *column, Error *error);

#endif
