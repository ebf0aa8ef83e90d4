#include "trace/format.h"

#include <stdlib.h>
#include <string.h>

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

static const char hex_digits[] = "0123456789ABCDEF";

int trace_word_find(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (!strcmp(words[i], word))
            return i;
    return -1;
}

void trace_escape(Text *text, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        const bool is_plain =
            byte == ' ' ? i + 1 < length : byte > ' ' && byte <= '~' && !strchr("%\",;|", byte);
        const char escape[] = {'%', hex_digits[byte / 16], hex_digits[byte % 16]};
        text_append_span(text, is_plain ? &bytes[i] : escape, is_plain ? 1 : sizeof escape);
    }
}

bool trace_unescape(Text *text, const char *escaped)
{
    for (;;) {
        const size_t plain = strcspn(escaped, "%");
        text_append_span(text, escaped, plain);
        escaped += plain;
        if (!*escaped)
            return true;
        if (strspn(escaped + 1, hex_digits) < 2)
            return false;
        const char byte = (char)strtol((const char[]){escaped[1], escaped[2], '\0'}, NULL, 16);
        text_append_span(text, &byte, 1);
        escaped += 3;
    }
}
