#include "core/base/path.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "core/base/file.h"

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    Buffer folder = {0};
    buffer_add(&folder, slash ? span_between(path, slash + (slash == path)) : SPAN("."));
    return buffer_release(&folder);
}

/* `name` in the real folder of `path`. */
static char *beside(const char *path, const char *name)
{
    char *folder = path_folder(path);
    char *real = realpath(folder, NULL);
    Buffer joined = {0};
    if (real)
        buffer_printf(&joined, "%s/%s", strcmp(real, "/") == 0 ? "" : real, name);
    free(folder);
    free(real);
    return joined.data;
}

/* A loop of links fails in realpath with ELOOP, so the recursion ends. */
char *path_resolve(const char *path)
{
    char *real = realpath(path, NULL);
    if (real || errno != ENOENT)
        return real;
    char target[PATH_MAX] = {0};
    if (readlink(path, target, sizeof target - 1) < 0)
        return beside(path, basename(path));
    char *next = target[0] == '/' ? memory_string(target) : beside(path, target);
    real = next ? path_resolve(next) : NULL;
    free(next);
    return real;
}

bool path_is_below(const char *path, const char *folder)
{
    char *inner = path_resolve(path);
    char *outer = realpath(folder, NULL);
    const bool below = inner && outer && span_starts_with(span_of(inner), outer) &&
                       (inner[strlen(outer)] == '/' || strcmp(outer, "/") == 0);
    free(inner);
    free(outer);
    return below;
}

bool path_is_same(const char *path, const char *other)
{
    char *a = path_resolve(path);
    char *b = path_resolve(other);
    const bool same = (a && b && strcmp(a, b) == 0) || file_is_same(path, other);
    free(a);
    free(b);
    return same;
}
