#include "core/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* XXH3 only xors the seed into a short text, so that near seeds and near texts would collide. */
uint64_t hash_span(Span bytes, uint64_t seed)
{
    return bytes.data ? XXH3_64bits_withSeed(bytes.data, bytes.length, hash_mix(seed, 0)) : seed;
}
