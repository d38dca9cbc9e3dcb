#include "core/rewrite/driver/reach.h"

enum { DEEP = 2 };

typedef struct Reached {
    const Op *op;
    int distance;
} Reached;

/* Whether a deep pattern may pass through the op on its way up to one `distance` further. */
static bool is_passed(const RewriteOptions *options, const Op *op, int distance)
{
    if (!op_is_known(op))
        return false;
    const int depth = patterns_of_def(options, op->def)->passed_depth;
    return depth >= DEEP && depth > distance;
}

static bool is_root(const RewriteOptions *options, const Op *op, int distance)
{
    const int depth = op_is_known(op) ? patterns_of_def(options, op->def)->depth : 0;
    return depth >= DEEP && depth >= distance;
}

void visit_deep_roots(const RewriteOptions *options, const Op *op, RootVisitor *visit,
                      void *context)
{
    if (!is_passed(options, op, 0))
        return;
    VEC(Reached) queue = {0};
    Map seen = {0};
    VEC_PUSH(queue, (Reached){op, 0});
    for (size_t next = 0; next < queue.count; next++) {
        const Reached from = queue.at[next];
        for (size_t i = 0; i < from.op->result_count; i++)
            FOR_EACH_USE (use, &from.op->results[i]) {
                if (map_entry(&seen, POINTER_KEY(use->user))->number++)
                    continue;
                if (is_root(options, use->user, from.distance + 1))
                    visit(context, use->user);
                if (is_passed(options, use->user, from.distance + 1))
                    VEC_PUSH(queue, (Reached){use->user, from.distance + 1});
            }
    }
    VEC_FREE(queue);
    map_free(&seen);
}
