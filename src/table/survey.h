/* Finding the numbers in a file: what parts its cells, what a row looks like, and where the rows
 * start. The rows are the kind of line that holds the most numbers. */
#ifndef PENDULA_TABLE_SURVEY_H
#define PENDULA_TABLE_SURVEY_H

#include "table/cell.h"
#include "table/cells.h"

/* In the order that settles a tie: "A;0,5" has a number on either reading. */
#define TABLE_SEPARATORS "\t;|, "

enum {
    SURVEY_LINES = 1024, /* enough for the rows to outvote any preamble */
    SHAPE_CELLS = 64     /* enough to tell one kind of line from another */
};

typedef struct {
    LinePlace place, after;
    size_t count, width; /* as in Cells */
    size_t values, texts;
    size_t names;                     /* those of the texts that hold no digit */
    size_t widest_gap;                /* its longest run of blanks */
    unsigned char kinds[SHAPE_CELLS]; /* each a CellKind */
} LineShape;

typedef struct {
    char separator;
    LineShape lines[SURVEY_LINES]; /* the first that are neither blank nor remarks */
    size_t count;
    size_t first_row; /* `count` if there are no numbers */
    LineShape row;    /* what the rows have in common, as wide as the table */
    bool is_ragged;   /* some have fewer cells than others */
} Survey;

/* Of the latest line, which `cells` holds and which starts at `place`. */
LineShape line_shape(const Cells *cells, const Lines *lines, LinePlace place);
/* Whether a line is a row like this one, though perhaps a short or a damaged one. */
bool line_is_row(const LineShape *line, const LineShape *row);

/* With a NUL for the separator, it takes the best. It fails only without memory: a line that cannot
 * be read ends the survey, and is reported when the table is read. */
bool survey_take(Survey *survey, Lines *lines, char separator, Error *error);

#endif
