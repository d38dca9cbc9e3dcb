/* Holds the manual to the program.
 *
 * In a ```console block, a line that starts with "$ " is run by sh, in a folder that the whole page
 * shares. It must exit with 0, or with N if it ends in "# exits N". The lines under it must occur
 * in its output, in order; "..." stands for anything. */
#include <glob.h>

#include "core/base/file.h"
#include "core/session/command.h"
#include "core/session/describe.h"
#include "tests/support/logged.h"
#include "tests/support/program.h"
#include "tests/support/rewriting.h"
#include "tests/support/testing.h"

#define SOURCE(path) PERMSCOPE_SOURCE_DIR "/" path
#define EXITS "# exits "

static const char share[] = SOURCE("share");
static const char bash_completion[] = SOURCE("share/completions/permscope.bash");

static const char *read_source(Folder *folder, const char *path)
{
    Buffer text = {0};
    assert_true(file_read(path, &text, &text));
    const char *kept = arena_span(&folder->arena, buffer_span(&text)).data;
    buffer_free(&text);
    return kept;
}

static Span run_shown(Folder *folder, const char *page, Span line)
{
    const char *command = arena_span(&folder->arena, line).data;
    const char *const shell = "PATH=$PWD/bin:$PATH; exec 2>&1; eval \"$0\"";
    const ProgramResult result =
        PROGRAM_RUN(folder, .program = "sh", .arguments = WORDS("-c", shell, command),
                    .environment = WORDS("LC_ALL=C.UTF-8"));
    const char *exits = strstr(command, EXITS);
    if (result.status != (exits ? strtol(exits + strlen(EXITS), NULL, 10) : 0))
        fail_msg("%s: `%s` exits %d:\n%s", page, command, result.status, result.out);
    return span_of(result.out);
}

static void take_shown_output(Folder *folder, const char *page, Span *output, Span shown)
{
    while (shown.length) {
        const char *gap = span_find(shown, "...");
        const Span piece = gap ? span_between(shown.data, gap) : shown;
        const char *wanted = arena_span(&folder->arena, span_trim(piece)).data;
        const char *found = strstr(output->data, wanted);
        if (found)
            *output = span_between(found + strlen(wanted), span_end(*output));
        else
            fail_msg("%s shows `%s`, which is not in:\n%s", page, wanted, output->data);
        shown = span_after(shown, piece.length + (gap ? 3 : 0));
    }
}

/* Returns how many commands it ran. */
static size_t follow_page(const char *page)
{
    Folder folder = folder_create();
    const char *const prepare = "mkdir bin share && ln -s \"$0\" bin/permscope && "
                                "cp -R \"$1/examples\" \"$1/lessons\" share && chmod -R u+w share";
    assert_int_equal(PROGRAM_RUN(&folder, .program = "sh",
                                 .arguments = WORDS("-c", prepare, PERMSCOPE_BINARY, share))
                         .status,
                     0);
    Span text = span_of(read_source(&folder, page));
    Span output = SPAN("");
    bool inside = false;
    size_t count = 0;
    for (Span line; span_split(&text, '\n', &line);) {
        if (span_starts_with(line, "```")) {
            inside = span_is(line, "```console");
        } else if (inside && span_starts_with(line, "$ ")) {
            output = run_shown(&folder, page, span_after(line, 2));
            count++;
        } else if (inside) {
            take_shown_output(&folder, page, &output, line);
        }
    }
    folder_remove(&folder);
    return count;
}

TEST(the_commands_that_the_docs_show_do_what_they_show)
{
    glob_t pages;
    assert_int_equal(glob(SOURCE("share/doc/*.md"), 0, NULL, &pages), 0);
    glob(SOURCE("*.md"), GLOB_APPEND, NULL, &pages);
    size_t count = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++)
        count += follow_page(pages.gl_pathv[i]);
    globfree(&pages);
    assert_true(count >= 20);
}

static const char *read_block(Folder *folder, const char *page, const char *opening)
{
    const char *start = strstr(read_source(folder, page), opening);
    assert_non_null(start);
    start += strlen(opening);
    return arena_span(&folder->arena, span_between(start, strstr(start, "```"))).data;
}

static void the_lesson_and_the_query_in_the_manual_work(void **state)
{
    folder_write(*state, "back.lesson",
                 read_block(*state, SOURCE("share/doc/lessons.md"), "```lesson\n"));
    assert_int_equal(
        PROGRAM_RUN(*state, .arguments = WORDS("learn", "--check", "back.lesson")).status, 0);
    Logged logged = logged_start(*state, workbench_open(workbench_chain), NULL);
    workbench_run(&logged.bench, "run");
    logged_close(&logged);
    const char *query = read_block(*state, SOURCE("share/doc/scripts-and-sessions.md"), "```sql");
    assert_string_equal(database_ask(*state, query), "stablehlo.identity");
}

static void the_page_of_patterns_is_current(void **state)
{
    Buffer made = {0};
    describe_patterns_markdown(&made, test_context());
    const bool current =
        span_is(buffer_span(&made), read_source(*state, SOURCE("share/doc/patterns.md")));
    buffer_free(&made);
    if (!current)
        fail_msg("%s", "run: permscope patterns --markdown > share/doc/patterns.md");
}

static void the_page_of_commands_has_every_command(void **state)
{
    const char *page = read_source(*state, SOURCE("share/doc/commands.md"));
    Buffer row = {0};
    for (size_t i = 0; command_at(i); i++) {
        buffer_truncate(&row, 0);
        buffer_printf(&row, "| `%s%c", command_at(i)->name, *command_at(i)->usage ? ' ' : '`');
        assert_contains(page, buffer_text(&row));
    }
    buffer_free(&row);
}

static void the_man_page_and_completions_have_every_option_and_subcommand(void **state)
{
    const char *man = PROGRAM_RUN(*state, .program = "tr", .arguments = WORDS("-d", "\\\\"),
                                  .input = read_source(*state, SOURCE("share/man/permscope.1")))
                          .out;
    const char *bash = read_source(*state, bash_completion);
    const char *zsh = read_source(*state, SOURCE("share/completions/permscope.zsh"));
    Span help = span_of(PROGRAM_RUN(*state, .arguments = WORDS("--help")).out);
    size_t count = 0;
    Span previous = {0};
    for (Span word; span_split(&help, ' ', &word); previous = word) {
        const bool is_subcommand = span_is(previous, "permscope") && word.data[0] != '[';
        const bool is_option = span_starts_with(word, "--") && word.data[2] != '-' &&
                               (!previous.length || span_ends_with(previous, ","));
        if (!is_subcommand && !is_option)
            continue;
        const char *name =
            arena_span(&((Folder *)*state)->arena, (Span){word.data, strcspn(word.data, ", \n")})
                .data;
        assert_contains(man, name);
        assert_contains(zsh, name);
        if (is_subcommand)
            assert_contains(bash, name);
        count++;
    }
    assert_true(count > 20);
}

static void bash_completes_options_patterns_and_lessons(void **state)
{
    const char *const script =
        "source \"$1\"; try() { COMP_WORDS=(\"$0\" \"$@\"); COMP_CWORD=$#; "
        "_permscope \"$0\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[@]}\"; "
        "};"
        "try ses; try opt --o; try opt --patterns sink,tosa.comp; try learn 03;"
        "\"$0\" batch - --session 'my own' -equit; try resume my";
    const ProgramResult result =
        PROGRAM_RUN(*state, .program = "bash",
                    .arguments = WORDS("-c", script, PERMSCOPE_BINARY, bash_completion));
    assert_string_equal(result.out,
                        "sessions\n--order --output\nsink,tosa.compose\n03-fold\nmy\\ own\n");
}

static void an_install_finds_its_lessons_from_any_prefix(void **state)
{
    const char *const script = "cmake --install \"${0%/*}\" --prefix \"$PWD/first\" >/dev/null && "
                               "mv first 'moved [1]' && ln -s moved*/bin/permscope link && "
                               "rm moved*/share/permscope/lessons/01-* && ./link learn";
    const ProgramResult result =
        PROGRAM_RUN(*state, .program = "sh", .arguments = WORDS("-c", script, PERMSCOPE_BINARY));
    assert_contains(result.out, "08-network");
    assert_lacks(result.out, "01-permutation");
    const char *const files[] = {"moved [1]/share/man/man1/permscope.1",
                                 "moved [1]/share/bash-completion/completions/permscope",
                                 "moved [1]/share/zsh/site-functions/_permscope",
                                 "moved [1]/share/doc/permscope/tutorial.md",
                                 "moved [1]/share/permscope/examples/tour.mlir"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_true(folder_has(*state, files[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_commands_that_the_docs_show_do_what_they_show),
        folder_test(the_lesson_and_the_query_in_the_manual_work),
        folder_test(the_page_of_patterns_is_current),
        folder_test(the_page_of_commands_has_every_command),
        folder_test(the_man_page_and_completions_have_every_option_and_subcommand),
        folder_test(bash_completes_options_patterns_and_lessons),
        folder_test(an_install_finds_its_lessons_from_any_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
