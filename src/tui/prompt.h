/* Editing one line of text. A zeroed Prompt is closed. */
#ifndef PENDULA_TUI_PROMPT_H
#define PENDULA_TUI_PROMPT_H

#include "base/text.h"
#include "term/input.h"
#include "term/pen.h"

enum { PROMPT_SIZE = 1024 };

typedef struct {
    _Atomic bool is_open; /* the terminal's thread reads it too */
    char text[PROMPT_SIZE];
    size_t cursor;
    bool is_selected;     /* typing replaces the whole text */
    bool is_angle;        /* it opened in degrees */
    bool implies_degrees; /* so a bare number typed over it is in degrees too, visibly */
    bool is_for_section;  /* and not for the selected row */
    bool has_overflowed;  /* text was lost, so what is left must not be used */
} Prompt;

void prompt_open(Prompt *prompt, const char *text, bool is_angle);
/* Takes a character or an editing key, and ignores any other. */
void prompt_edit(Prompt *prompt, Key key);
/* Appends the expression that it stands for. */
void prompt_read(const Prompt *prompt, Text *expression);
void prompt_draw(const Prompt *prompt, const char *name, const char *unit, Pen pen);

#endif
