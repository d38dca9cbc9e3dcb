#include "tui/share.h"

#include <glob.h>
#include <unistd.h>

/* Beside an installed program; else in the build folder, where CMake links the source's. */
static void print_share_folder(Buffer *folder)
{
    char *program = realpath("/proc/self/exe", NULL);
    const char *slash = program ? strrchr(program, '/') : NULL;
    const Span home = slash ? span_between(program, slash) : SPAN(".");
    buffer_printf(folder, "%.*s/permscope-share/", SPAN_ARG(home));
    if (access(buffer_text(folder), F_OK) != 0) {
        buffer_truncate(folder, 0);
        buffer_printf(folder, "%.*s/%s/", SPAN_ARG(home), PERMSCOPE_SHARE_FROM_BIN);
    }
    free(program);
}

const char **share_find(const char *pattern, Arena *arena, size_t *count)
{
    Buffer text = {0};
    print_share_folder(&text);
    char *folder = realpath(buffer_text(&text), NULL);
    buffer_truncate(&text, 0);
    for (const char *c = folder; c && *c; c++)
        buffer_printf(&text, strchr("*?[\\", *c) ? "\\%c" : "%c", *c);
    buffer_printf(&text, "/%s", pattern);
    glob_t found = {0};
    *count = folder && glob(buffer_text(&text), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    const char **paths = ARENA_NEW(arena, const char *, *count + 1);
    for (size_t i = 0; i < *count; i++)
        paths[i] = arena_span(arena, span_of(found.gl_pathv[i])).data;
    globfree(&found);
    free(folder);
    buffer_free(&text);
    return paths;
}

bool share_read_lessons(Course *course, Buffer *error)
{
    Buffer folder = {0};
    print_share_folder(&folder);
    buffer_add_text(&folder, "lessons");
    const bool read = course_read(course, buffer_text(&folder), error);
    buffer_free(&folder);
    return read;
}
