#include "core/analysis/trace/log_files.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

#include "core/analysis/trace/log_text.h"
#include "core/base/file.h"
#include "core/text/lexer.h"

typedef VEC(const char *) Paths;

static bool check_encoding(const char *path, Span log, Buffer *error)
{
    const char *fault = span_starts_with(log, "\xFF\xFE") || span_starts_with(log, "\xFE\xFF")
                            ? "is UTF-16; save it as UTF-8"
                        : !span_find(log, "\n") && span_find(span_trim(log), "\r")
                            ? "has lines that end in CR alone; save it with LF or CRLF"
                            : NULL;
    if (fault)
        buffer_printf(error, "%s %s", file_shown_name(path), fault);
    return !fault;
}

static bool read_file(const char *path, Dumps *dumps, Arena *arena, Buffer *error)
{
    Buffer raw = {0}, clean = {0};
    const bool read =
        file_read(path, &raw, error) && check_encoding(path, buffer_span(&raw), error);
    log_text_clean(&clean, buffer_span(&raw));
    buffer_free(&raw);
    dumps_find(dumps, file_shown_name(path), arena_span(arena, buffer_span(&clean)));
    buffer_free(&clean);
    return read;
}

/* `2_0_5_cse.mlir` is dump 5 of its op, made after dump 0 of its parent and dump 2 of that one's.
 */
static bool take_count(Span *name, int64_t *count)
{
    Span digits;
    return span_split(name, '_', &digits) && span_to_int(digits, count);
}

static int compare_by_counts(const void *first, const void *second)
{
    const char *const *a = first, *const *b = second;
    Span in_a = span_of(basename(*a)), in_b = span_of(basename(*b));
    for (int64_t x = 0, y = 0;;) {
        const bool more_a = take_count(&in_a, &x), more_b = take_count(&in_b, &y);
        if (!more_a || !more_b)
            return more_a == more_b ? strverscmp(*a, *b) : more_a - more_b;
        if (x != y)
            return x < y ? -1 : 1;
    }
}

static bool list_dump_files(const char *folder, Paths *paths, Arena *arena, Buffer *error)
{
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL);
    int cause = walk ? 0 : errno;
    for (const FTSENT *entry; !cause && walk && (entry = fts_read(walk)) != NULL;) {
        const Span path = span_of(entry->fts_path);
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR)
            cause = entry->fts_errno;
        else if (entry->fts_info == FTS_F && is_digit(entry->fts_name[0]) &&
                 span_ends_with(path, ".mlir"))
            VEC_PUSH(*paths, arena_span(arena, path).data);
    }
    if (walk)
        fts_close(walk);
    if (cause)
        buffer_printf(error, "cannot read all of %s: %s", folder, strerror(cause));
    else if (paths->count)
        qsort((void *)paths->at, paths->count, sizeof *paths->at, compare_by_counts);
    return !cause;
}

bool log_files_read(const char *path, Dumps *dumps, Arena *arena, Buffer *error)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return read_file(path, dumps, arena, error);
    Paths paths = {0};
    bool read = list_dump_files(path, &paths, arena, error);
    for (size_t i = 0; read && i < paths.count; i++) {
        const size_t first = dumps->count;
        read = read_file(paths.at[i], dumps, arena, error);
        if (dumps->count == first)
            VEC_PUSH(*dumps, dump_garbled(paths.at[i], 1));
        for (size_t k = first; k < dumps->count; k++)
            dumps->at[k].folder = span_between(paths.at[i], strrchr(paths.at[i], '/'));
    }
    VEC_FREE(paths);
    return read;
}
