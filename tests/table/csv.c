#include "table/dataset.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "support/test.h"
#include "table/lines.h"

static Dataset read_file(void)
{
    Error error;
    Dataset dataset;
    assert_ok(dataset_read(&dataset, "table.csv", &error), &error);
    return dataset;
}

static Dataset read_text(const char *text)
{
    test_write_file("table.csv", text);
    return read_file();
}

static void check_sample(Dataset dataset, const char *form)
{
    static const double expected[] = {0, 1.5, -2, 0.25, 1e-3, 40};
    const size_t t = dataset_find(&dataset, "t");
    bool is_right = dataset.row_count == 2 && t != SIZE_MAX &&
                    dataset_find(&dataset, "x") == t + 1 && dataset_find(&dataset, "y") == t + 2;
    for (size_t i = 0; is_right && i < ARRAY_LENGTH(expected); i++)
        is_right = dataset.values[i / 3 * dataset.column_count + t + i % 3] == expected[i];
    dataset_free(&dataset);
    if (!is_right)
        fail_with("misread:\n%s", form);
}

TEST(tables_as_people_save_them_give_the_same_numbers)
{
    static const char *const forms[] = {
        "t,x,y\n0,1.5,-2\n0.25,1e-3,40\n",
        "t,x,y\n0,1.5,-2\n0.25,1e-3,40",
        "\xEF\xBB\xBFt,x,y\r\n0,1.5,-2\r\n0.25,1e-3,40\r\n",
        "t,x,y\r0,1.5,-2\r0.25,1e-3,40\r",
        "t;x;y\n0;1,5;-2\n0,25;1,0E-03;40\n",
        "sep=;\nt;x;y\n0;1.5;-2\n0.25;.001;+40\n",
        "t\tx\ty\n0\t1,5\t-2\n0,25\t0,001\t40\n",
        "t|x|y\n0|1.5|-2\n0.25|1e-3|40\n",
        "  t    x   y\n  0    1.5 -2 \n  0.25 1e-3\t40\n",
        "# made by hand\n# t x y\n0 1.5 -2\n0.25 1e-3 40\n",
        "\"t\",\"x\",\"y\"\n\"0\",\"1,5\",\"-2\"\n\"0,25\",\"0,001\",\"40\"\n",
        "t, x, y\n0, 1.5, \u22122\n0.25, 1e-3, 40\n",
        "Lab 3, the pendulum\nGroup,7\n\nt,x,y\n\n0,1.5,-2\n,,\n  \n0.25,1e-3,40\n\n",
        "Run 12 of 2026;;\n;;\nt;x;y;\n0;1,5;-2;\n0,25;0,001;40;\n",
        "t,x,y\ns,m,m\n0,1.5,-2\n0.25,1e-3,40\n",
        "t,x,y\n(s),,[m]\n0,1.5,-2\n0.25,1e-3,40\n",
        "t,x,y\n0,1.5,-2\nt,x,y\n# a note, \"unclosed\n0.25,1e-3,40\n",
        ",t,x,y\n0,0,1.5,-2\n1,0.25,1e-3,40\n",
        "input,t,x,y,note\nF,0,1.5,-2,\"a; \"\"b\"\",\nc\"\nG,0.25,1e-3,40,5\" long\n"};
    for (size_t i = 0; i < ARRAY_LENGTH(forms); i++)
        check_sample(read_text(forms[i]), forms[i]);
}

TEST(utf16_is_read_in_both_byte_orders)
{
    const char *text = "t\tx\ty\r\n0\t1.5\t-2\r\n0.25\t1e-3\t40\r\n";
    for (int is_big = 0; is_big <= 1; is_big++) {
        FILE *file = fopen("table.csv", "wb");
        if (!file)
            fail_with("cannot create the table");
        fputs(is_big ? "\xFE\xFF" : "\xFF\xFE", file);
        for (const char *at = text; *at; at++)
            fprintf(file, "%c%c", is_big ? 0 : *at, is_big ? *at : 0);
        fclose(file);
        check_sample(read_file(), "UTF-16");
    }
}

TEST(missing_values_and_names_are_filled_in)
{
    Dataset dataset = read_text("1,,3\n4,NaN,6\n7,8,9\n");
    assert_int_equal(dataset.row_count, 3);
    assert_int_equal(dataset_find(&dataset, "3"), 2);
    assert_true(isnan(dataset.values[1]) && isnan(dataset.values[4]) && dataset.values[7] == 8);
    dataset_free(&dataset);
}

TEST(names_become_printable_utf8)
{
    Dataset dataset = read_text("\xB5m,a\x1B[2J\n1,2\n");
    assert_string_equal(dataset.names[0], "\xC2\xB5m");
    assert_string_equal(dataset.names[1], "a?[2J");
    dataset_free(&dataset);
}

TEST(line_endings_may_straddle_the_read_buffer)
{
    for (int shift = 0; shift < 7; shift++) {
        Text text = {0};
        text_format(&text, "#%*s\r\na,b\r\n", 70000 + shift, "");
        for (int i = 0; i < 30000; i++)
            text_append(&text, "10,20\r\n");
        text_append(&text, "1,2,3\r\n");
        test_write_file("table.csv", text_string(&text));
        text_free(&text);
        Error error;
        Dataset dataset;
        assert_false(dataset_read(&dataset, "table.csv", &error));
        assert_contains(error.message, "line 30003: this row has 3 cells");
        dataset_free(&dataset);
    }
}

TEST(what_cannot_be_read_is_refused_by_line_and_cause)
{
    static const char *const cases[][2] = {
        {"t,x\n0,1\n1,2 m\n", "line 3: '2 m' in column x is not a number"},
        {"t,x\n0,1\n1,1e999\n", "line 3: '1e999'"},
        {"t,x\n0,1\n1,2,5\n2,3\n", "line 3: this row has 3 cells, but the table has 2"},
        {"t,x\n0,5,1,5\n1,5,2,5\n", "line 2: this row has 4 cells"},
        {"t\tx\n0\t999\n1\t1,234\n",
         "line 3: '1,234' in column x is not a number; write it with a"},
        {"t;x\n0,5;1,5\n1;1.234,5\n", "no thousands separators"},
        {"t,x\n0,1\n1,\"2\n", "line 3: a quoted cell is never closed"},
        {"t,x,y\n0,1,2\n1,2", "line 3: the file ends early"},
        {"t,x\n", "has no rows"},
        {"", "has no rows"},
        {"PK\3\4", "save it as CSV"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        Error error;
        Dataset dataset;
        test_write_file("table.csv", cases[i][0]);
        if (dataset_read(&dataset, "table.csv", &error))
            fail_with("accepted:\n%s", cases[i][0]);
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, cases[i][1]);
        dataset_free(&dataset);
    }
}

TEST(a_surrogate_pair_is_read_whole_wherever_a_block_ends)
{
    enum { BLOCK_UNITS = 1 << 15 };
    for (int blank_lines = BLOCK_UNITS - 4; blank_lines < BLOCK_UNITS; blank_lines++) {
        FILE *file = fopen("table.csv", "wb");
        assert_non_null(file);
        fputs("\xFF\xFE", file);
        for (int i = 0; i < blank_lines; i++)
            fwrite("\n", 1, 2, file);
        fwrite("\x35\xD8\x03\xDF\n", 1, 6, file); /* U+1D703, an italic theta */
        fclose(file);
        Error error;
        Lines lines;
        assert_ok(lines_open(&lines, "table.csv", &error), &error);
        for (int i = 0; i <= blank_lines; i++)
            assert_int_equal(lines_read(&lines, &error), LINES_READ);
        assert_int_equal(lines.length, 4);
        assert_memory_equal(lines.text, "\xF0\x9D\x9C\x83", 4);
        lines_close(&lines);
    }
}
