#include "core/analysis/transposes.h"
#include "core/ir/address.h"
#include "core/ops/transposing.h"
#include "core/ops/trips/trips.h"

enum { MAIN_GROUPS = 3, MOST_LOOKED_INTO = 500, WIDEST_ALIGNED_COLUMN = 28 };

const char *const group_column_titles[GROUP_COLUMNS] = {
    "count", "bytes", "trips", "address", "permutation", "operand", "location"};

static void print_trips(Buffer *out, const Op *op)
{
    const Trips trips = trips_of_block(op->block);
    if (trips.least == trips.assumed)
        buffer_printf(out, "%.0f", trips.least);
    else
        buffer_add_text(out, "many");
}

void transpose_group_print_column(Buffer *out, const TransposeGroup *group, GroupColumn column)
{
    const Op *op = group->members[0];
    Perm perm;
    size_t operand = 0;
    const bool known = transposing_read(op, &perm, &operand);
    const Type *type = operand < op->operand_count ? op_operand_type(op, operand) : NULL;
    if (column == COLUMN_COUNT)
        buffer_add_int(out, (int64_t)group->count);
    else if (column == COLUMN_BYTES)
        cost_print_bytes(out, group->cost);
    else if (column == COLUMN_TRIPS)
        print_trips(out, op);
    else if (column == COLUMN_ADDRESS)
        address_print(out, op);
    else if (column == COLUMN_PERMUTATION)
        buffer_add_text(out, known ? perm_text(&perm).text : "?");
    else if (column == COLUMN_SHAPE && type)
        type_print_shape(out, type);
    else if (column == COLUMN_LOCATION)
        buffer_add_text(out, group->location);
}

void transpose_print_blockers(Buffer *out, const Op *transpose, const Blockers *blockers)
{
    address_print(out, transpose);
    buffer_add_text(out, ": ");
    blockers_print(out, blockers);
}

/* `group` is NULL for the titles. */
static const char *cell_text(Buffer *cell, const TransposeGroup *group, GroupColumn column)
{
    buffer_truncate(cell, 0);
    if (group)
        transpose_group_print_column(cell, group, column);
    else
        buffer_add_text(cell, group_column_titles[column]);
    return buffer_text(cell);
}

static void print_row(Buffer *out, const TransposeGroup *group, const int *widths)
{
    Buffer cell = {0};
    for (GroupColumn column = 0; column < COLUMN_LOCATION; column++)
        buffer_printf(out, "%*s  ", column <= COLUMN_TRIPS ? widths[column] : -widths[column],
                      cell_text(&cell, group, column));
    buffer_printf(out, "%s\n", cell_text(&cell, group, COLUMN_LOCATION));
    buffer_free(&cell);
}

void transpose_groups_measure(const TransposeGroups *groups, int widths[GROUP_COLUMNS])
{
    Buffer cell = {0};
    for (GroupColumn column = 0; column < GROUP_COLUMNS; column++) {
        widths[column] = (int)strlen(group_column_titles[column]);
        for (size_t i = 0; i < groups->groups.count; i++) {
            const int width = (int)strlen(cell_text(&cell, &groups->groups.at[i], column));
            if (width > widths[column] && width <= WIDEST_ALIGNED_COLUMN)
                widths[column] = width;
        }
    }
    buffer_free(&cell);
}

void transpose_groups_print(Buffer *out, const TransposeGroups *groups)
{
    int widths[GROUP_COLUMNS];
    transpose_groups_measure(groups, widths);
    for (size_t i = 0; i < groups->groups.count; i++) {
        const TransposeGroup *group = &groups->groups.at[i];
        if (!i)
            print_row(out, NULL, widths);
        print_row(out, group, widths);
        buffer_printf(out, "%*s", widths[COLUMN_COUNT] + 2, "");
        transpose_print_blockers(out, group->members[0], &group->blockers);
        buffer_add_char(out, '\n');
    }
}

void transposes_print_main_blockers(Buffer *out, const Module *module,
                                    const RewriteOptions *options, const Progress *progress)
{
    TransposeGroups found = transpose_groups_find(module, options, MOST_LOOKED_INTO, progress);
    for (size_t i = 0; i < found.groups.count && i < MAIN_GROUPS; i++) {
        const TransposeGroup *group = &found.groups.at[i];
        buffer_add_text(out, i ? "  " : "what stops the rest:\n  ");
        buffer_add_count(out, (int64_t)group->count, "transpose");
        buffer_add_text(out, ", ");
        cost_print_bytes(out, group->cost);
        buffer_add_text(out, group->count > 1 ? ", such as " : ", ");
        transpose_print_blockers(out, group->members[0], &group->blockers);
        buffer_add_char(out, '\n');
    }
    if (found.groups.count > MAIN_GROUPS || found.rest.transposes)
        buffer_add_text(out, "  `transposes` lists the others\n");
    transpose_groups_free(&found);
}
