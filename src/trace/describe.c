#include "trace/describe.h"

#include <string.h>

#include "base/number.h"
#include "base/utf8.h"

enum { SHOWN_DIGITS = 4 };

static void describe_opening(Text *text, const Opening *opening)
{
    text_append(text, trace_cause_words[opening->cause]);
    if (opening->cause == CAUSE_REWIND)
        text_format(text, " to t = %s", number_fixed(opening->checkpoint.time, 2).text);
    else if (opening->cause != CAUSE_RESTART)
        text_format(text, " %s", opening->model_name);
}

static void describe_values(Text *text, const Command *command, const Description *description)
{
    const char *separator = " ";
    for (size_t i = 0; i < command->value_count && i < description->coordinate_count; i++) {
        if (command->kind == COMMAND_PUSH && command->values[i] == 0)
            continue;
        text_format(text, "%s%s %s %s", separator, description->variables[i].label.name,
                    command->kind == COMMAND_PUSH ? "by" : "at",
                    number_rounded(command->values[i], SHOWN_DIGITS).text);
        separator = ", ";
    }
}

static void describe_command(Text *text, const RecordedCommand *recorded,
                             const Description *description)
{
    const Command *command = &recorded->command;
    text_append(text, trace_command_words[command->kind]);
    if (command->kind == COMMAND_SET && command->text)
        text_format(text, " %s = %s", command->name, command->text);
    else if (command->kind == COMMAND_SET)
        text_format(text, " %s to its default", command->name);
    else if (command->kind == COMMAND_METHOD)
        text_format(text, " %s", recorded->method.asked);
    else if (command->kind == COMMAND_CONTROL)
        text_append(text, recorded->controller ? " on" : " off");
    else
        describe_values(text, command, description);
}

static void describe_notice(Text *text, const Notice *notice, const Description *description)
{
    const bool is_friction = notice->kind == NOTICE_STICK || notice->kind == NOTICE_SLIP;
    text_append(text, trace_notice_words[notice->kind]);
    if (is_friction && notice->index < description->friction_count)
        text_format(
            text, ": %s",
            description->variables[description->frictions[notice->index].coordinate].label.name);
    else if (!is_friction && notice->index < description->contact_count)
        text_format(text, ": %s", description->contacts[notice->index].label.name);
}

void trace_describe(Text *text, const TraceReader *reader, TraceItem item, const Model *model)
{
    text_clear(text);
    if (item == ITEM_OPENING)
        describe_opening(text, &reader->opening);
    else if (item == ITEM_COMMAND)
        describe_command(text, &reader->command, &model->description);
    else
        describe_notice(text, &reader->notice, &model->description);
    if (!text->data)
        return;
    utf8_make_printable(text->data);
    text->data[strcspn(text->data, "\n")] = '\0';
}
