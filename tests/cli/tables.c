/* Tables as instruments and lab programs save them, through export and plot. */
#include <string.h>

#include "base/array.h"
#include "support/shell.h"

typedef struct {
    const char *file, *clean;
    const char *says; /* NULL if it must be silent */
} Reading;

static void check_readings(const Reading *cases, size_t count)
{
    for (const Reading *each = cases; each < cases + count; each++) {
        test_write_file("table.txt", each->file);
        const Outcome outcome = shell("pendula export table.txt");
        if (outcome.status != 0 || strcmp(outcome.out, each->clean) != 0 ||
            (each->says ? !strstr(outcome.err, each->says) : *outcome.err))
            fail_with("%s\nwas read as\n%s%s", each->file, outcome.out, outcome.err);
    }
}

TEST(a_table_has_its_header_found_above_its_numbers)
{
    static const Reading cases[] = {
        {"Scope,DS7\nGain,10,10\nOffset,0,0\nLabel,,\nTIME,CH1,CH2\n-1e-3,2,3\n0,4,5\n",
         "TIME,CH1,CH2\n-0.001,2,3\n0,4,5\n", NULL},
        {"Format 2\r\nswing 4/3/2026 9:15\r\nTime\tAngle\r\nt\ta\r\ns\tdeg\r\n\r\n0\t1.5\r\n",
         "Time: t (s),Angle: a (deg)\n0,1.5\n", NULL},
        {"Run 1,Run 1\nTime (s),Angle (rad)\n0,1.5\n", "Time (s),Angle (rad)\n0,1.5\n", NULL},
        {",A,,B,\nt,x,y,x,y\n0,1,2,3,4\n", "t,A: x,A: y,B: x,B: y\n0,1,2,3,4\n", NULL},
        {"axis,1,2\nsecond,Volt,Volt\n0,1.5,2\n", "axis (second),1 (Volt),2 (Volt)\n0,1.5,2\n",
         NULL},
        {"nm\t400\t500\n0\t1.5\t2\n", "nm,400,500\n0,1.5,2\n", NULL},
        {"Operator,Ann\nV,A\n0,1\n", "V,A\n0,1\n", NULL},
        {"Operator,Ann\nt,x\n0,1\n", "t,x\n0,1\n", NULL},
        {"Time   Big Angle\n----   -----\n0 1.5\n1 2\n", "Time,Big Angle\n0,1.5\n1,2\n", NULL},
        {"Time (s) Top Speed (m/s)\n0 1.5\n1 2\n", "Time (s),Top Speed (m/s)\n0,1.5\n1,2\n", NULL},
        {"Ready.\n0,1.5\n50,2.5\n", "$1,$2\n0,1.5\n50,2.5\n", NULL},
        {"t,x\n0,1.5,7\n", "t,x,$3\n0,1.5,7\n", "2 names stand over 3 columns"},
        {"\"t\" \"x\"\n\"1\" 0 1.5\n\"2\" 1 2\n", ",t,x\n1,0,1.5\n2,1,2\n", NULL},
        {"Rate,100\nname,x\na,1\n=b(),2\n", "name,x\na,1\n'=b(),2\n", NULL},
        {"Start,Step\n0,0.5\nt,x\n0,1\n1,1\n2,1\n3,1\n4,1\n", "t,x\n0,1\n1,1\n2,1\n3,1\n4,1\n",
         "line 2: these numbers are taken as part of the preamble"}};
    check_readings(cases, ARRAY_LENGTH(cases));
}

TEST(a_table_may_have_odd_rows_and_cells)
{
    static const Reading cases[] = {
        {"bob\nt\tx\tvx\n0\t1\n1\t2\t3\n2\t5\n", "t,x,vx\n0,1,\n1,2,3\n2,5,\n",
         "line 3: a short row"},
        {"t,x\n0,1\n1,2\n\nmean\n1.5\n", "t,x\n0,1\n1,2\n", "line 5: all from here on"},
        {"t,x\n0,-∞\n1,2\n2,ovf\n", "t,x\n0,\n1,2\n2,\n", "out of range is taken as empty (2 in"},
        {"0,1,,\n1,,2,\n2,,,3.5\n", "$1,$2,$3,$4\n0,1,,\n1,,2,\n2,,,3.5\n", NULL},
        {"t=0 x=1.5\nReset!\nt=20 x=2.5\n", "t,x\n0,1.5\n20,2.5\n", "line 2: a line of words"},
        {"23:59:59.900 -> n,x\n23:59:59.950 -> 0,1.5\n00:00:00.050 -> 1,2\n",
         "clock,n,x\n0,0,1.5\n0.1,1,2\n", NULL},
        {"at,x\n2024-02-28 23:59:59.5+01:00,1\n2024-03-01T00:00:00Z,2\n", "at,x\n0,1\n90000.5,2\n",
         NULL},
        {"t x\n0,00 0,5\n0,05 1\n", "t,x\n0,0.5\n0.05,1\n", NULL},
        {"t;x\n0.5;1,5\n1.5;2,5\n", "t,x\n0.5,1.5\n1.5,2.5\n", NULL},
        {"t;x\n0;1.250\n1;2.500\n", "t,x\n0,1.25\n1,2.5\n", NULL},
        {"x\n0,05\n1\n-2,5\n", "x\n0.05\n1\n-2.5\n", "one column, with decimal commas"}};
    check_readings(cases, ARRAY_LENGTH(cases));
    assert_string_equal(
        shell_ok("printf 't\\0,\\0x\\0\\n\\0001\\0,\\0002\\0\\n\\0' | pendula export -"),
        "t,x\n1,2\n");
}

TEST(a_doubtful_table_is_refused)
{
    static const char *const cases[][2] = {
        {"t;n\n0;900\n1;1.000\n", "line 3: column n is ambiguous at '1.000'"},
        {"t;n\n0;1,100\n1;900\n", "may part the thousands"},
        {"x\n1,5\n2,5\n", "two columns, or one with decimal commas"},
        {"t    x    y\n0    1    2\n1         3\n2    4    5\n", "line 3: this row has 2 cells"},
        {"t,x\n0,oops\n1,2\n2,3\n", "line 2: 'oops'"},
        {"t,x\nabout 0,1\n1,2\n2,3\n", "line 2: 'about 0'"},
        {"t,x\n10:00:00,about 1\n10:00:01,2\n10:00:02,3\n", "line 2: 'about 1'"},
        {"t,x\n0,1\nl.5,2\n2,3\n", "line 3: 'l.5'"},
        {"t,x\n0,1\n1,2\n2.O,3\n", "line 4: '2.O'"},
        {"t,x\n0,1\n1,2\nt,y\n0,3\n1,4\n", "line 4: 't'"},
        {"x:1,y:2\nx:2,y:3\ny:4,x:3\n", "line 3: 'y:4' in column x"},
        {"only words\nhere\n", "has no rows of numbers"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        test_write_file("table.txt", cases[i][0]);
        assert_refused("pendula export table.txt", cases[i][1]);
    }
    shell_ok("(echo 't;n'; seq 999 | sed 's/^/1;/'; echo '2;1.000') >long.csv");
    assert_refused("pendula export long.csv", "thousands");
}

TEST(a_table_gains_columns_from_formulas_and_answers_to_any_case)
{
    test_write_file("lab.txt",
                    "Time\tAngle\tSpeed\nt\ta\tw\nms\tdeg\trad/s\n0\t180\t1\n500\t\t2\n");
    assert_string_equal(shell_ok("pendula export lab.txt --column 'Time=$t/1000' "
                                 "--column 'half=$ANGLE/2 + $0' | cut -d, -f1,4"),
                        "Time,half\n0,90\n0.5,\n");
    assert_contains(shell_ok("pendula plot lab.txt W"), "Speed");
    const char *chart = shell_ok("pendula plot lab.txt --column 't=$0/30' --column 'v=$3*1000'");
    assert_contains(chart, "2000");
    assert_null(strstr(chart, "Angle"));
    test_write_file("gain.csv", "Gains\nTHETA;Theta'\n20,5;6\n");
    test_write_file("plain.csv", "theta,theta_dot\n20.5,6\n");
    const char *run = "pendula run pendulum theta=3 --control balance --time 0.1 --gain";
    assert_string_equal(shell_ok("%s gain.csv", run), shell_ok("%s plain.csv", run));
}
