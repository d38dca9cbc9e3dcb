/* `permscope rules check` and `permscope rules conflicts`. */
#include <errno.h>
#include <sys/stat.h>

#include "core/analysis/rule_conflicts.h"
#include "core/base/file.h"
#include "core/base/json.h"
#include "core/session/export/rule_test.h"
#include "tui/cli/cli.h"
#include "tui/console.h"

static const char *file_of(const Arguments *arguments)
{
    return arguments->count > 1 ? file_shown_name(arguments->operands[1]) : NULL;
}

/* Writes NAME.mlir into the folder of -o, and frees `text`. */
static bool write_module(const Arguments *arguments, const char *name, Buffer *text)
{
    Buffer path = {0};
    buffer_printf(&path, "%s/%s.mlir", arguments->output, name);
    const bool written = console_write_file(buffer_text(&path), buffer_span(text)) == STATUS_OK;
    buffer_free(&path);
    buffer_free(text);
    return written;
}

static json_t *text_or_null(const Buffer *text)
{
    return text->length ? json_text(buffer_span(text)) : json_null();
}

static json_t *check_as_json(const RuleCheck *check)
{
    const Coverage *coverage = &check->coverage;
    json_t *bound = check->pattern->written && check->verdict == RULE_HOLDS
                        ? json_pack("{s:i, s:i}", "permutations", coverage->every_permutation,
                                    "axes", coverage->every_axis)
                        : json_null();
    return json_pack("{s:s, s:s, s:I, s:o, s:o, s:o, s:o}", "rule", check->pattern->name, "verdict",
                     rule_verdict_name(check->verdict), "instances", (json_int_t)check->matched,
                     "bound", bound, "detail", text_or_null(&check->detail), "counterexample",
                     text_or_null(&check->counterexample), "rewritten",
                     text_or_null(&check->rewritten));
}

static bool report_check(const Arguments *arguments, const RuleCheck *check)
{
    Buffer text = {0};
    if (arguments->json)
        json_print_line(&text, check_as_json(check));
    else
        rule_check_print(&text, check);
    console_finish(&text, STATUS_OK);
    if (!arguments->output || check->verdict == RULE_NOT_CHECKED)
        return true;
    export_rule_test(&text, &arguments->rewrite, check);
    return write_module(arguments, check->pattern->name, &text);
}

static Patterns patterns_to_check(const Arguments *arguments)
{
    const Patterns *all = &arguments->rewrite.context->patterns;
    Patterns chosen = {0};
    for (size_t i = 0; i < all->count; i++)
        if ((!file_of(arguments) || pattern_is_from(all->at[i], file_of(arguments))) &&
            (!arguments->chose_patterns || options_enables(&arguments->rewrite, all->at[i])))
            VEC_PUSH(chosen, all->at[i]);
    return chosen;
}

static Status print_tally(const Arguments *arguments, const int64_t *counts, size_t total)
{
    const int64_t unchecked = (int64_t)total - counts[RULE_HOLDS] - counts[RULE_WRONG];
    Buffer text = {0};
    if (!arguments->json) {
        buffer_add_count(&text, (int64_t)total, "rule");
        buffer_printf(&text, ": %lld held, %lld wrong, %lld not checked%s\n",
                      (long long)counts[RULE_HOLDS], (long long)counts[RULE_WRONG],
                      (long long)unchecked,
                      counts[RULE_HOLDS] ? "; holding is no proof beyond the bound" : "");
    }
    console_finish(&text, STATUS_OK);
    return counts[RULE_WRONG] ? STATUS_NO : unchecked ? STATUS_NOT_CHECKED : STATUS_OK;
}

static Status run_check(const Arguments *arguments)
{
    if (arguments->only_cycles)
        return console_fail(STATUS_BAD_INPUT, "--cycles goes with `permscope rules conflicts`");
    Patterns patterns = patterns_to_check(arguments);
    if (!patterns.count)
        return console_fail(STATUS_BAD_INPUT, "there is no rule to check%s%s",
                            file_of(arguments) ? " in " : "",
                            file_of(arguments) ? file_of(arguments) : "");
    const Progress *progress = console_progress();
    const size_t total = patterns.count;
    int64_t counts[RULE_NOT_CHECKED + 1] = {0};
    bool written = true;
    bool interrupted = false;
    for (size_t i = 0; i < total && written && !interrupted; i++) {
        RuleCheck check = rule_check(&arguments->rewrite, patterns.at[i], progress);
        written = report_check(arguments, &check);
        interrupted = check.interrupted;
        counts[check.verdict]++;
        rule_check_free(&check);
    }
    VEC_FREE(patterns);
    return written ? print_tally(arguments, counts, total) : STATUS_BAD_INPUT;
}

static json_t *conflicts_as_json(const Conflicts *found)
{
    json_t *list = json_array();
    for (size_t i = 0; i < found->list.count; i++) {
        const Conflict *conflict = &found->list.at[i];
        json_t *names = json_array();
        for (size_t k = 0; k < conflict->patterns.count; k++)
            json_array_append_new(names, json_string(conflict->patterns.at[k]->name));
        json_array_append_new(list, json_pack("{s:s, s:o, s:o, s:o}", "kind",
                                              conflict_kind_name(conflict), "patterns", names,
                                              "module", text_or_null(&conflict->module), "detail",
                                              text_or_null(&conflict->steps)));
    }
    return json_pack("{s:o, s:I, s:I, s:b}", "conflicts", list, "overlaps",
                     (json_int_t)found->modules, "truncated", (json_int_t)found->truncated,
                     "interrupted", found->interrupted);
}

static void print_conflicts(Buffer *out, const Conflicts *found, bool only_cycles)
{
    for (size_t i = 0; i < found->list.count; i++) {
        conflict_print(out, &found->list.at[i]);
        buffer_add_char(out, '\n');
    }
    buffer_add_count(out, (int64_t)found->list.count, only_cycles ? "cycle" : "conflict");
    buffer_add_text(out, " on a sample of ");
    buffer_add_count(out, found->modules, "overlap");
    if (found->truncated)
        buffer_printf(out, "; the search of %lld was truncated", (long long)found->truncated);
    buffer_add_text(out, found->interrupted ? "; interrupted\n" : "\n");
}

static bool write_conflicts(const Arguments *arguments, const Conflicts *found)
{
    bool written = true;
    for (size_t i = 0; i < found->list.count && written; i++) {
        const Conflict *conflict = &found->list.at[i];
        Buffer name = {0}, text = {0};
        buffer_printf(&name, "%zu-%s", i + 1, conflict_kind_name(conflict));
        buffer_add_text(&text, "// ");
        conflict_print_headline(&text, conflict);
        buffer_add(&text, buffer_span(&conflict->module));
        written = write_module(arguments, buffer_text(&name), &text);
        buffer_free(&name);
    }
    return written;
}

static Status run_conflicts(const Arguments *arguments)
{
    Conflicts found = conflicts_find(&(ConflictSearch){&arguments->rewrite, file_of(arguments),
                                                       arguments->only_cycles, console_progress()});
    Buffer text = {0};
    if (arguments->json)
        json_print_line(&text, conflicts_as_json(&found));
    else
        print_conflicts(&text, &found, arguments->only_cycles);
    console_finish(&text, STATUS_OK);
    const Status status = arguments->output && !write_conflicts(arguments, &found)
                              ? STATUS_BAD_INPUT
                          : found.list.count                    ? STATUS_NO
                          : found.interrupted || !found.modules ? STATUS_NOT_CHECKED
                                                                : STATUS_OK;
    conflicts_free(&found);
    return status;
}

static Status run_rules(const Arguments *arguments)
{
    const Span action = span_of(arguments->operands[0]);
    if (!span_is_any(action, "check|conflicts"))
        return console_fail(STATUS_BAD_INPUT, "permscope rules takes check or conflicts, not %s",
                            action.data);
    if (arguments->output && mkdir(arguments->output, S_IRWXU | S_IRWXG | S_IRWXO) != 0 &&
        errno != EEXIST)
        return console_fail(STATUS_BAD_INPUT, "cannot make the folder %s: %s", arguments->output,
                            strerror(errno));
    return span_is(action, "check") ? run_check(arguments) : run_conflicts(arguments);
}

const Subcommand rules_subcommand = {
    .name = "rules",
    .usage = "check|conflicts [FILE] [-o DIR]",
    .help = "find out, without a module, whether patterns are right and which of them fight",
    .least = 1,
    .most = 2,
    .rule_file_operand = 2,
    .options = OPTIONS_REWRITE | OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_CYCLES,
    .run = run_rules,
};
