/* usage: bench_debug debug FILE -- COMMAND...
 * Times the real program on a 200x50 terminal and prints milliseconds as JSON: from its start to
 * the first frame and to the first rewrite, and from `s` to the frame that shows that step made. */
#include <stdio.h>
#include <time.h>

#include "tests/support/testing.h"
#include "tests/support/tty.h"

enum { WIDTH = 200, HEIGHT = 50 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

int main(__attribute__((unused)) int argc, char **argv)
{
    Folder folder = folder_create();
    const double start = now();
    Tty *tty = TTY_START(&folder, WIDTH, HEIGHT, .arguments = (const char *const *)argv + 1);
    assert_shows(tty, "q quit");
    printf("{\"first_frame\": %.3f", now() - start);
    assert_shows(tty, "Preview: ");
    printf(", \"first_rewrite\": %.3f", now() - start);
    assert_shows(tty, "values: equal");
    const double pressed = now();
    assert_keys_show(tty, "s", "step 1 of 1");
    printf(", \"step\": %.3f}\n", now() - pressed);
    tty_type(tty, "q");
    const int status = tty_finish(tty);
    folder_remove(&folder);
    return status;
}
