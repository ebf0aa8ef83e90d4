/* The interactive program, as the command line sees it. */
#ifndef PENDULA_TUI_LAUNCH_H
#define PENDULA_TUI_LAUNCH_H

#include "tui/launch_options.h"

/* Runs until the user quits. If a signal ends it, that is raised again once all is tidy. */
bool launch_screen(const Launch *launch, Error *error);

#endif
