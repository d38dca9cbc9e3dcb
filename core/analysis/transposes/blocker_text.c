/* What is done with blockers once they are found. */
#include "core/analysis/blockers.h"
#include "core/base/hash.h"
#include "core/text/lexer.h"

uint64_t blockers_hash(const Blockers *blockers)
{
    uint64_t hash = 0;
    for (Way way = 0; way < WAYS; way++) {
        const char *at = blockers->ways[way].text, *end = at + strlen(at);
        for (; at < end; at = *at == '%' || *at == '@' ? skip_sigil_name(at, end) : at + 1)
            hash = hash_mix(hash, (unsigned char)*at);
    }
    return hash;
}

const Candidate *blockers_way_out(const Blockers *blockers)
{
    for (Way way = 0; way < WAYS; way++)
        if (blockers->ways[way].step.pattern)
            return &blockers->ways[way].step;
    return NULL;
}

void blockers_print(Buffer *out, const Blockers *blockers)
{
    const char *up = blockers->ways[WAY_UP].text, *down = blockers->ways[WAY_DOWN].text;
    if (strcmp(up, down) == 0)
        buffer_printf(out, "up and down, %s", up);
    else
        buffer_printf(out, "up, %s; down, %s", up, down);
}
