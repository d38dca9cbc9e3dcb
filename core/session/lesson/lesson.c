/* A lesson file is a row of sections, each under a line such as `== task`. */
#include "core/session/lesson/lesson.h"

#include <fnmatch.h>

#include "core/base/file.h"

typedef struct Section {
    Span name, body;
    Span argument; /* what follows the name in the heading */
    size_t line;   /* of its heading */
} Section;

Span lesson_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot > name ? span_between(name, dot) : span_of(name);
}

/* With plain line ends, and without blank lines at either end. */
static Span keep_lines(Lesson *lesson, Span body)
{
    Buffer text = {0};
    for (Span line; span_split(&body, '\n', &line);) {
        const Span content = span_trim(line);
        if (content.length)
            buffer_add(&text, span_between(line.data, span_end(content)));
        buffer_add_text(&text, text.length ? "\n" : "");
    }
    while (span_ends_with(buffer_span(&text), "\n\n"))
        buffer_truncate(&text, text.length - 1);
    const Span kept = arena_span(&lesson->arena, buffer_span(&text));
    buffer_free(&text);
    return kept;
}

static const char *keep_prose(Lesson *lesson, Span body)
{
    const Span lines = keep_lines(lesson, body);
    return arena_span(&lesson->arena, (Span){lines.data, lines.length - (lines.length > 0)}).data;
}

static bool fail(const Lesson *lesson, const Section *section, Buffer *error, const char *message)
{
    return script_error(error, lesson->path, section->line, message);
}

static void keep_module(Lesson *lesson, const Section *section)
{
    lesson->module = keep_lines(lesson, section->body);
    lesson->module_line = section->line + 1;
    Span body = section->body;
    for (Span line; span_split(&body, '\n', &line) && !span_trim(line).length;)
        lesson->module_line++;
}

static bool parse_commands(Lesson *lesson, Script *script, const Section *section, Buffer *error)
{
    return script_parse(script, lesson->path, section->body, section->line + 1, error);
}

/* A misspelt entry would forbid nothing, and nobody would notice. */
static bool keep_command_list(Lesson *lesson, Span *list, const Section *section, Buffer *error)
{
    Buffer kept = {0};
    buffer_add(&kept, *list);
    Span body = section->body, line, entry, rest;
    bool known = true;
    for (size_t number = section->line + 1; known && span_split(&body, '\n', &line); number++)
        while (known && !span_starts_with(span_trim(line), "#") && span_split(&line, ',', &entry)) {
            known = !span_trim(entry).length || command_find(entry, &rest) ||
                    script_error(error, lesson->path, number,
                                 "this names no command; `permscope batch -e help` lists them");
            buffer_printf(&kept, "%.*s\n", SPAN_ARG(span_trim(entry)));
        }
    *list = arena_span(&lesson->arena, buffer_span(&kept));
    buffer_free(&kept);
    return known;
}

bool command_list_holds(Span list, const Command *command, const char *word)
{
    bool holds = false;
    for (Span entry, rest; !holds && span_split(&list, '\n', &entry);) {
        if (command_find(entry, &rest) != command)
            continue;
        Buffer glob = {0};
        buffer_add(&glob, rest);
        holds = !glob.length || fnmatch(buffer_text(&glob), word, 0) == 0;
        buffer_free(&glob);
    }
    return holds;
}

static bool add_to_question(Lesson *lesson, const Section *section, Buffer *error)
{
    if (!lesson->questions.count)
        return fail(lesson, section, error, "this section belongs after a `== question`");
    Question *question = &VEC_LAST(lesson->questions);
    if (span_is(section->name, "when"))
        return parse_commands(lesson, &question->when, section, error);
    if (span_is(section->name, "allow"))
        return keep_command_list(lesson, &question->allowed, section, error);
    if (span_is(section->name, "wrong"))
        VEC_PUSH(question->mistakes, (Mistake){arena_span(&lesson->arena, section->argument),
                                               keep_prose(lesson, section->body)});
    else if (question->answers.data)
        return fail(lesson, section, error, "this section comes twice; give each answer a line");
    else
        question->answers = keep_lines(lesson, section->body);
    return true;
}

static bool add_section(Lesson *lesson, const Section *section, Buffer *error)
{
    const Span name = section->name;
    const char **prose = span_is(name, "title")         ? &lesson->title
                         : span_is(name, "explanation") ? &lesson->explanation
                         : span_is(name, "task")        ? &lesson->task
                         : span_is(name, "conclusion")  ? &lesson->conclusion
                                                        : NULL;
    Script *script = span_is(name, "setup")      ? &lesson->setup
                     : span_is(name, "goal")     ? &lesson->goal
                     : span_is(name, "solution") ? &lesson->solution
                                                 : NULL;
    if (section->argument.length && !span_is(name, "wrong"))
        return fail(lesson, section, error, "only `== wrong` takes more words on its own line");
    if ((prose && *prose) || (span_is(name, "module") && lesson->module.data))
        return fail(lesson, section, error, "this section comes twice");
    if (script)
        return parse_commands(lesson, script, section, error);
    if (span_is(name, "forbid"))
        return keep_command_list(lesson, &lesson->forbidden, section, error);
    if (span_is_any(name, "answer|wrong|when|allow"))
        return add_to_question(lesson, section, error);
    if (prose)
        *prose = keep_prose(lesson, section->body);
    else if (span_is(name, "hint"))
        VEC_PUSH(lesson->hints, keep_prose(lesson, section->body));
    else if (span_is(name, "question"))
        VEC_PUSH(lesson->questions,
                 (Question){.text = keep_prose(lesson, section->body), .line = section->line});
    else if (span_is(name, "module"))
        keep_module(lesson, section);
    else
        return fail(lesson, section, error,
                    "the sections are title, explanation, module, setup, forbid, question, answer, "
                    "wrong, when, allow, task, hint, goal, solution and conclusion");
    return true;
}

static Section open_section(Span heading, const char *body, size_t line)
{
    Section section = {.argument = span_trim(heading), .body = {body, 0}, .line = line};
    span_split(&section.argument, ' ', &section.name);
    section.argument = span_trim(section.argument);
    return section;
}

static bool parse_sections(Lesson *lesson, Span text, Buffer *error)
{
    Section open = {0};
    Span line;
    for (size_t number = 1; span_split(&text, '\n', &line); number++) {
        const Span content = span_trim(line);
        if (span_starts_with(line, "==")) {
            if (open.line && !add_section(lesson, &open, error))
                return false;
            open = open_section(span_after(line, 2), text.data, number);
        } else if (open.line) {
            open.body = span_between(open.body.data, text.data);
        } else if (content.length && content.data[0] != '#') {
            return script_error(error, lesson->path, number,
                                "a lesson starts with a heading such as `== title`");
        }
    }
    return !open.line || add_section(lesson, &open, error);
}

static bool holds_only_expectations(const Lesson *lesson, const Script *script,
                                    const char *complaint, Buffer *error)
{
    for (size_t i = 0; i < script->lines.count; i++) {
        Span rest;
        const Command *command = command_find(script->lines.at[i].command.text, &rest);
        if (!command || command->topic != TOPIC_ASSERT)
            return script_error(error, lesson->path, script->lines.at[i].number, complaint);
    }
    return true;
}

static bool question_is_sound(const Lesson *lesson, const Question *question, Buffer *error)
{
    if (!answer_has_words(question->answers))
        return script_error(error, lesson->path, question->line,
                            "this question lacks an `== answer` with a word or a number in it");
    for (size_t i = 0; i < question->mistakes.count; i++)
        if (answer_is_right(question, question->mistakes.at[i].answer))
            return script_error(error, lesson->path, question->line,
                                "this question lists its own answer as wrong");
    return holds_only_expectations(lesson, &question->when, "`== when` has only expect lines",
                                   error);
}

static bool is_complete(Lesson *lesson, Buffer *error)
{
    const char *lack = !lesson->title              ? "this lesson lacks its `== title`"
                       : !lesson->module.length    ? "this lesson lacks its `== module`"
                       : !lesson->task             ? "this lesson lacks its `== task`"
                       : !lesson->goal.lines.count ? "this lesson lacks its `== goal`"
                                                   : NULL;
    if (lack)
        return script_error(error, lesson->path, 1, lack);
    if (!holds_only_expectations(lesson, &lesson->goal, "a goal has only expect lines", error))
        return false;
    for (size_t i = 0; i < lesson->questions.count; i++)
        if (!question_is_sound(lesson, &lesson->questions.at[i], error))
            return false;
    lesson->explanation = lesson->explanation ? lesson->explanation : "";
    lesson->conclusion = lesson->conclusion ? lesson->conclusion : "";
    return true;
}

Lesson *lesson_read(const char *path, Buffer *error)
{
    Lesson *lesson = memory_zeroed(1, sizeof *lesson);
    lesson->path = arena_span(&lesson->arena, span_of(path)).data;
    lesson->name = arena_span(&lesson->arena, lesson_name_of(path)).data;
    Buffer contents = {0};
    const bool found = file_read_or_report(path, &contents, error);
    Span text = buffer_span(&contents);
    const bool read = found && script_text_start(path, &text, error) &&
                      parse_sections(lesson, text, error) && is_complete(lesson, error);
    buffer_free(&contents);
    if (!read)
        lesson_free(lesson);
    return read ? lesson : NULL;
}

void lesson_free(Lesson *lesson)
{
    script_free(&lesson->setup);
    script_free(&lesson->goal);
    script_free(&lesson->solution);
    for (size_t i = 0; i < lesson->questions.count; i++) {
        VEC_FREE(lesson->questions.at[i].mistakes);
        script_free(&lesson->questions.at[i].when);
    }
    VEC_FREE(lesson->questions);
    VEC_FREE(lesson->hints);
    arena_free(&lesson->arena);
    free(lesson);
}
