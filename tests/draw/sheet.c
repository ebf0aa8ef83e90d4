#include "draw/sheet.h"

#include <string.h>

#include "base/number.h"
#include "draw/font.h"
#include "draw/letters.h"
#include "picture.h"
#include "support/test.h"

enum { SIDE = 64 };

static const Colour BLACK = {0};

static Sheet *blank(void)
{
    Error error;
    Sheet *sheet = sheet_create((SheetSpec){SHEET_PIXELS, SIDE, SIDE, .unit = 1}, NULL, &error);
    assert_non_null(sheet);
    return sheet;
}

/* In pixels. It clears the sheet. */
static double inked_area(Sheet *sheet)
{
    const Bitmap *bitmap = sheet_bitmap(sheet);
    double area = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        area += 1 - bitmap->pixels[i].red / 255.0;
    sheet_clear(sheet);
    return area;
}

TEST(marks_ink_their_exact_areas)
{
    Sheet *sheet = blank();
    sheet_disc(sheet, (Point){30.3, 31.7}, 20, BLACK);
    assert_near(inked_area(sheet), 400 * NUMBER_PI, 1);
    sheet_polygon(sheet, (Point[]){{3.2, 4.1}, {53.2, 14.1}, {13.2, 44.1}}, 3, BLACK);
    assert_near(inked_area(sheet), (50 * 40 - 10 * 10) / 2.0, 0.1);
    sheet_polygon(sheet, (Point[]){{-64, -64}, {128, 128}, {-64, 128}}, 3, BLACK);
    assert_near(inked_area(sheet), SIDE * SIDE / 2.0, 0.2);
    sheet_line(sheet, (Point){10, 10}, (Point){40, 50}, &(LineStyle){BLACK, .width = 4});
    assert_near(inked_area(sheet), 4 * 50 + 4 * NUMBER_PI, 1);
    sheet_line(sheet, (Point){5, 9}, (Point){60, 9}, &(LineStyle){BLACK, 4, {10, 10}});
    assert_near(inked_area(sheet), 3 * (4 * 10 + 4 * NUMBER_PI), 2);
    sheet_discard(sheet);
}

TEST(a_faint_path_is_no_darker_where_it_doubles_back)
{
    Sheet *sheet = blank();
    const LineStyle stroke = {BLACK, .width = 4};
    sheet_set_opacity(sheet, 0.2);
    sheet_outline(sheet, (Point[]){{10, 10}, {40, 50}}, 2, &stroke);
    assert_near(inked_area(sheet), 0.2 * (4 * 50 + 4 * NUMBER_PI), 0.5);
    sheet_discard(sheet);
}

static uint64_t look_of(Sheet *sheet, const char *text)
{
    sheet_clear(sheet);
    sheet_text(sheet, (Point){2, 40}, text, (Lettering){BLACK, .size = 30});
    uint64_t hash = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        hash = hash * 1099511628211U + sheet_bitmap(sheet)->pixels[i].red;
    return hash;
}

TEST(no_character_is_dropped_or_looks_like_another)
{
    const char *const others[] = {"é", "è", "θ",  "θ̇",  "θ̈", "²",   "₂",
                                  "Ж", "ж", "摆", "球", "😀", "\033"};
    enum { ASCII = '~' - ' ' + 1, COUNT = ASCII + sizeof others / sizeof *others };
    Sheet *sheet = blank();
    uint64_t looks[COUNT];
    for (int i = 0; i < COUNT; i++) {
        looks[i] = look_of(sheet, i < ASCII ? (char[]){(char)(' ' + i), 0} : others[i - ASCII]);
        for (int k = 0; k < i; k++)
            assert_true(looks[k] != looks[i]);
    }
    assert_true(look_of(sheet, "e\xCC\x81") == look_of(sheet, "é"));
    sheet_discard(sheet);
}

TEST(the_font_has_all_of_greek_and_russian)
{
    for (uint32_t code = 0x391; code <= 0x44F; code++) {
        if ((code <= 0x3A9 && code != 0x3A2) || (code >= 0x3B1 && code <= 0x3C9) || code >= 0x410)
            assert_non_null(letter_find(code).outline);
    }
    assert_near(font_width("0000"), font_width("1479"), 1e-12);
}

TEST(a_sheet_takes_any_numbers)
{
    uint64_t seed = 20;
    Error error;
    Sheet *sheets[] = {blank(), NULL};
    FILE *file = fopen("any.svg", "w");
    sheets[1] = sheet_create((SheetSpec){SHEET_SVG, SIDE, SIDE, .unit = 2}, file, &error);
    for (int i = 0; i < 2000; i++) {
        Point p[4];
        for (int k = 0; k < 4; k++)
            p[k] = (Point){random_awkward(&seed), random_awkward(&seed)};
        sheet_line(sheets[i % 2], p[0], p[1], &(LineStyle){BLACK, i % 3 ? 2 : p[3].x, {i % 5, 3}});
        sheet_polygon(sheets[i % 2], p, 3, BLACK);
        sheet_disc(sheets[i % 2], p[2], p[3].y, BLACK);
        sheet_text(sheets[i % 2], p[3], "x", (Lettering){BLACK, .size = 9});
    }
    assert_true(sheet_finish(sheets[0], &error) && sheet_finish(sheets[1], &error));
    fclose(file);
    const char *svg = test_read_file("any.svg");
    assert_true(!strstr(svg, "nan") && !strstr(svg, "inf"));
}
