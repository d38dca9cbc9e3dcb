#include "tui/screen/dialogs/axis_choice.h"

#include "core/ir/names.h"
#include "core/ir/value_address.h"
#include "core/ops/flow/axis_labels.h"
#include "tui/screen/dialogs/run.h"
#include "tui/screen/state/cursor.h"
#include "tui/screen/state/followed_axis.h"
#include "tui/screen/state/message.h"

enum { MOST_OF_A_KIND = 6, MOST_INPUTS = 3, NAME_COLUMNS = 10 };

typedef struct Choices {
    Popup popup;
    VEC(const Value *) values;
} Choices;

/* Returns whether it has an axis to pick. */
static bool offer(Choices *choices, const char *role, const Value *value)
{
    int axis = 0;
    if (!value->name || !value_find_axis(value, 0, &axis))
        return false;
    for (size_t i = 0; i < choices->values.count; i++)
        if (choices->values.at[i] == value)
            return true;
    Canvas *rows = &choices->popup.rows;
    canvas_printf(rows, INK_FAINT, "%-8s", role);
    canvas_printf(rows, INK_VALUE, "%-*s", NAME_COLUMNS, value_text(value).text);
    for (axis = 0; axis < value->type->rank; axis++) {
        const int64_t extent = value->type->extents[axis];
        canvas_printf(rows, INK_ACCENT | STYLE_BOLD, " %d", axis);
        if (extent == DYNAMIC_EXTENT)
            canvas_text(rows, INK_TYPE, ": ?    ");
        else
            canvas_printf(rows, INK_TYPE, ": %-5lld", (long long)extent);
    }
    popup_end_row(&choices->popup, (int)choices->values.count);
    VEC_PUSH(choices->values, value);
    return true;
}

static void offer_values(Choices *choices, const Op *op)
{
    for (size_t i = 0; i < op->result_count && i < MOST_OF_A_KIND; i++)
        offer(choices, "result", &op->results[i]);
    for (size_t i = 0; i < op->operand_count && i < MOST_OF_A_KIND; i++)
        if (!op_is_known(op) || !op_operand_holds_numbers(op, i))
            offer(choices, "operand", op_operand(op, i));
    const Scope *scope = op_scope(op);
    const Block *entry = scope->function ? scope->body->first : NULL;
    for (size_t i = 0, offered = 0; entry && i < entry->argument_count && offered < MOST_INPUTS;
         i++)
        offered += offer(choices, "input", entry->arguments[i]);
}

/* The cursor goes to the value, unless it is there. */
static void follow(Screen *screen, const Value *value, int axis)
{
    Buffer address = {0};
    value_address_print(&address, value);
    const Status status = screen_command(screen, "axis %s %d", buffer_text(&address), axis);
    if (status == STATUS_OK && !followed_axis_touches(screen, screen->cursor)) {
        cursor_set(screen, op_scope(screen->cursor)->function);
        cursor_seek(screen, 1, followed_axis_touches);
    }
    buffer_free(&address);
}

void axis_choose(Screen *screen)
{
    Choices choices = {
        .popup = {.title = "Follow an axis", .hint = "0-9 that axis of the selected value"}};
    if (screen->cursor)
        offer_values(&choices, screen->cursor);
    int key = INPUT_ENTER;
    while (choices.values.count && key == INPUT_ENTER)
        key = popup_run(&screen->terminal, &choices.popup, "0123456789");
    if (!choices.values.count)
        screen_say(screen, "no value here has an axis; :axis ADDR N follows any");
    else if (key)
        follow(screen, choices.values.at[choices.popup.item], key - '0');
    popup_free(&choices.popup);
    VEC_FREE(choices.values);
}
