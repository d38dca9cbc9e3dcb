#include "tests/support/testing.h"

#include <stdio.h>

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if ((strstr(text, part) != NULL) == wanted)
        return;
    print_error("\"%s\" is %s:\n", part, wanted ? "missing from" : "not expected in");
    /* print_error cuts a long message short. */
    fputs(text, stderr);
    fputc('\n', stderr);
    _fail(file, line);
}
