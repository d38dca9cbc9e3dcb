/* Arenas and maps. */
#include "core/base/arena.h"
#include "core/base/map.h"
#include "tests/support/testing.h"

TEST(rewinding_keeps_earlier_blocks_and_hands_out_zeroed_ones_again)
{
    Arena arena = {0};
    const Span kept = arena_span(&arena, SPAN("kept"));
    const Arena mark = arena;
    char *first = arena_alloc(&arena, 100);
    memset(first, 'x', 100);
    memset(arena_alloc(&arena, 1 << 20), 'x', 1 << 20);
    arena_rewind(&arena, &mark);
    const char *again = arena_alloc(&arena, 100);
    assert_ptr_equal(again, first);
    assert_int_equal((uintptr_t)again % sizeof(uint64_t), 0);
    assert_int_equal(again[99], 0);
    assert_string_equal(kept.data, "kept");
    arena_free(&arena);
}

TEST(a_map_keeps_every_key_through_its_growth)
{
    enum { KEYS = 5000 };
    Map map = {0};
    assert_null(map_find(&map, 0));
    for (uint64_t i = 0; i < KEYS; i++)
        map_entry(&map, i << 32)->number += i + 1;
    assert_int_equal(map.count, KEYS);
    for (uint64_t i = 0; i < KEYS; i++) {
        assert_int_equal(map_entry(&map, i << 32)->number, i + 1);
        assert_null(map_find(&map, (i << 32) + 1));
    }
    map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewinding_keeps_earlier_blocks_and_hands_out_zeroed_ones_again),
        cmocka_unit_test(a_map_keeps_every_key_through_its_growth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
