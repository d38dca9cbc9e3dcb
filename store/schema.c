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

/* Format 1 kept an expectation only among the commands, and only a session's last settings. Where a
 * later command changed those, `is_inferred` says that `settings` holds just the earlier commands.
 */
static const char format_2[] =
    "ALTER TABLE sessions ADD COLUMN input TEXT;\n"
    "ALTER TABLE sessions ADD COLUMN input_written TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE sessions ADD COLUMN view TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE steps ADD COLUMN pass TEXT;\n"
    "ALTER TABLE steps ADD COLUMN patch TEXT;\n"
    "ALTER TABLE steps ADD COLUMN rule_files INTEGER NOT NULL DEFAULT 0;\n"
    "CREATE TABLE rule_files (\n"
    "  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,\n"
    "  number INTEGER NOT NULL,\n"
    "  name TEXT NOT NULL,\n"
    "  text TEXT NOT NULL,\n"
    "  PRIMARY KEY (session, number));\n"
    "CREATE TABLE expectations (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,\n"
    "  step INTEGER NOT NULL,\n"
    "  line TEXT NOT NULL,\n"
    "  settings TEXT NOT NULL,\n"
    "  is_inferred INTEGER NOT NULL DEFAULT 0,\n"
    "  rule_files INTEGER NOT NULL DEFAULT 0);\n"
    "CREATE INDEX expectations_by_session ON expectations (session);\n"
    "CREATE TABLE attempts (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  session INTEGER REFERENCES sessions ON DELETE SET NULL,\n"
    "  lesson TEXT NOT NULL,\n"
    "  title TEXT NOT NULL,\n"
    "  path TEXT NOT NULL,\n"
    "  passed INTEGER NOT NULL,\n"
    "  commands TEXT NOT NULL);\n"
    "WITH given AS (\n"
    "  SELECT *, substr(line, 1, instr(replace(line, char(9), ' '), ' ') - 1) AS verb\n"
    "  FROM commands WHERE status = 0),\n"
    "choices AS (\n"
    "  SELECT * FROM given WHERE verb IN ('use', 'enable', 'disable', 'benefit', 'set')),\n"
    "held AS (\n"
    "  SELECT *, EXISTS (SELECT 1 FROM choices c\n"
    "    WHERE c.session = given.session AND c.number > given.number) AS is_inferred\n"
    "  FROM given WHERE verb = 'expect')\n"
    "INSERT INTO expectations (session, step, line, is_inferred, settings)\n"
    "SELECT session, step, line, is_inferred, CASE WHEN NOT is_inferred THEN settings ELSE\n"
    "  (SELECT coalesce(group_concat(line, char(10)), '') FROM (SELECT line FROM choices c\n"
    "    WHERE c.session = held.session AND c.number < held.number ORDER BY c.number)) END\n"
    "FROM held JOIN sessions ON sessions.id = session ORDER BY session, number;\n";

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
