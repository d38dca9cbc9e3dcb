/* One run of a command: what its handler gets, and what all handlers share. */
#pragma once

#include "core/session/session.h"
#include "core/view/canvas.h"

enum { MAX_ARGUMENTS = 4 };

/* Where commands write whole lines. The two may be one buffer. The text holds the file's bytes, so
 * it goes through buffer_add_inert on its way to a terminal. */
typedef struct Output {
    Buffer *out; /* results */
    Buffer *err; /* errors, and reports such as that of `run` */
    /* After each command of a script; may be NULL. */
    void (*flush)(const struct Output *output, Span command, Status status);
    Canvas *drawing; /* takes drawings with their styles; if NULL they go to `out` as text */
    int width;       /* that drawings should fit, or 0 */
} Output;

/* A command as given. For one that was typed, set only `text`. */
typedef struct CommandLine {
    Span text;
    Span attachment;        /* what its `|` lines hold; `data` is NULL without any */
    size_t attachment_line; /* the number of the first of them */
    const char *script;     /* the path of its script or lesson, or NULL */
} CommandLine;

/* What a handler gets. The number of words is already checked against its row. */
typedef struct Call {
    Session *session;
    const CommandLine *line;
    const Output *output;
    Buffer *out, *err;         /* those of `output` */
    Span words[MAX_ARGUMENTS]; /* unquoted, and each followed by a NUL */
    size_t count;
    Arena arena; /* freed after the call */
} Call;

/* For handlers. Those that can fail have written the error by then; return STATUS_NO for a missing
 * op or step, and STATUS_BAD_INPUT for an unknown pattern or a bad number. */

/* Writes "error: ..." and a line end to call->err, and returns `status`. */
PRINTF_LIKE(3, 4) Status call_fail(Call *call, Status status, const char *format, ...);
/* The same with the text of `cause`, which it frees. */
Status call_fail_with(Call *call, Status status, Buffer *cause);
Op *call_op(Call *call, size_t word);
const Pattern *call_pattern(Call *call, size_t word);
/* The first two words, as PATTERN ADDR. */
Status call_candidate(Call *call, Candidate *candidate);
Step *call_step(Call *call, size_t word);
/* A whole number of at least `least`. If the word is not given, `*value` stays as it is. */
bool call_number(Call *call, size_t word, int64_t least, int64_t *value);
/* The path that the word means: in a script it is relative to the script. The call owns it. */
const char *call_path(Call *call, size_t word);
/* Writes a module to the file that the first word names, if safe_write.h allows it; "-" is
 * call->out. */
Status call_write_module(Call *call, Span contents);
/* The same for a text that is no module, so it may not replace the open one. */
Status call_export(Call *call, Span contents);
/* The module on the command's `|` lines, under the name `path`. The caller frees it. */
Module *call_attached_module(Call *call, const char *path);
/* Makes a step whose module is the command's attachment. */
Status call_replace_module(Call *call, Span label);
/* Puts out a drawing, and frees it. */
void call_show(Call *call, Canvas *drawing);
