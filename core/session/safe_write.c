#include "core/session/safe_write.h"

#include <unistd.h>

#include "core/base/file.h"
#include "core/base/path.h"

static bool refuse(Buffer *error, const char *path, const char *reason)
{
    buffer_add_inert(error, span_of(path));
    buffer_printf(error, " %s", reason);
    return false;
}

bool write_spares_database(const char *path, const char *database, Buffer *error)
{
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
    /* SQLite follows links before it names the side files. */
    char *real = path_resolve(database);
    Buffer part = {0};
    bool spares = true;
    for (size_t i = 0; real && spares && i < COUNT_OF(endings); i++) {
        buffer_truncate(&part, 0);
        buffer_printf(&part, "%s%s", real, endings[i]);
        if (path_is_same(path, buffer_text(&part)))
            spares = refuse(error, path,
                            i ? "is part of the session database; write under another name"
                              : "is the session database; write under another name");
    }
    buffer_free(&part);
    free(real);
    return spares;
}

/* One that a stored session loaded in another folder is known by name and text. */
bool write_spares_rules(const char *path, const Context *context, Buffer *error)
{
    for (size_t i = 0; i < context->files.count; i++) {
        const RuleFile *file = &context->files.at[i];
        if (file_is_same(path, file->name) ||
            (strcmp(basename(path), basename(file->name)) == 0 && file_holds(path, file->text)))
            return refuse(error, path, "is a loaded rule file; write under another name");
    }
    return true;
}

/* A script that comes down a pipe works in the current folder. */
static bool is_in_folder_of(const char *path, const char *script)
{
    char *folder = path_folder(file_is_descriptor(script) ? "" : script);
    const bool inside = path_is_below(path, folder);
    free(folder);
    return inside;
}

/* A script gains nothing by sourcing one that lies elsewhere. */
static bool is_in_reach(const Session *session, const WriteRequest *request)
{
    for (size_t i = 0; i < session->sourcing.count; i++)
        if (session->sourcing.at[i] && !is_in_folder_of(request->path, session->sourcing.at[i]))
            return false;
    return is_in_folder_of(request->path, request->script);
}

static bool write_for_script(const Session *session, const WriteRequest *request, Buffer *error)
{
    const char *path = request->path;
    char *real = path_resolve(path);
    const bool has_folder = real != NULL;
    free(real);
    if (has_folder && !is_in_reach(session, request))
        return refuse(error, path,
                      "is outside the script's folder; a script writes there only under "
                      "--allow-write");
    if (access(path, F_OK) != 0)
        return file_write(path, request->contents, error);
    return file_holds(path, request->contents) ||
           refuse(error, path,
                  "exists and holds something else; a script replaces a file only under "
                  "--allow-write");
}

static Span opened_text(const Session *session)
{
    return session->history.steps.at[0]->module->source;
}

/* A session that was stored without its input's whole path knows that file by name and text. */
static bool is_input(const Session *session, const char *path)
{
    const char *name = session_module(session)->path;
    if (session->input.path)
        return file_is_same(path, session->input.path);
    return file_is_same(path, name) ||
           (strcmp(basename(path), basename(name)) == 0 && file_holds(path, opened_text(session)));
}

static bool input_was_edited(const Session *session, const WriteRequest *request)
{
    Buffer text = {0}, ignored = {0};
    const bool edited =
        !file_read(request->path, &text, &ignored) ||
        !(span_equal(buffer_span(&text), opened_text(session)) ||
          span_equal(buffer_span(&text), request->contents) ||
          strcmp(hash_digest(buffer_span(&text)).text, session->input.written.text) == 0);
    buffer_free(&text);
    buffer_free(&ignored);
    return edited;
}

bool session_write_file(Session *session, const WriteRequest *request, Buffer *error)
{
    const char *path = request->path;
    if (span_is_any(span_of(path), "/dev/null|/dev/stderr"))
        return file_write(path, request->contents, error);
    if (session->database && !write_spares_database(path, session->database, error))
        return false;
    if (!write_spares_rules(path, session->options.context, error))
        return false;
    if (request->script && !session->allow_write)
        return write_for_script(session, request, error);
    if (!is_input(session, path))
        return file_write(path, request->contents, error);
    if (!request->is_module)
        return refuse(error, path, "is the open module; export under another name");
    if (input_was_edited(session, request))
        return refuse(error, path,
                      "has changed since it was opened, and those edits would be lost; write "
                      "under another name, or load it again");
    if (!file_write(path, request->contents, error))
        return false;
    session->input.written = hash_digest(request->contents);
    return true;
}
