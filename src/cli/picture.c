#include "cli/picture.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>

#include "base/number.h"
#include "term/charset.h"
#include "term/display.h"

enum { DEFAULT_COLUMNS = 80, DEFAULT_ROWS = 24, MIN_SIZE = 4, MAX_SIZE = 1000 };

static int choose_size(int measured, const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    double size = measured;
    if (measured == 0 && !(text && number_parse(text, &size)))
        return otherwise;
    return size < MIN_SIZE ? MIN_SIZE : size > MAX_SIZE ? MAX_SIZE : (int)size;
}

Picture picture_for(FILE *file)
{
    struct winsize window = {0};
    const bool is_terminal = ioctl(fileno(file), TIOCGWINSZ, &window) == 0;
    const char *terminal = getenv("TERM");
    Picture picture = {choose_size(window.ws_col, "COLUMNS", DEFAULT_COLUMNS),
                       choose_size(window.ws_row, "LINES", DEFAULT_ROWS) - 1, GLYPHS_BRAILLE,
                       false};
    if (is_terminal && terminal) {
        picture.glyphs = charset_choose(terminal).has_braille ? GLYPHS_BRAILLE : GLYPHS_ASCII;
        picture.colour = display_allows_colour() && strcmp(terminal, "dumb") != 0 &&
                         strncmp(terminal, "vt", 2) != 0;
    }
    return picture;
}

bool picture_print_chart(Picture picture, const Chart *chart, FILE *file, Error *error)
{
    Canvas canvas = {0};
    if (!canvas_reset(&canvas, picture.columns, picture.rows, picture.glyphs))
        return error_no_memory(error);
    chart_draw(chart, &canvas);
    canvas_print(&canvas, file, picture.colour);
    canvas_free(&canvas);
    return true;
}

bool picture_has_extension(const char *path, const char *extension)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && !strcasecmp(dot, extension);
}

bool picture_format(const char *path, SheetFormat *format)
{
    *format = picture_has_extension(path, ".png") ? SHEET_PNG : SHEET_SVG;
    return *format == SHEET_PNG || picture_has_extension(path, ".svg");
}

bool picture_check(const char *path, Error *error)
{
    return !picture_has_extension(path, ".png") || bitmap_check_png(error);
}
