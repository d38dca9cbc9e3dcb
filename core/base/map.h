/* A hash table from 64-bit keys (numbers, pointers, hashes) to a pointer or a number.
 * Zero-initialise it. It does not own what its values point to. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct MapEntry {
    uint64_t key;
    union {
        void *pointer;
        uint64_t number;
    };
    bool used;
} MapEntry;

typedef struct Map {
    MapEntry *entries;
    size_t count, capacity;
} Map;

#define POINTER_KEY(pointer) ((uint64_t)(uintptr_t)(pointer))

/* NULL when absent. An entry is valid until the next map_entry. */
MapEntry *map_find(const Map *map, uint64_t key);
/* Finds the entry, or adds one whose value is zero. */
MapEntry *map_entry(Map *map, uint64_t key);
/* The pointer stored under `key`, or NULL. */
void *map_get(const Map *map, uint64_t key);
void map_free(Map *map);
