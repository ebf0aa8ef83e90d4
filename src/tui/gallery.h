/* The gallery of models, which PAGE_MODELS shows. The session knows nothing of it until a model is
 * chosen. Zeroed, it is closed. */
#ifndef PENDULA_TUI_GALLERY_H
#define PENDULA_TUI_GALLERY_H

#include "tui/exhibits.h"
#include "tui/preview.h"
#include "tui/prompt.h"

typedef struct {
    Exhibits exhibits;
    Prompt filter; /* open as long as the gallery is */
    Preview preview;
    const Exhibit *previewed; /* or NULL */
} Gallery;

#endif
