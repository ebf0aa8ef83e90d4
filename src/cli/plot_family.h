/* The curves that `pendula plot` gathers: one for each charted column and each value of --by. */
#ifndef PENDULA_CLI_PLOT_FAMILY_H
#define PENDULA_CLI_PLOT_FAMILY_H

#include "cli/plot_columns.h"
#include "draw/chart_data.h"

enum { PLOT_MAX_MEMBERS = 512 };

/* The rows that share one value of --by. */
typedef struct {
    double key;
    Curve *curves[PLOT_MAX_SERIES];
    double previous[1 + PLOT_MAX_SERIES];
    uint64_t run; /* of its latest row */
    uint64_t row_count;
    /* For a spectrum, the rows are kept whole instead: x, and then each column. */
    double *samples;
    size_t sample_count, capacity;
} FamilyMember;

/* The caller fills in the first group. */
typedef struct {
    const PlotColumns *columns;
    CurveStyle style;
    Axis x, y, by;
    const char *names[PLOT_MAX_SERIES];

    Arena arena;
    FamilyMember *members[PLOT_MAX_MEMBERS]; /* by rising key */
    size_t count;
    uint64_t shown, hidden; /* points, and those that a logarithmic axis cannot show */
} CurveFamily;

void family_free(CurveFamily *family);

/* Adds the member if it is new. */
FamilyMember *family_member(CurveFamily *family, double key, Error *error);

/* `values` are x and then each column. No line joins rows of different runs. */
void family_add_row(CurveFamily *family, FamilyMember *member, const double *values, uint64_t run);
/* A point that is not finite lifts the pen. */
void family_add_point(CurveFamily *family, FamilyMember *member, size_t column, Point point);

/* Fills in the axes and the series, which last as long as the family. */
bool family_chart(CurveFamily *family, Chart *chart, Error *error);

#endif
