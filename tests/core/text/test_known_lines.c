#include "core/ops/open.h"
#include "core/text/printer.h"
#include "tests/support/reading.h"
#include "tests/support/specimen.h"

/* All that the reader found, apart from where the text lies in the file. */
static void describe(Buffer *out, const char *text, size_t *with_form)
{
    Module *module = open_cleanly(text);
    FOR_EACH_OP_UNDER (op, module->root) {
        *with_form += op->form != 0;
        if (op->region_count)
            continue;
        print_op_line(out, op);
        buffer_printf(out, " %u %u %u %u %u %u %d %d", op->start, op->end, op->name_at,
                      op->name_length, op->colon, op->ordinal, op->generic, op->starts_line);
        for (size_t i = 0; i < op->operand_count; i++) {
            const Op *producer = op_operand(op, i)->op;
            buffer_printf(out, " %u+%u:%u", op->operands[i].at, (unsigned)op->operands[i].length,
                          producer ? producer->id : 0);
        }
        buffer_add_char(out, '\n');
    }
    module_free(module);
}

/* A line that ends in a blank is never a model, so every op of that copy is scanned. */
static size_t assert_reads_as_scanned(const char *text)
{
    Buffer padded = {0};
    for (const char *at = text; *at; at++) {
        const bool ends_line = *at == '\r' || (*at == '\n' && at[-1] != '\r');
        buffer_printf(&padded, "%s%c", ends_line ? " " : "", *at);
    }
    Buffer compared = {0};
    Buffer scanned = {0};
    size_t alike = 0;
    size_t padded_alike = 0;
    describe(&compared, text, &alike);
    describe(&scanned, buffer_text(&padded), &padded_alike);
    assert_int_equal(padded_alike, 0);
    assert_string_equal(buffer_text(&compared), buffer_text(&scanned));
    buffer_free(&padded);
    buffer_free(&compared);
    buffer_free(&scanned);
    return alike;
}

TEST(repeated_lines_of_random_modules_read_as_when_scanned)
{
    for (SpecimenDialect dialect = 0; dialect < SPECIMEN_DIALECTS; dialect++) {
        Buffer text = {0};
        for (int seed = 0; seed < 40; seed++)
            specimen_print(&text, dialect, seed, false);
        assert_true(assert_reads_as_scanned(buffer_text(&text)) > 10);
        buffer_free(&text);
    }
}

TEST(names_locations_and_line_ends_may_differ)
{
    assert_int_equal(assert_reads_as_scanned("%a = my.op %x, %y : i32 loc(#loc1)\n"
                                             "\t%long = my.op %a, %other-name : i32 loc(#loc22)\r\n"
                                             "  %1 = my.op %long, %a : i32 loc(#here)\n"
                                             "%2 = my.end %1\n"),
                     3);
}

TEST(a_known_line_that_goes_on_is_read_whole)
{
    assert_reads(
        "%a = my.op %x : i32\n%b = my.op %a : i32\n  %x, %a\n%c = my.op %b : i32\n  -> i32\n",
        "my.op my.op my.op", "%a:2 %b:1 %c:0 in %x:2");
}

TEST(a_member_or_a_name_in_a_string_is_no_mere_name)
{
    assert_int_equal(assert_reads_as_scanned("%p:2 = my.two\n"
                                             "%a = my.op %p#1 : i32\n"
                                             "%b = my.op %a : i32\n"
                                             "%c = my.op %p#0 : i32\n"
                                             "%d = my.say \"%a\" : i32\n"
                                             "%e = my.say \"%long\" : i32\n"
                                             "%f = my.end %e\n"),
                     0);
}

TEST(a_known_line_may_not_define_a_name_twice)
{
    assert_fault("%a = my.op %x : i32\n%a = my.op %x : i32\n%b = my.op %x : i32\n",
                 "its name is already defined");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_lines_of_random_modules_read_as_when_scanned),
        cmocka_unit_test(names_locations_and_line_ends_may_differ),
        cmocka_unit_test(a_known_line_that_goes_on_is_read_whole),
        cmocka_unit_test(a_member_or_a_name_in_a_string_is_no_mere_name),
        cmocka_unit_test(a_known_line_may_not_define_a_name_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
