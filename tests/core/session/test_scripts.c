/* Reading, running and exporting scripts. */
#include "core/session/script/words.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

static const char *replace_all(Workbench *bench, const char *text, const char *old, const char *new)
{
    Buffer changed = {0};
    for (const char *at; (at = strstr(text, old)) != NULL; text = at + strlen(old))
        buffer_printf(&changed, "%.*s%s", (int)(at - text), text, new);
    buffer_add_text(&changed, text);
    const char *kept = arena_span(&bench->arena, buffer_span(&changed)).data;
    buffer_free(&changed);
    return kept;
}

static void assert_script_gives_session(const char *script, Workbench *original)
{
    Workbench replayed = workbench_open(NULL);
    if (workbench_script(&replayed, script) != STATUS_OK)
        fail_msg("%s", buffer_text(&replayed.err));
    assert_string_equal(workbench_snapshot(&replayed), workbench_snapshot(original));
    workbench_close(&replayed);
}

TEST(export_then_replay_gives_the_same_tree_and_bytes)
{
    int branched = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        Random random = {seed};
        Workbench bench = workbench_open_tangle(&random);
        workbench_wander(&bench, &random, 25);
        assert_script_gives_session(workbench_run(&bench, "export script -"), &bench);
        branched += strstr(workbench_run(&bench, "history"), "\\ ") != NULL;
        workbench_close(&bench);
    }
    assert_true(branched > 150);
}

TEST(an_export_of_one_path_holds_only_its_steps)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_script(&bench, "run\ngoto 0\napply stablehlo.compose %c\nstep\nmark here\ngoto 1");
    const char *script = workbench_run(&bench, "export script - here");
    Workbench replayed = workbench_open(NULL);
    assert_int_equal(workbench_script(&replayed, script), STATUS_OK);
    assert_int_equal(replayed.session->history.steps.count, 3);
    workbench_run(&bench, "goto here");
    assert_string_equal(workbench_run(&replayed, "print"), workbench_run(&bench, "print"));
    workbench_close(&replayed);
    workbench_close(&bench);
}

TEST(odd_modules_survive_in_scripts_that_are_saved_in_odd_ways)
{
    Workbench texts = workbench_open(NULL);
    const char *const modules[] = {
        replace_all(&texts, workbench_chain, "\n", "\r\n"),
        replace_all(&texts, workbench_chain, "}\n", "} // caf\xE9 \x1B[2J \"\\"),
        replace_all(&texts, workbench_chain, "func.func", "\xEF\xBB\xBF\n\n\t// | \nfunc.func"),
        replace_all(&texts, workbench_chain, "\n  ", " \t\n\t"),
        replace_all(&texts, workbench_chain, "}\n", "}\nfunc.func private @\"a #b\"()\n"),
        replace_all(&texts, replace_all(&texts, workbench_chain, "@chain", "@\"a #b\""), "}\n",
                    "}\nfunc.func @f() {\n  return\n}\n"),
        "",
    };
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        Workbench bench = workbench_open(modules[i]);
        workbench_run(&bench, "run");
        const char *script = workbench_run(&bench, "export script -");
        assert_script_gives_session(script, &bench);
        assert_script_gives_session(replace_all(&texts, script, "\n", " \r\n"), &bench);
        assert_script_gives_session(replace_all(&texts, script, "# A perm", "\xEF\xBB\xBF#"),
                                    &bench);
        workbench_close(&bench);
    }
    workbench_close(&texts);
}

TEST(any_bytes_read_back_from_a_word_and_from_an_attachment)
{
    static const char alphabet[] = "a \t\r\n\"\\#|'x4\x1B\xC3\xA9";
    Random random = {7};
    for (int i = 0; i < 2000; i++) {
        char bytes[8];
        const Span text = {bytes, (size_t)random_below(&random, sizeof bytes + 1)};
        for (size_t j = 0; j < text.length; j++)
            bytes[j] = alphabet[random_below(&random, sizeof alphabet)];
        Buffer spelled = {0};
        Buffer read = {0};
        word_print(&spelled, text);
        Span rest = buffer_span(&spelled);
        assert_int_equal(word_take(&rest, &read), WORD_TAKEN);
        assert_true(span_equal(buffer_span(&read), text) && !rest.length);
        buffer_truncate(&spelled, 0);
        buffer_truncate(&read, 0);
        attachment_print(&spelled, text);
        rest = buffer_span(&spelled);
        for (Span line; span_split(&rest, '\n', &line);)
            assert_true(attachment_take(line, &read));
        assert_true(span_equal(buffer_span(&read), text));
        buffer_free(&spelled);
        buffer_free(&read);
    }
}

TEST(replay_stops_at_a_step_that_differs_and_shows_both)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "run");
    const char *script = workbench_run(&bench, "export script -");
    const char *wrong = replace_all(&bench, script, "%x, dims = [1, 0, 2]", "%x, dims = [2, 1, 0]");
    assert_int_equal(workbench_script(&bench, wrong), STATUS_NO);
    const char *said = buffer_text(&bench.err);
    assert_contains(said, "stablehlo.compose %b changes something other than was recorded");
    assert_contains(strstr(said, "recorded:"), "[2, 1, 0]");
    assert_contains(strstr(said, "actual:"), "%x, dims = [1, 0, 2]");
    assert_int_equal(bench.session->history.steps.count, 2);

    const char *moved = replace_all(&bench, script, "compose %b", "compose %a");
    assert_int_equal(workbench_script(&bench, moved), STATUS_NO);
    assert_contains(buffer_text(&bench.err), "does not apply at %a");
    assert_contains(buffer_text(&bench.err), "actual:\n    no change");
    workbench_close(&bench);
}

TEST(an_export_that_is_cut_short_anywhere_does_not_pass)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "run");
    const char *script = workbench_run(&bench, "export script -");
    const char *const last = strstr(script, "\nend\n") + strlen("\nend");
    for (const char *cut = strstr(script, "\nbegin\n") + strlen("\nbegin"); cut < last; cut++) {
        const char *part = arena_span(&bench.arena, span_between(script, cut)).data;
        assert_int_equal(workbench_script(&bench, part), STATUS_BAD_INPUT);
        assert_contains(buffer_text(&bench.err), "cut short");
    }
    assert_script_gives_session(replace_all(&bench, script, "\nend\n", "\n\tend # done"), &bench);
    workbench_close(&bench);
}

TEST(notes_and_labels_bring_no_control_character_into_a_script)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "note \"a\" # | \x1B[2J\rb\xE9 \\");
    workbench_run(&bench, "note 'plain' # too");
    workbench_run(&bench, "pipe cat # \x1B");
    const char *script = workbench_run(&bench, "export script -");
    assert_null(strpbrk(script, "\x1B\r\xE9"));
    assert_contains(script, "\nnote 'plain' # too\n");
    assert_script_gives_session(script, &bench);
    workbench_close(&bench);
}

TEST(a_script_stops_at_its_first_failure_and_names_the_line)
{
    static const struct {
        const char *script, *message;
    } cases[] = {
        {"# comment\n\nexpect transposes 9\nstep", "test.script:3:1: error: expected 9"},
        {"| text\nstep", "test.script:1:1: error: a | line must follow a command"},
        {"load x\n|\"open\nstep", "test.script:2:1: error: a |\" line"},
        {"step\n| text", "step takes no | lines"},
        {"# old\rstep\r", "CR alone"},
        {"format 3\nstep", "newer release"},
        {"\xFF\xFEs", "UTF-16"},
        {"begin\nstep\nbegin\nstep\nend", "test.script:1:1: error: this begin has no end"},
        {"\nload broken\n| foo.a\n| }\nstep", "test.script:4:1: error: "},
        {"replace broken\n| foo.a\n| }\nstep", "test.script:3:1: error: "},
        {"expect no-text 'stablehlo.transpose %x'", "expected the module not to hold"},
        {"expect no-text 'stablehlo", "a quote is not closed"},
        {"expect text \"\"", "is empty"},
        {"write my file", "a word with spaces goes in quotes"},
        {"step; print", "; does not join commands"},
        {"why %b stablehlo.compose", "the pattern comes before the address"},
        {"mark \"a\\nb\"", "a mark is one line"},
        {"note", "usage: note TEXT"},
        {"load broken\n| func.func @f( {\nstep", "test.script:1:1: error: the script stops here"},
    };
    Workbench bench = workbench_open(workbench_chain);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_not_equal(workbench_script(&bench, cases[i].script), STATUS_OK);
        assert_contains(buffer_text(&bench.err), cases[i].message);
        assert_string_equal(workbench_run(&bench, "print"), workbench_chain);
    }
    workbench_close(&bench);
}

static void paths_in_a_script_are_relative_to_it(void **state)
{
    Folder *folder = *state;
    folder_write(folder, "in put.mlir", workbench_chain);
    folder_write(folder, "inner.script", "run\nwrite out.mlir\nquit\nundo 9");
    const char *outer = folder_write(folder, "outer", "load \"in put.mlir\"\nsource inner.script");
    Workbench bench = workbench_open(NULL);
    workbench_run(&bench, "source \"%s\"", outer);
    assert_contains(folder_read(folder, "out.mlir"), "return %x");
    workbench_run(&bench, "expect transposes 0");
    workbench_close(&bench);
}

static void a_script_that_sources_itself_is_stopped(void **state)
{
    Workbench bench = workbench_open(NULL);
    const char *path = folder_write(*state, "loop", "source loop\n");
    assert_int_equal(workbench_try(&bench, "source \"%s\"", path), STATUS_BAD_INPUT);
    assert_contains(buffer_text(&bench.err), "nested more than 16 deep");
    workbench_close(&bench);
}

TEST(a_handout_has_graphs_diffs_and_notes_as_text)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_script(
        &bench,
        "apply stablehlo.compose %c\nundo\nstep\nnote # <b>*Look*</b>\nnote 12. a 3.\nstep");
    const char *before = workbench_snapshot(&bench);
    const char *handout = workbench_run(&bench, "export markdown -");
    assert_contains(handout, "# test.mlir\n\n3 transposes");
    assert_contains(handout, "## Step 1: stablehlo.compose %b\n");
    assert_contains(handout, "\\# \\<b\\>\\*Look\\*\\</b\\>\n12\\. a 3.\n");
    assert_contains(handout, "```diff\n- ");
    assert_contains(handout, "```text\n");
    assert_lacks(handout, "## Step 3");
    assert_string_equal(workbench_snapshot(&bench), before);
    workbench_close(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(export_then_replay_gives_the_same_tree_and_bytes),
        cmocka_unit_test(an_export_of_one_path_holds_only_its_steps),
        cmocka_unit_test(odd_modules_survive_in_scripts_that_are_saved_in_odd_ways),
        cmocka_unit_test(any_bytes_read_back_from_a_word_and_from_an_attachment),
        cmocka_unit_test(replay_stops_at_a_step_that_differs_and_shows_both),
        cmocka_unit_test(an_export_that_is_cut_short_anywhere_does_not_pass),
        cmocka_unit_test(notes_and_labels_bring_no_control_character_into_a_script),
        cmocka_unit_test(a_script_stops_at_its_first_failure_and_names_the_line),
        folder_test(paths_in_a_script_are_relative_to_it),
        folder_test(a_script_that_sources_itself_is_stopped),
        cmocka_unit_test(a_handout_has_graphs_diffs_and_notes_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
