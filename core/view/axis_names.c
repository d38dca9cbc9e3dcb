#include "core/view/axis_names.h"

#include <stdio.h>

#include "core/ops/fields/dimensions.h"
#include "core/ops/layouts/named_loops.h"
#include "core/ops/layouts/tiling.h"

enum { FOLLOWED_TRANSPOSES = 4 };

static AxisName name_from(Span text)
{
    AxisName name;
    snprintf(name.text, sizeof name.text, "%.*s", SPAN_ARG(text));
    return name;
}

/* "k" for the only one, else "k0", "k1". */
static AxisName numbered(char letter, int index, int count)
{
    AxisName name = {{letter}};
    if (count > 1)
        snprintf(name.text, sizeof name.text, "%c%d", letter, index % MAX_RANK);
    return name;
}

AxisList axis_list_transposed(const AxisList *list, const Perm *perm)
{
    AxisList moved = {.rank = perm->rank};
    for (int i = 0; i < perm->rank; i++)
        moved.at[i] = list->at[perm->axis[i]];
    return moved;
}

static const AxisList *known_list(const AxisNames *names, const Value *value, int rank)
{
    const AxisList *list = map_get(&names->lists, POINTER_KEY(value));
    return list && list->rank == rank ? list : NULL;
}

static void remember(AxisNames *names, const Value *value, AxisList list)
{
    for (int i = 0; i < FOLLOWED_TRANSPOSES && !known_list(names, value, list.rank); i++) {
        map_entry(&names->lists, POINTER_KEY(value))->pointer =
            arena_copy(&names->arena, &list, sizeof list);
        Perm perm;
        if (!op_is_transpose(value->op) || !transpose_permutation(value->op, &perm) ||
            perm.rank != list.rank)
            return;
        const Perm back = perm_inverse(&perm);
        list = axis_list_transposed(&list, &back);
        value = op_operand(value->op, 0);
    }
}

AxisList axis_names_of_value(const AxisNames *names, const Value *value, int rank)
{
    const AxisList *known = known_list(names, value, rank);
    if (known)
        return *known;
    AxisList list = {.rank = rank};
    for (int i = 0; i < rank; i++)
        list.at[i] = numbered((char)('a' + i % 26), i / 26, i / 26 + 1);
    return list;
}

static AxisList *add_port(Ports *ports, const char *title, const Value *value, int rank)
{
    Port *port = &ports->at[ports->count++];
    *port = (Port){title, value, {.rank = int_min(rank, MAX_RANK)}};
    return &port->axes;
}

/* On buffers, what it writes into. */
static const Value *result_of(const Op *op)
{
    return op->result_count ? op->results : op_operand(op, op->operand_count - 1);
}

static void conv_ports(Ports *ports, const Op *op)
{
    static const char *const titles[CONV_SIDES] = {"input", "kernel", "output"};
    ConvDims dims;
    if (!conv_dims_read(op, &dims))
        return;
    for (int side = 0; side < CONV_SIDES; side++) {
        const Value *value = side == CONV_OUTPUT ? result_of(op) : op_operand(op, (size_t)side);
        AxisList *axes = add_port(ports, titles[side], value, dims.roles[side].count);
        for (int i = 0; i < axes->rank; i++) {
            const int role = (int)dims.roles[side].at[i];
            if (role < 0)
                axes->at[i] = numbered("bfio"[ROLE_BATCH - role], 0, 1);
            else
                snprintf(axes->at[i].text, sizeof axes->at[i].text, "%d", role);
        }
    }
}

static void name_group(AxisList *axes, const Ints *group, char letter)
{
    for (int i = 0; i < group->count; i++)
        axes->at[group->at[i]] = numbered(letter, i, group->count);
}

static void append_group(AxisList *result, const AxisList *axes, const Ints *group)
{
    for (int i = 0; i < group->count && result->rank < MAX_RANK; i++)
        result->at[result->rank++] = axes->at[group->at[i]];
}

/* A dot has no names of its own, so its operands keep any that they have. */
static void dot_ports(const AxisNames *names, Ports *ports, const Op *op)
{
    DotDims dims;
    if (!dot_dims_read(op, &dims) || !op_operand_type(op, 0)->ranked ||
        !op_operand_type(op, 1)->ranked)
        return;
    AxisList result = {0};
    for (int side = 0; side < 2; side++) {
        const Value *value = op_operand(op, (size_t)side);
        AxisList *axes = add_port(ports, side ? "rhs" : "lhs", value, value->type->rank);
        Ints free_axes;
        dot_free_axes(&dims, side, axes->rank, &free_axes);
        name_group(axes, &dims.batching[side], 'b');
        name_group(axes, &dims.contracting[side], 'k');
        name_group(axes, &free_axes, side ? 'n' : 'm');
        if (known_list(names, value, axes->rank) && op->is_new)
            *axes = *known_list(names, value, axes->rank);
        if (!side)
            append_group(&result, axes, &dims.batching[side]);
        append_group(&result, axes, &free_axes);
    }
    *add_port(ports, "result", op->results, 0) = result;
}

static void add_letters(Ports *ports, const char *title, const Value *value, const char *letters)
{
    AxisList *axes = add_port(ports, title, value, (int)strlen(letters));
    for (int i = 0; i < axes->rank; i++)
        axes->at[i] = numbered(letters[i], 0, 1);
}

static void einsum_ports(Ports *ports, const Op *op)
{
    Einsum letters;
    const char *why = NULL;
    if (!einsum_read(op, &letters, &why))
        return;
    for (int i = 0; i < letters.input_count; i++)
        add_letters(ports, i ? "rhs" : "lhs", op_operand(op, (size_t)i), letters.inputs[i]);
    add_letters(ports, "result", op->results, letters.output);
}

static void formula_ports(Ports *ports, const Op *op)
{
    static const char *const titles[TERM_COUNT] = {"lhs", "rhs", "result"};
    Formula formula;
    if (!op_operand_type(op, 0)->ranked || !op_operand_type(op, 1)->ranked ||
        formula_of(op, &formula))
        return;
    for (size_t term = 0; term < TERM_COUNT; term++) {
        const Ints *labels = &formula.terms[term];
        AxisList *axes =
            add_port(ports, titles[term],
                     term == RESULT_TERM ? result_of(op) : op_operand(op, term), labels->count);
        for (int i = 0; i < axes->rank; i++)
            axes->at[i] = labels->at[i] < FIRST_LEADING_LABEL
                              ? name_from(formula.names[labels->at[i]])
                              : numbered('b', i, MAX_RANK);
    }
}

/* A new product may have its factors swapped, so its loops keep any names that those have. */
static void named_ports(const AxisNames *names, Ports *ports, const Op *op)
{
    static const char *const titles[2][TERM_COUNT] = {{"lhs", "rhs", "result"},
                                                      {"input", "filter", "output"}};
    NamedLoops loops;
    if (!named_loops_read(op, &loops))
        return;
    const bool slides = !op_has(op, ABSORBS_OPERANDS);
    AxisList letters;
    for (int loop = 0; loop < loops.count; loop++)
        letters.at[loop] = numbered(named_loops_letter(op->def, loop), 0, 1);
    for (size_t term = 0; term < RESULT_TERM && op->is_new && !slides; term++) {
        const AxisList *known = known_list(names, op_operand(op, term), loops.terms[term].count);
        for (int i = 0; known && i < known->rank; i++)
            letters.at[loops.terms[term].at[i]] = known->at[i];
    }
    for (size_t term = 0; term < TERM_COUNT; term++) {
        const Value *value = term == RESULT_TERM ? result_of(op) : op_operand(op, term);
        AxisList *axes = add_port(ports, titles[slides][term], value, loops.terms[term].count);
        for (int i = 0; i < axes->rank; i++)
            axes->at[i] = letters.at[loops.terms[term].at[i]];
    }
}

/* The tiles that axis `a` is cut into lie along `a`, and each runs along `a'`. */
static void tiling_ports(const AxisNames *names, Ports *ports, const Op *op)
{
    Tiling tiling;
    if (tiling_read(op, &tiling))
        return;
    const int rank = tiling.outer.rank;
    const bool packs = tiling.plain == 0;
    const Value *source = op_operand(op, 0);
    AxisList plain = axis_names_of_value(names, packs ? source : result_of(op), rank);
    const AxisList *known = packs ? NULL : known_list(names, source, source->type->rank);
    for (int i = 0; known && i < rank; i++)
        plain.at[tiling.outer.axis[i]] = known->at[i];
    AxisList packed = axis_list_transposed(&plain, &tiling.outer);
    for (int i = 0; i < tiling.tiled.count; i++) {
        AxisName *name = &packed.at[packed.rank++];
        *name = plain.at[tiling.tiled.at[i]];
        strncat(name->text, "'", sizeof name->text - 1 - strlen(name->text));
    }
    *add_port(ports, "source", source, 0) = packs ? plain : packed;
    *add_port(ports, "result", result_of(op), 0) = packs ? packed : plain;
}

static void add_map(Ports *ports, const char *title, const Value *value, const AffineMap *map)
{
    AxisList *axes = add_port(ports, title, value, map->results.count);
    for (int i = 0; i < axes->rank; i++)
        axes->at[i] = name_from(map->result_texts[i]);
}

static void map_ports(AxisNames *names, Ports *ports, const Op *op)
{
    static const char *const titles[] = {"lhs", "rhs", "acc"};
    const bool contracts = !op_has(op, HAS_DESTINATION);
    const size_t inputs = contracts ? 2 : linalg_input_count(op);
    AffineMap map;
    for (size_t i = 0; i < op->operand_count && i < MAX_PORTS; i++) {
        if ((contracts && i >= COUNT_OF(titles)) || !indexing_map_read(op, i, &map))
            return;
        const char *title = i < inputs ? "in" : "out";
        add_map(ports, contracts ? titles[i] : title, op_operand(op, i), &map);
        if (i >= inputs && i - inputs < op->result_count)
            remember(names, &op->results[i - inputs], ports->at[ports->count - 1].axes);
    }
}

Ports axis_names_of_ports(AxisNames *names, const Op *op)
{
    Ports ports = {0};
    AffineMap map;
    if (!op_is_known(op))
        return ports;
    if (op_describes(op, FIELD_CONV_DIMENSIONS))
        conv_ports(&ports, op);
    else if (op_describes(op, FIELD_LHS_CONTRACTING) || op_describes(op, FIELD_DOT_DIMENSIONS))
        dot_ports(names, &ports, op);
    else if (op_describes(op, FIELD_EINSUM))
        einsum_ports(&ports, op);
    else if (op_has_named_loops(op))
        named_ports(names, &ports, op);
    else if (op_has_tiling(op))
        tiling_ports(names, &ports, op);
    else if (op_describes(op, FIELD_INDEXING_MAPS))
        map_ports(names, &ports, op);
    else if (op_describes(op, FIELD_FORMULA))
        formula_ports(&ports, op);
    else if (op_describes(op, FIELD_PERMUTATION_MAP) && transfer_map_read(op, &map))
        add_map(&ports, "vector", op_has(op, WRITES_MEMORY) ? op_operand(op, 0) : op->results,
                &map);
    for (int i = 0; i < ports.count; i++)
        remember(names, ports.at[i].value, ports.at[i].axes);
    return ports;
}

Style axis_ink(AxisNames *names, const AxisName *name)
{
    size_t index = 0;
    while (index < names->inks.count && strcmp(names->inks.at[index].text, name->text) != 0)
        index++;
    if (index == names->inks.count)
        VEC_PUSH(names->inks, *name);
    return (Style)(INK_AXIS + index % AXIS_INKS);
}

void axis_names_free(AxisNames *names)
{
    map_free(&names->lists);
    VEC_FREE(names->inks);
    arena_free(&names->arena);
}
