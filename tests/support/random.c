#include "tests/support/random.h"

#include "core/base/hash.h"

uint64_t random_next(Random *random)
{
    random->state += 0x9E3779B97F4A7C15U;
    return hash_mix(random->state, 0);
}

int random_below(Random *random, int bound)
{
    return (int)(random_next(random) % (uint64_t)bound);
}

int random_between(Random *random, int low, int high)
{
    return low + random_below(random, high - low + 1);
}

void random_fill(Random *random, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)random_next(random);
}

Perm random_perm(Random *random, int rank)
{
    Perm perm = perm_identity(rank);
    for (int i = rank - 1; i > 0; i--) {
        const int other = random_below(random, i + 1);
        const uint8_t axis = perm.axis[i];
        perm.axis[i] = perm.axis[other];
        perm.axis[other] = axis;
    }
    return perm;
}
