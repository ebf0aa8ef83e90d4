#include "contact/row.h"

static const RowTraits traits[ROW_KINDS] = {
    [ROW_CONTACT] = {"contact", ROW_FREE, ROW_HOLDS, GUARD_CONTACT, GUARD_CONTACT},
    [ROW_SLIP] = {"contact", ROW_HOLDS, ROW_LEANS, GUARD_CONE, GUARD_JAM},
    [ROW_FRICTION] = {"friction on", ROW_HOLDS, ROW_SLIDES_BACKWARDS, GUARD_FORWARDS, GUARD_UNIQUE},
};

size_t slip_width(const Description *description)
{
    size_t width = 0;
    for (size_t i = 0; i < description->contact_count && width < 2; i++)
        if (description->contacts[i].slip.size > width)
            width = description->contacts[i].slip.size;
    return width;
}

/* `width` is the slip_width, which takes a pass over the contacts. */
static size_t count_of(const Description *description, size_t width, RowKind kind)
{
    if (kind == ROW_FRICTION)
        return description->friction_count;
    return description->contact_count * (kind == ROW_SLIP ? width : 1);
}

static size_t guards_each(RowKind kind)
{
    return traits[kind].last_guard - traits[kind].first_guard + 1;
}

static size_t count_before(const Description *description, size_t width, RowKind kind,
                           bool of_guards)
{
    size_t count = 0;
    for (RowKind earlier = ROW_CONTACT; earlier < kind; earlier++)
        count += count_of(description, width, earlier) * (of_guards ? guards_each(earlier) : 1);
    return count;
}

size_t rows_before(const Description *description, RowKind kind)
{
    return count_before(description, slip_width(description), kind, false);
}

size_t guards_before(const Description *description, RowKind kind)
{
    return count_before(description, slip_width(description), kind, true);
}

static ConstraintRow make_row(const Description *description, size_t width, RowKind kind,
                              size_t index)
{
    ConstraintRow row = {.kind = kind,
                         .traits = &traits[kind],
                         .number = count_before(description, width, kind, false) + index,
                         .index = index,
                         .guards = count_before(description, width, kind, true) +
                                   index * guards_each(kind)};
    row.partner = row.number;
    if (kind != ROW_FRICTION) {
        row.contact = kind == ROW_SLIP && width == 2 ? index / 2 : index;
        row.name = description->contacts[row.contact].label.name;
        if (kind == ROW_SLIP && description->contacts[row.contact].slip.size == 2)
            row.partner = index % 2 ? row.number - 1 : row.number + 1;
    } else {
        row.coordinate = description->frictions[index].coordinate;
        row.name = description->variables[row.coordinate].label.name;
    }
    return row;
}

ConstraintRow row_of_kind(const Description *description, RowKind kind, size_t index)
{
    return make_row(description, slip_width(description), kind, index);
}

ConstraintRow row_at(const Description *description, size_t number)
{
    const size_t width = slip_width(description);
    RowKind kind = ROW_CONTACT;
    for (; kind + 1 < ROW_KINDS && number >= count_of(description, width, kind); kind++)
        number -= count_of(description, width, kind);
    return make_row(description, width, kind, number);
}

Guard guard_at(const Description *description, size_t number)
{
    const size_t width = slip_width(description);
    for (RowKind kind = ROW_CONTACT; kind < ROW_KINDS; kind++) {
        const size_t each = guards_each(kind), count = count_of(description, width, kind) * each;
        if (number < count)
            return (Guard){(GuardKind)(traits[kind].first_guard + number % each),
                           make_row(description, width, kind, number / each)};
        number -= count;
    }
    return (Guard){.kind = GUARD_NONE};
}
