/* print_specimens DIALECT COUNT: closed specimens for the conformance check of the interpreter,
 * with
 * `// -----` between them. DIALECT is a SpecimenDialect by number. */
#include <stdio.h>

#include "tests/support/specimen.h"

int main(int argc, char **argv)
{
    int64_t dialect, count;
    if (argc != 3 || !span_to_int(span_of(argv[1]), &dialect) || dialect < 0 ||
        dialect >= SPECIMEN_DIALECTS || !span_to_int(span_of(argv[2]), &count))
        return 2;
    Buffer text = {0};
    for (int seed = 0; seed < count; seed++) {
        buffer_add_text(&text, seed ? "// -----\n" : "");
        specimen_print(&text, (SpecimenDialect)dialect, seed, true);
    }
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    return 0;
}
