#include <glob.h>

#include "core/session/lesson.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

TEST(each_shipped_goal_fails_before_its_solution_and_holds_after)
{
    glob_t found;
    assert_int_equal(glob(PERMSCOPE_SOURCE_DIR "/share/lessons/*.lesson", 0, NULL, &found), 0);
    assert_true(found.gl_pathc >= 8);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Workbench bench = workbench_open(NULL);
        Lesson *lesson = lesson_read(found.gl_pathv[i], &bench.err);
        assert_non_null(lesson);
        assert_true(lesson->hints.count && *lesson->explanation && *lesson->conclusion);
        assert_int_equal(lesson_start(lesson, bench.session, &bench.err), STATUS_OK);
        assert_string_equal(workbench_run(&bench, "verify"), "no faults\n");
        assert_false(lesson_goal_holds(lesson, bench.session, &bench.out));
        assert_contains(buffer_text(&bench.out), "expected");
        workbench_run(&bench, "set check on");
        const Output output = {.out = &bench.out, .err = &bench.err};
        if (script_run(bench.session, &lesson->solution, &output) != STATUS_OK ||
            !lesson_goal_holds(lesson, bench.session, &bench.err))
            fail_msg("%s: %s", lesson->name, buffer_text(&bench.err));
        lesson_free(lesson);
        workbench_close(&bench);
    }
    globfree(&found);
}

#define START                                                                                      \
    "== title\r\nT\xC3\xADtulo\r\n\r\n== task\r\nOne\r\n\r\n  two  \r\n== module\r\n"              \
    "%t = vector.transpose %x, [0, 1] : vector<2x2xf32> to vector<2x2xf32>\r\nfoo.use %t\r\n"

static void a_lesson_saved_on_windows_reads_the_same(void **state)
{
    Workbench bench = workbench_open(NULL);
    const char *path = folder_write(*state, "mine.v2.lesson",
                                    "\xEF\xBB\xBF# by hand\r\n" START "== hint\r\na\r\n== hint\r\nb"
                                    "\r\n== solution\r\nrun\r\n== goal\r\nexpect transposes 0");
    Lesson *lesson = lesson_read(path, &bench.err);
    assert_non_null(lesson);
    assert_string_equal(lesson->name, "mine.v2");
    assert_string_equal(lesson->title, "T\xC3\xADtulo");
    assert_string_equal(lesson->task, "One\n\n  two");
    assert_int_equal(lesson->hints.count, 2);
    assert_int_equal(lesson_try_solution(lesson, bench.session, &bench.err), STATUS_OK);
    lesson_free(lesson);
    workbench_close(&bench);
}

static void a_faulty_lesson_says_where_and_why(void **state)
{
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"Hello\n", ":1:1: error: a lesson starts with a heading"},
        {START, "lacks its `== goal`"},
        {START "== goal\nexpect transposes 0", "no `== solution` to try"},
        {"== title\nT\n== task\nT\n== goal\nexpect cycle\n== module\n\nfoo.a\n}\n",
         "x.lesson:10:1: error: "},
        {START "== gaol\n", ":11:1: error: the sections are"},
        {START "== task\n", ":11:1: error: this section comes twice"},
        {START "== goal\nwrite x\n", ":12:1: error: a goal has only expect lines"},
        {START "== goal\nexpect transposes 1\n", "holds before anything is done"},
        {START "== goal\nexpect transposes 0\n== solution\nstats", ":12:1: error: expected 0"},
        {START "== setup\nuse nothing\n== goal\nexpect transposes 0", ":12:1: error:"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Workbench bench = workbench_open(NULL);
        Lesson *lesson = lesson_read(folder_write(*state, "x.lesson", cases[i].text), &bench.err);
        if (lesson) {
            assert_int_not_equal(lesson_try_solution(lesson, bench.session, &bench.err), STATUS_OK);
            lesson_free(lesson);
        }
        assert_contains(buffer_text(&bench.err), cases[i].message);
        workbench_close(&bench);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shipped_goal_fails_before_its_solution_and_holds_after),
        folder_test(a_lesson_saved_on_windows_reads_the_same),
        folder_test(a_faulty_lesson_says_where_and_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
