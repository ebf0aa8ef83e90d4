/* A scene on a canvas of 80 x 24 cells. */
#ifndef PENDULA_TESTS_VIEW_H
#define PENDULA_TESTS_VIEW_H

#include "draw/scene.h"
#include "picture.h"

typedef struct {
    Setup *setup;
    Scene *scene;
    Canvas canvas;
    SceneFrame frame;
    double *row; /* t, then the coordinates */
} View;

/* `model` is a name or a text. It is drawn at its start. */
View view_open(const char *model, const char *settings);
void view_close(View *view);
void redraw(View *view);
void edit(View *view, const char *setting);

Point bob_of(const View *view);
double width_of(const View *view, Ink ink);

#endif
