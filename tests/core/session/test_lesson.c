#include "core/session/lesson/attempt.h"
#include "core/session/lesson/course.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

TEST(each_shipped_lesson_asks_first_and_is_passed_by_its_solution)
{
    Course course = {0};
    Buffer error = {0};
    assert_true(course_read(&course, PERMSCOPE_SOURCE_DIR "/share/lessons", &error));
    assert_true(course.lessons.count >= 9);
    for (size_t i = 0; i < course.lessons.count; i++) {
        const Lesson *lesson = course.lessons.at[i];
        Workbench bench = workbench_open(NULL);
        LessonAttempt attempt;
        assert_true(lesson->hints.count && *lesson->explanation && *lesson->conclusion);
        assert_int_equal(attempt_start(&attempt, lesson, bench.session, &bench.err), STATUS_OK);
        assert_string_equal(workbench_run(&bench, "verify"), "no faults\n");
        assert_non_null(attempt.asking);
        const Output output = {.out = &bench.out, .err = &bench.err};
        if (script_run(bench.session, &lesson->solution, &output) != STATUS_OK || !attempt.passed)
            fail_msg("%s: %s", lesson->name, buffer_text(&bench.err));
        attempt_free(&attempt);
        workbench_close(&bench);
    }
    course_free(&course);
}

TEST(a_wrong_answer_is_told_what_it_got_wrong)
{
    Question question = {.answers = SPAN("[1, 2, 0, 3]\none two zero three\n")};
    VEC_PUSH(question.mistakes, (Mistake){SPAN("[2, 1, 0, 3]"), "That is b[a[i]]."});
    assert_true(answer_is_right(&question, SPAN("(1 2,0 , 3)")));
    assert_true(answer_is_right(&question, SPAN("One, two, zero, three.")));
    const char *const cases[][2] = {
        {"2,1,0,3", "That is b[a[i]]."},
        {"[2, 0, 1, 3]", "That is the inverse"},
        {"[1, 2, 0]", "has 4 entries, and that has 3"},
        {"1203", "has 4 entries, and that has 1"},
        {"[1, 2, 2, 3]", "no permutation"},
        {"[-1, 2, 0, 3]", "no permutation"},
        {"[1, 3, 0, 2]", "first wrong entry is number 2, the 3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer remark = {0};
        assert_false(answer_is_right(&question, span_of(cases[i][0])));
        answer_explain(&remark, &question, span_of(cases[i][0]));
        assert_contains(buffer_text(&remark), cases[i][1]);
        buffer_free(&remark);
    }
    VEC_FREE(question.mistakes);
}

static Lesson *write_chain_lesson(Folder *folder, const char *sections)
{
    Buffer text = {0};
    buffer_printf(&text, "== title\nT\n== task\nT\n== goal\nexpect transposes 0\n== module\n%s%s",
                  workbench_chain, sections);
    Lesson *lesson = lesson_read(folder_write(folder, "x.lesson", buffer_text(&text)), &text);
    assert_non_null(lesson);
    buffer_free(&text);
    return lesson;
}

static void a_question_holds_back_all_that_would_answer_it(void **state)
{
    Lesson *lesson = write_chain_lesson(
        *state, "== forbid\nbest, apply *.force-*\n== question\nA?\n== answer\na\n== allow\nwhy\n"
                "== question\nB?\n== answer\nb\n== when\nexpect transposes 99\n");
    Workbench bench = workbench_open(NULL);
    LessonAttempt attempt;
    assert_int_equal(attempt_start(&attempt, lesson, bench.session, &bench.err), STATUS_OK);
    const char *const held[] = {"preview stablehlo.compose %b", "matches", "step", "explore"};
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        assert_int_equal(workbench_try(&bench, "%s", held[i]), STATUS_NO);
        assert_contains(buffer_text(&bench.err), "answer the question first");
    }
    workbench_run(&bench, "why %%b");
    assert_int_equal(workbench_try(&bench, "answer b"), STATUS_NO);
    workbench_run(&bench, "answer a");
    const char *const forbidden[] = {"best", "apply 'stablehlo.force-sink' %b",
                                     "rule my.drop T(x, p) -> x"};
    for (size_t i = 0; i < COUNT_OF(forbidden); i++) {
        assert_int_equal(workbench_try(&bench, "%s", forbidden[i]), STATUS_NO);
        assert_contains(buffer_text(&bench.err), "is to be done without");
    }
    workbench_run(&bench, "run");
    assert_false(attempt.passed);
    assert_ptr_equal(attempt.asking, &lesson->questions.at[1]);
    workbench_run(&bench, "answer B");
    assert_true(attempt.passed);
    assert_string_equal(buffer_text(&attempt.commands), "answer b\nanswer a\nrun\nanswer B\n");
    workbench_run(&bench, "best");
    attempt_free(&attempt);
    lesson_free(lesson);
    workbench_close(&bench);
}

static void another_module_passes_no_lesson(void **state)
{
    Lesson *lesson = write_chain_lesson(*state, "");
    Workbench bench = workbench_open(NULL);
    LessonAttempt attempt;
    assert_int_equal(attempt_start(&attempt, lesson, bench.session, &bench.err), STATUS_OK);
    workbench_run(&bench, "load %s", folder_write(*state, "empty.mlir", "foo.op\n"));
    assert_false(attempt.passed);
    assert_contains(buffer_text(&attempt.unmet), "another module");
    attempt_free(&attempt);
    lesson_free(lesson);
    workbench_close(&bench);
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
        {START "== answer\n1\n", ":11:1: error: this section belongs after"},
        {START "== forbid\nrun, bets\n", ":12:1: error: this names no command"},
        {START "== goal\nexpect cycle\n== question\nQ\n", ":13:1: error: this question lacks"},
        {START "== goal\nexpect cycle\n== question\nQ\n== answer\n1\n== wrong [1]\nNo\n",
         "its own answer as wrong"},
        {START "== goal\nexpect transposes 0\n== question\nQ\n== answer\n1\n== solution\nstats",
         ":13:1: error: the solution has no `answer`"},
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
        cmocka_unit_test(each_shipped_lesson_asks_first_and_is_passed_by_its_solution),
        cmocka_unit_test(a_wrong_answer_is_told_what_it_got_wrong),
        folder_test(a_question_holds_back_all_that_would_answer_it),
        folder_test(another_module_passes_no_lesson),
        folder_test(a_lesson_saved_on_windows_reads_the_same),
        folder_test(a_faulty_lesson_says_where_and_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
