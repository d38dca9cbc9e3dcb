/* The functions and operators of the rule language, one row for each way to call one. */
#pragma once

#include "core/base/suggest.h"
#include "core/rewrite/language/evaluate.h"

typedef struct Invocation {
    const Evaluator *evaluator;
    const Expr *call;
    const Binding *arguments;
} Invocation;

enum { MAX_FIXED_PARAMETERS = 2 };

typedef struct Function {
    const char *name;
    Sort result;
    int count;
    Sort parameters[MAX_FIXED_PARAMETERS];
    /* NULL, with the evaluator's reason, for arguments that have no answer. */
    const Datum *(*run)(const Invocation *invocation);
    /* For a question about an op: says what is so, where the values would not. */
    void (*describe)(Buffer *out, const Value *value);
    bool takes_more_lists; /* integers or lists, after its parameters */
} Function;

/* The rows of a name follow one another. NULL past the last. */
const Function *function_at(size_t index);
bool function_is_one_use(const Function *function);
