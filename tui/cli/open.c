/* `permscope [FILE]` and `permscope resume`: the ways to the screen. */
#include "tui/cli/launch.h"
#include "tui/console.h"

/* NULL names the latest. */
static Status resume(const Arguments *arguments, const char *name)
{
    Store *store = store_open(arguments->database);
    Buffer error = {0};
    const int64_t id = store_find_session(store, name, &error);
    const Status status =
        id ? launch_stored(arguments, store, id) : console_fail_with(STATUS_BAD_INPUT, &error);
    store_close(store);
    return status;
}

static Status run_open(const Arguments *arguments)
{
    if (arguments->count)
        return launch_file(arguments, arguments->operands[0]);
    if (arguments->session)
        return resume(arguments, arguments->session);
    if (console_is_terminal())
        return launch_picker(arguments, NULL);
    return console_fail(STATUS_BAD_INPUT, "without a terminal, give a FILE; see permscope --help");
}

const Subcommand open_subcommand = {
    .name = "",
    .usage = "[FILE]",
    .help = "open the screen; without FILE, pick a session, an example or a lesson",
    .most = 1,
    .options = OPTIONS_REWRITE | OPTIONS_SPLIT | OPTIONS_CHECK | OPTIONS_DATABASE | OPTIONS_EXEC |
               OPTIONS_SESSION,
    .run = run_open,
};

static Status run_resume(const Arguments *arguments)
{
    return resume(arguments, arguments->count ? arguments->operands[0] : NULL);
}

const Subcommand resume_subcommand = {
    .name = "resume",
    .usage = "[SESSION]",
    .help = "go on with a stored session, by default the latest",
    .most = 1,
    .options = OPTIONS_REWRITE | OPTIONS_CHECK | OPTIONS_DATABASE | OPTIONS_EXEC,
    .run = run_resume,
};
