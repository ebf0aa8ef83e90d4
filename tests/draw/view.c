#include "view.h"

#include "support/setups.h"

void redraw(View *view)
{
    canvas_reset(&view->canvas, view->canvas.columns, view->canvas.rows, view->canvas.glyphs);
    scene_draw(view->scene, &view->frame, &view->canvas);
}

View view_open(const char *model, const char *settings)
{
    Error error;
    View view = {.setup = test_setup(model, settings)};
    view.frame.row = view.row = test_start_row(view.setup);
    view.scene = scene_create(view.setup, &error);
    assert_ok(view.scene, &error);
    canvas_reset(&view.canvas, 80, 24, GLYPHS_BRAILLE);
    redraw(&view);
    return view;
}

void view_close(View *view)
{
    canvas_free(&view->canvas);
    scene_destroy(view->scene);
    setup_destroy(view->setup);
}

void edit(View *view, const char *setting)
{
    Error error;
    assert_ok(setup_assign(view->setup, &setting, 1, &error), &error);
    assert_ok(scene_update(view->scene, view->setup, &error), &error);
    redraw(view);
}

Point bob_of(const View *view)
{
    return picture_centre(&view->canvas, INK_BOB);
}

double width_of(const View *view, Ink ink)
{
    Rectangle bounds = picture_bounds(&view->canvas, ink);
    return bounds.high.x - bounds.low.x;
}
