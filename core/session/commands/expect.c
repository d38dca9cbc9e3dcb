/* Assertions for scripts and for the goals of lessons. */
#include <math.h>

#include "core/session/command.h"
#include "core/session/report.h"
#include "core/text/printer.h"

static Status expect_transposes(Call *call)
{
    const bool at_most = span_starts_with(call->words[0], "<=");
    call->words[0] = span_after(call->words[0], at_most ? 2 : 0);
    int64_t wanted = 0;
    if (!call_number(call, 0, 0, &wanted))
        return STATUS_BAD_INPUT;
    const Step *current = call->session->history.current;
    const int64_t found = current->cost.transposes;
    if (!current->cost.possible_transposes && (found == wanted || (at_most && found < wanted)))
        return STATUS_OK;
    Buffer cause = {0};
    buffer_add_text(&cause, at_most ? "expected at most " : "expected ");
    buffer_add_count(&cause, wanted, "transpose");
    buffer_printf(&cause, ", found %lld ", (long long)found);
    report_possible_transposes(&cause, current);
    buffer_truncate(&cause, span_trim(buffer_span(&cause)).length);
    return call_fail_with(call, STATUS_NO, &cause);
}

/* "2.5MiB", "300 kB" or a bare number of bytes. */
static bool read_size(const char *number, Span unit, double *bytes)
{
    static const struct {
        const char *names;
        double bytes;
    } units[] = {{"B", 1},       {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40},
                 {"kB|KB", 1e3}, {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12}};
    const size_t length = strspn(number, "0123456789.");
    char *end = NULL;
    *bytes = strtod(number, &end);
    if (!length || end != number + length || (*end && unit.length))
        return false;
    unit = *end ? span_of(end) : unit.length ? unit : SPAN("B");
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is_any(unit, units[i].names)) {
            *bytes *= units[i].bytes;
            return true;
        }
    return false;
}

static Status expect_bytes(Call *call)
{
    const bool at_most = span_starts_with(call->words[0], "<=");
    const bool stands_apart = span_is(call->words[0], "<=") && call->count > 1;
    const char *number =
        stands_apart ? call->words[1].data : call->words[0].data + (at_most ? 2 : 0);
    double wanted = 0;
    if ((call->count > 2 && !stands_apart) ||
        !read_size(number, call->words[1 + stands_apart], &wanted))
        return call_fail(
            call, STATUS_BAD_INPUT,
            "a size is a number with B, KiB, MiB, GiB, TiB, kB, MB, GB or TB, as in <=1.5MiB");
    const Step *current = call->session->history.current;
    const Cost cost = current->cost;
    const bool fits = at_most ? cost.transposed_bytes <= wanted : cost.transposed_bytes == wanted;
    if (fits && !cost.unbounded && !cost.possible_transposes)
        return STATUS_OK;
    Buffer cause = {0};
    buffer_printf(&cause, "expected transposes to move %s%.0f bytes, found %s%.0f%s ",
                  at_most ? "at most " : "", floor(wanted), cost.unbounded ? "at least " : "",
                  cost.transposed_bytes,
                  cost.unbounded ? ", as an extent or a loop's trips are unknown" : "");
    report_possible_transposes(&cause, current);
    return call_fail_with(call, fits && !cost.possible_transposes ? STATUS_NOT_CHECKED : STATUS_NO,
                          &cause);
}

static Status expect_verdict(Call *call, bool wanted)
{
    Candidate candidate;
    const Status status = call_candidate(call, &candidate);
    if (status != STATUS_OK)
        return status;
    Buffer reason = {0};
    const bool matches = pattern_match(candidate.pattern, candidate.root, &call->session->options,
                                       &reason) == VERDICT_MATCHED;
    if (matches != wanted)
        call_fail(call, STATUS_NO, "expected %s %sto match at %s: %s", candidate.pattern->name,
                  wanted ? "" : "not ", call->words[1].data,
                  matches ? "it does" : buffer_text(&reason));
    buffer_free(&reason);
    return matches == wanted ? STATUS_OK : STATUS_NO;
}

static Status expect_match(Call *call)
{
    return expect_verdict(call, true);
}

static Status expect_no_match(Call *call)
{
    return expect_verdict(call, false);
}

static Status expect_presence(Call *call, bool wanted)
{
    if (!*call->words[0].data)
        return call_fail(call, STATUS_BAD_INPUT, "the text to look for is empty");
    Buffer text = {0};
    print_module(&text, session_module(call->session));
    const bool found = span_find(buffer_span(&text), call->words[0].data) != NULL;
    buffer_free(&text);
    if (found == wanted)
        return STATUS_OK;
    return call_fail(call, STATUS_NO, "expected the module %sto hold \"%s\"", wanted ? "" : "not ",
                     call->words[0].data);
}

static Status expect_text(Call *call)
{
    return expect_presence(call, true);
}

static Status expect_no_text(Call *call)
{
    return expect_presence(call, false);
}

static const Command commands[] = {
    {.name = "expect transposes",
     .usage = "N|<=N",
     .help = "fail unless the module has that many transposes",
     .topic = TOPIC_ASSERT,
     .arguments = {ARG_WORD},
     .required = 1,
     .run = expect_transposes},
    {.name = "expect bytes",
     .usage = "N|<=N [UNIT]",
     .help = "fail unless the transposes move that many bytes, such as <=1.5MiB",
     .topic = TOPIC_ASSERT,
     .arguments = {ARG_WORD, ARG_WORD, ARG_WORD},
     .required = 1,
     .traits = COMMAND_NEEDS_FORMAT_2,
     .run = expect_bytes},
    {.name = "expect match",
     .usage = "PATTERN ADDR",
     .help = "fail unless the pattern matches there",
     .topic = TOPIC_ASSERT,
     .arguments = {ARG_PATTERN, ARG_ADDRESS},
     .required = 2,
     .run = expect_match},
    {.name = "expect no-match",
     .usage = "PATTERN ADDR",
     .help = "fail if the pattern matches there",
     .topic = TOPIC_ASSERT,
     .arguments = {ARG_PATTERN, ARG_ADDRESS},
     .required = 2,
     .run = expect_no_match},
    {.name = "expect text",
     .usage = "\"TEXT\"",
     .help = "fail unless the module holds the text",
     .topic = TOPIC_ASSERT,
     .arguments = {ARG_WORD},
     .required = 1,
     .run = expect_text},
    {.name = "expect no-text",
     .usage = "\"TEXT\"",
     .help = "fail if the module holds the text",
     .topic = TOPIC_ASSERT,
     .arguments = {ARG_WORD},
     .required = 1,
     .run = expect_no_text},
};

const CommandGroup expect_commands = {commands, COUNT_OF(commands)};
