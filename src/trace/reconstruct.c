#include "trace/reconstruct.h"

#include "sim/attitude.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/number.h"

void model_cache_free(ModelCache *cache)
{
    for (size_t i = 0; i < cache->count; i++)
        model_release(cache->models[i]);
    free((void *)cache->models);
    *cache = (ModelCache){0};
}

static bool same_strings(const char *const *a, size_t a_count, const char *const *b, size_t b_count)
{
    for (size_t i = 0; i < a_count && a_count == b_count; i++)
        if (strcmp(a[i], b[i]) != 0)
            return false;
    return a_count == b_count;
}

static bool same_source(const ModelSource *a, const ModelSource *b)
{
    return !strcmp(a->name, b->name) && a->length == b->length &&
           a->has_estimate == b->has_estimate && !memcmp(a->text, b->text, a->length) &&
           same_strings(a->parameters, a->parameter_count, b->parameters, b->parameter_count) &&
           same_strings(a->outputs, a->output_count, b->outputs, b->output_count);
}

static const Model *find_model(ModelCache *cache, const Opening *opening, Error *error)
{
    const ModelSource source = {.name = opening->model_name,
                                .text = opening->source.data,
                                .length = opening->source.length,
                                .parameters = opening->parameters.items,
                                .parameter_count = opening->parameters.count,
                                .outputs = opening->outputs.items,
                                .output_count = opening->outputs.count,
                                .has_estimate = opening->has_estimate,
                                .settings = opening->settings.items,
                                .setting_count = opening->settings.count};
    for (size_t i = 0; i < cache->count; i++)
        if (same_source(&cache->models[i]->description.source, &source) &&
            description_has_counts(&cache->models[i]->description, source.settings,
                                   source.setting_count))
            return cache->models[i];
    const Model **models = (const Model **)array_reserve((void *)cache->models, &cache->capacity,
                                                         cache->count + 1, sizeof(const Model *));
    if (!models) {
        (void)error_no_memory(error);
        return NULL;
    }
    cache->models = models;
    const Model *model = model_load(&source, error);
    if (model)
        models[cache->count++] = model;
    return model;
}

static bool check_header(const Csv *csv, const Model *model, Error *error)
{
    const size_t count = columns_of(model).count;
    for (size_t i = 0; i <= count; i++) {
        const char *name = i < count ? column_label(model, i).name : TRACE_SEGMENT_COLUMN;
        if (i >= csv->column_count || strcmp(csv->names[i], name) != 0 ||
            (i == count && csv->column_count != count + 1))
            return error_set(
                error, ERROR_INPUT,
                "the header in line %llu does not fit the model, whose column %zu is %s",
                (unsigned long long)csv->layout.header.line + 1, i + 1, name);
    }
    return true;
}

static bool find_integration(const RecordedMethod *method, Integration *integration, Error *error)
{
    *integration = (Integration){NULL, method->step, method->tolerance};
    return method_find(method->asked, &integration->method, error);
}

static void follow_method(const RecordedMethod *method, Setup *setup)
{
    Error ignored;
    if (!find_integration(method, &setup->integration, &ignored))
        setup->integration = (Integration){0};
}

static bool adopt_signal(Setup *setup, const Signal *signal, Error *error)
{
    for (size_t i = 0; signal && i < signal->channel_count; i++)
        if (signal->channels[i].input >= setup->model->description.input_count)
            return error_set(error, ERROR_INPUT,
                             "the signal gives input %zu, which the model lacks",
                             signal->channels[i].input + 1);
    setup->signal = signal_retain(signal);
    return true;
}

static bool blame_opening(const TraceReader *reader, Error *error)
{
    return error_prefix(error,
                        "%s, segment %zu, which begins at line %llu: ", csv_name(&reader->csv),
                        reader->place.segment, (unsigned long long)reader->place.line.line);
}

Setup *reconstruct_setup(const TraceReader *reader, ModelCache *cache, Error *error)
{
    const Opening *opening = &reader->opening;
    const Model *model = find_model(cache, opening, error);
    Setup *setup =
        model && check_header(&reader->csv, model, error) ? setup_create(model, error) : NULL;
    if (setup && setup_assign(setup, opening->settings.items, opening->settings.count, error) &&
        adopt_signal(setup, opening->signal, error)) {
        follow_method(&opening->method, setup);
        return setup;
    }
    setup_destroy(setup);
    (void)blame_opening(reader, error);
    return NULL;
}

/* A placing also starts later runs there, at rest. */
static bool follow_placing(const Command *command, Setup *setup, Error *error)
{
    const Description *description = &setup->model->description;
    const size_t count = description->coordinate_count;
    if (command->value_count != count)
        return error_set(error, ERROR_INPUT, "expected a value for each of %zu coordinates", count);
    for (size_t i = 0; i < 2 * count; i++)
        if (!setup_set(setup, description->parameter_count + i,
                       number_text(i < count ? command->values[i] : 0).text, error))
            return false;
    return true;
}

bool reconstruct_edit(const TraceReader *reader, Setup *setup, Error *error)
{
    const Command *command = &reader->command.command;
    size_t setting;
    double value;
    bool followed = true;
    if (command->kind == COMMAND_METHOD)
        follow_method(&reader->command.method, setup);
    else if (command->kind == COMMAND_PLACE)
        followed = follow_placing(command, setup, error);
    else if (command->kind == COMMAND_SET &&
             attitude_find(&setup->model->description, command->name, &setting))
        followed = attitude_set_start(setup, setting, command->text, &value, error);
    else if (command->kind == COMMAND_SET)
        followed = setup_find(setup, command->name, &setting, error) &&
                   setup_set(setup, setting, command->text, error);
    return followed || lines_blame(&reader->csv.lines, error);
}

bool reconstruct_controller(const TraceReader *reader, const char *text,
                            const Controller **controller, Error *error)
{
    *controller = NULL;
    if (!text || !*text)
        return true;
    *controller = controller_parse(text, error);
    return *controller || lines_blame(&reader->csv.lines, error);
}

bool reconstruct_sim(const TraceReader *reader, ModelCache *cache, SimOptions options, Sim **sim,
                     Sampler *sampler, Error *error)
{
    const Opening *opening = &reader->opening;
    Checkpoint checkpoint = opening->checkpoint; /* its fields are borrowed */
    checkpoint.setup = reconstruct_setup(reader, cache, error);
    options = schedule_sim_options(&opening->schedule, options);
    *sim = NULL;
    bool restored = checkpoint.setup && reconstruct_controller(reader, opening->controller.data,
                                                               &checkpoint.controller, error);
    if (restored) {
        if (find_integration(&opening->method, &checkpoint.setup->integration, error))
            *sim = sim_restore(&checkpoint, &options, error);
        restored = (*sim && sampler_start(sampler, &opening->schedule, *sim, error)) ||
                   blame_opening(reader, error);
    }
    setup_destroy(checkpoint.setup);
    controller_release(checkpoint.controller);
    return restored;
}

bool reconstruct_command(const TraceReader *reader, Sim *sim, Error *error)
{
    const RecordedCommand *recorded = &reader->command;
    Command command = recorded->command;
    if (!reconstruct_controller(reader, recorded->controller, &command.controller, error))
        return false;
    const bool applied = (command.kind != COMMAND_METHOD ||
                          find_integration(&recorded->method, &command.integration, error)) &&
                         sim_apply(sim, &command, error);
    controller_release(command.controller);
    return applied || lines_blame(&reader->csv.lines, error);
}
