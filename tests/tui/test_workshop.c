/* Lessons on the screen, a teacher's course, hand-ins and their grades. */
#include <sys/stat.h>

#include "core/session/lesson/course.h"
#include "tests/support/testing.h"
#include "tests/support/tty.h"
#include "tests/support/workbench.h"

#define RUN(...) PROGRAM_RUN(*state, .arguments = WORDS(__VA_ARGS__))

static void a_lesson_asks_before_it_shows_and_is_resumed(void **state)
{
    Tty *tty = TTY_START(*state, 80, 24, .arguments = WORDS("learn"));
    assert_keys_show(tty, "jj\r", "c[i] = a[b[i]]");
    assert_keys_show(tty, "\r", "Question 1 of 2");
    assert_hides(tty, "stablehlo.compose at");
    assert_keys_show(tty, "A2 1 0\r", "That is b[a[i]]");
    assert_keys_show(tty, "H", "Hint: Entry 0");
    assert_hides(tty, "Hint: Move to");
    assert_keys_show(tty, "A[1,0,2]\r", "Preview: stablehlo.compose at");
    assert_keys_show(tty, "\r", "Question 2 of 2");
    assert_keys_show(tty, "q", "Take a lesson");
    tty_quit(tty);

    tty = TTY_START(*state, 80, 24, .arguments = WORDS("resume"));
    assert_shows(tty, "Question 2 of 2");
    assert_keys_show(tty, "H", "Hint: Move to");
    assert_keys_show(tty, "qA0 1 2\rsss", "Done. The three undo each other.");
    assert_keys_show(tty, "\r", "Done: Composing");
    assert_hides(tty, "hint");
    tty_quit(tty);
    assert_contains(RUN("learn").out, "done  02-compose");
}

static void pressing_keys_passes_no_bundled_lesson(void **state)
{
    Course course = {0};
    Buffer error = {0};
    assert_true(course_read(&course, PERMSCOPE_SOURCE_DIR "/share/lessons", &error));
    for (size_t i = 0; i < course.lessons.count; i++) {
        Tty *tty =
            TTY_START(*state, 80, 24, .arguments = WORDS("learn", course.lessons.at[i]->name));
        assert_shows(tty, "enter go on");
        for (int round = 0; round < 4; round++)
            tty_type(tty, "\rB\rr\rs\r");
        assert_keys_show(tty, ":echo over and out\r", "over and out ");
        assert_shows(tty, "Question 1 of");
        tty_quit(tty);
    }
    assert_lacks(RUN("learn").out, "done");
    course_free(&course);
}

static void write_course(Folder *folder)
{
    const char *const lessons[][2] = {{"course/10-second.lesson",
                                       "== title\nSecond\n== forbid\nbest\n== question\nHow many?\n"
                                       "== answer\n3\n== hint\nCount them.\n"},
                                      {"course/2-first.lesson", "== title\nFirst\n"}};
    assert_int_equal(mkdir(folder_path(folder, "course"), 0700), 0);
    for (size_t i = 0; i < COUNT_OF(lessons); i++) {
        Buffer text = {0};
        buffer_printf(&text, "%s== task\nT\n== goal\nexpect transposes 0\n== module\n%s",
                      lessons[i][1], workbench_chain);
        folder_write(folder, lessons[i][0], buffer_text(&text));
        buffer_free(&text);
    }
}

static void a_course_runs_in_order_and_its_hand_ins_are_graded(void **state)
{
    write_course(*state);
    Tty *tty = TTY_START(*state, 80, 24, .arguments = WORDS("learn", "course"));
    assert_shows(tty, "Take a lesson");
    assert_keys_show(tty, "\r\rsss", "Done.");
    assert_keys_show(tty, "\rq", "done First");
    assert_keys_show(tty, "\r\rA2\r", "No. That is not");
    assert_keys_show(tty, "q", "done First");
    assert_int_equal(RUN("learn", "course", "--hand-in", "partial", "--learner", "p").status, 0);
    assert_keys_show(tty, "\r\rHqA3\rsss", "Done.");
    assert_keys_show(tty, "\rq", "done Second");
    tty_quit(tty);
    assert_contains(RUN("learn", "course", "--hand-in", "complete", "--learner", "c").err,
                    "2 of 2 lessons passed");
    PROGRAM_RUN(*state, .program = "sh",
                .arguments = WORDS("-c", "sed 's/^answer 2/passed/' partial > edited"));

    assert_int_equal(RUN("grade", "course", "complete", "partial").status, 0);
    const ProgramResult graded = RUN("grade", "course", "complete", "partial", "edited", "--csv");
    assert_int_equal(graded.status, 1);
    assert_string_equal(graded.out,
                        "file,learner,lesson,result,attempts,wrong answers,hints,remark\n"
                        "complete,c,2-first,passed,1,0,0,\n"
                        "complete,c,10-second,passed,2,1,1,\n"
                        "partial,p,2-first,passed,1,0,0,\n"
                        "partial,p,10-second,not passed,1,1,0,question 1 is not answered\n"
                        "edited,p,2-first,passed,1,0,0,\n"
                        "edited,p,10-second,false claim,1,0,0,question 1 is not answered\n");
}

static void a_hand_in_can_do_nothing_but_work_on_the_lesson(void **state)
{
    write_course(*state);
    folder_write(*state, "more.script", "run\n");
    const char *const tricks[] = {
        "best",
        "pipe touch made",
        "write made",
        "load x\n| a.b",
        "replace it\n| a.b",
        "extract %a\n| a.b",
        "source more.script",
        "rule my.drop T(x, p) -> x\nuse my.drop\nrun",
        "rules r\n| rule my.drop\n|   T(x, p) -> x\nuse my.drop\napply my.drop %a"};
    for (size_t i = 0; i < COUNT_OF(tricks); i++) {
        Buffer text = {0};
        buffer_printf(&text, "hand-in 1\nattempt 10-second\nanswer 3\nuse none\n%s\npassed\n",
                      tricks[i]);
        folder_write(*state, "sly", buffer_text(&text));
        assert_contains(RUN("grade", "course", "sly").out, "false claim");
        assert_false(folder_has(*state, "made"));
        buffer_free(&text);
    }
}

static void a_broken_hand_in_stops_no_other_and_names_stay_text(void **state)
{
    write_course(*state);
    folder_write(*state, "cut", "hand-in 1\nbegin\nattempt 2-first\nrun\n");
    folder_write(*state, "other", "Dear teacher,\n");
    folder_write(*state, "+good",
                 "\xEF\xBB\xBFhand-in 1\r\nlearner \"=1+1,\\\"x\\\"\\n\\x1b[2J\"\r\n"
                 "attempt 2-first\r\nrun\r\nattempt 3-gone\r\n");
    const ProgramResult graded = RUN("grade", "--csv", "course", "cut", "other", "none", "+good");
    assert_int_equal(graded.status, 2);
    assert_contains(graded.out, "\ncut,,,unreadable,,,,");
    assert_contains(graded.out, "\nother,,,unreadable,,,,");
    assert_contains(graded.out, "\nnone,,,unreadable,,,,");
    assert_contains(graded.out,
                    "\n\"'+good\",\"'=1+1,\"\"x\"\" \\x1B[2J\",2-first,passed,1,0,0,\n");
    assert_contains(graded.err, "this course has no lesson 3-gone");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_lesson_asks_before_it_shows_and_is_resumed),
        folder_test(pressing_keys_passes_no_bundled_lesson),
        folder_test(a_course_runs_in_order_and_its_hand_ins_are_graded),
        folder_test(a_hand_in_can_do_nothing_but_work_on_the_lesson),
        folder_test(a_broken_hand_in_stops_no_other_and_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
