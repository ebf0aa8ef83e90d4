#include "term/display.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

#include "base/array.h"
#include "base/descriptor.h"

/* Larger than any real window; it bounds the memory that a false report can claim. */
enum { MAX_SIDE = 2000 };
/* About what it takes to move the cursor, and to end a frame. */
enum { JUMP_BYTES = 7, CLOSING_BYTES = 15 };

typedef struct {
    attr_t attributes;
    short pair;
    size_t bytes; /* about what it takes to change to it */
} Rendition;

struct Display {
    SCREEN *screen;
    Rendition renditions[MAX_STYLES];
    Surface shown;
};

/* Styles of one colour share a pair, so that moving between them costs no bytes. The terminal's own
 * colour gets one too, since ncurses resets everything on the way to pair 0. */
static short pair_for(short colour, short *pair_count)
{
    for (short pair = 1; pair <= *pair_count; pair++) {
        short foreground, background;
        if (pair_content(pair, &foreground, &background) == OK && foreground == colour)
            return pair;
    }
    if (*pair_count + 1 >= COLOR_PAIRS)
        return 0;
    init_pair(++*pair_count, colour, DEFAULT_COLOUR);
    return *pair_count;
}

bool display_allows_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return !no_colour || !*no_colour;
}

static void choose_renditions(Display *display, const Palette *palette)
{
    bool has_colour = display_allows_colour() && has_colors() && start_color() == OK &&
                      COLORS >= 8 && use_default_colors() == OK;
    /* In a direct-colour terminal the numbers past 7 mean shades of blue. */
    bool has_256 = has_colour && COLORS == 256;
    short pair_count = 0;
    for (Style style = 0; style < MAX_STYLES; style++) {
        Appearance appearance = palette->styles[style];
        Rendition *rendition = &display->renditions[style];
        rendition->attributes = (appearance.emphasis & EMPHASIS_BOLD ? A_BOLD : 0) |
                                (appearance.emphasis & EMPHASIS_REVERSE ? A_REVERSE : 0);
        const short *colour = has_256 ? &appearance.colour_256 : &appearance.colour_8;
        if (has_colour)
            rendition->pair = pair_for(*colour, &pair_count);
        rendition->bytes = *colour < 16 ? strlen("\033[31m") : strlen("\033[38;5;208m");
    }
}

/* newterm leaks when it fails, so names are tried out beforehand. */
static bool is_described(const char *terminal_name)
{
    int status;
    if (!*terminal_name || setupterm(terminal_name, STDOUT_FILENO, &status) != OK)
        return false;
    del_curterm(cur_term);
    return true;
}

static SCREEN *start_curses(const char *terminal_name)
{
    const char *const names[] = {terminal_name, "xterm-256color", "xterm", "vt100"};
    /* Exported sizes would win over the real one, for good. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        if (is_described(names[i]))
            return newterm(names[i], stdout, stdin);
    }
    return NULL;
}

Display *display_open(const char *terminal_name, const Palette *palette, Error *error)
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
    choose_renditions(display, palette);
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
    if (isendwin())
        return;
    endwin();
    /* Scrolling saves the hidden cursor, which libvterm brings back with the normal screen. */
    const char *show_cursor = tigetstr("cnorm");
    if (show_cursor && !strchr(show_cursor, '$'))
        descriptor_write(STDOUT_FILENO, show_cursor, strlen(show_cursor));
}

void display_repaint(Display *display)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0) {
        resize_term(size.ws_row < MAX_SIDE ? size.ws_row : MAX_SIDE,
                    size.ws_col < MAX_SIDE ? size.ws_col : MAX_SIDE);
    }
    reset_prog_mode();
    erase();
    if (isendwin())
        refresh();
    clearok(curscr, TRUE);
    surface_reset(&display->shown, COLS, LINES, true);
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

/* Returns the bytes in the character. */
static size_t put(int x, int y, uint32_t code, Rendition rendition)
{
    const wchar_t text[] = {(wchar_t)code, 0};
    cchar_t character;
    if (code != 0 && setcchar(&character, text, rendition.attributes, rendition.pair, NULL) == OK)
        mvadd_wch(y, x, &character);
    return code < 0x80 ? 1 : 3;
}

/* A blank takes the colour that the terminal is already in, which saves two escapes. So do those in
 * a gap that ncurses will write over rather than jump. */
static size_t show_line(Display *display, int y, const Cell *cells, Rendition *current)
{
    int width = display->shown.width, last_changed = -1;
    Cell *shown = display->shown.cells + (ptrdiff_t)y * width;
    size_t bytes = 0;
    for (int x = 0; x < width; x++) {
        if (looks_the_same(display, cells[x], shown[x]))
            continue;
        bool bridges_gap = last_changed >= 0 && x - last_changed <= JUMP_BYTES;
        bytes += bridges_gap ? 0 : JUMP_BYTES;
        for (int at = bridges_gap ? last_changed + 1 : x; at <= x; at++) {
            Rendition wanted = display->renditions[cells[at].style];
            if (!is_blank(display, cells[at]) || (current->attributes & A_REVERSE)) {
                bytes += wanted.pair != current->pair ? wanted.bytes : 0;
                *current = wanted;
            }
            bytes += put(at, y, cells[at].code, *current);
        }
        shown[x] = cells[x];
        last_changed = x;
    }
    return bytes;
}

static int line_in_order(int place, int height)
{
    const int last_lines = 2;
    if (place == 0 || height <= last_lines)
        return place;
    return place <= last_lines ? height - place : place - last_lines;
}

SentFrame display_show(Display *display, const Surface *frame, size_t byte_limit)
{
    SentFrame sent = {.is_complete = true};
    if (frame->width != display->shown.width || frame->height != display->shown.height)
        return sent;
    Rendition current = {0};
    int place = 0;
    for (; place < frame->height && sent.bytes < byte_limit; place++) {
        int y = line_in_order(place, frame->height);
        sent.bytes += show_line(display, y, frame->cells + (ptrdiff_t)y * frame->width, &current);
    }
    sent.is_complete = place == frame->height;
    if (sent.bytes > 0 || is_cleared(curscr)) {
        refresh();
        sent.bytes += CLOSING_BYTES;
    }
    return sent;
}

void display_show_notice(Display *display, const char *text)
{
    if (display->shown.height == 0)
        return;
    Cell cells[MAX_SIDE];
    for (int x = 0; x < MAX_SIDE; x++)
        cells[x] = (Cell){.code = *text ? (uint32_t)*text++ : ' '};
    if (display->shown.width <= MAX_SIDE &&
        show_line(display, display->shown.height - 1, cells, &(Rendition){0}) > 0)
        refresh();
}

bool display_is_ansi(void)
{
    const char *move = tigetstr("cup");
    return move && strncmp(move, "\033[", 2) == 0;
}
