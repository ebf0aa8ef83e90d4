/* Appending CSV to a text. Each cell brings its comma, and the end of the row takes the last back.
 */
#ifndef PENDULA_TABLE_CSV_WRITE_H
#define PENDULA_TABLE_CSV_WRITE_H

#include "base/text.h"

/* Quoted if it holds a comma, a quote or a line end. */
void csv_put_text(Text *out, const char *cell);
/* Each in the shortest form that reads back the same. A NaN is an empty cell. */
void csv_put_numbers(Text *out, const double *values, size_t count);
void csv_end_row(Text *out);

#endif
