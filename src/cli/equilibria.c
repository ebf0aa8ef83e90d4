/* pendula equilibria: every state of rest, with its energy, stability and frequencies. */
#include "control/equilibria.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "cli/linear_report.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "sim/sim.h"

static const Option option_bounds = {"--limit", "NAME=LOW:HIGH", "search only within these bounds",
                                     OPTION_REPEATS, GROUP_SEARCH};

static bool is_velocity(const Description *description, size_t entry)
{
    return entry >= description->coordinate_count && entry < 2 * description->coordinate_count;
}

static bool read_request(Arena *arena, const Arguments *arguments, const Setup *setup,
                         RestRequest *request, Error *error)
{
    const Description *description = &setup->model->description;
    const ControlRequest lists = {.limits = control_options_list(arguments, &option_bounds, arena)};
    Choices choices;
    if (!choices_read(arena, &lists, setup, NULL, false, &choices, error))
        return false;
    const size_t size = description->variable_count;
    for (size_t i = 0; i < size + description->input_count + description->output_count; i++)
        if ((i >= size || is_velocity(description, i)) &&
            (isfinite(choices.low[i]) || isfinite(choices.high[i])))
            return error_set(error, ERROR_INPUT,
                             "--limit: only coordinates and first-order states bound the search, "
                             "not %s",
                             choices_name(setup, i));
    *request =
        (RestRequest){.low = choices.low, .high = choices.high, .effort = EQUILIBRIA_FULL_EFFORT};
    return true;
}

static void note_limits(const Equilibria *equilibria, const Setup *setup)
{
    Error missing;
    if (equilibria->found.was_cut_short)
        output_message(
            "pendula: warning: the list may be incomplete: the search stopped at its "
            "limit, after %zu starts, and these are the nearest that it found; --limit narrows it",
            equilibria->found.starts);
    if (equilibria->found.some_jam)
        output_message("pendula: warning: the constraints are singular or redundant in places, and "
                       "an equilibrium there may be missing");
    if (model_active_friction(setup->model, setup->parameters) ||
        model_rough_contact(setup->model, setup->parameters))
        output_message("pendula: Coulomb friction is left out; it can hold the model elsewhere "
                       "too, and changes the small motions");
    if (equilibria->equations.omits_inputs)
        output_message("pendula: inputs that use t are taken as 0");
    if (equilibria->found.some_move)
        output_message("pendula: the equations use t; points that balance at one instant only "
                       "are left out");
    if (equilibria->uses_time && equilibria->count)
        output_message("pendula: the equations use t, so no frozen mode decides stability; if "
                       "they repeat, use linearize --near NAME=VALUE --period T");
    else if (equilibria->count && !factor_available(&missing))
        output_message("pendula: frequencies are left out, and only the potential decides "
                       "stability; %s",
                       missing.message);
}

/* The columns that --output adds, and their values at each equilibrium in turn. */
typedef struct {
    const char **names;
    double *values;
    size_t count;
} AddedColumns;

static bool read_added(Arena *arena, const Arguments *arguments, const Setup *setup,
                       const Equilibria *equilibria, AddedColumns *added, Error *error)
{
    added->names = arguments_all_values(arena, arguments, &option_output, &added->count);
    added->values = ARENA_NEW(arena, double, (equilibria->count * added->count));
    size_t *columns = ARENA_NEW(arena, size_t, added->count);
    double *row = ARENA_NEW(arena, double, columns_of(setup->model).count);
    for (size_t i = 0; !arena->failed && i < added->count; i++) {
        const char *name = added->names[i] + strspn(added->names[i], " ");
        added->names[i] = arena_copy_span(arena, name, strcspn(name, " ="));
        if (added->names[i] && !column_find(setup->model, added->names[i], &columns[i], error))
            return false;
    }
    if (arena->failed)
        return error_no_memory(error);
    for (size_t k = 0; added->count && k < equilibria->count; k++) {
        Sim *sim = sim_create_at(setup, 0, equilibria->items[k].state, 0, &(SimOptions){0}, error);
        const bool is_read = sim && sim_read_row(sim, row, error);
        sim_destroy(sim);
        if (!is_read)
            return error_prefix(error, "--output, at equilibrium %zu: ", k + 1);
        for (size_t i = 0; i < added->count; i++)
            added->values[k * added->count + i] = row[columns[i]];
    }
    return true;
}

/* For people, `family` is there only if there is one, and the frequencies share a cell. */
typedef struct {
    bool has_family;
    size_t frequencies;
    AddedColumns added;
} OptionalColumns;

static void add_header(Table *table, const Description *description, OptionalColumns columns)
{
    table_text(table, "%s", table->csv ? "index" : "");
    for (size_t i = 0; i < description->variable_count; i++)
        if (!is_velocity(description, i))
            table_text(table, "%s", description->variables[i].label.name);
    if (description->coordinate_count)
        table_text(table, "energy");
    for (size_t i = 0; i < columns.added.count; i++)
        table_text(table, "%s", columns.added.names[i]);
    table_text(table, "stability");
    if (columns.has_family)
        table_text(table, "family");
    for (size_t k = 0; table->csv && k < columns.frequencies; k++)
        table_text(table, "frequency%zu", k + 1);
    if (!table->csv && columns.frequencies)
        table_text(table, "frequencies (rad/s)");
    table_end_row(table);
}

static void add_frequencies(Table *table, const RestVerdict *verdict, size_t width)
{
    Text list = {0};
    for (size_t k = 0; k < width; k++) {
        const bool has_it = k < verdict->frequency_count;
        if (table->csv)
            table_number(table, has_it ? verdict->frequencies[k] : NAN, REPORT_DIGITS);
        else if (has_it)
            text_format(&list, "%s%s", k ? ", " : "",
                        number_rounded(verdict->frequencies[k], REPORT_DIGITS).text);
    }
    if (list.length)
        table_text(table, "%s", text_string(&list));
    text_free(&list);
}

static bool print(const Equilibria *equilibria, const Description *description, AddedColumns added,
                  bool csv, FILE *file, Error *error)
{
    if (!equilibria->count && !csv) {
        fprintf(file, "Found no equilibrium of %s, from %zu starts.\n", description->source.name,
                equilibria->found.starts);
        return true;
    }
    OptionalColumns columns = {.has_family = csv, .added = added};
    for (size_t k = 0; k < equilibria->count; k++) {
        const size_t count = equilibria->items[k].verdict.frequency_count;
        columns.has_family |= equilibria->items[k].family > 0;
        columns.frequencies = count > columns.frequencies ? count : columns.frequencies;
    }
    Table table = {.csv = csv};
    add_header(&table, description, columns);
    for (size_t k = 0; k < equilibria->count; k++) {
        const Equilibrium *item = &equilibria->items[k];
        table_text(&table, "%zu", k + 1);
        for (size_t i = 0; i < description->variable_count; i++)
            if (!is_velocity(description, i))
                table_number(&table, item->state[i], REPORT_DIGITS);
        if (description->coordinate_count)
            table_number(&table, item->verdict.energy, REPORT_DIGITS);
        for (size_t i = 0; i < added.count; i++)
            table_number(&table, added.values[k * added.count + i], REPORT_DIGITS);
        table_text(&table, "%s", stability_name(item->verdict.stability));
        if (columns.has_family)
            table_text(&table, "%zu", item->family);
        add_frequencies(&table, &item->verdict, columns.frequencies);
        table_end_row(&table);
    }
    if (!table_print(&table, file, error))
        return false;
    if (columns.has_family && !csv)
        fputs("\nA row with a family stands for a continuous set of that many dimensions.\n", file);
    return true;
}

static bool list_equilibria(const Arguments *arguments, Error *error)
{
    Setup *setup = options_read_setup(arguments, error);
    Arena arena = {0};
    RestRequest request;
    Equilibria equilibria = {0};
    AddedColumns added = {0};
    OutputFile output = {0};
    bool done = setup && read_request(&arena, arguments, setup, &request, error) &&
                equilibria_find(&equilibria, setup, &request, error) &&
                read_added(&arena, arguments, setup, &equilibria, &added, error) &&
                output_open(&output, arguments, error);
    if (done) {
        note_limits(&equilibria, setup);
        done = print(&equilibria, &setup->model->description, added,
                     arguments_has(arguments, &option_csv), output.file, error);
    }
    equilibria_free(&equilibria);
    arena_free(&arena);
    setup_destroy(setup);
    return output_close(&output, done, error);
}

static OptionList equilibria_options = {&option_bounds, &option_csv, NULL};

const Subcommand equilibria_subcommand = {
    .name = "equilibria",
    .operands = "MODEL [SETTING...]",
    .summary = "List the equilibria, with energy, stability and frequencies",
    .group = COMMANDS_ANALYSE,
    .page = "pendula-stability(7)",
    .options = {model_options, equilibria_options, file_options},
    .run = list_equilibria};
