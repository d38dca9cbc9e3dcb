#include "core/ops/registry/vocabulary.h"

#include "core/ops/op_def.h"

const Word trait_words[] = {
    {"absorbs_operands", ABSORBS_OPERANDS},
    {"absorbs_result", ABSORBS_RESULT},
    {"commutes", COMMUTES},
    {"converts", CONVERTS},
    {"empty_means_all", EMPTY_MEANS_ALL},
    {"equal_ranks", NEEDS_EQUAL_RANKS},
    {"expands", EXPANDS},
    {"initial_values", HAS_INITIAL_VALUES},
    {"leaves_function", LEAVES_FUNCTION},
    {"on_tensors", ON_TENSORS},
    {"on_vectors", ON_VECTORS},
    {"parameters", HAS_PARAMETERS},
    {"plain_axes", HAS_PLAIN_AXES},
    {"retired", IS_RETIRED},
    {"selects", SELECTS},
    {"static_result", HAS_STATIC_RESULT},
    {"statistics", GIVES_STATISTICS},
    {"view", TOUCHES_NO_MEMORY},
    {"vague_result", MAY_BE_VAGUE},
    {0},
};

const Word check_words[] = {
    {"any_integer_result", CHECK_ANY_INTEGER_RESULT},
    {"exact_shapes", CHECK_EXACT_SHAPES},
    {"index_cast", CHECK_INDEX_CAST},
    {"narrower", CHECK_NARROWER},
    {"not_scalar", CHECK_NOT_SCALAR},
    {"quantized_axis", CHECK_QUANTIZED_AXIS},
    {"real_result", CHECK_REAL_RESULT},
    {"same_elements", CHECK_SAME_ELEMENTS},
    {"same_shapes", CHECK_SAME_SHAPES},
    {"same_types", CHECK_SAME_TYPES},
    {"same_width", CHECK_SAME_WIDTH},
    {"scalar_bounds", CHECK_SCALAR_BOUNDS},
    {"wider", CHECK_WIDER},
    {0},
};

const Word convention_words[] = {
    {"llvm", AS_IN_LLVM},
    {"long_shifts", SHIFTS_ANY_DISTANCE},
    {"saturating", SATURATES_INTEGERS},
    {0},
};

const Word element_words[] = {
    {"floats", FLOATS},
    {"complex", COMPLEXES},
    {"booleans", BOOLEANS},
    {"integers", SIGNED_INTEGERS | UNSIGNED_INTEGERS},
    {"signed", SIGNED_INTEGERS},
    {"any", ANY_ELEMENTS},
    {0},
};

const Word type_list_words[] = {
    {"same", TYPES_SAME},
    {"result", TYPES_RESULT},
    {"operands", TYPES_OPERANDS},
    {"cast", TYPES_CAST},
    {"compare", TYPES_COMPARE},
    {"select", TYPES_SELECT},
    {"contract", TYPES_CONTRACT},
    {"read", TYPES_READ},
    {"write", TYPES_WRITE},
    {"source", TYPES_SOURCE},
    {"pack", TYPES_PACK},
    {"ins_outs", TYPES_INS_OUTS},
    {0},
};
