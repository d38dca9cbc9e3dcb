#include "core/base/map.h"

#include "core/base/memory.h"

static inline MapEntry *probe(const Map *map, uint64_t key)
{
    size_t slot = ((key ^ key >> 32) * 0x9E3779B97F4A7C15U >> 32) & (map->capacity - 1);
    while (map->entries[slot].used && map->entries[slot].key != key)
        slot = (slot + 1) & (map->capacity - 1);
    return &map->entries[slot];
}

static void grow(Map *map)
{
    const Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = memory_zeroed(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used)
            *probe(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

MapEntry *map_find(const Map *map, uint64_t key)
{
    MapEntry *entry = map->capacity ? probe(map, key) : NULL;
    return entry && entry->used ? entry : NULL;
}

MapEntry *map_entry(Map *map, uint64_t key)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    MapEntry *entry = probe(map, key);
    if (!entry->used) {
        *entry = (MapEntry){.key = key, .used = true};
        map->count++;
    }
    return entry;
}

void *map_get(const Map *map, uint64_t key)
{
    const MapEntry *entry = map_find(map, key);
    return entry ? entry->pointer : NULL;
}

void map_free(Map *map)
{
    free(map->entries);
    *map = (Map){0};
}
