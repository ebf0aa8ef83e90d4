#include "contact/row.h"

#include "mechanics/model.h"
#include "support/test.h"

static const char TEXT[] = "param mu = 0\n"
                           "coord x = 0\n"
                           "coord y = 1\n"
                           "kinetic (x'^2 + y'^2)/2\n"
                           "friction y, static = mu, load = 1\n"
                           "contact y >= 0, force = N\n"
                           "friction x, static = 0, sliding = 2*mu + 1, load = N\n"
                           "contact x >= -1\n";

TEST(every_guard_leads_back_to_its_row)
{
    const Model *model = model_load(
        &(ModelSource){.name = "rows", .text = TEXT, .length = sizeof TEXT - 1}, &(Error){0});
    assert_non_null(model);
    const Description *description = &model->description;
    assert_int_equal(rows_before(description, ROW_KINDS), 4);
    size_t number = 0;
    for (size_t i = 0; i < 4; i++) {
        const ConstraintRow row = row_at(description, i);
        assert_int_equal(row.kind, i < 2 ? ROW_CONTACT : ROW_FRICTION);
        assert_int_equal(row.index, i % 2);
        for (GuardKind kind = row.traits->first_guard; kind <= row.traits->last_guard; kind++) {
            assert_int_equal(row_guard(&row, kind), number);
            const Guard guard = guard_at(description, number++);
            assert_int_equal(guard.kind, kind);
            assert_int_equal(guard.row.number, i);
        }
    }
    assert_int_equal(guards_before(description, ROW_KINDS), number);
    assert_int_equal(guard_at(description, NO_GUARD).kind, GUARD_NONE);
    assert_string_equal(row_at(description, 3).name, "x");
    model_release(model);
}

TEST(a_friction_is_on_unless_both_coefficients_are_zero)
{
    const Model *model = model_load(
        &(ModelSource){.name = "rows", .text = TEXT, .length = sizeof TEXT - 1}, &(Error){0});
    assert_non_null(model);
    const Friction *frictions = model->description.frictions;
    assert_ptr_equal(model_active_friction(model, (double[]){0.1}), &frictions[0]);
    assert_ptr_equal(model_active_friction(model, (double[]){0}), &frictions[1]);
    assert_false(friction_is_on(model->graph, &frictions[1], (double[]){-0.5}));
    assert_true(friction_is_on(model->graph, &frictions[0], NULL));
    model_release(model);
}
