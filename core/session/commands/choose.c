/* Commands that choose patterns and settings, and load rules. */
#include "core/base/file.h"
#include "core/session/command.h"
#include "core/session/rule_files.h"
#include "core/session/settings.h"

static Status switch_patterns(Call *call, bool enable)
{
    RewriteOptions *options = &call->session->options;
    Patterns chosen = {0};
    Buffer error = {0};
    if (!patterns_choose(options->context, call->words[0], &chosen, &error))
        return call_fail_with(call, STATUS_BAD_INPUT, &error);
    options_switch(options, &chosen, enable);
    VEC_FREE(chosen);
    return STATUS_OK;
}

static Status run_use(Call *call)
{
    Buffer error = {0};
    return options_choose(&call->session->options, call->words[0], &error)
               ? STATUS_OK
               : call_fail_with(call, STATUS_BAD_INPUT, &error);
}

static Status run_enable(Call *call)
{
    return switch_patterns(call, true);
}

static Status run_disable(Call *call)
{
    return switch_patterns(call, false);
}

static Status run_benefit(Call *call)
{
    const Pattern *pattern = call_pattern(call, 0);
    int64_t benefit = 0;
    if (!pattern || !call_number(call, 1, 0, &benefit))
        return STATUS_BAD_INPUT;
    if (benefit > MAX_BENEFIT)
        return call_fail(call, STATUS_BAD_INPUT, "a benefit is at most %d", MAX_BENEFIT);
    options_set_benefit(&call->session->options, pattern, (int)benefit);
    return STATUS_OK;
}

/* Another path to a loaded file means that file. */
static const char *loaded_name(const Context *context, const char *path)
{
    for (size_t i = 0; i < context->files.count; i++)
        if (file_is_same(path, context->files.at[i].name))
            return context->files.at[i].name;
    return file_shown_name(path);
}

/* The rule is a file of its own, under its name, so that typing it again replaces it. */
static Status run_rule(Call *call)
{
    Buffer text = {0};
    buffer_printf(&text, "rule %s\n    %s\n", call->words[0].data, call->words[1].data);
    const bool loaded =
        session_load_rules(call->session, call->words[0].data, buffer_span(&text), call->err);
    buffer_free(&text);
    return loaded ? STATUS_OK : STATUS_BAD_INPUT;
}

static void report_load(Buffer *out, const Context *context, const char *name)
{
    int64_t rules = 0, ops = 0;
    for (size_t i = 0; i < context->patterns.count; i++)
        rules += pattern_is_from(context->patterns.at[i], name);
    for (size_t i = 0; i < context->ops->defs.count; i++)
        ops += context->ops->defs.at[i]->is_declared &&
               strcmp(context->ops->defs.at[i]->entry->file, name) == 0;
    buffer_printf(out, "%s has ", name);
    buffer_add_count(out, rules, "rule");
    buffer_add_text(out, " and ");
    buffer_add_count(out, ops, "op");
    buffer_add_char(out, '\n');
}

static Status run_rules(Call *call)
{
    Session *session = call->session;
    const char *name = call->words[0].data;
    Span text = call->line->attachment;
    Buffer contents = {0};
    bool loaded = true;
    if (!text.data) {
        name = loaded_name(session->options.context, call_path(call, 0));
        loaded = file_read_or_report(call_path(call, 0), &contents, call->err);
        text = buffer_span(&contents);
    }
    loaded = loaded && session_load_rules(session, name, text, call->err);
    if (loaded && !call->line->attachment.data)
        report_load(call->err, session->options.context, name);
    buffer_free(&contents);
    return loaded ? STATUS_OK : STATUS_BAD_INPUT;
}

static Status set_order(Call *call)
{
    call->session->options.order =
        span_is(call->words[0], "top-down") ? ORDER_TOP_DOWN : ORDER_BOTTOM_UP;
    return STATUS_OK;
}

static Status set_fold_limit(Call *call)
{
    int64_t *limit = &call->session->options.fold_limit;
    return call_number(call, 0, 0, limit) ? STATUS_OK : STATUS_BAD_INPUT;
}

static Status set_check(Call *call)
{
    call->session->check_steps = span_is(call->words[0], "on");
    return STATUS_OK;
}

static Status set_split(Call *call)
{
    call->session->split = span_is(call->words[0], "on");
    return STATUS_OK;
}

static Status run_settings(Call *call)
{
    settings_print(call->out, call->session);
    return STATUS_OK;
}

static const Command commands[] = {
    {.name = "use",
     .usage = "LIST",
     .help = "enable just these patterns, sets and globs",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_PATTERN_LIST},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_use},
    {.name = "enable",
     .usage = "LIST",
     .help = "enable these too",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_PATTERN_LIST},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_enable},
    {.name = "disable",
     .usage = "LIST",
     .help = "keep the driver from using these",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_PATTERN_LIST},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_disable},
    {.name = "benefit",
     .usage = "PATTERN N",
     .help = "at one op, a higher benefit is tried first; built-in patterns start at 1",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_PATTERN, ARG_WORD},
     .required = 2,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_benefit},
    {.name = "rules",
     .usage = "FILE",
     .help = "load your own ops and rules, or load an edited file again",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_PATH},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE | COMMAND_TAKES_ATTACHMENT,
     .run = run_rules},
    {.name = "rule",
     .usage = "NAME LEFT -> RIGHT",
     .help = "load one rule, or replace the one of that name that was typed before",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_WORD, ARG_REST},
     .required = 2,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_rule},
    {.name = "set order",
     .usage = "top-down|bottom-up",
     .help = "choose the end from which the driver visits ops",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_WORD},
     .required = 1,
     .choices = "top-down|bottom-up",
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = set_order},
    {.name = "set fold-limit",
     .usage = "N",
     .help = "let a fold make at most N elements",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_WORD},
     .required = 1,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = set_fold_limit},
    {.name = "set check",
     .usage = "on|off",
     .help = "check the values of each step, and stop at a wrong one",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_WORD},
     .required = 1,
     .choices = "on|off",
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = set_check},
    {.name = "set split",
     .usage = "on|off",
     .help = "make load read `// -----` as a separator of inputs",
     .topic = TOPIC_CHOOSE,
     .arguments = {ARG_WORD},
     .required = 1,
     .choices = "on|off",
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = set_split},
    {.name = "settings",
     .usage = "",
     .help = "show the choices in force, as commands",
     .topic = TOPIC_CHOOSE,
     .traits = COMMAND_NEEDS_NO_MODULE,
     .run = run_settings},
};

const CommandGroup choose_commands = {commands, COUNT_OF(commands)};
