/* Reads the `op` and `dialect` entries of a rule file into a registry. */
#pragma once

#include "core/ops/registry.h"
#include "core/ops/registry/rule_scanner.h"

enum { MAX_SOURCES = FIELD_COUNT, MAX_ASSUMPTIONS = 12 };

/* One entry in the making. */
typedef struct Loader {
    OpRegistry *registry;
    Scanner scanner;
    bool is_builtin;
    OpDef def;
    DialectDef *dialect; /* set while its own entry is read */
    Span operands;       /* where their number is given, if it is */
    FieldSource sources[MAX_SOURCES];
    Premise assumptions[MAX_ASSUMPTIONS];
} Loader;

/* The file must last as long as the registry. False on the first error. */
bool load_descriptions(OpRegistry *registry, const RuleFile *file, bool is_builtin, Buffer *errors);

/* properties.c: each `name = value` up to the end of the entry. */
bool read_properties(Loader *loader);
/* `computes = name` stands for each op's own name. */
extern const char own_name[];
/* field_sources.c: what follows the `=` of a field. */
bool read_field_sources(Loader *loader, Field field, Span name);
/* A number, a list, a string, true or false. False, without an error, at any other token. */
bool read_literal(Loader *loader, Span *text);
/* Makes "a|b" of "a", which may be NULL, and b. */
const char *add_key(Arena *arena, const char *keys, Span key);
