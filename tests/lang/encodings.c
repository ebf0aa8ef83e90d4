#include <string.h>

#include "base/number.h"
#include "lang/parsed.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void check_sample(const Description *model)
{
    assert_string_equal(model->title, "Pendule à ressort");
    assert_near(sample_value(model, model->variables[0].start), -2, 0);
    assert_near(sample_value(model, model->kinetic), 300, 0);
    assert_int_equal(model->variables[0].label.position.line, 2);
}

TEST(files_from_any_editor_read_alike)
{
    check_sample(parsed("title \"Pendule à ressort\"\ncoord x = -2\nkinetic 3*x'^2\n"));
    check_sample(parsed("\uFEFFtitle \"Pendule à ressort\"\r\ncoord\tx\t=\t-2\r\nkinetic 3*x'^2"));
    check_sample(parsed("title \"Pendule à ressort\"\rcoord x = -2\rkinetic 3*x'^2\r\x1a"));
    check_sample(
        parsed("title “Pendule à ressort”\ncoord\u00A0x\u200B\u202F= −2\nkinetic 3×x′²\n"));
    check_sample(parsed("title « Pendule à ressort »\ncoord 𝑥 = –2\nkinetic 3·x’^2\n"));
    check_sample(parsed("title \x93Pendule \xE0 ressort\x94\r\ncoord\xA0x = \x96"
                        "2\r\nkinetic 3\xD7x\x92\xB2"));
}

TEST(utf16_reads_in_either_order_with_or_without_its_mark)
{
    const char latin1[] = "title \"Pendule \xE0 ressort\"\r\ncoord x = -2\r\nkinetic 3*x'^2";
    for (size_t big = 0; big < 2; big++) {
        char wide[2 * sizeof latin1] = {0};
        wide[big] = '\xFF';
        wide[!big] = '\xFE';
        for (size_t i = 0; latin1[i]; i++)
            wide[2 + 2 * i + big] = latin1[i];
        check_sample(parsed_bytes(wide, sizeof wide));
        check_sample(parsed_bytes(wide + 2, sizeof wide - 2));
    }
}

TEST(typeset_mathematics_works_on_the_command_line_too)
{
    const Description *model = parsed("param µ = 3\nangle θ₁ = 0");
    assert_string_equal(model->variables[1].label.name, "θ₁_dot");
    assert_near(sample_text(model, "−μ × θ₁′ ÷ 2"), -15, 0);
    assert_near(sample_text(model, "θ₁″ + θ₁” + θ₁’’"), 300, 0);
    assert_near(sample_text(model, "½⋅π + 90° + 1e−1 + 2⁻²"), NUMBER_PI + 0.35, 1e-15);
    assert_near(sample_text(model, "µ ≥ 3 and µ ≤ 3"), 1, 0);

    assert_string_equal(description_plain_name(BYTES(" θ₁’ ")).text, "θ₁_dot");
    assert_string_equal(description_plain_name(BYTES("µ")).text, model->parameters[0].label.name);
    assert_string_equal(description_plain_name(BYTES("a+b")).text, "a+b");
    assert_string_equal(description_plain_name(BYTES("")).text, "");
}

static void assert_printable(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        assert_false((*at < ' ' && *at != '\n') || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0));
}

TEST(control_characters_reach_no_label_or_message)
{
    const Description *model = parsed_bytes(
        BYTES("title \"a\033]0;b\a\xC2\x9B\" # \033[2J\0\ncoord x = 0 [\033m] \"\x7F\b\""));
    assert_printable(model->title);
    assert_printable(model->variables[0].label.unit);
    assert_printable(model->variables[0].label.description);
    assert_printable(model->source.text);

    const char *message = refusal_of_bytes(BYTES("coord x = \033[2J\0 1"));
    assert_contains(message, "1:11: unexpected control character");
    assert_printable(message);
    assert_contains(refusal_of_bytes(BYTES("coord x = 0\n\0kinetic x'^2")), "2:1: unexpected");
}

TEST(the_kept_source_loads_to_itself)
{
    const char *kept =
        test_format("%s", parsed("\uFEFFtitle \"\x81\xE9\033\"\r\n\tcoord θ = −1\r")->source.text);
    assert_string_equal(parsed(kept)->source.text, kept);
}
