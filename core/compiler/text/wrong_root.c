#include "core/compiler/text/wrong_root.h"

#include "core/analysis/compare.h"
#include "core/analysis/compare/pair.h"
#include "core/ir/address.h"

enum { MOST_TRIES = 32 };

/* The op, those around it, and all that is computed from it in its function. */
static Map ops_downstream(const Value *value, const Op *function)
{
    Map found = {0};
    for (const Op *op = value->op; op && op != function; op = op_parent(op))
        map_entry(&found, POINTER_KEY(op));
    FOR_EACH_OP_UNDER (op, function)
        for (size_t i = 0; i < op->operand_count; i++)
            if (op_operand(op, i) == value || map_find(&found, POINTER_KEY(op_operand(op, i)->op)))
                map_entry(&found, POINTER_KEY(op));
    return found;
}

static Map ops_upstream(const Op *last)
{
    Map found = {0};
    VEC(const Op *) waiting = {0};
    VEC_PUSH(waiting, last);
    while (waiting.count) {
        const Op *op = VEC_POP(waiting);
        if (!op || map_find(&found, POINTER_KEY(op)))
            continue;
        map_entry(&found, POINTER_KEY(op));
        for (size_t i = 0; i < op->operand_count; i++)
            VEC_PUSH(waiting, op_operand(op, i)->op);
    }
    VEC_FREE(waiting);
    return found;
}

typedef struct Inquiry {
    const Transition *transition;
    const Module *before;
    const Progress *progress;
} Inquiry;

/* The op of the new module that `op` still is; NULL if it has gone. */
static const Op *op_after(const Inquiry *inquiry, const Op *op)
{
    Buffer address = {0}, ignored = {0};
    address_print(&address, op);
    const Op *after =
        addresses_have(&inquiry->transition->gone, buffer_text(&address))
            ? NULL
            : address_find(inquiry->transition->module, buffer_span(&address), NULL, &ignored);
    buffer_free(&address);
    buffer_free(&ignored);
    return after;
}

/* Makes the body give `value` for each of its results. */
static Change give_only(const Block *body, Value *value)
{
    Journal journal = {0};
    Op *end = block_last(body);
    journal_begin(&journal, body->region->scope->module);
    for (size_t i = 0; i < end->operand_count; i++)
        if (op_operand(end, i) != value)
            journal_rebind(&journal, &end->operands[i], value);
    const Change change = journal_commit(&journal);
    VEC_FREE(journal.edits);
    return change;
}

static bool values_differ(const Inquiry *inquiry, const Use *old, const Use *new)
{
    Pairs pairs = pair_functions(inquiry->before, inquiry->transition->module);
    bool differ = false;
    for (size_t i = 0; i < pairs.count; i++) {
        const Block *const *bodies = pairs.at[i].bodies;
        if (bodies[SIDE_BEFORE] != old->user->block || bodies[SIDE_AFTER] != new->user->block)
            continue;
        const Change changes[SIDES] = {give_only(bodies[SIDE_BEFORE], old->value),
                                       give_only(bodies[SIDE_AFTER], new->value)};
        Pairs one = {0};
        VEC_PUSH(one, pairs.at[i]);
        differ = pairs_judge(&one, CHECK_THOROUGH, inquiry->progress, WANTS_EVERY_PAIR) ==
                 CHECK_DIFFERENT;
        pairs_free(&one);
        for (Side side = 0; side < SIDES; side++)
            change_discard(bodies[side]->region->scope->module, &changes[side]);
    }
    pairs_free(&pairs);
    return differ;
}

/* Whether an op that stays now reads other values in place of this one's. */
static bool is_replaced_wrongly(const Inquiry *inquiry, const Op *op)
{
    for (size_t i = 0; i < op->result_count; i++)
        FOR_EACH_USE (use, &op->results[i]) {
            const Op *user = use->user->block == op->block ? op_after(inquiry, use->user) : NULL;
            if (user && user->operand_count == use->user->operand_count)
                return values_differ(inquiry, use, &user->operands[use - use->user->operands]);
        }
    return false;
}

/* The first replacement that the parting leads to, or else the last of its function. */
static const Op *find_first_suspect(const Inquiry *inquiry, const Value *parting,
                                    const Scope *scope, const char **root)
{
    const Addresses *replaced = &inquiry->transition->replaced;
    Map suspects = ops_downstream(parting, scope->body->owner);
    Buffer ignored = {0};
    const Op *found = NULL;
    for (size_t i = 0; i < replaced->count && !map_find(&suspects, POINTER_KEY(found)); i++) {
        const Op *op = address_find(inquiry->before, span_of(replaced->at[i]), NULL, &ignored);
        if (op && op_scope(op) == scope) {
            found = op;
            *root = replaced->at[i];
        }
    }
    buffer_free(&ignored);
    map_free(&suspects);
    return found;
}

/* The place at which the two runs part is only a start, since a wrong order of axes shows late.
 * From there it goes back through the replacements whose own values differ. */
void transition_find_wrong_root(Transition *transition, const Module *spelled,
                                const Progress *progress)
{
    const Addresses *replaced = &transition->replaced;
    const Value *parting =
        replaced->count > 1
            ? compare_values(spelled, transition->module, CHECK_THOROUGH, progress).parting
            : NULL;
    const Block *block = !parting ? NULL : parting->op ? parting->op->block : value_block(parting);
    const Inquiry inquiry = {transition, spelled, progress};
    const Op *suspect =
        block ? find_first_suspect(&inquiry, parting, block->region->scope, &transition->root)
              : NULL;
    if (!suspect)
        return;
    Map sources = ops_upstream(suspect);
    Buffer ignored = {0};
    for (size_t i = replaced->count, tries = 0; i-- > 0 && tries < MOST_TRIES;) {
        const Op *op = address_find(spelled, span_of(replaced->at[i]), NULL, &ignored);
        if (!op || op == suspect || !map_find(&sources, POINTER_KEY(op)))
            continue;
        tries++;
        if (is_replaced_wrongly(&inquiry, op)) {
            transition->root = replaced->at[i];
            map_free(&sources);
            sources = ops_upstream(op);
        }
    }
    buffer_free(&ignored);
    map_free(&sources);
}
