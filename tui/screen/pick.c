/* The start picker. */
#include "store/attempts.h"
#include "tui/console.h"
#include "tui/screen/screen.h"
#include "tui/screen/terminal/popup.h"
#include "tui/share.h"

enum { MOST_SESSIONS = 200, RECENT_SESSIONS = 5 };

typedef struct Choice {
    PickKind kind;
    int64_t session;
    const char *path;
    const Lesson *lesson;
} Choice;

typedef struct Picker {
    Store *store;
    Popup popup;
    VEC(Choice) choices;
    Arena arena;
} Picker;

static void add_heading(Picker *picker, const char *heading)
{
    Canvas *rows = &picker->popup.rows;
    canvas_printf(rows, INK_ACCENT | STYLE_BOLD, "%s%s\n", rows->y ? "\n" : "", heading);
}

static void end_choice(Picker *picker, Choice choice)
{
    popup_end_row(&picker->popup, (int)picker->choices.count);
    VEC_PUSH(picker->choices, choice);
}

static void add_sessions(Picker *picker, const char *heading, size_t from, size_t to)
{
    size_t count = 0;
    const SessionSummary *sessions = store_sessions(picker->store, &picker->arena, &count);
    for (size_t i = from; i < count && i < to; i++) {
        const SessionSummary *session = &sessions[i];
        if (i == from)
            add_heading(picker, heading);
        canvas_printf(&picker->popup.rows, INK_PLAIN, "%4lld %-24s", (long long)session->id,
                      *session->name ? session->name : basename(session->path));
        canvas_printf(&picker->popup.rows, INK_FAINT, " step %lld of %lld, %s",
                      (long long)session->current, (long long)session->steps, session->updated);
        end_choice(picker, (Choice){.kind = PICK_SESSION, .session = session->id});
    }
}

static void add_examples(Picker *picker)
{
    size_t count = 0;
    const char **paths = share_find(SHARED_EXAMPLES, &picker->arena, &count);
    for (size_t i = 0; i < count; i++) {
        if (!i)
            add_heading(picker, "Open an example (your own file: permscope FILE)");
        canvas_printf(&picker->popup.rows, INK_PLAIN, "     %s", basename(paths[i]));
        end_choice(picker, (Choice){.kind = PICK_FILE, .path = paths[i]});
    }
}

static void add_lessons(Picker *picker, const Course *course)
{
    bool found_next = picker->choices.count > 0;
    for (size_t i = 0; i < course->lessons.count; i++) {
        const Lesson *lesson = course->lessons.at[i];
        const bool done = store_lesson_is_done(picker->store, lesson);
        if (!i)
            add_heading(picker, "Take a lesson");
        canvas_text(&picker->popup.rows, INK_ADDED, done ? "done " : "     ");
        canvas_text(&picker->popup.rows, INK_PLAIN, lesson->title);
        if (!done && !found_next)
            picker->popup.item = (int)picker->choices.count;
        found_next |= !done;
        end_choice(picker, (Choice){.kind = PICK_LESSON, .lesson = lesson});
    }
}

static Pick choose(Picker *picker)
{
    Terminal terminal;
    Buffer error = {0};
    if (!terminal_open(&terminal, &error)) {
        console_fail(STATUS_BAD_INPUT, "%s", buffer_text(&error));
        buffer_free(&error);
        return (Pick){.kind = PICK_NOTHING};
    }
    const bool chosen = popup_run(&terminal, &picker->popup, "") && picker->choices.count;
    terminal_close(&terminal);
    if (!chosen)
        return (Pick){.kind = PICK_NOTHING};
    const Choice *choice = &picker->choices.at[picker->popup.item];
    return (Pick){choice->kind, choice->session, choice->path ? memory_string(choice->path) : NULL,
                  choice->lesson};
}

Pick screen_pick(Store *store, const Course *course, bool only_lessons)
{
    Picker picker = {.store = store, .popup = {.title = "permscope", .hint = "enter open"}};
    if (!only_lessons) {
        add_sessions(&picker, "Resume a session", 0, RECENT_SESSIONS);
        add_examples(&picker);
    }
    add_lessons(&picker, course);
    if (!only_lessons)
        add_sessions(&picker, "Earlier sessions", RECENT_SESSIONS, MOST_SESSIONS);
    if (!picker.choices.count)
        add_heading(&picker, "Nothing to offer here. Open a file: permscope FILE");
    const Pick pick = choose(&picker);
    popup_free(&picker.popup);
    VEC_FREE(picker.choices);
    arena_free(&picker.arena);
    return pick;
}
