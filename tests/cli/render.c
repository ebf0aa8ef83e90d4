#include "config.h"

#include "support/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "draw/ink.h"
#include "support/setups.h"
#include "trace/session.h"

#ifdef HAVE_GIFLIB
#include <gif_lib.h>
#endif

enum { MAX_SEEN = 128 };

typedef struct {
    double x, y, radius, time;
} Sighting;

/* x = sin(2 pi t), and y = t - g t^2 / 2. */
static void write_models(void)
{
    test_write_file("shm.model", "param r = 0.1\ncoord x = 0\nstart x' = 2*pi\n"
                                 "kinetic x'^2/2\npotential (2*pi*x)^2/2\n"
                                 "draw bob, at = (x, 0), radius = r\n");
    test_write_file("thrown.model", "param g = 2\ncoord x = 0\ncoord y = 0\n"
                                    "start x' = 3\nstart y' = 1\n"
                                    "kinetic (x'^2 + y'^2)/2\npotential g*y\n"
                                    "draw bob, at = (x, y), radius = 0.05  \"a<b&θ\"\n");
}

static double attribute(const char *element, const char *name)
{
    return strtod(strchr(strstr(element, name), '"') + 1, NULL);
}

static size_t circles_in(const char *svg, Sighting circles[MAX_SEEN])
{
    size_t count = 0;
    for (; count < MAX_SEEN && (svg = strstr(svg + 1, "<circle")); count++)
        circles[count] =
            (Sighting){attribute(svg, " cx="), attribute(svg, " cy="), attribute(svg, " r="), 0};
    return count;
}

static const char *svg_of(const char *arguments)
{
    shell_ok("pendula render %s -o out.svg --force", arguments);
    return test_read_file("out.svg");
}

static void assert_parabola(const char *arguments, size_t count, double from, double interval)
{
    Sighting poses[MAX_SEEN] = {0};
    const char *svg = svg_of(arguments);
    assert_int_equal(circles_in(svg, poses), count);
    const double scale = (poses[count - 1].x - poses[0].x) / (3 * interval * (double)(count - 1));
    assert_near(poses[0].radius, 0.05 * scale, 0.01);
    for (size_t i = 0; i < count; i++) {
        const double t = from + interval * (double)i;
        assert_near(poses[i].x - poses[0].x, scale * 3 * (t - from), 0.02);
        assert_near(poses[0].y - poses[i].y, scale * (t - t * t - from + from * from), 0.02);
        assert_true(poses[i].x > poses[i].radius && poses[i].y > poses[i].radius);
        assert_true(poses[i].x + poses[i].radius < attribute(svg, " width="));
        assert_true(poses[i].y + poses[i].radius < attribute(svg, " height="));
    }
}

TEST(a_run_of_a_year_is_drawn_from_fewer_rows)
{
    write_models();
    const char *err = shell("pendula render thrown.model g=0 --time 3e7 --until 'x>9000' "
                            "-o year.svg")
                          .err;
    assert_contains(err, "rows 150 s apart");
    assert_contains(test_read_file("year.svg"), "<circle");
}

TEST(a_moment_between_rows_is_not_passed_off_as_the_one_asked_for)
{
    write_models();
    shell_ok("pendula run thrown.model --time 1 --every 0.1 --record coarse.csv");
    assert_contains(shell("pendula render coarse.csv --at 0.75 -o a.svg").err, "this is t = 0.7");
    assert_string_equal(shell("pendula render coarse.csv --at 0.7 -o b.svg").err, "");
#ifdef HAVE_GIFLIB
    assert_contains(shell("pendula render coarse.csv --size 32x32 -o a.gif").err, "--every 0.04");
    assert_string_equal(shell("pendula render coarse.csv --size 32x32 --fps 10 -o b.gif").err, "");
#endif
}

/* A free particle at rest at (1, 0) goes clockwise round the unit circle in a turning frame. */
TEST(a_particle_in_a_turning_frame_is_drawn_in_its_plane)
{
    test_write_file("turning.model", "coord x = 1\ncoord y = 0\nstart y' = -1\n"
                                     "lagrangian ((x' - y)^2 + (y' + x)^2)/2\n");
    Sighting poses[MAX_SEEN] = {0};
    const char *svg = svg_of("turning.model --strobe 2 --time pi/2");
    const size_t count = circles_in(svg, poses);
    assert_true(count >= 2);
    assert_true(poses[count - 1].x < poses[0].x);
    assert_near(poses[count - 1].y - poses[0].y, poses[0].x - poses[count - 1].x, 0.05);
}

TEST(strobe_poses_lie_on_the_parabola_at_even_times)
{
    write_models();
    assert_parabola("thrown.model --time 2 --strobe 7", 7, 0, 1.0 / 3);
    assert_parabola("thrown.model --from 1 --time 2 --every 0.25 --size 300x500", 5, 1, 0.25);
    assert_parabola("thrown.model --until 'y < -0.75' --every 0.5", 4, 0, 0.5);
    shell_ok("pendula run thrown.model --time 1 --record t.csv");
    assert_parabola("t.csv --strobe 6", 6, 0, 0.2);
    assert_parabola("t.csv --strobe 4", 4, 0, 0.33);
    assert_parabola("t.csv --from 0.308 --every 0.2", 4, 0.3, 0.2);
    assert_contains(shell("pendula render t.csv --every 0.025 -o a.svg").err, "uneven");
    assert_parabola("- --from 0.3 --time 0.7 --every 0.1 <t.csv", 5, 0.3, 0.1);
}

TEST(labels_and_titles_stay_text_and_show_once)
{
    write_models();
    const char *svg = svg_of("thrown.model --time 1 --strobe 3 --title '</svg>' --clock");
    assert_contains(svg, ">a&lt;b&amp;θ</text>");
    assert_null(strstr(strstr(svg, "a&lt;b") + 1, "a&lt;b"));
    assert_contains(svg, ">&lt;/svg&gt;,  t = 1.00 s</text>");
    test_write_file("plain.model", "angle q = 1\nkinetic q'^2/2\npotential -cos(q)\n");
    assert_contains(svg_of("plain.model --dark"), ">q [rad]</text>");
}

TEST(an_arrow_keeps_its_length_at_the_edge_of_the_motion)
{
    test_write_file("fall.model",
                    "coord y = 0\nkinetic y'^2/2\npotential y\ndraw bob, at = (0, y)\n"
                    "draw arrow, at = (0, y), force = (0, -1)\n");
    const char *svg = svg_of("fall.model --time 1 --strobe 2 --forces");
    double lengths[2];
    for (int i = 0; i < 2; i++) {
        svg = strstr(svg + 1, "<circle");
        const char *shaft = strstr(svg, " d=\"M");
        lengths[i] =
            strtod(strchr(strchr(shaft, 'L'), ' '), NULL) - strtod(strchr(shaft + 1, ' '), NULL);
    }
    assert_true(lengths[0] > 10);
    assert_near(lengths[1], lengths[0], 0.02);
}

TEST(the_camera_looks_from_where_it_is_told)
{
    Sighting bobs[MAX_SEEN] = {0};
    test_write_file("axes.model", "coord q = 0\nkinetic q'^2/2\n"
                                  "draw bob, at = (1, 0, q), radius = 0.1\n"
                                  "draw bob, at = (-1, 0, q), radius = 0.2\n");
    assert_int_equal(circles_in(svg_of("axes.model --at 0 --camera 90,0"), bobs), 2);
    /* From +y, the x axis points to the left. */
    assert_true((bobs[0].x < bobs[1].x) == (bobs[0].radius < bobs[1].radius));
    assert_near(bobs[0].y, bobs[1].y, 0.01);
    const Sighting usual = bobs[0];
    const char *moved = svg_of("axes.model --at 0 --camera 90deg,0 --zoom 0.5 --pan 0,0.25");
    circles_in(moved, bobs);
    assert_near(bobs[0].radius, usual.radius / 2, 0.01);
    assert_near(bobs[0].y - usual.y, attribute(moved, " height=") / 4, 0.02);
}

TEST(a_curve_in_space_is_whole_in_the_picture)
{
    test_write_file("rim.model", "coord q = 0\nkinetic q'^2/2\ndraw bob, at = (0, 0, q)\n"
                                 "draw curve, at = (cos(s), sin(s), 0), s = 0..2*pi\n");
    const char *svg = svg_of("rim.model --at 0 --camera 45,60 --size 400x400");
    int corners = 0;
    for (const char *at = strstr(svg, "<path"); (at = strchr(at + 1, 'L')); corners++) {
        char *end;
        const double x = strtod(at + 1, &end), y = strtod(end, NULL);
        assert_true(fmin(x, y) > 10 && fmax(x, y) < 390);
    }
    assert_true(corners > 50);
}

TEST(every_format_of_trace_renders)
{
    const char *oldest = test_source_path("tests/fixtures/format-1.csv");
    assert_contains(svg_of(test_format("%s --segment 4 --clock", oldest)), ">t = 0.800 s</text>");
    assert_contains(svg_of(test_format("%s --clock", oldest)), ">t = 11.00 s</text>");
    const char *newer = test_source_path("tests/fixtures/format-2-rough.csv");
    assert_contains(svg_of(test_format("%s --at 0.35 --clock", newer)), ">t = 0.300 s</text>");
}

TEST(render_refuses_what_it_cannot_honour)
{
    shell_ok("pendula run pendulum --time 1 --record t.csv && echo precious >old.svg");
    const char *const cases[][2] = {{"pendulum", "needs -o FILE"},
                                    {"pendulum -o a.jpg", ".gif"},
                                    {"pendulum -o old.svg", "--force"},
                                    {"pendulum --strobe 5 -o a.gif", "--strobe is for a .png"},
                                    {"pendulum --fps 5 -o a.svg", "--fps is for a .gif"},
                                    {"pendulum --every 1e-9 -o a.svg", "1000 poses"},
                                    {"pendulum --size 800 -o a.svg", "two numbers"},
                                    {"pendulum --size 8x8 -o a.svg", "from 16"},
                                    {"pendulum --camera 0,0 -o a.svg", "3-D"},
                                    {"pendulum --segment 1 -o a.svg", "for a trace"},
                                    {"t.csv l=2 -o a.svg", "as it was recorded"},
                                    {"t.csv --control balance -o a.svg", "as it was recorded"},
                                    {"t.csv --at 2 -o a.svg", "from 0 to 1 s"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(test_format("pendula render %s", cases[i][0]), cases[i][1]);
    assert_string_equal(shell_ok("ls -A | grep -v .std; cat old.svg"),
                        "old.svg\nt.csv\nprecious\n");
}

TEST(a_render_that_fails_or_is_stopped_leaves_nothing)
{
    test_write_file("up.model", "coord x = 1\nkinetic x'^2/2\npotential -x^4\n");
    shell_ok("mkdir tmp && echo precious >old.svg");
    const Outcome failed = shell("TMPDIR=tmp pendula render up.model -o old.svg --force");
    assert_int_equal(failed.status, shell("pendula run up.model").status);
    assert_int_not_equal(failed.status, 0);
    assert_int_equal(shell("TMPDIR=tmp pendula render double --time 1e9 -o old.svg --force & "
                           "until [ -n \"$(ls tmp)\" ]; do sleep 0.01; done; kill $!; wait $!")
                         .status,
                     128 + 15);
    assert_string_equal(shell_ok("ls -A tmp; ls -A | grep -v .std; cat old.svg"),
                        "old.svg\ntmp\nup.model\nprecious\n");
}

#ifdef HAVE_GIFLIB

typedef struct {
    Sighting bobs[MAX_SEEN]; /* in each frame */
    int count, width;
    double duration;
} Movie;

/* The only ink is the bob's, so its strength in a pixel is the share that the bob covers. */
static Sighting find_bob(const GifFileType *gif, const GifByteType *screen)
{
    const double full = 255 - ink_colour(INK_BOB, GROUND_LIGHT).blue;
    double area = 0, x = 0;
    for (int i = 0; i < gif->SWidth * gif->SHeight; i++) {
        const double share = (255 - gif->SColorMap->Colors[screen[i]].Blue) / full;
        area += share;
        x += share * (i % gif->SWidth + 0.5);
    }
    return (Sighting){.x = x / area, .radius = sqrt(area / NUMBER_PI)};
}

static Movie movie_of(const char *arguments)
{
    int code;
    shell_ok("pendula render %s --trail 0 --size 200x50 -o out.gif --force", arguments);
    GifFileType *gif = DGifOpenFileName("out.gif", &code);
    assert_non_null(gif);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    assert_memory_equal(gif->SavedImages[0].ExtensionBlocks[0].Bytes, "NETSCAPE2.0", 11);
    assert_memory_equal(gif->SavedImages[0].ExtensionBlocks[1].Bytes, "\1\0\0", 3);
    Movie movie = {.count = gif->ImageCount, .width = gif->SWidth};
    GifByteType *screen = test_keep(calloc((size_t)gif->SWidth, (size_t)gif->SHeight));
    for (int f = 0; f < gif->ImageCount && f < MAX_SEEN; f++) {
        const GifImageDesc *patch = &gif->SavedImages[f].ImageDesc;
        GraphicsControlBlock control;
        DGifSavedExtensionToGCB(gif, f, &control);
        assert_true(control.DelayTime >= 2 && control.DisposalMode == DISPOSE_DO_NOT);
        for (int i = 0; i < patch->Width * patch->Height; i++) {
            const GifByteType colour = gif->SavedImages[f].RasterBits[i];
            if (colour != control.TransparentColor)
                screen[(patch->Top + i / patch->Width) * gif->SWidth + patch->Left +
                       i % patch->Width] = colour;
        }
        movie.bobs[f] = find_bob(gif, screen);
        movie.bobs[f].time = movie.duration;
        movie.duration += control.DelayTime / 100.0;
    }
    DGifCloseFile(gif, &code);
    return movie;
}

/* Each is a whole period, so the middle of the picture is x = 0. */
static void assert_oscillates(const char *arguments, int count, double from, double speed)
{
    const Movie movie = movie_of(arguments);
    assert_int_equal(movie.count, count);
    assert_near(movie.duration, 1 / speed, 1e-9);
    const double scale = (200 - 2 * 0.06 * 50) / 2.2;
    for (int f = 0; f < count; f++) {
        const Sighting bob = movie.bobs[f];
        assert_near(bob.x, 100 + scale * sin(2 * NUMBER_PI * (from + speed * bob.time)), 0.1);
        assert_near(bob.radius, 0.1 * scale, 0.1);
    }
}

TEST(a_gif_loops_at_true_speed_in_a_view_that_keeps_still)
{
    write_models();
    assert_oscillates("shm.model --time 1", 25, 0, 1);
    assert_oscillates("shm.model --from 0.3 --time 1.3 --fps 30", 30, 0.3, 1);
    assert_oscillates("shm.model --time 1 --speed 0.4 --fps 10", 25, 0, 0.4);
    shell_ok("pendula run shm.model --time 2 --record t.csv");
    assert_oscillates("t.csv --from 0.7 --time 1.7 --fps 50", 50, 0.7, 1);
    shell_ok("pendula render t.csv --from 0.7 --time 1.7 --fps 50 --trail 0 --size 200x50 "
             "-o again.gif && cmp out.gif again.gif");
    assert_int_equal(movie_of("shm.model --time 0").count, 1);
    assert_refused("pendula render t.csv --speed 1e-9 -o a.gif", "more than a day");
}

static void record_changes(void)
{
    Error error;
    const SessionOptions options = {.rows = SCHEDULE_EVERY(0.01)};
    Setup *first = test_setup(test_read_file("shm.model"), "");
    Setup *second =
        test_setup("coord x = 0\nkinetic x'^2/2\ndraw bob, at = (x, 0), radius = 1\n", "");
    Session *session = session_create(first, &options, &error);
    assert_ok(session && session_record(session, "t.csv", false, &error), &error);
    Command commands[] = {{.kind = COMMAND_SET, .name = "r", .text = "0.2"},
                          {.kind = COMMAND_LOAD, .setup = second}};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(session_advance(session, i == 1 ? 2 : 1, SIZE_MAX, &error), SIM_REACHED);
        assert_ok(i == 2 ? session_stop_recording(session, &error)
                         : session_apply(session, &commands[i], &error),
                  &error);
    }
    session_destroy(session);
    setup_destroy(first);
    setup_destroy(second);
}

TEST(a_trace_shows_its_changes_of_parameters_and_models)
{
    write_models();
    record_changes();
    const Movie movie = movie_of("t.csv --fps 10");
    const double first_scale = (200 - 2 * 0.06 * 50) / 2.4, second_scale = 0.88 * 50 / 2;
    assert_near(movie.duration, 3.01, 1e-9);
    assert_near(movie.bobs[9].radius, 0.1 * first_scale, 0.1);
    assert_near(movie.bobs[11].radius, 0.2 * first_scale, 0.1);
    assert_near(movie.bobs[20].radius, 0.2 * first_scale, 0.1);
    assert_near(movie.bobs[21].radius, second_scale, 0.1);
    assert_near(movie_of("t.csv --segment 1").duration, 2, 1e-9);
    assert_near(movie_of("t.csv --segment 2").bobs[0].radius, second_scale, 0.1);
    assert_refused("pendula render t.csv --strobe 5 -o a.svg", "--segment");
}

#else

TEST(a_gif_names_the_missing_package)
{
    assert_refused("pendula render pendulum -o a.gif", "libgif-dev");
}

#endif
