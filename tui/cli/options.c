#include "tui/cli/options.h"

#include <getopt.h>

#include "core/base/file.h"
#include "core/base/suggest.h"
#include "core/session/script/words.h"
#include "tui/console.h"

enum { HELP_COLUMN = 28, FIRST_CODE = 256 };

typedef enum OptionId {
    RULES,
    PATTERNS,
    ORDER,
    FOLD_LIMIT,
    SPLIT,
    CHECK,
    OUTPUT,
    EXECUTE,
    SCRIPT,
    SESSION,
    DATABASE,
    ALLOW_EXEC,
    ALLOW_WRITE,
    INPUT,
    WATCH,
    TO,
    MARKDOWN,
    CYCLES,
    JSON,
    HAND_IN,
    LEARNER,
    CSV,
    HELP,
    VERSION,
    OPTION_COUNT,
} OptionId;

typedef struct Option {
    const char *name, *value, *help;
    OptionGroup group; /* 0 for every subcommand */
    char letter;
} Option;

static const Option options[OPTION_COUNT] = {
    [RULES] = {"rules", "FILE", "load your own ops and rules; may be repeated", 0, 0},
    [PATTERNS] = {"patterns", "LIST", "names, sets and globs, with commas; or none",
                  OPTIONS_REWRITE, 0},
    [ORDER] = {"order", "ORDER", "top-down (the default) or bottom-up", OPTIONS_REWRITE, 0},
    [FOLD_LIMIT] = {"fold-limit", "N", "let a fold make at most N elements", OPTIONS_REWRITE, 0},
    [SPLIT] = {"split-input-file", NULL, "read `// -----` as a separator of inputs", OPTIONS_SPLIT,
               0},
    [CHECK] = {"check", NULL, "check the values of every step", OPTIONS_CHECK, 0},
    [OUTPUT] = {"output", "OUT", "write the result to this file", OPTIONS_OUTPUT, 'o'},
    [EXECUTE] = {"execute", "COMMAND", "run a command", OPTIONS_COMMANDS, 'e'},
    [SCRIPT] = {"script", "SCRIPT", "run the commands in a file", OPTIONS_COMMANDS, 's'},
    [SESSION] = {"session", "NAME", "keep the session under this name", OPTIONS_SESSION, 0},
    [DATABASE] = {"db", "PATH", "the session database (or set PERMSCOPE_DB)", 0, 0},
    [ALLOW_EXEC] = {"allow-exec", NULL, "let scripts and lessons start programs", OPTIONS_EXEC, 0},
    [ALLOW_WRITE] = {"allow-write", NULL, "let scripts and lessons write any file", OPTIONS_EXEC,
                     0},
    [INPUT] = {"input", "FILE", "replay the steps on this module instead", OPTIONS_REPLAY, 0},
    [WATCH] = {"watch", NULL, "replay on the screen, a key at a time", OPTIONS_REPLAY, 0},
    [TO] = {"to", "STEP", "export only the path to this step", OPTIONS_TO, 0},
    [CYCLES] = {"cycles", NULL, "of the conflicts, report only cycles", OPTIONS_CYCLES, 0},
    [MARKDOWN] = {"markdown", NULL, "write Markdown", OPTIONS_MARKDOWN, 0},
    [JSON] = {"json", NULL, "print the result as JSON", OPTIONS_JSON, 0},
    [HAND_IN] = {"hand-in", "FILE", "write your attempts at a course, for grade", OPTIONS_HAND_IN,
                 0},
    [LEARNER] = {"learner", "NAME", "put this name on the hand-in", OPTIONS_HAND_IN, 0},
    [CSV] = {"csv", NULL, "write the table as CSV", OPTIONS_CSV, 0},
    [HELP] = {"help", NULL, "show this help", 0, 'h'},
    [VERSION] = {"version", NULL, "show the release", 0, 0},
};

static Status set_rewrite_option(Arguments *arguments, OptionId id, Span value)
{
    RewriteOptions *rewrite = &arguments->rewrite;
    if (id == FOLD_LIMIT && (!span_to_int(value, &rewrite->fold_limit) || rewrite->fold_limit < 0))
        return console_fail(STATUS_BAD_INPUT, "--fold-limit takes a whole number, not %s",
                            value.data);
    if (id == ORDER && !span_is_any(value, "top-down|bottom-up"))
        return console_fail(STATUS_BAD_INPUT, "--order is top-down or bottom-up, not %s",
                            value.data);
    arguments->chose_fold_limit |= id == FOLD_LIMIT;
    if (id == ORDER)
        rewrite->order = span_is(value, "top-down") ? ORDER_TOP_DOWN : ORDER_BOTTOM_UP;
    buffer_printf(&arguments->choices, "set %s ", options[id].name);
    word_print(&arguments->choices, value);
    buffer_add_char(&arguments->choices, '\n');
    return STATUS_OK;
}

static Status set_option(Arguments *arguments, GivenOptions *given, OptionId id, const char *value)
{
    bool *const flags[OPTION_COUNT] = {[SPLIT] = &arguments->split,
                                       [CHECK] = &arguments->check,
                                       [ALLOW_EXEC] = &arguments->allow_exec,
                                       [ALLOW_WRITE] = &arguments->allow_write,
                                       [JSON] = &arguments->json,
                                       [WATCH] = &arguments->watch,
                                       [MARKDOWN] = &arguments->markdown,
                                       [CYCLES] = &arguments->only_cycles,
                                       [CSV] = &arguments->csv,
                                       [HELP] = &given->help,
                                       [VERSION] = &given->version};
    const char **const texts[OPTION_COUNT] = {[OUTPUT] = &arguments->output,
                                              [SESSION] = &arguments->session,
                                              [DATABASE] = &arguments->database,
                                              [INPUT] = &arguments->input,
                                              [HAND_IN] = &arguments->hand_in,
                                              [LEARNER] = &arguments->learner,
                                              [TO] = &arguments->to};
    given->rows |= 1U << id;
    if (texts[id] && !*value)
        return console_fail(STATUS_BAD_INPUT, "--%s takes %s, and it is empty", options[id].name,
                            options[id].value);
    if (id == CHECK)
        buffer_add_text(&arguments->choices, "set check on\n");
    if (flags[id])
        *flags[id] = true;
    else if (texts[id])
        *texts[id] = value;
    else if (id == RULES)
        VEC_PUSH(given->rule_paths, value);
    else if (id == PATTERNS)
        given->patterns = value;
    else if (id == EXECUTE || id == SCRIPT)
        VEC_PUSH(arguments->items, (BatchItem){id == SCRIPT, value});
    else
        return set_rewrite_option(arguments, id, span_of(value));
    return STATUS_OK;
}

static OptionId find_option(int code)
{
    OptionId id = 0;
    while (id < OPTION_COUNT && code != FIRST_CODE + (int)id &&
           (!code || code != options[id].letter))
        id++;
    return id;
}

/* For those who bring the options of mlir-opt. */
static const char *advice_on_foreign_option(const char *name)
{
    static const struct {
        const char *name, *advice;
    } known[] = {{"canonicalize", "did you mean --patterns canonicalize?"},
                 {"cse", "did you mean --patterns any.cse?"},
                 {"allow-unregistered-dialect", "leave it out, as ops of any dialect open"}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(name, known[i].name) == 0)
            return known[i].advice;
    return NULL;
}

static Status fail_option(int code, const char *word, const char *subcommand)
{
    const OptionId id = find_option(optopt);
    if (id < OPTION_COUNT)
        return console_fail(STATUS_BAD_INPUT, "--%s takes %s", options[id].name,
                            code == ':' ? options[id].value : "no value");
    const char *advice = strcmp(subcommand, "debug") == 0
                             ? "the tool's command goes after --"
                             : advice_on_foreign_option(word + strspn(word, "-"));
    if (advice)
        return console_fail(STATUS_BAD_INPUT, "unknown option %s; %s", word, advice);
    Buffer error = {0};
    Buffer known = {0};
    Suggestions nearest = {.typed = {word, strcspn(word, "=")}};
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        buffer_truncate(&known, 0);
        buffer_printf(&known, "--%s", options[i].name);
        suggestions_offer(&nearest, buffer_span(&known));
    }
    buffer_free(&known);
    buffer_printf(&error, "unknown option %.*s", SPAN_ARG(nearest.typed));
    suggestions_add(&nearest, &error);
    buffer_add_text(&error, nearest.count ? "" : "; see --help");
    return console_fail_with(STATUS_BAD_INPUT, &error);
}

static void add_choice(Arguments *arguments, const char *command, const char *word)
{
    buffer_printf(&arguments->choices, "%s ", command);
    word_print(&arguments->choices, span_of(word));
    buffer_add_char(&arguments->choices, '\n');
}

static Status load_files(Arguments *arguments, const char *const *paths, size_t count)
{
    RuleFile *files = memory_zeroed(count, sizeof *files);
    Buffer *texts = memory_zeroed(count, sizeof *texts);
    Buffer errors = {0};
    bool read = true;
    for (size_t i = 0; i < count && read; i++) {
        read = file_read_or_report(paths[i], &texts[i], &errors);
        files[i] = (RuleFile){file_shown_name(paths[i]), buffer_span(&texts[i])};
        add_choice(arguments, "rules", paths[i]);
    }
    Context *context =
        read ? context_load(arguments->rewrite.context, files, count, &errors) : NULL;
    if (context) {
        const RewriteOptions given = arguments->rewrite;
        arguments->rewrite = rewrite_options_default(context);
        options_adopt(&arguments->rewrite, &given);
    }
    for (size_t i = 0; i < count; i++)
        buffer_free(&texts[i]);
    free(texts);
    free(files);
    return console_finish(&errors, context ? STATUS_OK : STATUS_BAD_INPUT);
}

Status options_choose_patterns(Arguments *arguments, const GivenOptions *given)
{
    if (given->rule_paths.count &&
        load_files(arguments, given->rule_paths.at, given->rule_paths.count) != STATUS_OK)
        return STATUS_BAD_INPUT;
    arguments->chose_patterns = given->patterns != NULL;
    if (!given->patterns)
        return STATUS_OK;
    add_choice(arguments, "use", given->patterns);
    Buffer error = {0};
    return options_choose(&arguments->rewrite, span_of(given->patterns), &error)
               ? STATUS_OK
               : console_fail_with(STATUS_BAD_INPUT, &error);
}

Status options_parse(int argc, char **argv, Arguments *arguments, GivenOptions *given)
{
    struct option table[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++)
        table[i] = (struct option){
            options[i].name, options[i].value ? required_argument : no_argument, 0, FIRST_CODE + i};
    *arguments = (Arguments){.rewrite = rewrite_options_default(context_create_unread())};
    const char *first = argc > 1 ? argv[1] : "";
    Status status = STATUS_OK;
    while (status == STATUS_OK) {
        /* mlir-opt takes long options with one dash too, and -order must not mean -o rder. */
        const int code = getopt_long_only(argc, argv, ":o:e:s:h", table, NULL);
        if (code == -1)
            break;
        const OptionId id = find_option(code);
        status = id < OPTION_COUNT ? set_option(arguments, given, id, optarg)
                                   : fail_option(code, argv[optind - 1], first);
    }
    if (status == STATUS_OK && arguments->json && arguments->output &&
        file_is_standard_output(arguments->output))
        status = console_fail(STATUS_BAD_INPUT, "--json takes standard output; give -o a file");
    arguments->operands = argv + optind;
    arguments->count = (size_t)(argc - optind);
    return status;
}

static bool belongs(const Option *option, unsigned groups)
{
    return !option->group || option->group & groups;
}

const char *options_find_stray(const GivenOptions *given, unsigned groups, OptionGroup *group)
{
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (given->rows & 1U << i && !belongs(&options[i], groups)) {
            *group = options[i].group;
            return options[i].name;
        }
    return NULL;
}

void options_print(Buffer *out, unsigned groups)
{
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        if (!belongs(option, groups) ||
            (option == &options[DATABASE] && !(groups & OPTIONS_DATABASE)))
            continue;
        const size_t start = out->length;
        buffer_printf(out, option->letter ? "  -%c, " : "      ", option->letter);
        buffer_printf(out, "--%s %s", option->name, option->value ? option->value : "");
        buffer_printf(out, "%*s%s\n", HELP_COLUMN - (int)(out->length - start), "", option->help);
    }
}
