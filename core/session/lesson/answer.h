/* A lesson's question, and the judging of an answer to it. Answers are compared word by word, so
 * brackets, commas, spaces and case make no difference. */
#pragma once

#include "core/session/script/script.h"

/* A wrong answer that the teacher foresaw; an empty one stands for all others. */
typedef struct Mistake {
    Span answer;
    const char *remark;
} Mistake;

typedef struct Question {
    const char *text;
    Span answers; /* one a line; any of them is right */
    VEC(Mistake) mistakes;
    Script when;  /* it waits until these expectations hold */
    Span allowed; /* the commands that may be used to find the answer, one a line */
    size_t line;
} Question;

/* Whether the text has anything to compare. */
bool answer_has_words(Span answer);
bool answer_is_right(const Question *question, Span answer);
/* Appends what a wrong answer got wrong. */
void answer_explain(Buffer *out, const Question *question, Span answer);
