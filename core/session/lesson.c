/* A lesson file is a row of sections, each under a line such as `== task`. */
#include "core/session/lesson.h"

#include "core/base/file.h"

typedef struct Section {
    Span name, body;
    size_t line; /* of its heading */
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

static bool add_section(Lesson *lesson, const Section *section, Buffer *error)
{
    const Span name = section->name;
    const char **prose = span_is(name, "title")         ? &lesson->title
                         : span_is(name, "explanation") ? &lesson->explanation
                         : span_is(name, "task")        ? &lesson->task
                         : span_is(name, "conclusion")  ? &lesson->conclusion
                                                        : NULL;
    if ((prose && *prose) || (span_is(name, "module") && lesson->module.data))
        return script_error(error, lesson->path, section->line, "this section comes twice");
    if (prose)
        *prose = keep_prose(lesson, section->body);
    else if (span_is(name, "hint"))
        VEC_PUSH(lesson->hints, keep_prose(lesson, section->body));
    else if (span_is(name, "module"))
        keep_module(lesson, section);
    else if (span_is(name, "setup"))
        return parse_commands(lesson, &lesson->setup, section, error);
    else if (span_is(name, "goal"))
        return parse_commands(lesson, &lesson->goal, section, error);
    else if (span_is(name, "solution"))
        return parse_commands(lesson, &lesson->solution, section, error);
    else
        return script_error(error, lesson->path, section->line,
                            "the sections are title, explanation, module, setup, task, hint, "
                            "goal, solution and conclusion");
    return true;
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
            open = (Section){span_trim(span_after(line, 2)), {text.data, 0}, number};
        } else if (open.line) {
            open.body = span_between(open.body.data, text.data);
        } else if (content.length && content.data[0] != '#') {
            return script_error(error, lesson->path, number,
                                "a lesson starts with a heading such as `== title`");
        }
    }
    return !open.line || add_section(lesson, &open, error);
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
    for (size_t i = 0; i < lesson->goal.lines.count; i++) {
        const ScriptLine *line = &lesson->goal.lines.at[i];
        Span rest;
        const Command *command = command_find(line->command.text, &rest);
        if (!command || command->topic != TOPIC_ASSERT)
            return script_error(error, lesson->path, line->number, "a goal has only expect lines");
    }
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
    VEC_FREE(lesson->hints);
    arena_free(&lesson->arena);
    free(lesson);
}

/* Only a failure leaves a message. */
static Status run_quietly(Session *session, const Script *script, Buffer *messages)
{
    Buffer ignored = {0};
    const size_t start = messages->length;
    Status status = STATUS_OK;
    for (size_t i = 0; i < script->lines.count && status == STATUS_OK; i++) {
        status = script_run_line(session, &script->lines.at[i],
                                 &(Output){.out = &ignored, .err = messages});
        if (status == STATUS_OK)
            buffer_truncate(messages, start);
    }
    buffer_free(&ignored);
    return status;
}

Status lesson_start(const Lesson *lesson, Session *session, Buffer *messages)
{
    const Excerpt excerpt = {lesson->path, lesson->module_line, lesson->module};
    Buffer path = {0};
    buffer_printf(&path, "%s.mlir", lesson->name);
    Module *module = script_open_module(&excerpt, buffer_text(&path), session->split, messages);
    buffer_free(&path);
    if (!module)
        return STATUS_BAD_INPUT;
    session_open(session, module);
    return run_quietly(session, &lesson->setup, messages);
}

bool lesson_goal_holds(const Lesson *lesson, Session *session, Buffer *unmet)
{
    const Observer observer = session->observer;
    session->observer = (Observer){0};
    Buffer said = {0};
    Status status = STATUS_OK;
    for (size_t i = 0; i < lesson->goal.lines.count && status == STATUS_OK; i++) {
        buffer_truncate(&said, 0);
        status = command_run(session, &lesson->goal.lines.at[i].command,
                             &(Output){.out = &said, .err = &said});
    }
    const Span cause = span_trim(buffer_span(&said));
    if (status != STATUS_OK)
        buffer_add(unmet, span_after(cause, span_starts_with(cause, "error: ") ? 7 : 0));
    buffer_free(&said);
    session->observer = observer;
    return status == STATUS_OK;
}

Status lesson_try_solution(const Lesson *lesson, Session *session, Buffer *messages)
{
    const Status started = lesson_start(lesson, session, messages);
    if (started != STATUS_OK)
        return started;
    Buffer unmet = {0};
    const bool is_trivial = lesson_goal_holds(lesson, session, &unmet);
    buffer_free(&unmet);
    if (is_trivial) {
        script_error(messages, lesson->path, lesson->goal.lines.at[0].number,
                     "the goal holds before anything is done");
        return STATUS_NO;
    }
    if (!lesson->solution.lines.count) {
        script_error(messages, lesson->path, 1, "this lesson has no `== solution` to try");
        return STATUS_NO;
    }
    const Status solved = run_quietly(session, &lesson->solution, messages);
    return solved == STATUS_OK ? run_quietly(session, &lesson->goal, messages) : solved;
}
