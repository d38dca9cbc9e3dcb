/* Values that are written out: data, and the shapes and lists that other ops take as operands. */
#include "core/ops/verify/verifier.h"

static bool verify_literal(Verifier *verifier, Literal *literal)
{
    Span text;
    if (!op_field(verifier->op, FIELD_VALUE, &text))
        return refuse(verifier, "it has no value");
    *literal = constant_literal(verifier->op);
    const char *fault = literal_fault(literal);
    return !fault || refuse(verifier, "%s", fault);
}

static bool verify_constant(Verifier *verifier)
{
    Literal literal = {0};
    return verify_literal(verifier, &literal) &&
           (!literal.type || (same_shapes(verifier, literal.type, result_type(verifier)) &&
                              same_elements(verifier, literal.type, result_type(verifier))));
}

const Family constant_family = {
    "constant",
    "a constant",
    .traits = IS_LITERAL | PLACES_DATA | ABSORBS_RESULT,
    .other_fields = {FIELD_VALUE},
    .needs = {FIELD_VALUE},
    .verify = verify_constant,
};

static bool verify_const_shape(Verifier *verifier)
{
    Literal literal;
    return verify_literal(verifier, &literal);
}

const Family const_shape_family = {
    "const_shape",
    "a constant shape",
    .traits = IS_LITERAL | TAKES_ANY_TYPES,
    .other_fields = {FIELD_VALUE, FIELD_TYPE},
    .needs = {FIELD_VALUE},
    .verify = verify_const_shape,
};

static bool verify_nothing(Verifier *verifier)
{
    (void)verifier;
    return true;
}

/* Of its operands. A list of constant integers may hold a field. */
const Family list_family = {
    "list",
    "a list",
    .is_variadic = true,
    .traits = TAKES_ANY_TYPES,
    .other_fields = {FIELD_TYPE},
    .needs = {FIELD_TYPE},
    .verify = verify_nothing,
};

/* What stands in the place of an operand that is left out. */
const Family none_family = {"none", "an absent operand", .traits = TAKES_ANY_TYPES,
                            .other_fields = {FIELD_VALUE}, .verify = verify_nothing};
