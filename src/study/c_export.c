#include "study/c_export.h"

#include "native/standalone.h"
#include "sim/system.h"

/* The kernel's arguments: time, the state, the inputs, then the parameters. */
typedef struct {
    Expr *symbols;
    const char **names;
    size_t count;
} Signature;

static void add_argument(Signature *signature, Expr symbol, const char *name)
{
    signature->symbols[signature->count] = symbol;
    signature->names[signature->count++] = name;
}

static void list_arguments(Signature *signature, const Description *description, System *system)
{
    const Expr *point = system->arguments;
    add_argument(signature, point[0], "t");
    for (size_t i = 0; i < system->size; i++)
        add_argument(signature, point[system->at.state + i], description->variables[i].label.name);
    for (size_t i = 0; i < description->input_count; i++)
        add_argument(signature, point[system->at.inputs + i], description->inputs[i].label.name);
    for (size_t i = 0; i < description->parameter_count; i++)
        add_argument(signature, point[system->at.parameters + i],
                     description->parameters[i].label.name);
}

static const char **name_rates(Arena *arena, const Description *description)
{
    const char **names = ARENA_NEW(arena, const char *, description->variable_count);
    for (size_t i = 0; names && i < description->variable_count; i++)
        names[i] = arena_format(arena, "%s_rate", description->variables[i].label.name);
    return names;
}

static bool write_function(const Setup *setup, System *system, Arena *arena, Text *text,
                           Error *error)
{
    const Description *description = &setup->model->description;
    size_t count = 1 + system->size + description->input_count + description->parameter_count;
    Signature signature = {ARENA_NEW(arena, Expr, count), ARENA_NEW(arena, const char *, count), 0};
    const char **rate_names = name_rates(arena, description);
    if (arena->failed)
        return error_no_memory(error);
    list_arguments(&signature, description, system);

    Text function = {0}, comment = {0};
    text_format(&function, "%s_rates", description->source.name);
    text_format(&comment, "%s: the rate of change of each entry of the state.%s",
                description->title,
                description->contact_count || description->friction_count
                    ? "\nContact forces and dry friction are left out."
                    : "");
    if (description->constraint_count)
        text_append(&comment,
                    "\nThe state must meet the constraints. These rates keep it on them, but do "
                    "not\nmend an integrator's drift from them.");
    const StandaloneGroup inputs[] = {
        {"t", 1, true}, {"state", system->size, false}, {"input", description->input_count, false}};
    StandaloneNames names = {.function = text_string(&function),
                             .comment = text_string(&comment),
                             .argument_names = signature.names,
                             .result_names = rate_names,
                             .inputs = inputs,
                             .input_count = 3,
                             .outputs = &(StandaloneGroup){"rate", system->size, false},
                             .output_count = 1,
                             .constants = setup->parameters};
    KernelSpec spec = {system->graph, signature.symbols, count, system->rates, system->size};
    bool done = function.failed || comment.failed ? error_no_memory(error)
                                                  : standalone_write(text, &spec, &names, error);
    text_free(&function);
    text_free(&comment);
    return done;
}

bool c_export_rates(const Setup *setup, Text *text, Error *error)
{
    Arena arena = {0};
    size_t parameter_count = setup->model->description.parameter_count;
    bool *free_parameters = ARENA_NEW(&arena, bool, parameter_count);
    if (!free_parameters)
        return error_no_memory(error);
    for (size_t i = 0; i < parameter_count; i++)
        free_parameters[i] = true;
    SystemOptions options = {.omit_contacts_and_friction = true,
                             .free_parameters = free_parameters,
                             .inputs = INPUTS_FREE};
    System *system = system_build(setup, &options, error);
    bool done = system && write_function(setup, system, &arena, text, error);
    system_destroy(system);
    arena_free(&arena);
    return done;
}
