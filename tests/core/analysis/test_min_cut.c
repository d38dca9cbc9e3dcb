#include "core/analysis/best/min_cut.h"

#include "tests/support/random.h"
#include "tests/support/testing.h"

enum { NODES = 10, CHARGES = 24 };

typedef struct Charge {
    uint32_t flipped, kept;
    int64_t cost;
} Charge;

static int64_t cost_of(const Charge *charges, unsigned labels)
{
    int64_t total = 0;
    for (const Charge *charge = charges; charge < charges + CHARGES; charge++)
        if ((labels >> charge->flipped & 1) && !(labels >> charge->kept & 1))
            total += charge->cost;
    return total;
}

static unsigned solve(const Charge *charges)
{
    CutGraph graph = {0};
    while (cut_add_node(&graph) + 1 < NODES)
        continue;
    for (const Charge *charge = charges; charge < charges + CHARGES; charge++)
        cut_charge(&graph, charge->flipped, charge->kept, charge->cost);
    bool *flipped = cut_solve(&graph);
    unsigned labels = 0;
    for (int node = 0; node < NODES; node++)
        labels |= (unsigned)flipped[node] << node;
    free(flipped);
    cut_free(&graph);
    return labels;
}

TEST(no_labelling_is_cheaper_and_none_as_cheap_flips_fewer)
{
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        Charge charges[CHARGES];
        for (int i = 0; i < CHARGES; i++) {
            charges[i].flipped = (uint32_t)random_below(&random, NODES);
            charges[i].kept = (uint32_t)random_below(&random, NODES);
            charges[i].cost = random_between(&random, 1, 9);
        }
        const unsigned found = solve(charges), settled = 1U << NODE_FLIPPED;
        assert_int_equal(found % (1U << FIRST_FREE_NODE), settled);
        for (unsigned labels = settled; labels < 1U << NODES; labels += 1U << FIRST_FREE_NODE) {
            assert_true(cost_of(charges, labels) >= cost_of(charges, found));
            if (cost_of(charges, labels) == cost_of(charges, found))
                assert_int_equal(found & labels, found);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_labelling_is_cheaper_and_none_as_cheap_flips_fewer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
