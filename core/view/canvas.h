/* A sheet of styled cells that grows as it is drawn on. Every drawing is made on one, and is then
 * printed as plain text or copied to the screen. Zero-initialise it; its owner calls canvas_free.
 * Whatever text is written, no cell ever holds a control character. */
#pragma once

#include <uchar.h>

#include "core/base/buffer.h"

/* One ink and any emphases. An ink says what a thing is; the terminal chooses its colour. */
typedef uint16_t Style;

enum {
    INK_PLAIN,
    INK_FAINT,
    INK_ACCENT,
    INK_VALUE,
    INK_TYPE,
    INK_LITERAL,
    INK_TRANSPOSE,
    INK_MATCH,
    INK_ADDED,
    INK_REMOVED,
    INK_WARNING,
    INK_AXIS,
    AXIS_INKS = 8,
    INK_COUNT = INK_AXIS + AXIS_INKS,
    INK_MASK = 0xFF,
    STYLE_BOLD = 0x100,
    STYLE_UNDERLINE = 0x200,
    STYLE_REVERSE = 0x400,
    STYLE_FOLLOWED_AXIS = INK_MATCH | STYLE_BOLD | STYLE_REVERSE,
};

/* The right half of a double-width character. */
enum { GLYPH_COVERED = 1 };

typedef struct Cell {
    char32_t glyph;
    Style style;
} Cell;

typedef struct Rect {
    int x, y, width, height;
} Rect;

typedef VEC(Cell) CanvasRow;

typedef struct Canvas {
    VEC(CanvasRow) rows;
    int x, y; /* the pen */
} Canvas;

/* Under CHARSET_ASCII, lines, arrows and marks become their nearest ASCII character. */
typedef enum Charset { CHARSET_UTF8, CHARSET_ASCII } Charset;

static inline int int_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int int_max(int a, int b)
{
    return a > b ? a : b;
}

/* `low` wins when the range is empty. */
static inline int int_clamp(int value, int low, int high)
{
    return int_max(low, int_min(value, high));
}

static inline bool rect_holds(Rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static inline int canvas_height(const Canvas *canvas)
{
    return (int)canvas->rows.count;
}

int canvas_row_width(const Canvas *canvas, int y);
int canvas_width(const Canvas *canvas);
/* A space where nothing is drawn. */
Cell canvas_cell(const Canvas *canvas, int x, int y);
/* Does nothing at a negative place. */
void canvas_put(Canvas *canvas, int x, int y, char32_t glyph, Style style);
void canvas_fill(Canvas *canvas, Rect area, char32_t glyph, Style style);
/* Adds emphases to the cells of `area`. */
void canvas_emphasise(Canvas *canvas, Rect area, Style emphasis);
/* Makes `area` one plain reversed bar. */
void canvas_select(Canvas *canvas, Rect area);
/* The first column from `x` on at which row `y` has the glyphs of `wanted`'s first row, or -1. */
int canvas_find(const Canvas *canvas, int x, int y, const Canvas *wanted);

/* These write at the pen and move it. A line feed takes it to the start of the next row. */
void canvas_move(Canvas *canvas, int x, int y);
void canvas_write(Canvas *canvas, Style style, Span text);
void canvas_text(Canvas *canvas, Style style, const char *text);
PRINTF_LIKE(3, 4) void canvas_printf(Canvas *canvas, Style style, const char *format, ...);
/* Breaks between words before column `width`, and goes on at column `indent`. */
void canvas_wrap(Canvas *canvas, Style style, Span text, int indent, int width);
/* Copies all of `source`, and leaves the pen at the start of the row below it. */
void canvas_append(Canvas *canvas, const Canvas *source);
/* Fills `area` with the part of `source` whose top left corner is (x, y). */
void canvas_copy(Canvas *canvas, Rect area, const Canvas *source, int x, int y);
/* Copies row `y` of `source` as whole rows from the pen on, breaking after spaces where it can.
 * Those after the first start at column `indent`, and none passes column `width`. */
void canvas_fold(Canvas *canvas, const Canvas *source, int y, int indent, int width);
/* Cuts a row that is longer than `width`, and ends it with an ellipsis. */
void canvas_clip_row(Canvas *canvas, int y, int width);

/* The cells that canvas_write takes for one line of text. */
int text_width(Span text);
/* The ASCII stand-in for a drawing character; any other comes back as it is. */
char32_t glyph_in_ascii(char32_t glyph);
/* What the C library's current locale can show. */
Charset charset_of_locale(void);
/* One line for each row, without styles or trailing spaces. */
void canvas_print(Buffer *out, const Canvas *canvas, Charset charset);
void canvas_free(Canvas *canvas);
