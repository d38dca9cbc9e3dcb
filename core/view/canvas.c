#include "core/view/canvas.h"

#include <langinfo.h>
#include <wchar.h>

enum { TAB_WIDTH = 4 };

static const Cell blank = {' ', INK_PLAIN};

int canvas_row_width(const Canvas *canvas, int y)
{
    return y >= 0 && y < canvas_height(canvas) ? (int)canvas->rows.at[y].count : 0;
}

int canvas_width(const Canvas *canvas)
{
    int width = 0;
    for (int y = 0; y < canvas_height(canvas); y++)
        width = int_max(width, canvas_row_width(canvas, y));
    return width;
}

Cell canvas_cell(const Canvas *canvas, int x, int y)
{
    return x >= 0 && x < canvas_row_width(canvas, y) ? canvas->rows.at[y].at[x] : blank;
}

static CanvasRow *reach_row(Canvas *canvas, int y)
{
    while (canvas_height(canvas) <= y)
        VEC_PUSH(canvas->rows, (CanvasRow){0});
    return &canvas->rows.at[y];
}

void canvas_put(Canvas *canvas, int x, int y, char32_t glyph, Style style)
{
    if (x < 0 || y < 0)
        return;
    CanvasRow *row = reach_row(canvas, y);
    while (row->count <= (size_t)x)
        VEC_PUSH(*row, blank);
    row->at[x] = (Cell){glyph, style};
}

void canvas_fill(Canvas *canvas, Rect area, char32_t glyph, Style style)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            canvas_put(canvas, x, y, glyph, style);
}

void canvas_emphasise(Canvas *canvas, Rect area, Style emphasis)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            const Cell cell = canvas_cell(canvas, x, y);
            canvas_put(canvas, x, y, cell.glyph, cell.style | emphasis);
        }
}

void canvas_select(Canvas *canvas, Rect area)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            canvas_put(canvas, x, y, canvas_cell(canvas, x, y).glyph, STYLE_REVERSE);
}

int canvas_find(const Canvas *canvas, int x, int y, const Canvas *wanted)
{
    const int length = canvas_row_width(wanted, 0);
    for (; length && x + length <= canvas_row_width(canvas, y); x++) {
        int same = 0;
        while (same < length &&
               canvas_cell(canvas, x + same, y).glyph == canvas_cell(wanted, same, 0).glyph)
            same++;
        if (same == length)
            return x;
    }
    return -1;
}

void canvas_move(Canvas *canvas, int x, int y)
{
    canvas->x = x;
    canvas->y = y;
}

/* `text` is inert, so its sequences are whole. */
static char32_t take_glyph(Span *text)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    const size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    char32_t glyph = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++)
        glyph = glyph << 6 | (bytes[i] & 0x3FU);
    *text = span_after(*text, length);
    return glyph < ' ' && length > 1 ? '?' : glyph;
}

static int glyph_width(char32_t glyph)
{
    return glyph == '\t' ? TAB_WIDTH : glyph >= 0x80 && wcwidth((wchar_t)glyph) == 2 ? 2 : 1;
}

static void write_glyph(Canvas *canvas, Style style, char32_t glyph)
{
    if (glyph == '\n') {
        reach_row(canvas, int_max(canvas->y, 0));
        canvas_move(canvas, 0, canvas->y + 1);
        return;
    }
    const int width = glyph_width(glyph);
    for (int i = 0; i < width; i++)
        canvas_put(canvas, canvas->x++, canvas->y,
                   glyph == '\t' ? ' '
                   : i           ? GLYPH_COVERED
                                 : glyph,
                   style);
}

/* `text` itself where it is plain ASCII, as nearly all is; else an inert copy in `room`. */
static Span inert(Span text, Buffer *room)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] < ' ' || text.data[i] > '~') {
            buffer_add_inert(room, text);
            return buffer_span(room);
        }
    return text;
}

void canvas_write(Canvas *canvas, Style style, Span text)
{
    Buffer room = {0};
    for (Span rest = inert(text, &room); rest.length;)
        write_glyph(canvas, style, take_glyph(&rest));
    buffer_free(&room);
}

int text_width(Span text)
{
    Buffer room = {0};
    int width = 0;
    for (Span rest = inert(text, &room); rest.length;)
        width += glyph_width(take_glyph(&rest));
    buffer_free(&room);
    return width;
}

void canvas_text(Canvas *canvas, Style style, const char *text)
{
    canvas_write(canvas, style, span_of(text));
}

void canvas_printf(Canvas *canvas, Style style, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    canvas_write(canvas, style, buffer_span(&text));
    buffer_free(&text);
}

static Span first_word(Span text)
{
    size_t length = 0;
    while (length < text.length && text.data[length] != ' ' && text.data[length] != '\n')
        length++;
    return (Span){text.data, length};
}

void canvas_wrap(Canvas *canvas, Style style, Span text, int indent, int width)
{
    Buffer room = {0};
    bool starts = true;
    for (Span rest = inert(text, &room); rest.length;) {
        const int needed = starts ? text_width(first_word(rest)) : 1;
        const char32_t glyph = take_glyph(&rest);
        starts = glyph == ' ' || glyph == '\n';
        if (!starts && canvas->x > indent && canvas->x + needed > width)
            canvas_move(canvas, indent, canvas->y + 1);
        if (glyph != ' ' || canvas->x < width)
            write_glyph(canvas, style, glyph);
        if (glyph == '\n' && rest.length)
            canvas->x = indent;
    }
    buffer_free(&room);
}

void canvas_append(Canvas *canvas, const Canvas *source)
{
    for (int y = 0; y < canvas_height(source); y++) {
        const Rect row = {canvas->x, canvas->y + y, canvas_row_width(source, y), 1};
        reach_row(canvas, row.y);
        canvas_copy(canvas, row, source, 0, y);
    }
    canvas_move(canvas, 0, canvas->y + canvas_height(source));
}

void canvas_copy(Canvas *canvas, Rect area, const Canvas *source, int x, int y)
{
    for (int row = 0; row < area.height; row++)
        for (int column = 0; column < area.width; column++) {
            const Cell cell = canvas_cell(source, x + column, y + row);
            const bool halved =
                (column == 0 && cell.glyph == GLYPH_COVERED) ||
                (column == area.width - 1 &&
                 canvas_cell(source, x + column + 1, y + row).glyph == GLYPH_COVERED);
            canvas_put(canvas, area.x + column, area.y + row, halved ? ' ' : cell.glyph,
                       cell.style);
        }
}

void canvas_fold(Canvas *canvas, const Canvas *source, int y, int indent, int width)
{
    const int end = canvas_row_width(source, y);
    int from = 0;
    do {
        const int room = int_min(int_max(width - canvas->x, 1), end - from);
        int count = room;
        while (from + room < end && count > room / 2 &&
               canvas_cell(source, from + count - 1, y).glyph != ' ')
            count--;
        count = count > room / 2 ? count : room;
        reach_row(canvas, canvas->y);
        canvas_copy(canvas, (Rect){canvas->x, canvas->y, count, 1}, source, from, y);
        from += count;
        canvas_move(canvas, from < end ? indent : 0, canvas->y + 1);
    } while (from < end);
}

void canvas_clip_row(Canvas *canvas, int y, int width)
{
    if (width < 1 || canvas_row_width(canvas, y) <= width)
        return;
    if (canvas_cell(canvas, width - 1, y).glyph == GLYPH_COVERED)
        canvas_put(canvas, width - 2, y, ' ', INK_PLAIN);
    canvas_put(canvas, width - 1, y, U'…', INK_FAINT);
    canvas->rows.at[y].count = (size_t)width;
}

char32_t glyph_in_ascii(char32_t glyph)
{
    static const char32_t *const groups[] = {
        U"-─╌−·", U"|│╎║", U"=═━",    U"#┃┏┓┗┛█", U"+┌┐└┘├┤┬┴┼╔╗╚╝╤╧┯┷",
        U".╭╮",   U"'╰╯",  U"\\╲",    U"/╱",      U"*◆",
        U"@●",    U"o○",   U">▸→»›",  U"<←«‹",    U"^↑",
        U"v↓▼",   U"~…±",  U"x✗",     U"y✓",      U"_▁",
        U":▃▏▎▍", U"o▅",   U"#▇▌▋▊▉",
    };
    for (size_t i = 0; glyph >= 0x80 && i < COUNT_OF(groups); i++)
        for (const char32_t *member = groups[i] + 1; *member; member++)
            if (*member == glyph)
                return groups[i][0];
    return glyph;
}

Charset charset_of_locale(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? CHARSET_UTF8 : CHARSET_ASCII;
}

static void print_glyph(Buffer *out, char32_t glyph)
{
    const int extra = glyph < 0x80 ? 0 : glyph < 0x800 ? 1 : glyph < 0x10000 ? 2 : 3;
    buffer_add_char(out, (char)(extra ? 0xFF80U >> extra | glyph >> 6 * extra : glyph));
    for (int i = extra; i-- > 0;)
        buffer_add_char(out, (char)(0x80 | (glyph >> 6 * i & 0x3F)));
}

void canvas_print(Buffer *out, const Canvas *canvas, Charset charset)
{
    for (int y = 0; y < canvas_height(canvas); y++) {
        int width = canvas_row_width(canvas, y);
        while (width && canvas_cell(canvas, width - 1, y).glyph == ' ')
            width--;
        for (int x = 0; x < width; x++) {
            const char32_t glyph = canvas_cell(canvas, x, y).glyph;
            if (glyph != GLYPH_COVERED)
                print_glyph(out, charset == CHARSET_ASCII ? glyph_in_ascii(glyph) : glyph);
        }
        buffer_add_char(out, '\n');
    }
}

void canvas_free(Canvas *canvas)
{
    for (size_t i = 0; i < canvas->rows.count; i++)
        VEC_FREE(canvas->rows.at[i]);
    VEC_FREE(canvas->rows);
    canvas_move(canvas, 0, 0);
}
