#include "outside/program.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/number.h"
#include "base/utf8.h"
#include "outside/child.h"
#include "table/csv_write.h"

enum {
    MAX_ANSWER_BYTES = 1 << 16,
    MAX_MESSAGE_BYTES = 1000,
    READ_BYTES = 4096,
    /* Enough to empty a pipe, but an end if something goes on filling it. */
    MAX_FINAL_READS = 64
};

/* Between looks at whether the command has exited, in seconds. */
static const double EXIT_LOOK_INTERVAL = 0.001;

#define FLUSH_HINT                                                                                 \
    "\nit must read the header, then answer each row with one line and flush it, as "              \
    "print(u, flush=True) does in Python and fflush(stdout) in C"

struct UserProgram {
    UserProgramOptions options;
    Child child;
    Text unsent, received, message;
    bool is_asking; /* a row has not been answered yet */
    double asked_at;
    double *answer;
    size_t answer_capacity;
};

UserProgram *program_create(const UserProgramOptions *options, Error *error)
{
    UserProgram *program = calloc(1, sizeof *program);
    if (program)
        program->options = *options;
    else
        (void)error_no_memory(error);
    return program;
}

static void end_message(UserProgram *program)
{
    if (program->message.length > 0) {
        utf8_make_printable(program->message.data);
        program->options.on_message(program->options.context, program->message.data);
    }
    text_clear(&program->message);
}

static void take_messages(UserProgram *program, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const bool ends_line = bytes[i] == '\n' || bytes[i] == '\r';
        if (!ends_line)
            text_append_span(&program->message, &bytes[i], 1);
        if (ends_line || program->message.length >= MAX_MESSAGE_BYTES)
            end_message(program);
    }
}

static void receive(UserProgram *program, ChildStream stream)
{
    char bytes[READ_BYTES];
    const ssize_t count = read(program->child.streams[stream], bytes, sizeof bytes);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        child_close_stream(&program->child, stream);
    if (count <= 0)
        return;
    for (ssize_t i = 0; i < count; i++)
        if (bytes[i] == '\0')
            bytes[i] = '?';
    if (stream == STREAM_ERROR)
        take_messages(program, bytes, (size_t)count);
    else if (program->received.length <= MAX_ANSWER_BYTES)
        text_append_span(&program->received, bytes, (size_t)count);
}

static void send_some(UserProgram *program)
{
    Text *unsent = &program->unsent;
    const ssize_t count = write(program->child.streams[STREAM_INPUT], unsent->data, unsent->length);
    if (count > 0)
        text_drop_start(unsent, (size_t)count);
}

/* Moves whatever bytes can be moved by the deadline. False if there were none. */
static bool exchange(UserProgram *program, double deadline)
{
    const int *streams = program->child.streams;
    struct pollfd ready[STREAM_COUNT] = {
        {.fd = program->unsent.length > 0 ? streams[STREAM_INPUT] : -1, .events = POLLOUT},
        {.fd = streams[STREAM_OUTPUT], .events = POLLIN},
        {.fd = streams[STREAM_ERROR], .events = POLLIN}};
    if (poll(ready, STREAM_COUNT, clock_timeout(deadline)) <= 0)
        return false;
    if (ready[STREAM_INPUT].revents)
        send_some(program);
    if (ready[STREAM_ERROR].revents)
        receive(program, STREAM_ERROR);
    if (ready[STREAM_OUTPUT].revents)
        receive(program, STREAM_OUTPUT);
    return true;
}

static void drain(UserProgram *program)
{
    for (int i = 0; i < MAX_FINAL_READS && exchange(program, 0); i++)
        continue;
}

static void await_exit(UserProgram *program, double seconds)
{
    const double deadline = clock_now() + seconds;
    while (!child_has_exited(&program->child) && clock_now() < deadline)
        exchange(program, clock_now() + EXIT_LOOK_INTERVAL);
}

/* One that owes an answer is stuck or has failed, and gets no time to tidy up. */
static void stop(UserProgram *program)
{
    if (!program->child.shell)
        return;
    if (!program->is_asking) {
        child_close_stream(&program->child, STREAM_INPUT);
        await_exit(program, program->options.grace);
    }
    drain(program);
    end_message(program);
    child_stop(&program->child);
    program->is_asking = false;
}

void program_destroy(UserProgram *program)
{
    if (!program)
        return;
    stop(program);
    text_free(&program->unsent);
    text_free(&program->received);
    text_free(&program->message);
    free(program->answer);
    free(program);
}

/* Reads a line of finite numbers, parted by commas or blanks, and keeps those that there is room
 * for. Returns how many there are, or 0 if there is anything else. */
static size_t scan_numbers(const char *line, double *values, size_t room)
{
    static const char blanks[] = " \t\r";
    const char *end = line + strcspn(line, "\n");
    size_t count = 0;
    for (line += strspn(line, blanks); line < end; count++) {
        if (count > 0 && *line == ',')
            line += 1 + strspn(line + 1, blanks);
        double value = 0;
        const size_t length = number_scan(line, (size_t)(end - line), &value);
        if (length == 0 || !isfinite(value) || !strchr(", \t\r\n", line[length]))
            return 0;
        if (count < room)
            values[count] = value;
        line += length + strspn(line + length, blanks);
    }
    return count;
}

/* How much of a line an error shows. */
static int excerpt_length(const char *line)
{
    enum { MAX_EXCERPT = 60 };
    const size_t length = strcspn(line, "\r\n");
    return length < MAX_EXCERPT ? (int)length : MAX_EXCERPT;
}

static bool refuse_surplus(const char *line, Error *error)
{
    return error_set(error, ERROR_FAILED,
                     "the controller wrote more lines than it was sent rows, such as '%.*s', so "
                     "its answers are out of step; the header takes no answer, and other output "
                     "belongs on standard error" FLUSH_HINT,
                     excerpt_length(line), line);
}

static bool refuse_answer(const char *line, const Sim *sim, Error *error)
{
    const Controller *controller = sim_controller(sim);
    const Description *description = &sim_setup(sim)->model->description;
    Text names = {0};
    for (size_t i = 0; i < description->input_count; i++)
        if (controller_is_actuator(controller, i))
            text_format(&names, "%s%s", names.length ? ", " : "",
                        description->inputs[i].label.name);
    error_format(error, ERROR_FAILED,
                 "the controller answered '%.*s', but should give one finite number for each "
                 "actuator (%.200s); other output belongs on standard error" FLUSH_HINT,
                 excerpt_length(line), line, text_string(&names));
    text_free(&names);
    return false;
}

static bool take_answer(UserProgram *program, const Sim *sim, Answer *answer, Error *error)
{
    const size_t count = controller_actuator_count(sim_controller(sim));
    if (!ARRAY_RESERVE(program->answer, program->answer_capacity, count))
        return error_no_memory(error);
    const char *line = program->received.data, *end = strchr(line, '\n');
    if (!end || scan_numbers(line, program->answer, count) != count)
        return refuse_answer(line, sim, error);
    if (end[1])
        return refuse_surplus(end + 1, error);
    text_clear(&program->received);
    program->is_asking = false;
    *answer = (Answer){program->answer, count};
    return true;
}

static void explain_exit(int status, Error *error)
{
    enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };
    const int code = WEXITSTATUS(status);
    if (WIFSIGNALED(status))
        error_format(error, ERROR_FAILED, "the controller was ended by signal %d (%s)" FLUSH_HINT,
                     WTERMSIG(status), strsignal(WTERMSIG(status)));
    else if (code == CANNOT_EXECUTE || code == NOT_FOUND)
        error_format(error, ERROR_FAILED,
                     "the controller exited with status %d: its command %s; a program in this "
                     "folder is run as ./NAME, and a script as python3 NAME or the like",
                     code, code == NOT_FOUND ? "was not found" : "cannot be executed");
    else
        error_format(error, ERROR_FAILED,
                     "the controller exited with status %d, without answering" FLUSH_HINT, code);
}

static void explain_silence(const UserProgram *program, Error *error)
{
    const char *cause = program->child.streams[STREAM_OUTPUT] < 0 ? "has closed its output"
                        : program->unsent.length > 0              ? "does not read its input"
                        : program->received.length > 0            ? "has not ended its line"
                                                                  : "has not answered";
    error_format(error, ERROR_FAILED, "the controller was silent for %s s, and %s" FLUSH_HINT,
                 number_text(program->options.max_silence).text, cause);
}

static bool has_line(const UserProgram *program)
{
    return program->received.length > MAX_ANSWER_BYTES ||
           strchr(text_string(&program->received), '\n');
}

static bool put_question(UserProgram *program, const Sim *sim, Error *error)
{
    size_t count;
    const double *row = sim_question(sim, &count);
    if (!program->child.shell) {
        text_clear(&program->unsent);
        text_clear(&program->received);
        if (!child_start(&program->child, program->options.command, error))
            return false;
        for (size_t i = 0; i < count; i++)
            csv_put_text(&program->unsent, sim_question_name(sim, i));
        csv_end_row(&program->unsent);
    }
    csv_put_numbers(&program->unsent, row, count);
    csv_end_row(&program->unsent);
    if (program->unsent.failed)
        return error_no_memory(error);
    program->is_asking = true;
    program->asked_at = clock_now();
    send_some(program);
    return true;
}

double program_silence(const UserProgram *program)
{
    return program && program->is_asking ? clock_now() - program->asked_at : 0;
}

static Reply await_answer(UserProgram *program, const Sim *sim, Answer *answer, Error *error)
{
    const double until = clock_now() + program->options.patience;
    do {
        /* An exit closes the output just before it can be seen. */
        if (program->child.streams[STREAM_OUTPUT] < 0)
            await_exit(program, program->options.patience);
        else
            exchange(program, until);
    } while (!has_line(program) && !program->child.has_exited && clock_now() < until);
    if (!has_line(program) && child_has_exited(&program->child))
        drain(program);
    if (has_line(program))
        return take_answer(program, sim, answer, error) ? REPLY_ANSWERED : REPLY_FAILED;
    if (program->received.failed)
        (void)error_no_memory(error);
    else if (program->child.has_exited)
        explain_exit(program->child.status, error);
    else if (program_silence(program) >= program->options.max_silence)
        explain_silence(program, error);
    else
        return REPLY_PENDING;
    return REPLY_FAILED;
}

static Reply ask(void *context, const Sim *sim, Answer *answer, Error *error)
{
    UserProgram *program = context;
    Reply reply = REPLY_FAILED;
    if (program->is_asking || put_question(program, sim, error))
        reply = await_answer(program, sim, answer, error);
    if (reply == REPLY_FAILED) {
        stop(program);
        text_clear(&program->received);
        error_format_time(error, sim_time(sim));
    }
    return reply;
}

static void start_over(void *context)
{
    stop(context);
}

Responder program_responder(UserProgram *program)
{
    return program ? (Responder){ask, start_over, program} : (Responder){0};
}

/* Parting words that are no answer, such as a summary, do no harm. */
bool program_finish(UserProgram *program, Error *error)
{
    if (!program)
        return true;
    const bool is_level = program->child.shell && !program->is_asking;
    stop(program);
    const char *rest = text_string(&program->received);
    return !is_level || scan_numbers(rest, NULL, 0) == 0 || refuse_surplus(rest, error);
}
