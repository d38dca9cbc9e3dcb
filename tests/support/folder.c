#include "tests/support/folder.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/testing.h"

static const char *keep(Folder *folder, Buffer *text)
{
    const char *kept = arena_span(&folder->arena, buffer_span(text)).data;
    buffer_free(text);
    return kept;
}

Folder folder_create(void)
{
    const char *parent = getenv("TMPDIR");
    Buffer path = {0};
    buffer_printf(&path, "%s/permscope-test-XXXXXX", parent && *parent ? parent : "/tmp");
    assert_non_null(mkdtemp(path.data));
    Folder folder = {0};
    folder.path = keep(&folder, &path);
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void folder_remove(Folder *folder)
{
    assert_int_equal(nftw(folder->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
    arena_free(&folder->arena);
}

const char *folder_path(Folder *folder, const char *name)
{
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", folder->path, name);
    return keep(folder, &path);
}

const char *folder_write(Folder *folder, const char *name, const char *text)
{
    const char *path = folder_path(folder, name);
    Buffer error = {0};
    if (!file_write(path, span_of(text), &error))
        fail_msg("%s", buffer_text(&error));
    return path;
}

const char *folder_read(Folder *folder, const char *name)
{
    Buffer contents = {0};
    Buffer error = {0};
    if (!file_read(folder_path(folder, name), &contents, &error))
        fail_msg("%s", buffer_text(&error));
    return keep(folder, &contents);
}

bool folder_has(Folder *folder, const char *name)
{
    return access(folder_path(folder, name), F_OK) == 0;
}

int folder_setup(void **state)
{
    Folder *folder = memory_zeroed(1, sizeof *folder);
    *folder = folder_create();
    *state = folder;
    return 0;
}

int folder_teardown(void **state)
{
    folder_remove(*state);
    free(*state);
    return 0;
}
