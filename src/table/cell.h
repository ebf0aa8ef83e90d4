/* What one cell of a table holds. */
#ifndef PENDULA_TABLE_CELL_H
#define PENDULA_TABLE_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    CELL_EMPTY,   /* also "NaN", "n/a" and dashes */
    CELL_CLIPPED, /* out of an instrument's range: "inf", "OL" and the like */
    CELL_NUMBER,
    CELL_TAGGED,  /* a number after its name, as in "x:1.5" or "x=1.5" */
    CELL_STAMP,   /* a date, a time of day or both, as ISO 8601 writes them */
    CELL_DAMAGED, /* words that start like a number, ? or ***, or a spreadsheet's error */
    CELL_WORDS
} CellKind;

typedef struct {
    int64_t seconds, nanoseconds; /* in UTC, from a fixed day or else from midnight */
    bool has_date;
} Stamp;

typedef struct {
    CellKind kind;
    double value;      /* NaN unless it is a number, tagged or not */
    char mark;         /* such a number's decimal point or comma, or NUL */
    size_t tag_length; /* of its name */
    Stamp stamp;
} CellValue;

/* It takes either decimal mark, and leaves the caller to judge which is right. */
CellValue cell_read(const char *text);

static inline bool cell_has_value(CellKind kind)
{
    return kind == CELL_NUMBER || kind == CELL_TAGGED || kind == CELL_STAMP;
}

static inline bool cell_is_text(CellKind kind)
{
    return kind == CELL_DAMAGED || kind == CELL_WORDS;
}

/* Whether a number's mark might part the thousands instead, as in "1,234" or "1.000". */
bool number_may_be_grouped(const char *number);

bool starts_with_spreadsheet_error(const char *text, size_t length);

#endif
