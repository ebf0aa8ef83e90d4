/* A set-up as the shell command that starts it again. */
#ifndef PENDULA_TUI_COMMAND_LINE_H
#define PENDULA_TUI_COMMAND_LINE_H

#include "base/text.h"
#include "control/request.h"
#include "sim/setup.h"

void command_line_write(const Setup *setup, const ControlRequest *control, Text *line);
/* `words` ends in NULL. */
void command_line_add_words(Text *line, const char *const *words);

#endif
