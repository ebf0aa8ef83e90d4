#include "mechanics/model.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "mechanics/derive.h"

typedef struct {
    Model model;
    atomic_size_t references;
} SharedModel;

const Model *model_load(const ModelSource *source, Error *error)
{
    SharedModel *shared = calloc(1, sizeof *shared);
    if (!shared) {
        (void)error_no_memory(error);
        return NULL;
    }
    Model *model = &shared->model;
    if (!description_parse(&model->description, source, error)) {
        free(shared);
        return NULL;
    }
    atomic_init(&shared->references, 1);
    model->graph = model->description.graph;
    if (!model_derive(model, error)) {
        model_release(model);
        return NULL;
    }
    return model;
}

const Model *model_retain(const Model *model)
{
    if (model)
        atomic_fetch_add(&((SharedModel *)model)->references, 1);
    return model;
}

void model_release(const Model *model)
{
    SharedModel *shared = (SharedModel *)model;
    if (shared && atomic_fetch_sub(&shared->references, 1) == 1) {
        description_free(&shared->model.description);
        free(shared);
    }
}
