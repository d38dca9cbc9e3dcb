#include <stdio.h>

#include "core/base/hash.h"
#include "core/base/map.h"
#include "tests/support/testing.h"

TEST(short_texts_with_small_seeds_do_not_collide)
{
    enum { TEXTS = 200, SEEDS = 16 };
    Map hashes = {0};
    for (int number = 0; number < TEXTS; number++) {
        char text[16];
        snprintf(text, sizeof text, "f%d", number);
        for (uint64_t seed = 0; seed < SEEDS; seed++)
            map_entry(&hashes, hash_span(span_of(text), seed));
    }
    assert_int_equal(hashes.count, TEXTS * SEEDS);
    map_free(&hashes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_texts_with_small_seeds_do_not_collide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
