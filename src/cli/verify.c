/* pendula verify: simulate a trace's commands again, and compare with its rows. */
#include "trace/verify.h"

#include "base/number.h"
#include "cli/options.h"
#include "cli/segment_option.h"
#include "cli/subcommand.h"
#include "term/status_line.h"
#include "trace/fingerprint.h"

static void print_count(uint64_t count, const char *noun, const char *after)
{
    printf("%llu %s%s%s", (unsigned long long)count, noun, count == 1 ? "" : "s", after);
}

static void print_match(const TraceReader *reader, const Verification *result)
{
    print_count(result->rows, "row", result->rows == 1 ? " matches" : " match");
    fputs(" bit for bit (", stdout);
    print_count(reader->place.segment, "segment", ", ");
    print_count(result->commands, "command", ", ");
    print_count(result->notices, "event", ")\n");
}

static void print_agreement(const Verification *result)
{
    if (result->largest_difference > 0)
        printf("The largest difference is %s, in column %s at t = %s of segment %zu.\n",
               number_rounded(result->largest_difference, 3).text, result->largest_column,
               number_text(result->largest_at.time).text, result->largest_at.segment);
    printf("The two agree to %s %s t = %s of segment %zu.\n", number_text(VERIFY_AGREEMENT).text,
           result->has_parted ? "until" : "to the end, at",
           number_text(result->agreed_until.time).text, result->agreed_until.segment);
}

static bool report(const TraceReader *reader, const Verification *result, Error *error)
{
    const bool matches = !result->difference.kind;
    status_line_erase();
    note_early_end(reader);
    if (result->is_foreign)
        printf("Recorded by pendula %s with another build, libm or CPU: its fingerprint is %s, "
               "and ours %s.\n",
               text_string(&reader->program), text_string(&reader->fingerprint),
               fingerprint_here().text);
    if (matches)
        print_match(reader, result);
    else if (result->is_foreign)
        print_agreement(result);
    if (!matches)
        *error = result->difference;
    return matches;
}

static bool run_verify(const Arguments *arguments, Error *error)
{
    const KernelCompiler *compiler = NULL;
    TraceReader reader = {0};
    Verification result;
    const bool matches = options_read_engine(arguments, &compiler, error) &&
                         trace_open(&reader, arguments->words[0], error) &&
                         trace_verify(&reader, compiler, &result, error) &&
                         report(&reader, &result, error);
    trace_close(&reader);
    return matches;
}

static OptionList verify_options = {&option_engine, NULL};

const Subcommand verify_subcommand = {
    .name = "verify",
    .operands = "TRACE",
    .summary = "Simulate a recording again, and compare it with its rows",
    .group = COMMANDS_RECORDINGS,
    .page = "pendula-trace(5)",
    .options = {verify_options},
    .run = run_verify};
