#include "term/pen.h"

#include "support/test.h"

TEST(text_is_clipped_and_controls_never_reach_a_cell)
{
    Surface surface = {0};
    assert_true(surface_reset(&surface, 8, 1, true));
    Pen pen = pen_at(&surface, (Rect){1, 0, 6, 1}, 0);
    pen_left(&pen, 0, "a\033\302\233→long", 20);
    char line[9] = "";
    for (int x = 0; x < 8; x++)
        line[x] = (char)surface.cells[x].code;
    surface_free(&surface);
    assert_string_equal(line, " a?\?>l~ ");
}
