#include "core/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_span(Span bytes, uint64_t seed)
{
    return bytes.data ? XXH3_64bits_withSeed(bytes.data, bytes.length, seed) : seed;
}
