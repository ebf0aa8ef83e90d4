/* Loads any bytes as a model, and then their last line as an expression in it. */
#include <stdlib.h>
#include <string.h>

#include "mechanics/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require_printable(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if ((*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7F ||
            (*at == 0xC2 && at[1] < 0xA0))
            abort();
}

static void parse_last_line(const Model *model)
{
    const char *text = model->description.source.text, *last = strrchr(text, '\n');
    last = last ? last + 1 : text;
    Graph *graph = graph_fork(model->graph);
    Expr expr;
    Error error;
    /* Behind a '#', the line is no part of the model. */
    if (graph && !description_parse_expression(&model->description, graph, last + (*last == '#'),
                                               USE_COLUMN, &expr, &error))
        require_printable(error.message);
    graph_destroy(graph);
    require_printable(description_plain_name(last, strlen(last)).text);
}

/* A trace keeps the decoded text, so that must load too, and stay as it is. */
static void load_again(const Model *model)
{
    Description again;
    Error error;
    if (!description_parse(&again, &model->description.source, &error) ||
        strcmp(again.source.text, model->description.source.text) != 0)
        abort();
    description_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ModelSource source = {.name = "fuzz", .text = (const char *)data, .length = size};
    Error error;
    const Model *model = model_load(&source, &error);
    if (!model) {
        require_printable(error.message);
        return 0;
    }
    require_printable(model->description.source.text);
    parse_last_line(model);
    load_again(model);
    model_release(model);
    return 0;
}
