#include "tui/cli/cli.h"

#include <stdio.h>
#include <unistd.h>

#include "core/base/suggest.h"
#include "tui/cli/options.h"
#include "tui/console.h"

/* One a line. The first has no name, and is taken when no other is named. */
static const Subcommand *const subcommands[] = {
    &open_subcommand,     //
    &debug_subcommand,    //
    &opt_subcommand,      //
    &batch_subcommand,    //
    &replay_subcommand,   //
    &resume_subcommand,   //
    &sessions_subcommand, //
    &patterns_subcommand, //
    &ops_subcommand,      //
    &rules_subcommand,    //
    &compare_subcommand,  //
    &trace_subcommand,    //
    &learn_subcommand,    //
    &grade_subcommand,    //
};

static void print_usage(Buffer *out, const Subcommand *subcommand)
{
    buffer_printf(out, "permscope %s%s%s", subcommand->name, *subcommand->name ? " " : "",
                  subcommand->usage);
}

static Status show_help(const Subcommand *subcommand)
{
    Buffer out = {0};
    const bool all = subcommand == &open_subcommand;
    if (all)
        buffer_add_text(&out, "permscope: a debugger for transpose rewrites in MLIR\n\n");
    buffer_add_text(&out, "Usage:\n");
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (!all && subcommands[i] != subcommand)
            continue;
        buffer_add_text(&out, "  ");
        print_usage(&out, subcommands[i]);
        buffer_printf(&out, "\n      %s\n", subcommands[i]->help);
    }
    buffer_add_text(&out, "\nOptions:\n");
    options_print(&out, all ? ~0U : subcommand->options);
    buffer_add_text(&out, "\nFILE may be - for standard input. `permscope batch -e help` lists the "
                          "commands.\nExit status: 0 success, 1 the answer is no, 2 bad usage or "
                          "input, 3 not checked.\n");
    return console_finish(&out, STATUS_OK);
}

static const Subcommand *take_subcommand(Arguments *arguments)
{
    for (size_t i = 1; arguments->count && i < COUNT_OF(subcommands); i++)
        if (strcmp(arguments->operands[0], subcommands[i]->name) == 0) {
            arguments->operands++;
            arguments->count--;
            return subcommands[i];
        }
    return &open_subcommand;
}

static bool is_mistyped_subcommand(const char *word)
{
    return !strpbrk(word, "./") && strcmp(word, "-") != 0 && access(word, F_OK) != 0;
}

static Status fail_unknown(const char *word)
{
    Suggestions nearest = {.typed = span_of(word)};
    for (size_t i = 1; i < COUNT_OF(subcommands); i++)
        suggestions_offer(&nearest, span_of(subcommands[i]->name));
    Buffer error = {0};
    buffer_printf(&error, "%s is neither a file nor a subcommand", word);
    suggestions_add(&nearest, &error);
    return console_fail_with(STATUS_BAD_INPUT, &error);
}

static Status fail_stray(const Subcommand *subcommand, const char *option, OptionGroup group)
{
    Buffer error = {0};
    buffer_printf(&error, "--%s is not an option of permscope %s", option,
                  *subcommand->name ? subcommand->name : "FILE");
    const char *joint = "; it goes with ";
    for (size_t i = 1; i < COUNT_OF(subcommands); i++)
        if (subcommands[i]->options & group) {
            buffer_printf(&error, "%s%s", joint, subcommands[i]->name);
            joint = ", ";
        }
    return console_fail_with(STATUS_BAD_INPUT, &error);
}

static Status run(const Subcommand *subcommand, Arguments *arguments, GivenOptions *given)
{
    if (subcommand->rule_file_operand && subcommand->rule_file_operand <= arguments->count)
        VEC_PUSH(given->rule_paths, arguments->operands[subcommand->rule_file_operand - 1]);
    const Status status = options_choose_patterns(arguments, given);
    /* On a small module, reading them would take a tenth of the time of `opt`. */
    if (subcommand != &opt_subcommand)
        context_read_written_rules(arguments->rewrite.context);
    return status == STATUS_OK ? subcommand->run(arguments) : status;
}

static Status dispatch(Arguments *arguments, GivenOptions *given)
{
    const bool asks_help = arguments->count && strcmp(arguments->operands[0], "help") == 0;
    arguments->operands += asks_help;
    arguments->count -= asks_help;
    const Subcommand *subcommand = take_subcommand(arguments);
    if (given->help || asks_help)
        return show_help(subcommand);
    if (given->version)
        return console_write_file(NULL, SPAN("permscope " PERMSCOPE_VERSION "\n"));
    if (subcommand == &open_subcommand && arguments->count &&
        is_mistyped_subcommand(arguments->operands[0]))
        return fail_unknown(arguments->operands[0]);
    OptionGroup group = 0;
    const char *stray = options_find_stray(given, subcommand->options, &group);
    if (stray)
        return fail_stray(subcommand, stray, group);
    if (arguments->count >= subcommand->least && arguments->count <= subcommand->most)
        return run(subcommand, arguments, given);
    Buffer error = {0};
    buffer_add_text(&error, "usage: ");
    print_usage(&error, subcommand);
    return console_fail_with(STATUS_BAD_INPUT, &error);
}

Status cli_main(int argc, char **argv)
{
    Arguments arguments;
    GivenOptions given = {0};
    Status status = options_parse(argc, argv, &arguments, &given);
    if (status == STATUS_OK)
        status = dispatch(&arguments, &given);
    context_free(arguments.rewrite.context);
    VEC_FREE(given.rule_paths);
    VEC_FREE(arguments.items);
    buffer_free(&arguments.choices);
    if (fflush(stdout) != 0 || ferror(stdout))
        return console_fail(STATUS_BAD_INPUT, "cannot write all of standard output");
    return status;
}
