#include "core/base/hash.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* XXH3 only xors the seed into a short text, so that near seeds and near texts would collide. */
uint64_t hash_span(Span bytes, uint64_t seed)
{
    return bytes.data ? XXH3_64bits_withSeed(bytes.data, bytes.length, hash_mix(seed, 0)) : seed;
}

HexDigest hash_digest(Span bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data ? bytes.data : "", bytes.length);
    HexDigest digest;
    snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digest;
}
