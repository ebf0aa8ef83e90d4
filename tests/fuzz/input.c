/* Bytes from a terminal, cut into reads at arbitrary places and times. Whatever came before, the
 * keyboard must work again after a pause. */
#include <stdlib.h>

#include "term/decoder.h"
#include "tui/prompt.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_events(const Events *events, Prompt *prompt)
{
    if (events->count > MAX_EVENTS)
        abort();
    for (size_t i = 0; i < events->count; i++) {
        const Event *event = &events->items[i];
        if (event->kind == EVENT_PASTED && !key_is_character(event->key))
            abort();
        if (event->kind == EVENT_KEY || event->kind == EVENT_PASTED)
            prompt_edit(prompt, event->key);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Decoder *decoder;
    static Events events;
    static double now;
    Error error;
    if (!decoder && !(decoder = decoder_create(&error)))
        abort();
    Prompt prompt;
    prompt_open(&prompt, "1", true);

    /* Each read starts with a byte that gives its length and the delay before it. */
    for (size_t at = 0; at < size;) {
        uint8_t header = data[at++];
        size_t length = (size_t)(header >> 2) * (header >> 2) % (DECODER_MAX_BYTES + 1);
        length = length < size - at ? length : size - at;
        now += (header & 3) * (header & 3) * 0.06;
        decoder_read(decoder, (const char *)data + at, length, now, &events);
        check_events(&events, &prompt);
        at += length;
    }

    decoder_read(decoder, "", 0, now += 2, &events);
    decoder_read(decoder, "q", 1, now += 2, &events);
    if (events.count != 1 || events.items[0].kind != EVENT_KEY || events.items[0].key != 'q')
        abort();
    return 0;
}
