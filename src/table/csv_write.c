#include "table/csv_write.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

void csv_put_text(Text *out, const char *cell)
{
    const bool is_quoted = strpbrk(cell, ",\"\n") != NULL;
    text_append(out, is_quoted ? "\"" : "");
    for (; *cell; cell++)
        text_append_span(out, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
    text_append(out, is_quoted ? "\"," : ",");
}

void csv_put_numbers(Text *out, const double *values, size_t count)
{
    if (!text_reserve(out, count * NUMBER_TEXT_SIZE))
        return;
    char *end = out->data + out->length;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i]))
            end += number_format(values[i], end);
        *end++ = ',';
    }
    *end = '\0';
    out->length = (size_t)(end - out->data);
}

void csv_end_row(Text *out)
{
    if (out->length > 0 && out->data[out->length - 1] == ',')
        out->data[out->length - 1] = '\n';
}
