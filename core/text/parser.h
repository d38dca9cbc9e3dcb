/* What the parts of the reader share. reader.c finds the inputs of a file, parse_region.c their
 * blocks, labels and aliases, and parse_op.c each op, unless known_lines.c has seen its like. */
#pragma once

#include "core/base/diagnostic.h"
#include "core/text/binder.h"

/* A `%name` in an op's own text. */
typedef struct Mention {
    Span name;
    uint32_t at, length; /* in the op's own text; the length includes any `#member` */
    uint32_t member;     /* in a result list, the size of the group */
    bool in_brackets;
    bool among_operands; /* after `=`, or in a list that holds only uses */
    bool is_argument;    /* it defines an argument of the regions that follow */
} Mention;

typedef struct FoundRegion {
    Region *region;
    Span body;
    uint32_t at;
} FoundRegion;

enum { KNOWN_TYPE_LISTS = 64 };

typedef struct Parser {
    Module *module;
    const char *at, *end;
    /* parse_region, for the regions within an op. MAX_NESTING bounds the recursion. */
    bool (*read_region)(struct Parser *parser, Region *region, size_t first_mention, bool is_graph);
    Binder binder;
    Map known_lines; /* the hash of a line without its names, to an op that reads so */
    /* Stacks: an op's entries lie above those of the ops around it. */
    VEC(Mention) mentions;
    VEC(FoundRegion) regions;
    VEC(const char *) brackets;
    Span known_types[KNOWN_TYPE_LISTS]; /* from an op's last colon to its end, by length */
    size_t depth, op_count;
    Locator *locator;
    Buffer *messages;
    bool redefined; /* an alias, a resource or a top-level value */
} Parser;

/* These return false, for the caller to return in turn. */
PRINTF_LIKE(3, 4) bool parse_error(Parser *parser, const char *at, const char *format, ...);
bool parse_nesting_error(Parser *parser, const char *at);
bool parse_op_limit_error(Parser *parser, const char *at);

Scope *scope_create(Module *module, Scope *parent);
Region *region_create(Scope *scope);
void block_add_note(Module *module, Block *block, Span text);

/* Past blanks, a comment and the line end, if nothing else is on the line; else `at`. */
const char *skip_line_tail(const char *at, const char *end);
