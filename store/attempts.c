/* Two courses may each have an 01-intro, so an attempt goes by its lesson's name and title. */
#include "store/attempts.h"

#include "store/database.h"

void store_save_attempt(Store *store, int64_t *id, int64_t session, const LessonAttempt *attempt)
{
    const Lesson *lesson = attempt->lesson;
    char *path = realpath(lesson->path, NULL);
    database_begin(store, ACCESS_WRITE);
    const int64_t row = INSERT(
        store,
        "INSERT OR REPLACE INTO attempts (id, session, lesson, title, path, passed, commands)"
        " VALUES (nullif(?, 0), (SELECT id FROM sessions WHERE id = ?), ?, ?, ?, ?, ?)",
        sql_int(*id), sql_int(session), sql_text(lesson->name), sql_text(lesson->title),
        sql_text(path ? path : lesson->path), sql_int(attempt->passed),
        sql_span(buffer_span(&attempt->commands)));
    if (attempt->passed)
        EXECUTE(store, "INSERT OR IGNORE INTO lessons VALUES (?, datetime('now'))",
                sql_text(lesson->name));
    if (database_end(store))
        *id = row;
    free(path);
}

static StoredAttempt read_attempt(sqlite3_stmt *query, Arena *arena)
{
    return (StoredAttempt){sqlite3_column_int64(query, 0),
                           arena_span(arena, column_span(query, 1)).data,
                           arena_span(arena, column_span(query, 2)), sqlite3_column_int(query, 3)};
}

StoredAttempt *store_attempts(Store *store, const Lesson *lesson, Arena *arena, size_t *count)
{
    VEC(StoredAttempt) found = {0};
    database_begin(store, ACCESS_READ);
    sqlite3_stmt *query = QUERY(store,
                                "SELECT id, path, commands, passed FROM attempts"
                                " WHERE lesson = ? AND title = ? ORDER BY id",
                                sql_text(lesson->name), sql_text(lesson->title));
    while (database_row(store, query))
        VEC_PUSH(found, read_attempt(query, arena));
    *count = database_end(store) ? found.count : 0;
    StoredAttempt *attempts =
        *count ? arena_copy(arena, found.at, *count * sizeof *found.at) : NULL;
    VEC_FREE(found);
    return attempts;
}

bool store_attempt_of_session(Store *store, int64_t session, Arena *arena, StoredAttempt *attempt)
{
    bool found = false;
    database_begin(store, ACCESS_READ);
    sqlite3_stmt *query =
        QUERY(store, "SELECT id, path, commands, passed FROM attempts WHERE session = ?",
              sql_int(session));
    for (; database_row(store, query); found = true)
        *attempt = read_attempt(query, arena);
    return database_end(store) && found;
}

/* `lessons` has only the name, which counts unless it was another title that was passed. */
bool store_lesson_is_done(Store *store, const Lesson *lesson)
{
    database_begin(store, ACCESS_READ);
    const bool done = EXECUTE(store,
                              "SELECT coalesce((SELECT max(title = ?) FROM attempts"
                              " WHERE lesson = name AND passed), 1) FROM lessons WHERE name = ?",
                              sql_text(lesson->title), sql_text(lesson->name)) != 0;
    return database_end(store) && done;
}
