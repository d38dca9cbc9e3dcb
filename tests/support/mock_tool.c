#include "tests/support/mock_tool.h"

#include <signal.h>

#include "tests/support/testing.h"

void assert_no_run_is_left(Folder *folder)
{
    Span ids = span_of(folder_read(folder, "runs"));
    assert_true(ids.length);
    for (Span id; span_split(&ids, '\n', &id);)
        assert_int_equal(kill((pid_t)strtol(id.data, NULL, 10), 0), -1);
}
