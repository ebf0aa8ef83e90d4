#include "table/csv_write.h"

#include <math.h>

#include "support/test.h"

TEST(cells_are_quoted_only_when_they_must_be_and_a_nan_is_empty)
{
    Text out = {0};
    csv_put_text(&out, "t");
    csv_put_text(&out, "a \"b\"");
    csv_put_text(&out, "c,");
    csv_end_row(&out);
    csv_put_numbers(&out, (const double[]){0.1, -2, NAN}, 3);
    csv_end_row(&out);
    assert_string_equal(text_string(&out), "t,\"a \"\"b\"\"\",\"c,\"\n0.1,-2,\n");
    text_free(&out);
}
