/* The ways to find a field in custom syntax. A description names them: `keyword(dims)`. */
#pragma once

#include "core/ops/op_def.h"

struct FieldReader {
    const char *name;
    bool takes_keywords;
    bool (*find)(const Op *op, const char *keywords, Span *site);
};

/* Ended by one without a name. */
extern const FieldReader field_readers[];
/* `name = value`, and the list `[start:limit:stride, ...]`, which holds three fields. */
extern const FieldReader *const keyword_reader, *const ranges_reader;
/* The one that reads the generic form too. */
extern const FieldReader *const dimension_numbers_reader;
