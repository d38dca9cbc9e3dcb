#include "core/analysis/rule_check.h"
#include "core/base/hash.h"
#include "core/eval/check/check.h"
#include "core/ir/address.h"
#include "core/ops/open.h"
#include "core/rewrite/example.h"
#include "core/text/lexer.h"
#include "core/text/printer.h"

enum { KEPT_CASES = 8, LEAST_CASE_RANK = 2 };

typedef struct Checker {
    RuleCheck *check;
    const RewriteOptions *options;
    const Progress *progress;
    int64_t built, eligible_cases;
    int64_t dynamic_runs, dynamic_misses; /* instances with a `?` that were, and were not, run */
    const OpDef *transpose;               /* of the first case that has one */
    Buffer refusal;                       /* of the last instance that did not match */
} Checker;

static void set_text(Buffer *buffer, Span text)
{
    buffer_truncate(buffer, 0);
    buffer_add(buffer, text);
}

static bool is_of_usual_dialect(Checker *checker, const Module *module)
{
    FOR_EACH_OP_UNDER (op, module->root)
        if (op_is_transpose(op)) {
            checker->transpose = checker->transpose ? checker->transpose : op->def;
            return op->def->dialect == checker->transpose->dialect;
        }
    return true;
}

/* A fair sample of those that show something. */
static void keep_case(Checker *checker, Span text, const Op *root)
{
    const Type *type = root->result_count ? root->results[0].type : NULL;
    if (!type || type->rank < LEAST_CASE_RANK)
        return;
    RuleCheck *check = checker->check;
    const uint64_t place =
        hash_mix(0, (uint64_t)checker->eligible_cases) % (uint64_t)(checker->eligible_cases + 1);
    checker->eligible_cases++;
    if (check->cases.count == KEPT_CASES && place >= KEPT_CASES)
        return;
    Buffer copy = {0};
    buffer_add(&copy, text);
    if (check->cases.count < KEPT_CASES) {
        VEC_PUSH(check->cases, buffer_release(&copy));
    } else {
        free(check->cases.at[place]);
        check->cases.at[place] = buffer_release(&copy);
    }
}

static void note_result(Checker *checker, const Module *module, const CheckResult *result)
{
    RuleCheck *check = checker->check;
    check->equal += result->answer == CHECK_EQUAL;
    check->interrupted |= result->interrupted;
    if (span_find(module->source, "?"))
        ++*(result->answer == CHECK_EQUAL || result->answer == CHECK_DIFFERENT
                ? &checker->dynamic_runs
                : &checker->dynamic_misses);
    if (result->answer == CHECK_DIFFERENT) {
        set_text(&check->counterexample, module->source);
        print_module(&check->rewritten, module);
        buffer_truncate(&check->detail, 0);
    }
    if (result->answer != CHECK_EQUAL && !check->detail.length)
        buffer_add_inert(&check->detail, span_of(result->detail));
}

/* The first result that does not verify stands in until one is found that does. */
static void note_failure(Checker *checker, const Module *module, Span reason)
{
    RuleCheck *check = checker->check;
    if (check->counterexample.length)
        return;
    set_text(&check->counterexample, module->source);
    buffer_truncate(&check->detail, 0);
    buffer_add_inert(&check->detail, reason);
}

static void try_at(Checker *checker, Module *module, Op *root)
{
    RuleCheck *check = checker->check;
    Buffer reason = {0};
    Change change;
    if (pattern_match(check->pattern, root, checker->options, check->matched ? NULL : &reason) !=
        VERDICT_MATCHED) {
        set_text(&checker->refusal, buffer_span(&reason));
    } else if (check->matched++,
               !pattern_apply(check->pattern, root, checker->options, &change, &reason)) {
        note_failure(checker, module, buffer_span(&reason));
    } else {
        const CheckResult result = check_change(&change, CHECK_THOROUGH, NULL);
        note_result(checker, module, &result);
        change_undo(&change);
        /* One compiler has to read all the cases. */
        if (is_of_usual_dialect(checker, module))
            keep_case(checker, module->source, root);
    }
    buffer_free(&reason);
}

static bool try_instance(void *context, Span text)
{
    Checker *checker = context;
    RuleCheck *check = checker->check;
    Buffer messages = {0};
    Module *module =
        module_open_text(checker->options->context->ops, check->pattern->name, text, &messages);
    Op *root =
        module && !messages.length ? address_find(module, SPAN("%r"), NULL, &messages) : NULL;
    if (root) {
        checker->built++;
        try_at(checker, module, root);
    }
    if (module)
        module_free(module);
    buffer_free(&messages);
    check->interrupted |=
        !progress_continues(checker->progress, check->pattern->name, check->matched, 0);
    return !check->rewritten.length && !check->interrupted;
}

/* The line with the extents of its last tensor type unknown. */
static void add_with_dynamic_type(Buffer *out, Span line)
{
    const char *shape = NULL;
    for (const char *next;
         (next = span_find(shape ? span_between(shape, span_end(line)) : line, "tensor<"));)
        shape = next + strlen("tensor<");
    buffer_add(out, span_between(line.data, shape ? shape : span_end(line)));
    for (; shape && is_digit(*shape); shape = strchr(shape, 'x') + 1)
        buffer_add_text(out, "?x");
    if (shape)
        buffer_add(out, span_between(shape, span_end(line)));
}

/* A wrong axis of a concatenation changes the result's shape whatever the extents are, so the wrong
 * result verifies only where its type leaves them open. */
static void try_dynamic_result(Checker *checker)
{
    Buffer dynamic = {0};
    for (Span rest = buffer_span(&checker->check->counterexample), line;
         span_split(&rest, '\n', &line);) {
        if (span_starts_with(line, "func.func") || span_starts_with(line, "  %r =") ||
            span_starts_with(line, "  return"))
            add_with_dynamic_type(&dynamic, line);
        else
            buffer_add(&dynamic, line);
        buffer_add_char(&dynamic, '\n');
    }
    try_instance(checker, buffer_span(&dynamic));
    buffer_free(&dynamic);
}

static void conclude(const Checker *checker)
{
    RuleCheck *check = checker->check;
    if (check->counterexample.length) {
        check->verdict = RULE_WRONG;
        return;
    }
    /* Extents are left open at random, and for some choices no sizes are found that suit. */
    if (checker->dynamic_runs)
        check->matched -= checker->dynamic_misses;
    check->verdict = check->matched && check->equal == check->matched && !check->interrupted &&
                             !check->coverage.falls_short
                         ? RULE_HOLDS
                         : RULE_NOT_CHECKED;
    Buffer why = {0};
    if (check->interrupted)
        buffer_add_text(&why, "interrupted");
    else if (!checker->built)
        buffer_add_text(&why, "no instance of its left side could be built");
    else if (check->coverage.falls_short)
        buffer_add_text(&why, "no instance of its left side could be built from rank 3 on");
    else if (!check->matched)
        buffer_printf(&why, "no instance matched, of %lld; at the last, %s",
                      (long long)checker->built, buffer_text(&checker->refusal));
    else if (check->equal < check->matched)
        buffer_printf(&why, "%lld of %lld instances cannot be run: %s",
                      (long long)(check->matched - check->equal), (long long)check->matched,
                      buffer_text(&check->detail));
    buffer_truncate(&check->detail, 0);
    buffer_add_inert(&check->detail, buffer_span(&why));
    buffer_free(&why);
}

RuleCheck rule_check(const RewriteOptions *options, const Pattern *pattern,
                     const Progress *progress)
{
    RuleCheck check = {.pattern = pattern, .coverage = {-1, -1, false}};
    Checker checker = {.check = &check, .options = options, .progress = progress};
    const InstanceVisitor visitor = {try_instance, &checker};
    if (pattern->written) {
        check.coverage = instances_of_rule(options->context, pattern, &visitor);
    } else {
        Buffer example = {0};
        pattern_example(&example, options->context, pattern);
        instances_of_example(options->context, buffer_span(&example), &visitor);
        buffer_free(&example);
    }
    if (check.counterexample.length && !check.rewritten.length)
        try_dynamic_result(&checker);
    conclude(&checker);
    buffer_free(&checker.refusal);
    return check;
}

void rule_check_free(RuleCheck *check)
{
    buffer_free(&check->detail);
    buffer_free(&check->counterexample);
    buffer_free(&check->rewritten);
    for (size_t i = 0; i < check->cases.count; i++)
        free(check->cases.at[i]);
    VEC_FREE(check->cases);
}

const char *rule_verdict_name(RuleVerdict verdict)
{
    return verdict == RULE_HOLDS ? "holds" : verdict == RULE_WRONG ? "wrong" : "not checked";
}

void rule_check_print_bound(Buffer *out, const RuleCheck *check)
{
    const Coverage *coverage = &check->coverage;
    if (!check->pattern->written) {
        buffer_add_text(out, "its example, with other permutations");
        return;
    }
    const bool axes_keep_up = coverage->every_axis == coverage->every_permutation;
    buffer_printf(out, "every permutation%s up to rank %d",
                  axes_keep_up ? " and choice of axes" : "", coverage->every_permutation);
    if (!axes_keep_up)
        buffer_printf(out, ", every choice of axes up to rank %d", coverage->every_axis);
    buffer_add_text(out, ", and a sample beyond");
}

void rule_check_print(Buffer *out, const RuleCheck *check)
{
    buffer_printf(out, "%s: %s", check->pattern->name, rule_verdict_name(check->verdict));
    if (check->verdict == RULE_HOLDS) {
        buffer_add_text(out, " on ");
        buffer_add_count(out, check->equal, "instance");
    }
    buffer_printf(out, ": %s", buffer_text(&check->detail));
    if (check->verdict == RULE_HOLDS)
        rule_check_print_bound(out, check);
    buffer_add_char(out, '\n');
    buffer_add_indented(out, buffer_span(&check->counterexample), 4);
    if (check->rewritten.length)
        buffer_add_text(out, "  becomes\n");
    buffer_add_indented(out, buffer_span(&check->rewritten), 4);
}
