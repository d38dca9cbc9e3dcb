/* `permscope grade`: a table of how each hand-in did in each lesson of a course. */
#include "core/session/lesson/hand_in.h"
#include "tui/cli/cli.h"
#include "tui/console.h"

enum { COLUMNS = 8 };

typedef struct Row {
    Span cells[COLUMNS];
} Row;

typedef struct Table {
    VEC(Row) rows;
    Arena arena;
} Table;

static const Row heading = {{{"file", 4},
                             {"learner", 7},
                             {"lesson", 6},
                             {"result", 6},
                             {"attempts", 8},
                             {"wrong answers", 13},
                             {"hints", 5},
                             {"remark", 6}}};

/* On one line, and with no control characters, so that no cell can pose as another row. */
static Span text_cell(Table *table, Span text)
{
    Buffer inert = {0};
    buffer_add_inert(&inert, span_trim(text));
    for (size_t i = 0; i < inert.length; i++)
        inert.data[i] = strchr("\n\r\t", inert.data[i]) ? ' ' : inert.data[i];
    const Span cell = arena_span(&table->arena, buffer_span(&inert));
    buffer_free(&inert);
    return cell;
}

static Span number_cell(Table *table, size_t number)
{
    Buffer text = {0};
    buffer_add_int(&text, (int64_t)number);
    const Span cell = text_cell(table, buffer_span(&text));
    buffer_free(&text);
    return cell;
}

static const char *result_of(const Grade *grade)
{
    return grade->passed     ? "passed"
           : grade->claimed  ? "false claim"
           : grade->attempts ? "not passed"
                             : "not started";
}

static Status add_hand_in(Table *table, const Course *course, const char *path)
{
    Grades grades;
    Buffer messages = {0};
    Status status = hand_in_grade(&grades, course, path, &messages) ? STATUS_OK : STATUS_BAD_INPUT;
    const Span file = text_cell(table, span_of(path));
    Span rest = buffer_span(&messages), cause = {0};
    if (status != STATUS_OK && span_split(&rest, '\n', &cause))
        VEC_PUSH(table->rows,
                 (Row){{file, [3] = SPAN("unreadable"), [COLUMNS - 1] = text_cell(table, cause)}});
    for (size_t i = 0; i < grades.lessons.count; i++) {
        const Grade *grade = &grades.lessons.at[i];
        VEC_PUSH(table->rows,
                 (Row){{file, text_cell(table, buffer_span(&grades.learner)),
                        text_cell(table, span_of(course->lessons.at[i]->name)),
                        span_of(result_of(grade)), number_cell(table, grade->attempts),
                        number_cell(table, grade->wrong_answers), number_cell(table, grade->hints),
                        text_cell(table, buffer_span(&grade->remark))}});
        status = grade->claimed && !grade->passed ? STATUS_NO : status;
    }
    console_err(&messages);
    buffer_free(&messages);
    grades_free(&grades);
    return status;
}

static void print_aligned(Buffer *out, const Table *table)
{
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i < table->rows.count; i++)
        for (size_t k = 0; k < COLUMNS; k++)
            widths[k] = int_max(widths[k], text_width(table->rows.at[i].cells[k]));
    for (size_t i = 0; i < table->rows.count; i++) {
        int gap = 0;
        for (size_t k = 0; k < COLUMNS; k++) {
            const Span cell = table->rows.at[i].cells[k];
            if (cell.length)
                buffer_printf(out, "%*s%.*s", gap, "", SPAN_ARG(cell));
            gap = (cell.length ? 0 : gap) + widths[k] - text_width(cell) + 2;
        }
        buffer_add_char(out, '\n');
    }
}

/* A spreadsheet takes a cell that starts with one of these for a formula, unless a ' precedes. */
static void print_csv_cell(Buffer *out, Span cell)
{
    const bool is_formula = cell.length && strchr("=+-@", cell.data[0]);
    const bool is_quoted = is_formula || (cell.length && strpbrk(cell.data, "\",;"));
    buffer_printf(out, "%s%s", is_quoted ? "\"" : "", is_formula ? "'" : "");
    for (size_t i = 0; i < cell.length; i++)
        buffer_printf(out, "%s%c", cell.data[i] == '"' ? "\"" : "", cell.data[i]);
    buffer_add_text(out, is_quoted ? "\"" : "");
}

static void print_csv(Buffer *out, const Table *table)
{
    for (size_t i = 0; i < table->rows.count; i++)
        for (size_t k = 0; k < COLUMNS; k++) {
            print_csv_cell(out, table->rows.at[i].cells[k]);
            buffer_add_char(out, k + 1 < COLUMNS ? ',' : '\n');
        }
}

static Status run_grade(const Arguments *arguments)
{
    Course course = {0};
    Buffer text = {0};
    if (!course_read(&course, arguments->operands[0], &text)) {
        course_free(&course);
        return console_finish(&text, STATUS_BAD_INPUT);
    }
    Table table = {0};
    VEC_PUSH(table.rows, heading);
    Status worst = STATUS_OK;
    for (size_t i = 1; i < arguments->count; i++) {
        const Status status = add_hand_in(&table, &course, arguments->operands[i]);
        worst = status > worst ? status : worst;
    }
    (arguments->csv ? print_csv : print_aligned)(&text, &table);
    console_finish(&text, STATUS_OK);
    VEC_FREE(table.rows);
    arena_free(&table.arena);
    course_free(&course);
    return worst;
}

const Subcommand grade_subcommand = {
    .name = "grade",
    .usage = "COURSE FILE...",
    .help = "replay learners' hand-ins against a folder of lessons, and print a table",
    .least = 2,
    .most = SIZE_MAX,
    .options = OPTIONS_CSV,
    .run = run_grade,
};
