#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/list.h"
#include "base/number.h"
#include "base/threads.h"
#include "cli/output.h"
#include "models/catalogue.h"
#include "native/system_compiler.h"
#include "sim/columns.h"
#include "sim/counts.h"

const Option option_preset = {"--preset", "NAME", "start from one of the model's presets",
                              OPTION_PLAIN, GROUP_MODEL};
const Option option_param = {"--param", "NAME=VALUE", "declare a parameter for inputs to use",
                             OPTION_REPEATS, GROUP_MODEL};
const Option option_output = {"--output", "NAME=EXPR", "add a column", OPTION_REPEATS, GROUP_MODEL};
const Option option_observer = {"--observer", NULL, "act on an estimate from the sensors",
                                OPTION_PLAIN, GROUP_NOISE};
const Option option_method = {"--method", "NAME", "the integration method (auto)", OPTION_PLAIN,
                              GROUP_INTEGRATION};
const Option option_dt = {"--dt", "STEP", "the step of a fixed-step method (0.001)", OPTION_PLAIN,
                          GROUP_INTEGRATION};
const Option option_tol = {"--tol", "TOLERANCE", "the tolerance of an adaptive method",
                           OPTION_PLAIN, GROUP_INTEGRATION};
const Option option_engine = {"--engine", "NAME", "auto, bytecode or native (auto)", OPTION_PLAIN,
                              GROUP_INTEGRATION};
const Option option_threads = {"--threads", "N", "how many threads to use (every core)",
                               OPTION_PLAIN, GROUP_PARALLEL};
const Option option_time = {"--time", "SECONDS", "how long to simulate (10)", OPTION_PLAIN,
                            GROUP_TIME};
const Option option_every = {"--every", "SECONDS", "the time between rows (0.01)", OPTION_PLAIN,
                             GROUP_OUTPUT};
const Option option_from = {"--from", "SECONDS", "leave out all before this time", OPTION_PLAIN,
                            GROUP_TIME};
const Option option_columns = {"--columns", "A,B", "print only these columns", OPTION_PLAIN,
                               GROUP_OUTPUT};
const Option option_until = {"--until", "CONDITION", "stop at the instant it comes true",
                             OPTION_PLAIN, GROUP_TIME};
const Option option_section = {"--section", "EXPR", "rows only where it rises through zero",
                               OPTION_PLAIN, GROUP_OUTPUT};
const Option option_glyphs = {"--glyphs", "braille|blocks|ascii", "what pictures are drawn with",
                              OPTION_PLAIN, GROUP_OUTPUT};
const Option option_csv = {"--csv", NULL, "print CSV", OPTION_PLAIN, GROUP_OUTPUT};

OptionList model_options = {&option_preset, &option_param, &option_output, NULL};
OptionList integration_options = {&option_method, &option_dt, &option_tol, &option_engine, NULL};
OptionList row_options = {&option_time,  &option_every,   &option_from, &option_columns,
                          &option_until, &option_section, NULL};

const char *const engine_names[] = {"auto", "bytecode", "native", NULL};
enum { ENGINE_AUTO, ENGINE_BYTECODE, ENGINE_NATIVE };

/* A path may hold an equals sign too, as in runs/k=3.model or k=3.model. */
static bool is_setting(const char *word)
{
    const char *equals = strchr(word, '='), *dot = strrchr(word, '.');
    return equals && !memchr(word, '/', (size_t)(equals - word)) &&
           !(dot && !strcmp(dot, ".model"));
}

static bool names_model(const Arguments *arguments)
{
    return arguments->word_count > 0 && !is_setting(arguments->words[0]);
}

static const Model *read_model(const Arguments *arguments, Error *error)
{
    const char *name = names_model(arguments) ? arguments->words[0] : catalogue[0].name;
    const Model *model = NULL;
    ModelText found;
    if (model_text_find(&found, name, error)) {
        Arena arena = {0};
        ModelSource source = {.name = text_string(&found.name),
                              .path = found.is_file ? name : NULL,
                              .text = text_string(&found.text),
                              .length = found.text.length,
                              .has_estimate = arguments_has(arguments, &option_observer)};
        source.parameters =
            arguments_all_values(&arena, arguments, &option_param, &source.parameter_count);
        source.outputs =
            arguments_all_values(&arena, arguments, &option_output, &source.output_count);
        if (arena.failed)
            (void)error_no_memory(error);
        else
            model = model_load(&source, error);
        arena_free(&arena);
    }
    model_text_free(&found);
    return model;
}

static bool read_integration(const Arguments *arguments, Integration *integration, Error *error)
{
    const char *name = arguments_value(arguments, &option_method);
    if ((name && !method_find(name, &integration->method, error)) ||
        !arguments_number(arguments, &option_dt, POSITIVE, &integration->step, error) ||
        !arguments_number(arguments, &option_tol, POSITIVE, &integration->tolerance, error))
        return false;
    return integration->tolerance == 0 ||
           arguments_check_range(&option_tol, integration->tolerance, METHOD_MIN_TOLERANCE,
                                 METHOD_MAX_TOLERANCE, error);
}

Setup *options_read_setup(const Arguments *arguments, Error *error)
{
    const Model *model = read_model(arguments, error);
    const char *preset = arguments_value(arguments, &option_preset);
    const size_t first = names_model(arguments) ? 1 : 0;
    Setup *setup = model ? setup_configure(model, preset, arguments->words + first,
                                           arguments->word_count - first, error)
                         : NULL;
    model_release(model);
    if (setup && read_integration(arguments, &setup->integration, error))
        return setup;
    setup_destroy(setup);
    return NULL;
}

void options_note_unused(const Integration *integration)
{
    const bool adaptive = !integration->method || integration->method->adaptive;
    const char *name = method_name(integration->method);
    if (adaptive && integration->step > 0)
        output_message("pendula: --dt has no effect, as %s chooses its own steps; see --method",
                       name);
    if (!adaptive && integration->tolerance > 0)
        output_message("pendula: --tol has no effect, as %s takes fixed steps; see --dt", name);
}

void options_note_assembly(const Sim *sim)
{
    const char *moved = sim_assembly_note(sim);
    if (moved)
        output_message("pendula: note: the start was moved to meet the constraints: %s", moved);
}

bool options_check_assembly(const Setup *setup, Error *error)
{
    if (setup->model->description.constraint_count == 0)
        return true;
    Sim *sim = sim_create(setup, &(SimOptions){0}, error);
    if (!sim)
        return false;
    options_note_assembly(sim);
    sim_destroy(sim);
    return true;
}

bool options_read_engine(const Arguments *arguments, const KernelCompiler **compiler, Error *error)
{
    size_t engine = ENGINE_AUTO;
    if (!arguments_choice(arguments, &option_engine, engine_names, &engine, error))
        return false;
    *compiler = engine == ENGINE_BYTECODE ? NULL
                : engine == ENGINE_NATIVE ? native_compiler(NATIVE_AT_ONCE)
                                          : native_compiler(NATIVE_WHEN_IT_PAYS);
    return true;
}

void options_note_engine(const Arguments *arguments)
{
    const char *engine = arguments_value(arguments, &option_engine);
    Error reason;
    if (engine && !strcmp(engine, engine_names[ENGINE_NATIVE]) && native_compiler_failed(&reason))
        output_message("pendula: bytecode did the job: %s", reason.message);
}

bool options_read_threads(const Arguments *arguments, size_t *threads, Error *error)
{
    enum { MAX_THREADS = 1024 };
    const size_t available = threads_available();
    *threads = available < MAX_THREADS ? available : MAX_THREADS;
    return arguments_count(arguments, &option_threads, 1, MAX_THREADS, threads, error);
}

bool options_check_step(double step, double end, Error *error)
{
    if (step > 0 && end + step == end)
        return error_set(error, ERROR_INPUT, "--dt %s is too small to move the time on at t = %s",
                         number_text(step).text, number_text(end).text);
    return true;
}

bool options_read_schedule(const Arguments *arguments, double end, Schedule *rows, Error *error)
{
    *rows = (Schedule){.every = DEFAULT_ROW_INTERVAL,
                       .end = end,
                       .until = arguments_value(arguments, &option_until),
                       .section = arguments_value(arguments, &option_section)};
    if (!arguments_number(arguments, &option_time, NOT_NEGATIVE, &rows->end, error) ||
        !arguments_number(arguments, &option_every, POSITIVE, &rows->every, error) ||
        !arguments_number(arguments, &option_from, NOT_NEGATIVE, &rows->from, error))
        return false;
    if (rows->from > rows->end)
        return error_set(error, ERROR_INPUT, "--from %s is after the end; raise --time from %s",
                         number_text(rows->from).text, number_text(rows->end).text);
    double step = 0;
    return arguments_number(arguments, &option_dt, POSITIVE, &step, error) &&
           options_check_step(step, rows->end, error);
}

static bool find_columns(const char *list, const Model *model, size_t *picks, size_t *count,
                         Error *error)
{
    Arena arena = {0};
    List names;
    bool found = list_split(&arena, list, &names, error);
    for (size_t i = 0; found && i < names.count; i++)
        found = column_find(model, names.items[i], &picks[(*count)++], error);
    arena_free(&arena);
    return found;
}

size_t *options_read_columns(const Arguments *arguments, const Model *model, size_t *count,
                             Error *error)
{
    const char *list = arguments_value(arguments, &option_columns);
    const size_t room = list ? strlen(list) + 1 : columns_of(model).count;
    size_t *picks = calloc(room, sizeof *picks);
    *count = 0;
    if (!picks) {
        (void)error_no_memory(error);
    } else if (!list) {
        for (; *count < room; ++*count)
            picks[*count] = *count;
    } else if (!find_columns(list, model, picks, count, error)) {
        free(picks);
        return NULL;
    }
    return picks;
}
