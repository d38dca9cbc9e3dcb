/* usage: bench_keys FILE [ROUNDS]   or   bench_keys --first-frame ARGUMENT...
 * Times the real program on a 200x50 terminal, with logging on, and prints milliseconds as JSON.
 * A round goes to the next match, which previews it, moves up and down, applies and undoes. Then
 * come moves in the overview and along an axis. A time
 * runs from writing the key until libvterm has taken in the whole frame. */
#include <stdio.h>
#include <time.h>

#include "tests/support/testing.h"
#include "tests/support/tty.h"

enum { WIDTH = 200, HEIGHT = 50, DEFAULT_ROUNDS = 300, PATIENCE_MS = 60000, NO_CHANGE_MS = 1000 };

typedef VEC(double) Times;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* A key that changes nothing on the screen has no frame to time. The frame that brings a check's
 * verdict may come first, so a frame counts only if it is of the expected step. */
static void press(Tty *tty, const char *key, bool at_step_0, Times *times)
{
    while (tty_read(tty, 0))
        continue;
    const double start = now();
    tty_type(tty, key);
    if (!tty_read(tty, NO_CHANGE_MS))
        return;
    double end = now();
    while (!tty_frame_is_whole(tty) || (strstr(tty_text(tty), "step 0 of") != NULL) != at_step_0) {
        assert_true(tty_read(tty, PATIENCE_MS));
        end = now();
    }
    VEC_PUSH(*times, end - start);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(const char *name, Times *times)
{
    assert_true(times->count > 0);
    qsort(times->at, times->count, sizeof *times->at, compare_times);
    printf(", \"%s\": {\"count\": %zu, \"median\": %.3f, \"p99\": %.3f}", name, times->count,
           times->at[times->count / 2], times->at[times->count * 99 / 100]);
    VEC_FREE(*times);
}

static void time_keys(Tty *tty, int64_t rounds)
{
    enum { PREVIEW, MOVE, APPLY, UNDO, OVERVIEW, AXIS, KINDS };
    static const char *const names[KINDS] = {"preview", "move",     "apply",
                                             "undo",    "overview", "axis"};
    Times times[KINDS] = {0}, all = {0};
    for (int64_t round = 0; round < rounds; round++) {
        press(tty, "n", true, &times[PREVIEW]);
        press(tty, "\r", false, &times[APPLY]);
        assert_lacks(tty_text(tty), "not saved");
        press(tty, "u", true, &times[UNDO]);
        press(tty, "k", true, &times[MOVE]);
        press(tty, "j", true, &times[MOVE]);
    }
    tty_type(tty, "O");
    assert_shows(tty, "Overview:");
    for (int64_t round = 0; round < rounds; round++)
        press(tty, round % 2 ? "k" : "j", true, &times[OVERVIEW]);
    assert_keys_show(tty, "\rF0", "esc close");
    assert_keys_show(tty, "q", "along the axis");
    for (int64_t round = 0; round < rounds; round++)
        press(tty, "}", true, &times[AXIS]);
    for (int kind = 0; kind < KINDS; kind++) {
        for (size_t i = 0; i < times[kind].count; i++)
            VEC_PUSH(all, times[kind].at[i]);
        print_times(names[kind], &times[kind]);
    }
    print_times("all", &all);
}

int main(int argc, char **argv)
{
    const bool only_first = argc > 2 && strcmp(argv[1], "--first-frame") == 0;
    int64_t rounds = DEFAULT_ROUNDS;
    char *path = argc > 1 && !only_first ? realpath(argv[1], NULL) : NULL;
    if (!only_first && (!path || (argc > 2 && !span_to_int(span_of(argv[2]), &rounds)))) {
        fputs("usage: bench_keys FILE [ROUNDS] | --first-frame ARGUMENT...\n", stderr);
        free(path);
        return 2;
    }
    Folder folder = folder_create();
    const double start = now();
    Tty *tty = TTY_START(&folder, WIDTH, HEIGHT,
                         .arguments = only_first ? (const char *const *)argv + 2 : WORDS(path));
    assert_shows(tty, "q quit");
    printf("{\"first_frame\": %.3f", now() - start);
    if (!only_first)
        time_keys(tty, rounds);
    puts("}");
    tty_type(tty, "q");
    const int status = tty_finish(tty);
    folder_remove(&folder);
    free(path);
    return status;
}
