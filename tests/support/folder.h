/* A temporary folder for one test. Any failure fails the test. */
#pragma once

#include "core/base/arena.h"

typedef struct Folder {
    const char *path;
    Arena arena; /* owns every string that these functions return */
} Folder;

Folder folder_create(void);
/* Removes the folder with all that it holds. */
void folder_remove(Folder *folder);
const char *folder_path(Folder *folder, const char *name);
/* Returns the file's path. */
const char *folder_write(Folder *folder, const char *name, const char *text);
const char *folder_read(Folder *folder, const char *name);
bool folder_has(Folder *folder, const char *name);

/* A cmocka fixture whose state is a Folder *. */
int folder_setup(void **state);
int folder_teardown(void **state);
#define folder_test(test) cmocka_unit_test_setup_teardown(test, folder_setup, folder_teardown)
