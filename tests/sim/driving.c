#include "driving.h"

#include <string.h>

Sim *drive_start(const char *model, const char *settings, const Method *method)
{
    if (strstr(model, ".model"))
        model = test_read_file(test_source_path(test_format("tests/fixtures/contact/%s", model)));
    Setup *setup = test_setup(model, settings);
    setup->integration = (Integration){.method = method, .step = 0.007};
    Error error;
    Sim *sim = sim_create(setup, NULL, &error);
    setup_destroy(setup);
    assert_ok(sim, &error);
    return sim;
}

void drive_to(Sim *sim, double time)
{
    Error error = {.message = "it hangs"};
    SimStatus status = SIM_SECTION;
    while (status == SIM_SECTION)
        status = sim_advance(sim, time, 1000000, &error);
    assert_ok(status == SIM_REACHED, &error);
}

void drive_apply(Sim *sim, Command command)
{
    Error error;
    assert_ok(sim_apply(sim, &command, &error), &error);
}

Row drive_row(Sim *sim)
{
    Row row = {0};
    Error error;
    assert_true(columns_of(sim_setup(sim)->model).count <= MAX_COLUMNS);
    assert_ok(sim_read_row(sim, row.values, &error), &error);
    return row;
}

double drive_value(Sim *sim, const char *column)
{
    size_t index;
    Error error;
    assert_ok(column_find(sim_setup(sim)->model, column, &index, &error), &error);
    return drive_row(sim).values[index];
}
