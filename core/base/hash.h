/* Hashes for tables and for comparing states. Only a HexDigest is ever stored. */
#pragma once

#include "core/base/span.h"

uint64_t hash_span(Span bytes, uint64_t seed);

/* XXH3's 128 bits in hexadecimal, as xxh128sum prints them. */
typedef struct HexDigest {
    char text[33];
} HexDigest;

HexDigest hash_digest(Span bytes);

/* Folds `value` into `hash`; the order of calls matters. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    uint64_t mixed = (hash ^ (hash >> 29)) * 0xBF58476D1CE4E5B9U + value + 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 32)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
}
