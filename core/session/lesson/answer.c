#include "core/session/lesson/answer.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/permutation.h"

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || (unsigned char)c >= 0x80;
}

static bool starts_word(Span text)
{
    return is_in_word(text.data[0]) ||
           (text.data[0] == '-' && text.length > 1 && isdigit((unsigned char)text.data[1]));
}

static bool take_word(Span *rest, Span *word)
{
    while (rest->length && !starts_word(*rest))
        *rest = span_after(*rest, 1);
    *word = (Span){rest->data, rest->length > 0};
    while (word->length < rest->length && is_in_word(rest->data[word->length]))
        word->length++;
    *rest = span_after(*rest, word->length);
    return word->length > 0;
}

static size_t count_words(Span text)
{
    size_t count = 0;
    for (Span word; take_word(&text, &word);)
        count++;
    return count;
}

/* The place of the first word of `given` that is not that of `wanted`, from 1; 0 if all agree. */
static size_t first_difference(Span given, Span wanted, Span *word)
{
    Span other;
    for (size_t place = 1;; place++) {
        take_word(&given, word);
        take_word(&wanted, &other);
        if (!word->length && !other.length)
            return 0;
        if (word->length != other.length || strncasecmp(word->data, other.data, other.length) != 0)
            return place;
    }
}

static bool says_the_same(Span given, Span wanted)
{
    Span word;
    return first_difference(given, wanted, &word) == 0;
}

bool answer_has_words(Span answer)
{
    return count_words(answer) > 0;
}

bool answer_is_right(const Question *question, Span answer)
{
    Span rest = question->answers;
    for (Span line; span_split(&rest, '\n', &line);)
        if (answer_has_words(line) && says_the_same(answer, line))
            return true;
    return false;
}

static bool read_permutation(Span text, Perm *perm)
{
    Ints ints = {0};
    for (Span word; take_word(&text, &word); ints.count++)
        if (ints.count == MAX_RANK || !span_to_int(word, &ints.at[ints.count]))
            return false;
    return ints.count > 1 && perm_from_ints(&ints, perm);
}

static bool explain_permutation(Buffer *out, Span given, Span wanted)
{
    Perm right, perm;
    if (!read_permutation(wanted, &right))
        return false;
    const Perm inverse = perm_inverse(&right);
    if (!read_permutation(given, &perm))
        buffer_printf(out, "That is no permutation: each of 0 to %d comes once.", right.rank - 1);
    else if (perm_equal(&perm, &inverse))
        buffer_add_text(out, "That is the inverse: it says where each axis goes, and a "
                             "permutation says where each comes from.");
    else
        return false;
    return true;
}

/* What can be said of any wrong list. False for an answer of one word. */
static bool explain_list(Buffer *out, Span given, Span wanted)
{
    const size_t count = count_words(wanted), given_count = count_words(given);
    if (count < 2 || !span_find(wanted, "["))
        return false;
    if (given_count != count) {
        buffer_printf(out, "The answer has %zu entries, and that has %zu.", count, given_count);
    } else if (!explain_permutation(out, given, wanted)) {
        Span word;
        const size_t place = first_difference(given, wanted, &word);
        buffer_printf(out, "The first wrong entry is number %zu, the %.*s.", place, SPAN_ARG(word));
    }
    return true;
}

void answer_explain(Buffer *out, const Question *question, Span answer)
{
    const char *general = NULL;
    for (size_t i = 0; i < question->mistakes.count; i++) {
        const Mistake *mistake = &question->mistakes.at[i];
        if (!mistake->answer.length) {
            general = mistake->remark;
        } else if (says_the_same(answer, mistake->answer)) {
            buffer_add_text(out, mistake->remark);
            return;
        }
    }
    Span rest = question->answers, wanted = {0};
    span_split(&rest, '\n', &wanted);
    if (explain_list(out, answer, wanted))
        buffer_printf(out, "%s%s", general ? " " : "", general ? general : "");
    else
        buffer_add_text(out, general ? general : "That is not the answer.");
}
