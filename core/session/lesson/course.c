#include "core/session/lesson/course.h"

#include <dirent.h>
#include <errno.h>

/* A name that starts with a dot is an editor's or a Mac's companion of a lesson. */
static int is_lesson_file(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && span_ends_with(span_of(entry->d_name), ".lesson");
}

bool course_read(Course *course, const char *folder, Buffer *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_lesson_file, versionsort);
    if (count <= 0)
        buffer_printf(error, "error: %s is no course: %s\n", folder,
                      count ? strerror(errno) : "it holds no .lesson file");
    for (int i = 0; i < count; i++) {
        Buffer path = {0};
        buffer_printf(&path, "%s%s%s", folder, span_ends_with(span_of(folder), "/") ? "" : "/",
                      entries[i]->d_name);
        Lesson *lesson = lesson_read(buffer_text(&path), error);
        if (lesson)
            VEC_PUSH(course->lessons, lesson);
        buffer_free(&path);
        free(entries[i]);
    }
    free(entries);
    return count > 0 && course->lessons.count == (size_t)count;
}

void course_free(Course *course)
{
    for (size_t i = 0; i < course->lessons.count; i++)
        lesson_free(course->lessons.at[i]);
    VEC_FREE(course->lessons);
}
