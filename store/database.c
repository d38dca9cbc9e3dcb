#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/schema.h"

enum { PATIENT_MS = 3000, IMPATIENT_MS = 20, RETRY_MS = 5 };

static bool has_failed(const Store *store)
{
    return store->problem.length > 0;
}

void database_fail(Store *store, const char *format, ...)
{
    if (has_failed(store))
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&store->problem, format, arguments);
    va_end(arguments);
}

static const char *describe_error(sqlite3 *connection, int code)
{
    const int cause = sqlite3_system_errno(connection);
    switch (code) {
    case SQLITE_FULL:
        return "the disk is full";
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return "the database is locked";
    case SQLITE_READONLY:
        return "the database is read-only";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return "the database is damaged";
    case SQLITE_TOOBIG:
        return "a text is larger than the database takes";
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        if (cause == ENOSPC || cause == EFBIG || cause == EDQUOT)
            return "the disk is full";
        return code == SQLITE_IOERR ? "the database cannot be read or written"
                                    : "the database cannot be opened";
    default:
        return sqlite3_errmsg(connection);
    }
}

static void check(Store *store, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || has_failed(store))
        return;
    store->was_locked = code == SQLITE_BUSY;
    database_fail(store, "%s", describe_error(store->connection, code));
}

static void execute(Store *store, const char *sql)
{
    if (!has_failed(store))
        check(store, sqlite3_exec(store->connection, sql, NULL, NULL, NULL));
}

static int bind(sqlite3_stmt *query, int index, const Parameter *parameter)
{
    if (!parameter->is_text)
        return sqlite3_bind_int64(query, index, parameter->number);
    return sqlite3_bind_text64(query, index, parameter->text.data, parameter->text.length,
                               SQLITE_STATIC, SQLITE_UTF8);
}

sqlite3_stmt *database_query(Store *store, const char *sql, const Parameter *parameters)
{
    if (has_failed(store))
        return NULL;
    sqlite3_stmt *query = map_get(&store->statements, POINTER_KEY(sql));
    if (!query) {
        check(store, sqlite3_prepare_v2(store->connection, sql, -1, &query, NULL));
        map_entry(&store->statements, POINTER_KEY(sql))->pointer = query;
    }
    sqlite3_reset(query);
    for (int i = 0; parameters && i < sqlite3_bind_parameter_count(query); i++)
        check(store, bind(query, i + 1, &parameters[i]));
    return query;
}

bool database_row(Store *store, sqlite3_stmt *query)
{
    if (has_failed(store))
        return false;
    const int code = sqlite3_step(query);
    check(store, code);
    return code == SQLITE_ROW;
}

int64_t database_run(Store *store, sqlite3_stmt *query)
{
    if (!database_row(store, query))
        return 0;
    const int64_t first = sqlite3_column_int64(query, 0);
    while (database_row(store, query))
        continue;
    return first;
}

int64_t database_insert(Store *store, sqlite3_stmt *query)
{
    database_run(store, query);
    return has_failed(store) ? 0 : sqlite3_last_insert_rowid(store->connection);
}

Span column_span(sqlite3_stmt *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query, column);
    return text ? (Span){text, (size_t)sqlite3_column_bytes(query, column)} : SPAN("");
}

static void make_folders(const char *path)
{
    char *folder = memory_string(path);
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, S_IRWXU);
        *slash = '/';
    }
    free(folder);
}

/* It holds users' models. SQLite gives the side files the mode of this one. */
static void create_private(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor >= 0)
        close(descriptor);
}

/* SQLite keeps its write-ahead log beside the file, so the folder counts too. */
static bool is_writable(const char *path)
{
    const char *slash = strrchr(path, '/');
    Buffer folder = {0};
    buffer_add(&folder, slash ? span_between(path, slash + 1) : SPAN("."));
    const bool writable =
        access(buffer_text(&folder), W_OK) == 0 && (access(path, W_OK) == 0 || errno == ENOENT);
    buffer_free(&folder);
    return writable;
}

/* Opened in the usual way, a read-only database fails or leaves files that block later writers.
 * `immutable` avoids both, but would overlook a write-ahead log. */
static void print_uri(Buffer *uri, const Store *store)
{
    buffer_printf(uri, "%s-wal", store->path);
    const bool has_log = access(buffer_text(uri), F_OK) == 0;
    buffer_truncate(uri, 0);
    buffer_add_text(uri, store->path[0] == '/' ? "file://" : "file:./");
    for (const char *c = store->path; *c; c++)
        buffer_printf(uri, strchr("%?#", *c) ? "%%%02X" : "%c", *c);
    if (store->read_only)
        buffer_add_text(uri, has_log ? "?mode=ro" : "?immutable=1");
}

static int64_t read_number(Store *store, const char *sql)
{
    return database_run(store, database_query(store, sql, NULL));
}

static int64_t read_format(Store *store)
{
    sqlite3_stmt *query = database_query(store,
                                         "SELECT user_version, application_id, "
                                         "(SELECT count(*) FROM sqlite_master) "
                                         "FROM pragma_user_version, pragma_application_id",
                                         NULL);
    if (!database_row(store, query))
        return 0;
    const int64_t format = sqlite3_column_int64(query, 0);
    const bool is_blank = format == 0 && sqlite3_column_int64(query, 2) == 0;
    if (format < 0 || (!is_blank && sqlite3_column_int64(query, 1) != SCHEMA_APPLICATION_ID))
        database_fail(store, "the database belongs to another program");
    else if (format > schema.format)
        database_fail(store, "the database is from a newer release (format %lld)",
                      (long long)format);
    sqlite3_reset(query);
    return format;
}

static int patience(const Store *store)
{
    return store->was_locked ? IMPATIENT_MS : PATIENT_MS;
}

/* A write-ahead log, and a file that shrinks when a session is removed. The first switch to them
 * can report a lock without waiting for it. */
static void set_file_modes(Store *store)
{
    int code = SQLITE_BUSY;
    sqlite3_busy_timeout(store->connection, 0);
    for (int waited = 0; code == SQLITE_BUSY && waited < patience(store); waited += RETRY_MS) {
        sqlite3_sleep(waited ? RETRY_MS : 0);
        code =
            sqlite3_exec(store->connection, "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL",
                         NULL, NULL, NULL);
    }
    check(store, code);
    sqlite3_busy_timeout(store->connection, patience(store));
}

/* A database that may not be changed is migrated in a temporary copy. */
static void switch_to_copy(Store *store)
{
    sqlite3 *copy = NULL;
    check(store, sqlite3_open("", &copy));
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->connection, "main");
    check(store, backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM);
    sqlite3_backup_finish(backup);
    database_disconnect(store);
    store->connection = copy;
}

/* Format 1 was made readable by all. One that others may write was opened to them on purpose. */
static void make_private(const char *path)
{
    struct stat status;
    const bool is_shared = stat(path, &status) != 0 || status.st_mode & (S_IWGRP | S_IWOTH);
    char *real = is_shared ? NULL : realpath(path, NULL);
    if (!real)
        return;
    Buffer part = {0};
    for (Span endings = SPAN(",-wal,-shm"), ending; span_split(&endings, ',', &ending);) {
        buffer_truncate(&part, 0);
        buffer_printf(&part, "%s%.*s", real, SPAN_ARG(ending));
        chmod(buffer_text(&part), status.st_mode & S_IRWXU);
    }
    buffer_free(&part);
    free(real);
}

static void bring_up_to_date(Store *store)
{
    if (store->read_only)
        switch_to_copy(store);
    else
        make_private(store->path);
    set_file_modes(store);
    execute(store, "BEGIN IMMEDIATE");
    /* Another process may have done it meanwhile. */
    const int64_t format = read_format(store);
    if (!has_failed(store))
        check(store, schema_migrate(store->connection, &schema, (int)format));
    execute(store, "COMMIT");
}

static void check_place(Store *store)
{
    struct stat status;
    if (store->has_no_place)
        database_fail(store, "HOME is not set; give --db or set PERMSCOPE_DB");
    else if (stat(store->path, &status) == 0 && !S_ISREG(status.st_mode))
        database_fail(store, "the database must be a file, and this is not one");
    else if (access(store->path, R_OK) != 0 && errno == EACCES)
        database_fail(store, "there is no permission to read the database");
}

static void connect(Store *store, Access access_wanted)
{
    check_place(store);
    if (has_failed(store))
        return;
    if (access_wanted == ACCESS_WRITE)
        make_folders(store->path);
    const bool exists = access(store->path, F_OK) == 0;
    store->read_only = !exists && access_wanted == ACCESS_READ ? true : !is_writable(store->path);
    if (store->read_only && access_wanted == ACCESS_WRITE) {
        database_fail(store, exists ? "the database is read-only"
                                    : "the database's folder cannot be written");
        return;
    }
    if (!exists && access_wanted == ACCESS_WRITE)
        create_private(store->path);
    /* Reading makes no file: a database that is not there reads as an empty one. */
    const bool stands_in = store->read_only && !exists;
    Buffer uri = {0};
    print_uri(&uri, store);
    check(store,
          sqlite3_open_v2(stands_in ? ":memory:" : buffer_text(&uri), &store->connection,
                          SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI, NULL));
    buffer_free(&uri);
    sqlite3_busy_timeout(store->connection, patience(store));
    if (read_format(store) < schema.format && !has_failed(store))
        bring_up_to_date(store);
    execute(store, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
}

void database_disconnect(Store *store)
{
    for (size_t i = 0; i < store->statements.capacity; i++)
        if (store->statements.entries[i].used)
            sqlite3_finalize(store->statements.entries[i].pointer);
    map_free(&store->statements);
    store->statements = (Map){0};
    sqlite3_close(store->connection);
    store->connection = NULL;
}

/* SQLite goes on writing to a file that has been deleted, and all of that would be lost. */
static bool has_moved(const Store *store)
{
    int moved = 0;
    sqlite3_file_control(store->connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

void database_begin(Store *store, Access access)
{
    buffer_truncate(&store->problem, 0);
    if (store->connection && has_moved(store))
        database_disconnect(store);
    if (!store->connection)
        connect(store, access);
    /* A transaction that takes its write lock late fails without waiting for it. */
    execute(store, access == ACCESS_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
    if (read_number(store, "PRAGMA user_version") > schema.format)
        read_format(store);
    if (!has_failed(store) && access == ACCESS_WRITE) {
        store->was_locked = false;
        sqlite3_busy_timeout(store->connection, patience(store));
    }
}

bool database_end(Store *store)
{
    for (size_t i = 0; i < store->statements.capacity; i++)
        if (store->statements.entries[i].used)
            sqlite3_reset(store->statements.entries[i].pointer);
    execute(store, "COMMIT");
    /* Closing rolls back, and lets the next access find a database that has been mended. */
    if (has_failed(store) || store->read_only)
        database_disconnect(store);
    return !has_failed(store);
}
