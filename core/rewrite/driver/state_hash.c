/* Each op is hashed from its operands forwards, then from its users backwards. The sum over all
 * ops does not depend on their order, and the second pass tells equal ops apart by who uses them.
 */
#include "core/rewrite/driver/state_hash.h"

#include "core/base/hash.h"
#include "core/ir/names.h"
#include "core/ops/fields/fields.h"
#include "core/rewrite/workspace.h"
#include "core/text/alias.h"
#include "core/text/lexer.h"

enum { MAX_ALIAS_DEPTH = 4 };

static const char *skip_one(const char *at, const char *end)
{
    const char *after = *at == '"'                   ? skip_string(at, end)
                        : continues_word(*at)        ? skip_word(at, end)
                        : *at && strchr("%^#!", *at) ? skip_sigil_name(at, end)
                                                     : NULL;
    return after ? after : at + 1;
}

/* Leaves out value names, labels, locations, and the parentheses that a result type may have. */
static uint64_t hash_text(uint64_t hash, const Scope *scope, Span text, int depth)
{
    const char *const end = span_end(text);
    for (const char *at = text.data, *after; (at = skip_trivia(at, end)) < end; at = after) {
        after = skip_one(at, end);
        const Span token = span_between(at, after);
        const Span meaning = depth < MAX_ALIAS_DEPTH ? alias_resolve(scope, token) : token;
        if (*at == '%' && peek(after, end) == '#')
            after = skip_one(after, end);
        else if (span_is(token, "loc") && peek(after, end) == '(' && skip_group(after, end))
            after = skip_group(after, end);
        else if (meaning.data != at)
            hash = hash_text(hash, scope, meaning, depth + 1);
        else if (*at != '%' && *at != '^' && *at != '(' && *at != ')')
            hash = token.length == 1 ? hash_mix(hash, (uint8_t)*at) : hash_span(token, hash);
    }
    return hash;
}

/* Transposes come in many spellings, and rewrites make them anew all the time. */
static uint64_t hash_transpose(const Op *op, const Perm *perm)
{
    uint64_t hash =
        hash_span((Span){(const char *)perm->axis, (size_t)perm->rank}, hash_span(op_name(op), 0));
    hash = hash_span(op->results[0].type->canonical->spelling, hash);
    Span token;
    for (Span rest = op_text_after_name(op); next_token(&rest, &token);) {
        Span key;
        Span value;
        const Span dictionary = token_as_dictionary(op_scope(op), token);
        for (Span entries = dictionary.length ? group_contents(dictionary) : dictionary;
             entries.length && next_entry(&entries, &key, &value);)
            if (!span_is_any(key, "perms|permutation|transp"))
                hash = hash_text(hash_span(key, hash), op_scope(op), value, 0);
    }
    return hash;
}

static OpHashes *hashes_of(Workspace *workspace, const Op *op)
{
    while (workspace->hashes.count <= op->id)
        VEC_PUSH(workspace->hashes, (OpHashes){0});
    return &workspace->hashes.at[op->id];
}

static uint64_t own_hash(Workspace *workspace, const Op *op)
{
    OpHashes *hashes = hashes_of(workspace, op);
    Perm perm;
    if (hashes->own)
        return hashes->own;
    if (op_is_transpose(op) && op->result_count && transpose_permutation(op, &perm))
        hashes->own = hash_transpose(op, &perm);
    else
        hashes->own = hash_text(hash_span(op_name(op), 0), op_scope(op),
                                op->is_outputs ? SPAN("") : op_text_after_name(op), 0);
    return hashes->own;
}

uint64_t op_own_hash(const Op *op)
{
    return own_hash(workspace_of(op_scope(op)->module), op);
}

typedef struct Walk {
    Workspace *workspace;
    Map places; /* blocks and their arguments to their hashes */
    VEC(const Op *) ops;
    bool merges_constants;
    uint64_t fixed_ops; /* so far: those whose order matters */
} Walk;

/* NULL for an op that the walk has not come to. */
static OpHashes *visited(const Walk *walk, const Op *op)
{
    Workspace *workspace = walk->workspace;
    return op && op->id < workspace->hashes.count &&
                   workspace->hashes.at[op->id].walk == workspace->walks
               ? &workspace->hashes.at[op->id]
               : NULL;
}

static void hash_places(Walk *walk, const Op *owner, uint64_t hash)
{
    for (size_t region = 0; region < owner->region_count; region++)
        for (const Block *block = op_entry(owner, region); block; block = block->next) {
            hash = hash_mix(hash, region);
            map_entry(&walk->places, POINTER_KEY(block))->number = hash;
            for (size_t i = 0; i < block->argument_count; i++) {
                const Type *type = block->arguments[i]->type;
                map_entry(&walk->places, POINTER_KEY(block->arguments[i]))->number =
                    hash_span(type ? type->canonical->spelling : SPAN(""), hash_mix(hash, i));
            }
        }
}

/* A block around the ops at hand is the same in every state. */
static uint64_t place_hash(const Walk *walk, const Block *block)
{
    const MapEntry *place = map_find(&walk->places, POINTER_KEY(block));
    return place ? place->number : POINTER_KEY(block);
}

static uint64_t value_hash(const Walk *walk, const Value *value)
{
    if (walk->merges_constants && op_is_literal(value->op))
        return hash_mix(own_hash(walk->workspace, value->op), place_hash(walk, value->op->block));
    const OpHashes *producer = visited(walk, value->op);
    if (producer)
        return hash_mix(producer->from_operands, (uint64_t)(value - value->op->results));
    const MapEntry *argument = map_find(&walk->places, POINTER_KEY(value));
    if (argument)
        return argument->number;
    return value->name ? hash_span(name_text(value->name), value->member) : 0;
}

static bool keeps_its_place(const Op *op)
{
    return !op_is_known(op) || (!op_is_return(op) && !op->region_count && !op_is_pure(op));
}

static void hash_forwards(Walk *walk, const Op *op)
{
    uint64_t hash = hash_mix(own_hash(walk->workspace, op), place_hash(walk, op->block));
    for (size_t i = 0; i < op->operand_count; i++)
        hash = hash_mix(hash, value_hash(walk, op_operand(op, i)));
    if (keeps_its_place(op))
        hash = hash_mix(hash, ++walk->fixed_ops);
    OpHashes *hashes = hashes_of(walk->workspace, op);
    *hashes = (OpHashes){hashes->own, hash, 0, walk->workspace->walks};
    hash_places(walk, op, hash);
    VEC_PUSH(walk->ops, op);
}

/* An op with a user outside the walk is not interchangeable with an equal one. */
static uint64_t outside_users_hash(const Walk *walk, const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        FOR_EACH_USE (use, &op->results[i])
            if (!visited(walk, use->user))
                return POINTER_KEY(op);
    return 0;
}

static uint64_t hash_backwards(const Walk *walk, const Op *op)
{
    const OpHashes *hashes = &walk->workspace->hashes.at[op->id];
    const uint64_t hash =
        hash_mix(hashes->from_operands, hashes->from_users + outside_users_hash(walk, op));
    for (size_t i = 0; i <= op->operand_count; i++) {
        OpHashes *earlier =
            visited(walk, i < op->operand_count ? op_operand(op, i)->op : op_parent(op));
        if (earlier)
            earlier->from_users += hash_mix(hash, i);
    }
    return hash;
}

static uint64_t finish(Walk *walk)
{
    uint64_t sum = 1;
    while (walk->ops.count)
        sum += hash_backwards(walk, VEC_POP(walk->ops));
    VEC_FREE(walk->ops);
    map_free(&walk->places);
    return sum;
}

uint64_t state_hash_of_part(Module *module, Op *const *ops, size_t count, EqualConstants constants)
{
    Walk walk = {.workspace = workspace_of(module),
                 .merges_constants = constants == CONSTANTS_MERGED};
    walk.workspace->walks++;
    for (size_t i = 0; i < count; i++)
        if (!walk.merges_constants || !op_is_literal(ops[i]))
            hash_forwards(&walk, ops[i]);
    return finish(&walk);
}

uint64_t state_hash(const Op *within)
{
    if (!within->region_count)
        return 0;
    Walk walk = {.workspace = workspace_of(op_region(within, 0)->scope->module)};
    walk.workspace->walks++;
    hash_places(&walk, within, 0);
    FOR_EACH_OP_UNDER (op, within)
        hash_forwards(&walk, op);
    return finish(&walk);
}
