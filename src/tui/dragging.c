#include "tui/dragging.h"

#include <stdlib.h>
#include <string.h>

#include "tui/live.h"
#include "tui/motion.h"

/* Without `follows_pointer` it only stops the model where it is. */
static void place(App *app, bool follows_pointer)
{
    size_t count = app->model->description.coordinate_count;
    double *coordinates = calloc(count + 1, sizeof *coordinates);
    if (!coordinates)
        return;
    memcpy(coordinates, app->row + app->columns.state, count * sizeof *coordinates);
    Rect picture = app->view.layout.picture;
    if (!follows_pointer || scene_drag(app->scene, app->row, app->pointer.x - picture.x,
                                       app->pointer.y - picture.y, coordinates))
        live_apply(app,
                   &(Command){.kind = COMMAND_PLACE, .values = coordinates, .value_count = count});
    free(coordinates);
}

void dragging_grab(App *app, int column, int row)
{
    Rect picture = app->view.layout.picture;
    if (!app->feed->takes_commands || !app->scene ||
        !scene_grab(app->scene, app->row, column - picture.x, row - picture.y))
        return;
    app->is_dragging = true;
    app->pointer.x = column;
    app->pointer.y = row;
    motion_sync_clock(app);
    place(app, false);
}

void dragging_move(App *app, int column, int row)
{
    if (!app->is_dragging || !app->scene || (column == app->pointer.x && row == app->pointer.y))
        return;
    app->pointer.x = column;
    app->pointer.y = row;
    place(app, true);
}

void dragging_release(App *app)
{
    if (!app->is_dragging)
        return;
    app->is_dragging = false;
    if (app->scene)
        scene_release(app->scene);
    motion_sync_clock(app);
}
