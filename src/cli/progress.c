#include "cli/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "term/status_line.h"

static const double REDRAW_SECONDS = 0.2;

Progress progress_start(uint64_t total, const char *unit)
{
    double started = clock_now();
    return (Progress){isatty(STDERR_FILENO), total, unit, started, started + REDRAW_SECONDS, false};
}

bool progress_is_due(const Progress *progress)
{
    return progress->enabled && clock_now() >= progress->due;
}

void progress_show(Progress *progress, uint64_t done)
{
    double time = clock_now(), share = (double)done / (double)progress->total;
    char left[48] = "";
    if (done) {
        double seconds = ceil((time - progress->started) * (1 - share) / share);
        bool in_hours = seconds >= 7200, in_minutes = seconds >= 120;
        snprintf(left, sizeof left, ", %.0f %s left",
                 seconds / (in_hours     ? 3600
                            : in_minutes ? 60
                                         : 1),
                 in_hours     ? "h"
                 : in_minutes ? "min"
                              : "s");
    }
    char count[80] = "", line[160];
    if (progress->unit)
        snprintf(count, sizeof count, ": %" PRIu64 " of %" PRIu64 " %s", done, progress->total,
                 progress->unit);
    snprintf(line, sizeof line, "%.0f%%%s%s", floor(100 * share), count, left);
    status_line_show(line);
    progress->is_shown = true;
    progress->due = time + REDRAW_SECONDS;
}

void progress_postpone(Progress *progress)
{
    progress->due = clock_now() + 1;
}

void progress_erase(Progress *progress)
{
    if (progress->is_shown)
        status_line_erase();
    progress->is_shown = false;
}

static void show_share(void *context, double share)
{
    Progress *progress = context;
    if (progress_is_due(progress))
        progress_show(progress, (uint64_t)(fmin(share, 1) * (double)progress->total));
}

Meter progress_meter(Progress *progress)
{
    *progress = progress_start(UINT32_MAX, NULL);
    return (Meter){show_share, progress, 0, 1};
}
