/* A course: the .lesson files of one folder, in the order of their names, with 2 before 10. */
#pragma once

#include "core/session/lesson/lesson.h"

/* Zero-initialise it. */
typedef struct Course {
    VEC(Lesson *) lessons;
} Course;

/* False, with the cause, if the folder has no lesson or one cannot be read. */
bool course_read(Course *course, const char *folder, Buffer *error);
void course_free(Course *course);
