/* The IR: ops that keep their own text, joined by use lists.
 *
 * An op is its text with holes for operands and regions. That text never changes: a rewrite makes
 * a new op, and only the journal (journal.h) links and unlinks ops and uses. The module owns
 * everything here. An erased op stays readable, operands included, until its step is discarded. */
#pragma once

#include "core/base/arena.h"
#include "core/base/map.h"
#include "core/ir/type.h"

enum { MAX_OPS = 10 * 1000 * 1000, MAX_OP_NAME_BYTES = UINT16_MAX };

typedef struct Block Block;
typedef struct CallSite CallSite;
typedef struct Module Module;
typedef struct Name Name;
typedef struct Op Op;
typedef struct OpDef OpDef;
typedef struct OpRegistry OpRegistry;
typedef struct Region Region;
typedef struct Scope Scope;
typedef struct Use Use;
typedef struct Value Value;

struct Use {
    Value *value;
    Op *user;
    Use *next; /* the value's next use; newest first, as in MLIR */
    Use **link;
    uint32_t at;          /* where the user's text spells it */
    uint32_t length : 31; /* of that spelling */
    uint32_t rebound : 1; /* the text spells an earlier value */
};

struct Value {
    Name *name;       /* NULL for a result that the text leaves unnamed */
    Op *op;           /* NULL for a block argument or an undefined value */
    const Type *type; /* NULL when the text does not tell */
    Use *uses;
    uint32_t member;        /* its number in a result group */
    uint32_t namesake : 28; /* for names.c: its link to the other live values of its name */
    bool is_argument : 1;   /* it starts an Argument */
    bool grouped : 1;       /* spelled %name#member */
    bool type_guessed : 1;  /* read off the end of an opaque op in custom syntax */
    bool uses_unsure : 1;   /* the text leaves its uses in doubt, so no pattern goes near it */
};

typedef struct Argument {
    Value value;
    Block *block;
} Argument;

typedef struct RegionSlot {
    Region *region;
    uint32_t at; /* where its blocks go in the owner's text, just before a `}` */
} RegionSlot;

/* One piece of memory holds an op, its operands, its region slots and its results. Time and memory
 * on a large module follow the size of this, so what few ops need lives elsewhere. */
struct Op {
    Op *previous, *next; /* notes included; op_next and op_previous skip them */
    Block *block;
    const OpDef *def; /* NULL for an opaque op */
    Value *results;
    /* Indentation, then the op with each region reduced to `{}`, then the rest of its line. */
    const char *text;
    const char *fault;       /* why it fails verification, or NULL */
    const Perm *permutation; /* of a valid transpose that holds it as an attribute */
    uint32_t length;
    uint32_t end, name_at; /* with `start` and `name_length` below */
    uint32_t colon;        /* the last `:` outside all brackets, or 0 */
    uint32_t operand_count, result_count, region_count;
    /* Offset in the source. A new op takes that of the op it is put before, so positions never
     * decrease along a block. */
    uint32_t position;
    uint32_t id;          /* below Module.op_ids; for side tables, never for records */
    uint16_t start;       /* the op proper is from here to `end` within `text` */
    uint16_t name_length; /* without quotes */
    /* Ops with the same form read alike but for their names and location. 0 is none. */
    uint16_t form;
    /* Where the text spells `permutation`; a length of 0 means that it has to be looked for. */
    uint8_t permutation_before_colon, permutation_length;
    uint32_t ordinal : 24; /* which of the ops that share its name it is, from 1 */
    bool generic : 1;      /* the name is quoted */
    bool is_note : 1;      /* no op: comments, blank lines, aliases or resources */
    bool is_outputs : 1;   /* has no text; it uses the results that a fragment leaves unused */
    bool is_new : 1;       /* made by a rewrite */
    bool starts_line : 1;
    bool erased : 1;
    bool is_verified : 1; /* another op of its form was, and the two have the same types */
    Use operands[];
};

/* How often something runs. The two differ where the text does not tell. */
typedef struct Trips {
    double least, assumed;
} Trips;

#define TRIPS_ONCE ((Trips){1, 1})
#define TRIPS_UNKNOWN ((Trips){1, 1024})

struct Block {
    Region *region;
    Block *next;
    Op *first, *last; /* notes included */
    Span label;       /* all the text before its first op or note */
    /* From the label, or from the owner's own text (function and loop arguments). */
    Value **arguments;
    uint32_t argument_count;
    const Trips *trips; /* for each run of its owner; NULL for once */
};

struct Region {
    Op *owner;
    Scope *scope;
    Block *first;   /* never NULL */
    uint32_t index; /* among its owner's regions */
    bool is_open;   /* the reader is inside it */
};

/* A function, or the top level of one input of the file. Value names are looked up in it. */
struct Scope {
    Module *module;
    Scope *parent; /* NULL for a top level */
    Scope *input;  /* the top level that holds it */
    Scope *first_child, *sibling;
    Op *function;     /* NULL for a top level */
    Region *body;     /* its first region */
    Span symbol;      /* as written after the @; "top" for a top level */
    uint32_t ordinal; /* which of the scopes with this symbol it is, from 1 */
    uint32_t index;   /* in Module.scopes */
    uint32_t id;      /* unlike the index, never that of a scope that failed to parse */
    CallSite *calls;  /* of this function in the source, erased or not (core/ops/trips/trips.h) */
    VEC(Value *) undefined; /* used and never defined: a fragment's inputs */
    /* Of a top level: "#name" and "!name" to aliases, and resource keys to blobs. */
    Map aliases, resources;
};

typedef struct NameTable {
    uint32_t *buckets; /* names by their numbers, from 1 */
    VEC(Name *) pages;
    size_t count, capacity;
    VEC(struct Namesake) namesakes;
    uint32_t free_namesake, scope_ids;
} NameTable;

struct Module {
    char *path;
    OpRegistry *registry;  /* what describes its ops; not its own */
    Span source;           /* followed by a NUL */
    bool source_is_mapped; /* from a file, by whoever opened the module and still owns it */
    bool split;            /* read with `// -----` separating inputs */
    const char *line_end;  /* what new lines end with */
    Op *root;              /* has no text, and one region for each input */
    VEC(Scope *) scopes;   /* in source order */
    VEC(Op *) constants;   /* those of the source, erased or not */
    uint32_t op_ids;
    uint16_t form_count;
    VEC(struct Form) forms; /* by Op.form (core/ops/forms.h) */
    Map forms_of_new_ops;
    uint32_t function_count;
    bool has_top_level_values;
    bool has_irregular_uses; /* some use precedes its definition, or is unsure */
    NameTable names;
    Map examples; /* by description, for a user's ops: the first one, whose spelling new ones take
                   */
    Map types, permutations, functions, signatures, literals;
    Arena ops;                 /* ops and journal entries; a discarded step gives its share back */
    struct SpareMemory *spare; /* within `ops`, from op_recycle */
    Arena tables;              /* names, types and all else that outlives a discarded step */
    struct Workspace *workspace; /* reusable room for rewrites */
    void (*free_workspace)(struct Workspace *workspace);
};

void module_free(Module *module);
/* A number for Op.form, or 0 when they have run out. */
uint16_t module_new_form(Module *module);
/* Room in Module.ops, not zeroed. */
NEVER_NULL void *module_take(Module *module, size_t size);

/* For a pass over all ops to call at each, with their count so far. Now and then it gives back the
 * pages of a large mapped source, which return when they are read again. */
static inline void module_release_source(const Module *module, size_t ops_done)
{
    enum { OPS_BETWEEN = 1 << 14, LEAST_BYTES = 16 << 20 };
    if (ops_done % OPS_BETWEEN == 0 && module->source_is_mapped &&
        module->source.length > LEAST_BYTES)
        memory_release_mapped(module->source.data, module->source.length);
}

/* The op without indentation and line end. It spells operands as they were when it was made;
 * print_op_line (core/text/printer.h) gives the current ones. */
static inline Span op_body(const Op *op)
{
    return (Span){op->text + op->start, op->end - op->start};
}

static inline Span op_name(const Op *op)
{
    return (Span){op->text + op->name_at, op->name_length};
}

/* From the op's name, with its quote, to its end. */
static inline Span op_text_from_name(const Op *op)
{
    return span_between(op->text + op->name_at - op->generic, op->text + op->end);
}

/* The block whose argument it is, or NULL. */
static inline Block *value_block(const Value *value)
{
    return value->is_argument ? ((const Argument *)value)->block : NULL;
}

static inline RegionSlot *op_region_slots(const Op *op)
{
    return (RegionSlot *)(op->operands + op->operand_count);
}

static inline Region *op_region(const Op *op, size_t index)
{
    return op_region_slots(op)[index].region;
}

static inline Value *op_operand(const Op *op, size_t index)
{
    return op->operands[index].value;
}

static inline const Type *op_operand_type(const Op *op, size_t index)
{
    return op->operands[index].value->type;
}

/* The first block of a region. */
static inline Block *op_entry(const Op *op, size_t region)
{
    return op_region(op, region)->first;
}

/* Module.root for an op at the top level. */
static inline Op *op_parent(const Op *op)
{
    return op->block ? op->block->region->owner : NULL;
}

static inline Scope *op_scope(const Op *op)
{
    return op->block->region->scope;
}

/* Ops, their texts and their names each lie in memory in the order that they were made, and walks
 * wait on memory more than on anything else. These start loading what comes some ops later. */
static inline void op_prefetch_ahead(const Op *op)
{
    memory_prefetch(op, 3072, 4);
}

static inline void op_prefetch_text_ahead(const Op *op)
{
    memory_prefetch(op->text, 1536, 2);
    memory_prefetch(op->result_count ? op->results[0].name : NULL, 640, 1);
}

/* These skip notes and give NULL at the end. */
Op *block_first(const Block *block);
Op *block_last(const Block *block);
Op *op_next(const Op *op);
Op *op_previous(const Op *op);
/* The op after `op` in source order among those nested in `within`. Start with op == within. */
Op *op_walk_next(const Op *op, const Op *within);

#define FOR_EACH_OP(op, block) for (Op *op = block_first(block); op; op = op_next(op))
#define FOR_EACH_OP_UNDER(op, within)                                                              \
    for (Op *op = op_walk_next(within, within); op; op = op_walk_next(op, within))
#define FOR_EACH_USE(use, value) for (Use *use = (value)->uses; use; use = use->next)

/* Whether `op` is `ancestor` or nested in it. */
bool op_is_within(const Op *op, const Op *ancestor);
/* Source order of two live ops of one block. */
bool op_precedes(const Op *a, const Op *b);
bool op_is_unused(const Op *op);
size_t value_use_count(const Value *value);
/* The one op that uses it, once or several times; NULL when there are none or more. */
Op *value_only_user(const Value *value);

/* For the reader and the builder: an op that is in no block yet, with zeroed arrays. */
Op *op_create(Module *module, size_t operands, size_t results, size_t regions);
/* The same without an id, for an op that will never be in a module. */
Op *op_allocate(Arena *arena, size_t operands, size_t results, size_t regions);
Value *argument_create(Module *module, Block *block);
/* Lets later ops use the memory of an erased op that nothing refers to any more. */
void op_recycle(Op *op);
/* For the reader and the journal. */
void use_link(Use *use, Use **link);
void use_unlink(Use *use);
void block_link(Block *block, Op *op, Op *before);
