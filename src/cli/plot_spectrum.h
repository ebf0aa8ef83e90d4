/* `pendula plot --spectrum`: each column's amplitude against frequency. */
#ifndef PENDULA_CLI_PLOT_SPECTRUM_H
#define PENDULA_CLI_PLOT_SPECTRUM_H

#include "cli/output.h"
#include "cli/plot_family.h"

/* Keeps a row: its time in seconds, and then each column. */
bool plot_spectrum_add_row(const CurveFamily *family, FamilyMember *member, const double *values,
                           Error *error);

/* Makes the family's curves of the spectra, and ends its x axis soon after the last peak. */
bool plot_spectrum_draw(CurveFamily *family, Error *error);

bool plot_spectrum_write_csv(const CurveFamily *family, OutputFile *output, Error *error);

#endif
