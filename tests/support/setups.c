#include "support/setups.h"

#include <stdlib.h>
#include <string.h>

#include "models/catalogue.h"
#include "sim/sim.h"

Setup *test_setup(const char *model, const char *settings)
{
    Error error;
    ModelText found = {0};
    bool is_text = strchr(model, '\n');
    if (!is_text)
        assert_ok(model_text_find(&found, model, &error), &error);
    const char *text = is_text ? model : text_string(&found.text);
    const Model *loaded =
        model_load(&(ModelSource){.name = "test", .text = text, .length = strlen(text)}, &error);
    model_text_free(&found);
    assert_ok(loaded, &error);
    Setup *setup = setup_create(loaded, &error);
    model_release(loaded);
    assert_ok(setup, &error);

    char *words = test_keep(strdup(settings));
    for (const char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        assert_ok(setup_assign(setup, &word, 1, &error), &error);
    return setup;
}

double *test_start_row(const Setup *setup)
{
    Error error;
    double *row = test_keep(calloc(columns_of(setup->model).count, sizeof *row));
    Sim *sim = sim_create(setup, NULL, &error);
    assert_ok(sim, &error);
    assert_ok(sim_read_row(sim, row, &error), &error);
    sim_destroy(sim);
    return row;
}
