/* Holds pendula-model(5) and pendula-draw(5) to the tables. */
#include "expr/graph.h"
#include "lang/functions.h"
#include "lang/statements.h"
#include "support/test.h"

static const char *read_page(void)
{
    return test_read_file(test_source_path("man/pendula-model.5"));
}

TEST(the_manual_lists_every_statement_and_function)
{
    const char *page = read_page();
    for (size_t i = 0; i < keyword_count; i++)
        assert_contains(page, test_format("\n.It Ic %s ", statements[i].keyword));
    for (size_t i = 0; i < function_count; i++)
        assert_contains(
            page, test_format(" %s(%s)", function_name(&functions[i]), functions[i].arguments));
}

TEST(the_manual_lists_every_shape_with_its_options)
{
    const char *page = test_read_file(test_source_path("man/pendula-draw.5"));
    for (size_t i = 0; i < DRAW_KIND_COUNT; i++) {
        const char *entry = test_format("\n.It Cm %s", shapes[i].name);
        const ShapeOption *options = shapes[i].options;
        for (size_t j = 0; j < SHAPE_MAX_OPTIONS && options[j].name; j++) {
            const bool opens_optional = !options[j].required && (j == 0 || options[j - 1].required);
            entry = test_format("%s %s %s", entry, opens_optional ? "Op Cm" : ",",
                                options[j].kind == SHAPE_RANGE
                                    ? "Ar NAME No = Ar FIRST Ns .. Ns Ar LAST"
                                    : options[j].name);
        }
        assert_contains(page, test_format("%s\n", entry));
    }
}

TEST(the_manual_states_the_limits)
{
    const int limits[] = {MODEL_MAX_BYTES,          MODEL_MAX_NESTING,     MODEL_MAX_NAME_BYTES,
                          MODEL_MAX_LABEL_BYTES,    MODEL_MAX_COORDINATES, MODEL_MAX_STATES,
                          MODEL_MAX_LETS,           MODEL_MAX_ITEMS,       MODEL_MAX_NODES,
                          MODEL_MAX_PARTS,          MODEL_MAX_EXPANDED,    LET_MAX_ARGUMENTS,
                          MODEL_MAX_DIFFERENTIATED, GRAPH_MAX_NODES};
    const char *page = read_page();
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        assert_contains(page, test_format(" Ta %d\n", limits[i]));
}
