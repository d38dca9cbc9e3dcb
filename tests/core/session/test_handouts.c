/* The page and the short Markdown. scripts/checks/page.py steps through the page in a browser. */
#include "tests/support/testing.h"
#include "tests/support/workbench.h"

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

TEST(the_page_has_a_section_for_each_step_of_the_path)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "apply stablehlo.compose %%c");
    workbench_run(&bench, "undo");
    workbench_run(&bench, "run");
    const char *before = workbench_snapshot(&bench);
    const char *page = workbench_run(&bench, "export html -");
    assert_int_equal(count_of(page, "<section>"), 4);
    assert_int_equal(count_of(page, "<h2>Graph</h2>"), 4);
    assert_int_equal(count_of(page, "<h2>Change</h2>"), 3);
    assert_contains(page, "<h2>Axes</h2>");
    assert_int_equal(count_of(page, "<span"), count_of(page, "</span>"));
    assert_string_equal(workbench_snapshot(&bench), before);
    workbench_close(&bench);
}

TEST(the_users_text_adds_no_markup_to_the_page)
{
    Workbench bench = workbench_open(NULL);
    assert_int_equal(
        workbench_script(
            &bench,
            "load <img>.mlir\n| func.func @\"<img>\"() {\n| \"<img>.op\"() : () -> ()\n| }\n"
            "note </script><img src=x> &amp; caf\xC3\xA9 \xFF\nmark <img>\n"
            "expect text <img>\nreplace <img>\n| my.op \"<img>\"\n"),
        STATUS_OK);
    const char *page = workbench_run(&bench, "export html -");
    assert_lacks(page, "<img");
    assert_int_equal(count_of(page, "</script>"), 1);
    assert_contains(page, "&#60;/script&#62;&#60;img src=x&#62; &#38;amp; caf\xC3\xA9 \\xFF");
    workbench_close(&bench);
}

TEST(the_short_form_lists_few_steps_and_counts_many)
{
    Workbench bench = workbench_open(workbench_chain);
    workbench_run(&bench, "run");
    workbench_run(&bench, "note all *gone*");
    const char *text = workbench_run(&bench, "export markdown - short");
    assert_contains(
        text,
        ": from 3 transposes, 324 B to 0 transposes, in 3 steps.\n\n1. stablehlo.compose %b\n");
    assert_contains(text, "\nAt step 3: all \\*gone\\*\n\n```diff\n");
    workbench_close(&bench);

    Buffer chain = {0};
    for (int i = 0; i < 300; i++)
        buffer_printf(
            &chain,
            "%%%d = vector.transpose %%%d, [1, 2, 0] : vector<2x2x2xf32> to vector<2x2x2xf32>\n",
            i + 1, i);
    bench = workbench_open(buffer_text(&chain));
    workbench_run(&bench, "use vector.compose");
    workbench_run(&bench, "run");
    text = workbench_run(&bench, "export markdown - short");
    assert_contains(text, "\n- vector.compose: 299 steps\n");
    assert_contains(text, " more lines.\n");
    assert_true(count_of(text, "\n") < 45);
    workbench_close(&bench);
    buffer_free(&chain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_has_a_section_for_each_step_of_the_path),
        cmocka_unit_test(the_users_text_adds_no_markup_to_the_page),
        cmocka_unit_test(the_short_form_lists_few_steps_and_counts_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
