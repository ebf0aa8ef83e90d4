/* Driving a simulation in tests. Any failure fails the test. */
#ifndef PENDULA_TESTS_DRIVING_H
#define PENDULA_TESTS_DRIVING_H

#include "sim/sim.h"
#include "support/setups.h"

enum { MAX_COLUMNS = 128 };

typedef struct {
    double values[MAX_COLUMNS]; /* zero after the last column */
} Row;

/* `model` and `settings` are as for test_setup, or a file in fixtures/contact. */
Sim *drive_start(const char *model, const char *settings, const Method *method);
/* Passes over sections. A run that needs more than a million steps counts as a hang. */
void drive_to(Sim *sim, double time);
void drive_apply(Sim *sim, Command command);
Row drive_row(Sim *sim);
double drive_value(Sim *sim, const char *column);

#endif
