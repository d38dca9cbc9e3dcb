/* The spelling of a command's words, and of the text that `|` lines attach to it. */
#pragma once

#include "core/base/buffer.h"

typedef enum WordEnd { WORD_TAKEN, WORD_NONE, WORD_UNCLOSED } WordEnd;

/* Takes the next word off `rest` and appends what it means. A word that starts with `"` is a string
 * with the escapes \" \\ \n \r \t and \xNN; a quote inside a word, as in @"a b"/%0, stays in it.
 * One that starts with `'` runs to the next `'`, without escapes.
 * A word that starts with `#` ends the line. */
WordEnd word_take(Span *rest, Buffer *word);
/* What a word processor or a web page has put into `line` that looks like syntax and is none, with
 * advice; or NULL. A curly quote inside straight ones is meant. */
const char *line_typography_fault(Span line);
/* Whether `text` is one line of UTF-8 with no control character but tab. */
bool text_is_plain(Span text);
/* Appends what word_take reads back as `word`: in quotes only if it needs them. */
void word_print(Buffer *out, Span word);

/* Appends `text` as `|` lines, which survive a change of line ends and the loss of last spaces. */
void attachment_print(Buffer *out, Span text);
/* Appends the bytes that one such line, without its line end, stands for. False if it is bad. */
bool attachment_take(Span line, Buffer *text);
