/* usage: screenshot WIDTH HEIGHT KEYS TEXT FILE
 * Opens FILE on the screen, types KEYS, waits for TEXT, and prints the screen as SVG. */
#include <locale.h>
#include <stdio.h>
#include <wchar.h>

#include "tests/support/tty.h"

enum {
    CELL_WIDTH = 9,
    CELL_HEIGHT = 17,
    FONT_SIZE = 15,
    BASELINE = 13,
    PADDING = 8,
    LONGEST_WORD = 24
};
enum { BACKGROUND = 0xFFFFFF, FOREGROUND = 0x1F2328 };

typedef struct Look {
    unsigned ink, paper;
    bool bold, underlined;
} Look;

static Look look_at(const Tty *tty, int x, int y)
{
    VTermScreenCell cell = tty_cell(tty, (TtyPlace){x, y});
    unsigned ink = FOREGROUND;
    if (VTERM_COLOR_IS_INDEXED(&cell.fg)) {
        /* xterm's colour cube and grey ramp; libvterm's own are lighter. */
        const unsigned index = cell.fg.indexed.idx - 16U;
        const unsigned levels[] = {0, 0x5F, 0x87, 0xAF, 0xD7, 0xFF};
        ink = index < 216
                  ? levels[index / 36] << 16 | levels[index / 6 % 6] << 8 | levels[index % 6]
                  : (8 + 10 * (index - 216)) * 0x010101;
    }
    return (Look){cell.attrs.reverse ? BACKGROUND : ink, cell.attrs.reverse ? ink : BACKGROUND,
                  cell.attrs.bold, cell.attrs.underline};
}

static bool same_look(Look a, Look b)
{
    return a.ink == b.ink && a.paper == b.paper && a.bold == b.bold && a.underlined == b.underlined;
}

static wint_t glyph_at(const Tty *tty, int x, int y)
{
    const uint32_t glyph = tty_cell(tty, (TtyPlace){x, y}).chars[0];
    return glyph && glyph != UINT32_MAX ? glyph : ' ';
}

/* Each word has its own place and length, so that the columns hold in any font. */
static void print_word(const Tty *tty, int from, int to, int y)
{
    const Look look = look_at(tty, from, y);
    printf("<text x='%d' y='%d' textLength='%d' fill='#%06x'%s%s>", from * CELL_WIDTH,
           y * CELL_HEIGHT + BASELINE, (to - from) * CELL_WIDTH, look.ink,
           look.bold ? " font-weight='bold'" : "",
           look.underlined ? " text-decoration='underline'" : "");
    for (int x = from; x < to; x++) {
        const wint_t glyph = glyph_at(tty, x, y);
        printf(glyph == '<' || glyph == '>' || glyph == '&' ? "&#%u;" : "%lc", glyph);
    }
    fputs("</text>", stdout);
}

static void print_run(const Tty *tty, int from, int to, int y)
{
    const Look look = look_at(tty, from, y);
    if (look.paper != BACKGROUND)
        printf("<rect x='%d' y='%d' width='%d' height='%d' fill='#%06x'/>", from * CELL_WIDTH,
               y * CELL_HEIGHT, (to - from) * CELL_WIDTH, CELL_HEIGHT, look.paper);
    for (int end = from; from < to; from = ++end) {
        while (end < to && end - from < LONGEST_WORD && glyph_at(tty, end, y) != ' ')
            end++;
        if (end > from)
            print_word(tty, from, end, y);
        end -= end - from == LONGEST_WORD;
    }
}

static void print_picture(const Tty *tty)
{
    const int width = tty->width * CELL_WIDTH + 2 * PADDING;
    const int height = tty->height * CELL_HEIGHT + 2 * PADDING;
    printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
           "font-family='DejaVu Sans Mono, Menlo, Consolas, monospace' font-size='%d'>\n"
           "<rect width='%d' height='%d' rx='6' fill='#%06x'/>\n<g transform='translate(%d %d)'>\n",
           width, height, width, height, FONT_SIZE, width, height, BACKGROUND, PADDING, PADDING);
    for (int y = 0; y < tty->height; y++) {
        for (int from = 0, to = 0; from < tty->width; from = to) {
            while (to < tty->width && same_look(look_at(tty, from, y), look_at(tty, to, y)))
                to++;
            print_run(tty, from, to, y);
        }
        putchar('\n');
    }
    puts("</g>\n</svg>");
}

int main(int argc, char **argv)
{
    enum { WIDTH = 1, HEIGHT, KEYS, TEXT, MODULE, WORD_COUNT };
    int64_t width = 0, height = 0;
    if (argc != WORD_COUNT || !span_to_int(span_of(argv[WIDTH]), &width) ||
        !span_to_int(span_of(argv[HEIGHT]), &height) || !setlocale(LC_CTYPE, "C.UTF-8")) {
        fputs("usage: screenshot WIDTH HEIGHT KEYS TEXT FILE\n", stderr);
        return 2;
    }
    Folder folder = folder_create();
    Tty *tty = TTY_START(&folder, (int)width, (int)height, .arguments = WORDS(argv[MODULE]));
    assert_shows(tty, "step 0");
    tty_type(tty, argv[KEYS]);
    assert_shows(tty, argv[TEXT]);
    print_picture(tty);
    tty_type(tty, "qq");
    const int status = tty_finish(tty);
    folder_remove(&folder);
    return status;
}
