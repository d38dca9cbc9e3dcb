/* The inside of each form of literal, shared by the code that reads them and that prints them. */
#pragma once

#include "core/attr/constant.h"
#include "core/attr/number_text.h"

/* Of a type's shape, with a scalable extent taken as written. -1 if unknown or too large. */
int64_t literal_element_count(const Type *type);

/* Takes the elements of a nested list in turn, and checks the nesting against a shape. Set the
 * first three members and zero the rest. */
typedef struct ListReader {
    Span rest;
    const int64_t *extents;
    int rank;
    int depth;
    bool started;
    int64_t seen[MAX_RANK];
    const char *fault;
} ListReader;

ListReader list_reader(Span text, const Type *type);
/* False at the end and on a fault. */
bool list_next(ListReader *list, ElementText *element);

/* The data of a hex string or a resource. */
typedef struct HexData {
    Span digits;
    bool is_splat;
    bool is_packed; /* eight booleans to a byte */
} HexData;

/* By its length alone: false if that does not fit `count` elements. */
bool hex_data_read(Span quoted, const ElementLayout *layout, int64_t count, HexData *data);
bool literal_hex_data(const Literal *literal, const ElementLayout *layout, HexData *data);

/* sparse<indices, values>. The values are a literal of rank 1 that points into this struct. */
typedef struct Sparse {
    int64_t count;
    VEC(int64_t) indices; /* `count` rows of the literal's rank */
    Type values_type;
    Literal values;
} Sparse;

/* Why it is malformed, or NULL. The values are not checked. Free `indices` in either case. */
const char *sparse_read(const Literal *literal, Sparse *sparse);
/* The literal that `dense<payload>` would be. */
Literal literal_of_payload(Span payload, const Type *type);
