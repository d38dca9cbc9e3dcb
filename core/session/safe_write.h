/* Writing a file for a session, without destroying anything that its user did not give up. */
#pragma once

#include "core/rewrite/context.h"
#include "core/session/session.h"

typedef struct WriteRequest {
    const char *path;
    Span contents;
    bool is_module;     /* only a module may take the place of the input */
    const char *script; /* the script or lesson that asks; NULL if the user does */
} WriteRequest;

/* False, with the reason in `error`, if it refuses or fails. */
bool session_write_file(Session *session, const WriteRequest *request, Buffer *error);
/* False, with the reason in `error`, if `path` is that database or one of its side files. */
bool write_spares_database(const char *path, const char *database, Buffer *error);
/* The same if it is one of the rule files that have been loaded. */
bool write_spares_rules(const char *path, const Context *context, Buffer *error);
