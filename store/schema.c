#include "store/schema.h"

#include "core/base/buffer.h"

static const char format_1[] =
    "CREATE TABLE sessions (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  name TEXT UNIQUE,\n"
    "  created TEXT NOT NULL,\n"
    "  updated TEXT NOT NULL,\n"
    "  revision INTEGER NOT NULL DEFAULT 0,\n"
    "  current_step INTEGER NOT NULL DEFAULT 0,\n"
    "  settings TEXT NOT NULL DEFAULT '');\n"
    "CREATE TABLE texts (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  size INTEGER NOT NULL,\n"
    "  text TEXT NOT NULL);\n"
    "CREATE INDEX texts_by_size ON texts (size);\n"
    "CREATE TABLE steps (\n"
    "  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,\n"
    "  number INTEGER NOT NULL,\n"
    "  parent INTEGER,\n"
    "  label TEXT NOT NULL,\n"
    "  transposes INTEGER NOT NULL,\n"
    "  mark TEXT,\n"
    "  note TEXT,\n"
    "  text INTEGER REFERENCES texts,\n"
    "  split INTEGER NOT NULL,\n"
    "  pattern TEXT,\n"
    "  address TEXT,\n"
    "  fold_limit INTEGER NOT NULL,\n"
    "  change TEXT,\n"
    "  PRIMARY KEY (session, number));\n"
    "CREATE INDEX steps_by_text ON steps (text) WHERE text IS NOT NULL;\n"
    "CREATE TABLE commands (\n"
    "  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,\n"
    "  number INTEGER NOT NULL,\n"
    "  time TEXT NOT NULL,\n"
    "  line TEXT NOT NULL,\n"
    "  status INTEGER NOT NULL,\n"
    "  step INTEGER NOT NULL,\n"
    "  PRIMARY KEY (session, number));\n"
    "CREATE TABLE prompt_lines (id INTEGER PRIMARY KEY, line TEXT NOT NULL);\n"
    "CREATE TABLE lessons (name TEXT PRIMARY KEY, finished TEXT NOT NULL);\n";

static const char format_2[] = "CREATE TABLE attempts (\n"
                               "  id INTEGER PRIMARY KEY,\n"
                               "  session INTEGER REFERENCES sessions ON DELETE SET NULL,\n"
                               "  lesson TEXT NOT NULL,\n"
                               "  title TEXT NOT NULL,\n"
                               "  path TEXT NOT NULL,\n"
                               "  passed INTEGER NOT NULL,\n"
                               "  commands TEXT NOT NULL);\n";

static const char *const migrations[] = {format_1, format_2};

const Schema schema = {migrations, COUNT_OF(migrations)};

int schema_migrate(sqlite3 *connection, const Schema *target, int format)
{
    Buffer sql = {0};
    for (; format < target->format; format++)
        buffer_printf(&sql, "%s\nPRAGMA user_version = %d;\n", target->migrations[format],
                      format + 1);
    buffer_printf(&sql, "PRAGMA application_id = %d;", SCHEMA_APPLICATION_ID);
    const int code = sqlite3_exec(connection, buffer_text(&sql), NULL, NULL, NULL);
    buffer_free(&sql);
    return code;
}
