/* A sheet as SVG, with every name as text. It keeps to what slide programs can import. */
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "draw/medium.h"

enum { STEPS_IN_A_LINE = 8 };

/* To a hundredth of a pixel, whatever the locale. */
static NumberText pixels(double value)
{
    return number_text(round(value * 100) / 100);
}

static void write_escaped(FILE *file, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        uint32_t code;
        size_t size = utf8_decode(text, left, &code);
        if (code == '<' || code == '>' || code == '&')
            fputs(code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;", file);
        else if (code < ' ' || (code >= 0x7F && code < 0xA0) ||
                 (code >= UTF8_INVALID && code <= 0xFFFF))
            fputc('?', file);
        else
            fwrite(text, 1, size, file);
        text += size;
        left -= size;
    }
}

static void write_colour(const Paper *paper, const char *part, Colour colour)
{
    fprintf(paper->file, " %s=\"#%06x\"", part, (unsigned)colour_code(colour));
    if (paper->opacity < 1)
        fprintf(paper->file, " %s-opacity=\"%s\"", part, pixels(paper->opacity).text);
}

static void write_step(Paper *paper, char command, Point to)
{
    if (++paper->steps % STEPS_IN_A_LINE == 0)
        fputc('\n', paper->file);
    fprintf(paper->file, "%c%s %s", command, pixels(to.x).text, pixels(to.y).text);
}

static bool start(Paper *paper, int width, int height, Colour ground, Error *error)
{
    (void)error;
    fprintf(paper->file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\"\n font-family=\"Helvetica, Arial, sans-serif\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
            "<rect width=\"%d\" height=\"%d\"",
            width, height, width, height, width, height);
    write_colour(paper, "fill", ground);
    fputs("/>\n", paper->file);
    return true;
}

static void start_path(Paper *paper, const LineStyle *stroke)
{
    FILE *file = paper->file;
    fputs("<path fill=\"none\"", file);
    write_colour(paper, "stroke", stroke->colour);
    fprintf(file, " stroke-width=\"%s", pixels(stroke->width).text);
    for (int i = 0; i < stroke_dash_count(stroke); i++)
        fprintf(file, "%s%s", i ? " " : "\" stroke-dasharray=\"", pixels(stroke->dashes[i]).text);
    fputs("\" d=\"", file);
    paper->steps = 0;
}

static void line(Paper *paper, Point from, Point to, bool joins)
{
    if (!joins)
        write_step(paper, 'M', from);
    if (from.x != to.x || from.y != to.y)
        write_step(paper, 'L', to);
    else if (!joins)
        fputs("h.01", paper->file); /* some viewers drop a line of no length */
}

static void end_path(Paper *paper)
{
    fputs("\"/>\n", paper->file);
}

static void polygon(Paper *paper, const Point *corners, size_t count, double scale, Colour colour)
{
    fputs("<path", paper->file);
    write_colour(paper, "fill", colour);
    fputs(" d=\"", paper->file);
    paper->steps = 0;
    for (size_t i = 0; i < count; i++)
        write_step(paper, i ? 'L' : 'M', point_along((Point){0}, corners[i], scale));
    fputs("z\"/>\n", paper->file);
}

static void disc(Paper *paper, Point centre, double radius, Colour colour)
{
    fprintf(paper->file, "<circle cx=\"%s\" cy=\"%s\" r=\"%s\"", pixels(centre.x).text,
            pixels(centre.y).text, pixels(radius).text);
    write_colour(paper, "fill", colour);
    fputs("/>\n", paper->file);
}

static void label(Paper *paper, Point at, const char *text, Lettering lettering)
{
    FILE *file = paper->file;
    if (lettering.upwards)
        at = (Point){-at.y, at.x};
    fprintf(file, "<text x=\"%s\" y=\"%s\" font-size=\"%s\"", pixels(at.x).text, pixels(at.y).text,
            pixels(lettering.size).text);
    write_colour(paper, "fill", lettering.colour);
    if (lettering.anchor != ANCHOR_START)
        fprintf(file, " text-anchor=\"%s\"", lettering.anchor == ANCHOR_END ? "end" : "middle");
    if (lettering.bold)
        fputs(" font-weight=\"bold\"", file);
    if (lettering.upwards)
        fputs(" transform=\"rotate(-90)\"", file);
    fputc('>', file);
    write_escaped(file, text);
    fputs("</text>\n", file);
}

static bool close_document(Paper *paper, Error *error)
{
    (void)error;
    fputs("</svg>\n", paper->file);
    return true;
}

const Medium svg_medium = {start, start_path, line, end_path, polygon, disc, label, close_document};
