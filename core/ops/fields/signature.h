/* The types that an op's text lists, and which of its values each one belongs to. */
#pragma once

#include "core/ops/op_def.h"

typedef struct TypeSlot {
    const Type *type;
    uint32_t at, length; /* from Signature's origin in the op's text */
} TypeSlot;

/* It lives as long as the module, and ops with the same text share it. */
typedef struct Signature {
    const TypeSlot *slots;
    uint32_t count;
    uint32_t input_count; /* the slots before `->`, `to` or `into` */
    uint32_t end;         /* of the last type or its bracket */
    bool functional;      /* (inputs) -> results */
    bool in_groups;       /* ins(...) outs(...) */
    bool has_stray_text;  /* after the types, and part of no typed op */
    bool has_high_rank;   /* above MAX_RANK */
} Signature;

/* NULL when the text lists no types, or not in a way that can be followed. */
const Signature *op_signature(const Op *op);
/* Where the offsets of the op's signature count from. */
const char *signature_origin(const Op *op, const Signature *signature);
/* For a typed op: the slot that holds the value's type, or NULL if its text leaves that out. */
const TypeSlot *signature_operand_slot(const Signature *signature, const Op *op, size_t index);
const TypeSlot *signature_result_slot(const Signature *signature, const Op *op, size_t index);
