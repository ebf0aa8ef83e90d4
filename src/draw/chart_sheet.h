/* Charts for files. */
#ifndef PENDULA_DRAW_CHART_SHEET_H
#define PENDULA_DRAW_CHART_SHEET_H

#include "draw/chart_data.h"
#include "draw/sheet.h"

/* As SVG or PNG. Write errors are left on the file. */
bool chart_write(const Chart *chart, SheetFormat format, FILE *file, Error *error);

/* Fills a sheet that is some hundreds of units wide and high. */
void chart_paint(const Chart *chart, Sheet *sheet);

#endif
