#include "trace/format.h"

#include <stdlib.h>
#include <string.h>

#include "base/percent.h"
#include "sim/sim.h"

const char *const trace_cause_words[] = {[CAUSE_START] = "start",
                                         [CAUSE_RESTART] = "restart",
                                         [CAUSE_LOAD] = "load",
                                         [CAUSE_REWIND] = "rewind",
                                         NULL};

const char *const trace_notice_words[] = {[NOTICE_IMPACT] = "impact", [NOTICE_REST] = "rest",
                                          [NOTICE_LEAVE] = "leave",   [NOTICE_STICK] = "stick",
                                          [NOTICE_SLIP] = "slip",     [NOTICE_GRIP] = "grip",
                                          [NOTICE_SLIDE] = "slide",   NULL};

const char *const trace_command_words[] = {[COMMAND_SET] = "set",
                                           [COMMAND_PLACE] = "place",
                                           [COMMAND_PUSH] = "push",
                                           [COMMAND_METHOD] = "method",
                                           [COMMAND_CONTROL] = "control",
                                           [COMMAND_HOLD] = "hold",
                                           NULL};

const char *const trace_channel_words[] = {"linear", "held", NULL};

int trace_word_find(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (!strcmp(words[i], word))
            return i;
    return -1;
}

void trace_escape(Text *text, const char *bytes, size_t length)
{
    const bool ends_in_space = length > 0 && bytes[length - 1] == ' ';
    percent_encode(text, bytes, length - ends_in_space, "\",;|");
    if (ends_in_space)
        percent_encode(text, " ", 1, " ");
}
