#include "tui/display.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Larger than any real window; it bounds the memory that a false report can claim. */
enum { LARGEST_SIDE = 2000 };

typedef struct {
    attr_t attributes;
    short pair;
} Rendition;

struct Display {
    SCREEN *screen;
    Rendition renditions[STYLE_COUNT];
    Surface shown;
};

/* Styles of one colour share a pair, so that moving between them costs no bytes. */
static short pair_for(short colour, short *pair_count)
{
    for (short pair = 1; pair <= *pair_count; pair++) {
        short foreground, background;
        if (pair_content(pair, &foreground, &background) == OK && foreground == colour)
            return pair;
    }
    if (*pair_count + 1 >= COLOR_PAIRS)
        return 0;
    init_pair(++*pair_count, colour, INK_DEFAULT_COLOUR);
    return *pair_count;
}

static void choose_renditions(Display *display)
{
    const char *no_colour = getenv("NO_COLOR");
    bool has_colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                      COLORS >= 8 && use_default_colors() == OK;
    /* In a direct-colour terminal the numbers past 7 mean shades of blue. */
    bool has_palette = has_colour && COLORS == 256;
    short pair_count = 0;
    for (Style style = 0; style < STYLE_COUNT; style++) {
        Look look = style_look(style);
        Rendition *rendition = &display->renditions[style];
        rendition->attributes = (look.bold ? A_BOLD : 0) | (look.reverse ? A_REVERSE : 0);
        const short *colour = has_palette ? &look.colour_256 : &look.colour_8;
        if (has_colour && *colour != INK_DEFAULT_COLOUR)
            rendition->pair = pair_for(*colour, &pair_count);
    }
}

static SCREEN *start_curses(const char *terminal_name)
{
    static const char *const stand_ins[] = {"xterm-256color", "xterm", "vt100", NULL};
    /* Exported sizes would win over the real one, for good. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    SCREEN *screen = *terminal_name ? newterm(terminal_name, stdout, stdin) : NULL;
    for (size_t i = 0; !screen && stand_ins[i]; i++)
        screen = newterm(stand_ins[i], stdout, stdin);
    return screen;
}

Display *display_open(const char *terminal_name, Error *error)
{
    Display *display = calloc(1, sizeof *display);
    if (display)
        display->screen = start_curses(terminal_name);
    if (!display || !display->screen) {
        error_format(error, ERROR_FAILED,
                     "cannot start the screen, as no terminal description is installed; "
                     "'pendula run' works without one");
        free(display);
        return NULL;
    }
    if (!tigetstr("cup")) {
        display_close(display);
        error_format(error, ERROR_INPUT,
                     "the terminal '%s' cannot move its cursor; 'pendula run' works without one",
                     terminal_name);
        return NULL;
    }
    raw();
    noecho();
    nonl();
    typeahead(-1);
    idcok(stdscr, FALSE);
    leaveok(stdscr, TRUE);
    curs_set(0);
    choose_renditions(display);
    display_repaint(display);
    return display;
}

void display_close(Display *display)
{
    display_leave();
    delscreen(display->screen);
    surface_free(&display->shown);
    free(display);
}

void display_leave(void)
{
    if (!isendwin())
        endwin();
}

void display_repaint(Display *display)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0) {
        resize_term(size.ws_row < LARGEST_SIDE ? size.ws_row : LARGEST_SIDE,
                    size.ws_col < LARGEST_SIDE ? size.ws_col : LARGEST_SIDE);
    }
    reset_prog_mode();
    erase();
    if (isendwin())
        refresh();
    clearok(curscr, TRUE);
    surface_reset(&display->shown, COLS, LINES, GLYPHS_ASCII);
}

Rect display_area(const Display *display)
{
    return (Rect){0, 0, display->shown.width, display->shown.height};
}

static bool is_blank(const Display *display, Cell cell)
{
    return cell.code == ' ' && !(display->renditions[cell.style].attributes & A_REVERSE);
}

static bool looks_the_same(const Display *display, Cell a, Cell b)
{
    return a.code == b.code &&
           (a.style == b.style || (is_blank(display, a) && is_blank(display, b)));
}

static void put(int x, int y, uint32_t code, Rendition rendition)
{
    const wchar_t text[] = {(wchar_t)code, 0};
    cchar_t character;
    if (code != 0 && setcchar(&character, text, rendition.attributes, rendition.pair, NULL) == OK)
        mvadd_wch(y, x, &character);
}

bool display_show(Display *display, const Surface *frame)
{
    Surface *shown = &display->shown;
    if (frame->width != shown->width || frame->height != shown->height)
        return false;
    bool has_changed = is_cleared(curscr);
    Rendition current = {0};
    for (int i = 0; i < frame->width * frame->height; i++) {
        Cell cell = frame->cells[i];
        if (looks_the_same(display, cell, shown->cells[i]))
            continue;
        /* A blank keeps the colour that the terminal is already in, which saves two escapes. */
        if (!is_blank(display, cell))
            current = display->renditions[cell.style];
        else if (current.attributes & A_REVERSE)
            current = (Rendition){0};
        put(i % frame->width, i / frame->width, cell.code, current);
        shown->cells[i] = cell;
        has_changed = true;
    }
    if (has_changed)
        refresh();
    return has_changed;
}

bool display_is_ansi(void)
{
    const char *move = tigetstr("cup");
    return move && strncmp(move, "\033[", 2) == 0;
}
