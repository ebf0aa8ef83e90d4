/* The panel that compares the simulation with measurements, and gives the errors of a fit. */
#include "tui/numerals.h"
#include "tui/views.h"

enum { USUAL_UNIT_WIDTH = 5 };

int residual_panel_rows(const App *app)
{
    const Overlay *overlay = &app->overlay;
    size_t rows = overlay->residual_count;
    for (size_t i = 0; overlay->has_estimates && i < app->model->description.parameter_count; i++)
        rows += overlay->is_marked[i];
    return (int)rows;
}

static void draw_line(Pen pen, const char *name, const char *kind, const char *value,
                      const char *unit)
{
    const int unit_width =
        1 + (columns_needed(unit) > USUAL_UNIT_WIDTH ? columns_needed(unit) : USUAL_UNIT_WIDTH);
    pen_write(&pen, STYLE_PLAIN, " ");
    pen_left(&pen, STYLE_PLAIN, name,
             pen_room(&pen) - columns_needed(kind) - NUMERAL_WIDTH - 1 - unit_width);
    pen_write(&pen, STYLE_QUIET, kind);
    pen_right(&pen, STYLE_PLAIN, value, NUMERAL_WIDTH + 1);
    pen_format(&pen, STYLE_QUIET, " %s", unit);
}

static NumberText two_digits(double value)
{
    return value < 100 ? number_trim_exponent(number_rounded(value, 2)) : numeral_reading(value);
}

static void draw_estimate(Pen pen, Quantity quantity, Estimate estimate)
{
    if (estimate.at_bound)
        draw_line(pen, quantity.name, "at its", "bound", "");
    else if (isnan(estimate.error))
        draw_line(pen, quantity.name, "error", "unknown", "");
    else
        draw_line(pen, quantity.name, "error", two_digits(estimate.error * quantity.scale).text,
                  quantity.unit);
}

void residual_panel_draw(App *app)
{
    Surface *surface = &app->view.surface;
    const Overlay *overlay = &app->overlay;
    const Rect box = app->view.layout.panels[PANEL_RESIDUAL], inside = rect_inset(box, 1, 1);
    if (rect_is_empty(inside))
        return;
    static const char hint[] = "x mark  F fit ";
    Pen title = box_title(surface, box, "Residual");
    if (columns_needed(hint) <= pen_room(&title))
        pen_write(&title, STYLE_QUIET, hint);
    int *scroll = &app->view.scroll[PANEL_RESIDUAL];
    *scroll = box_scroll(surface, box, *scroll, residual_panel_rows(app));
    int line = -*scroll;
    for (size_t i = 0; i < overlay->residual_count; i++) {
        const Residual *residual = &overlay->residuals[i];
        const Quantity quantity = quantity_of_column(app->model, residual->series->column);
        const double rms =
            residual->count ? sqrt(residual->squares / (double)residual->count) : NAN;
        draw_line(pen_at(surface, inside, line++), quantity.name, "rms",
                  numeral_reading(rms * quantity.scale).text, quantity.unit);
    }
    const Description *description = &app->model->description;
    for (size_t i = 0; overlay->has_estimates && i < description->parameter_count; i++)
        if (overlay->is_marked[i])
            draw_estimate(pen_at(surface, inside, line++), quantity_of_parameter(app_setup(app), i),
                          overlay->estimates[i]);
}
