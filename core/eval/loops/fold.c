#include "core/base/hash.h"
#include "core/eval/loops/matrix_product.h"
#include "core/eval/loops/rows.h"
#include "core/eval/loops/symbolic.h"

enum { MOST_STEPS_ROUNDED = 1 << 16 };
enum { WORK_OF_A_STEP = 25, WORK_OF_A_PLAIN_STEP = 2 };

/* A fold whose operands have the format of its total. */
typedef struct Folder {
    Fold fold;
    Function combine, multiply;
    bool rounds; /* after each step */
} Folder;

static void add_plainly(const Rows *rows)
{
    Element *total = rows->at[0];
    const Element *left = rows->at[1], *right = rows->at[2];
    for (int64_t i = 0; i < rows->length; i++)
        total[i * rows->step[0]].real +=
            left[i * rows->step[1]].real * (right ? right[i * rows->step[2]].real : 1);
}

static void add_halves(const Rows *rows, const FloatFormat *format)
{
    const Element *left = rows->at[1], *right = rows->at[2];
    for (int64_t i = 0; i < rows->length; i++) {
        double *total = &rows->at[0][i * rows->step[0]].real, term = left[i * rows->step[1]].real;
        if (right)
            term = real_rounded(format, term * right[i * rows->step[2]].real);
        *total = real_rounded(format, *total + term);
    }
}

static Element step(const Folder *folder, const Function *function, Element a, Element b)
{
    const Element result = function_apply(function, (Element[MAX_ARITY]){a, b});
    return folder->rounds ? pool_round(folder->fold.total.tensor->pool, result, &function->out)
                          : result;
}

static void fold_row(const Folder *folder, const Rows *rows)
{
    const size_t mask = rows->count - 1;
    for (int64_t i = 0; i < rows->length; i++) {
        Element term = rows->at[1][i * rows->step[1]], *total = &rows->at[0][i * rows->step[0]];
        const Element allowed = folder->fold.mask.tensor ? rows->at[mask][i * rows->step[mask]]
                                                         : (Element){.integer = 1};
        if (folder->fold.right.tensor)
            term = step(folder, &folder->multiply, term, rows->at[2][i * rows->step[2]]);
        if (element_is_unknown(allowed))
            *total = allowed;
        else if (allowed.integer)
            *total = step(folder, &folder->combine, *total, term);
    }
}

static bool fold_data(Machine *machine, const Folder *folder)
{
    const Fold *fold = &folder->fold;
    Rows rows = {.count = 2, .accesses = {&fold->total, &fold->left}};
    if (fold->right.tensor)
        rows.accesses[rows.count++] = &fold->right;
    bool is_real_sum =
        fold->combine.operation == DO_ADD && !fold->combine.variant && !fold->mask.tensor;
    for (size_t i = 0; i < rows.count; i++)
        is_real_sum = is_real_sum && rows.accesses[i]->tensor->format.domain == DOMAIN_REAL &&
                      tensor_count_unknown(rows.accesses[i]->tensor) == 0;
    const bool is_plain = is_real_sum && !folder->rounds;
    const FloatFormat *floats = fold->total.tensor->format.floats;
    if (fold->mask.tensor)
        rows.accesses[rows.count++] = &fold->mask;
    if (!rows_start(machine, &rows, &fold->loops))
        return false;
    if (is_plain && fold_is_matrix_product(fold))
        return multiply_matrices(machine->probe, fold);
    if (!probe_spend(machine->probe,
                     shape_size(&fold->loops) * (is_plain ? WORK_OF_A_PLAIN_STEP : WORK_OF_A_STEP)))
        return false;
    do
        if (is_plain)
            add_plainly(&rows);
        else if (is_real_sum && floats->bits == 16)
            add_halves(&rows, floats);
        else
            fold_row(folder, &rows);
    while (rows_next(machine, &rows));
    return machine->probe->stop == STOP_NONE;
}

static bool fold_views(Machine *machine, const Folder *folder)
{
    Terms *terms = machine->probe->settings.terms;
    const Fold *fold = &folder->fold;
    const View *points = symbolic_read(machine, &fold->loops, &fold->left);
    if (points && fold->right.tensor) {
        const View *factors[] = {points, symbolic_read(machine, &fold->loops, &fold->right)};
        points = factors[1] ? term_map(terms, &folder->multiply, factors, NULL) : NULL;
    }
    if (points && fold->mask.tensor) {
        const Format *format = &folder->combine.out;
        Element identity = {0};
        arithmetic_identity(&fold->combine, format, &identity);
        const View *choices[] = {symbolic_read(machine, &fold->loops, &fold->mask), points,
                                 term_splat(terms, identity, format, points->size)};
        const Function select = {arithmetic_of(DO_SELECT), *format, *format};
        points = choices[0] ? term_map(terms, &select, choices, NULL) : NULL;
    }
    return symbolic_fold(machine, &fold->loops, &fold->total, &folder->combine, points);
}

/* Floats keep their precision. */
static bool promote(Machine *machine, Access *access, Tensor *total)
{
    if (!access->tensor)
        return true;
    const Format *own = &access->tensor->format;
    if (own->is_abstract || total->format.is_abstract)
        total->lineage.made_up = machine->running.count ? VEC_LAST(machine->running) : NULL;
    if (!own->floats || own->domain != total->format.domain)
        access->tensor = loops_convert(machine, access->tensor, SIGN_OF_TYPE, total->format);
    if (!access->tensor)
        return false;
    total->lineage = lineage_merge(total->lineage, access->tensor->lineage);
    total->lineage.formula += hash_mix(access->tensor->lineage.formula, 0);
    return true;
}

/* A sum in single precision is as good as exact in a double, and a long one in doubles is slow. */
static bool rounds_each_step(const Fold *fold)
{
    const double roundoff = format_roundoff(&fold->total.tensor->format);
    return roundoff > 0x1p-24 ||
           (roundoff < 0x1p-24 && shape_size(&fold->loops) < MOST_STEPS_ROUNDED);
}

bool loops_fold(Machine *machine, const Fold *fold)
{
    Tensor *total = fold->total.tensor;
    const Format *format = &total->format;
    Folder folder = {*fold,
                     function_of(&fold->combine, format, format),
                     {arithmetic_of(DO_MULTIPLY), *format, *format},
                     total->pool->rounds && rounds_each_step(fold)};
    folder.combine.arithmetic.arity = 2;
    if (!arithmetic_covers(&fold->combine, format))
        return machine_decline(machine);
    total->lineage.formula = hash_mix(total->lineage.formula, function_hash(&folder.combine));
    if (!promote(machine, &folder.fold.left, total) || !promote(machine, &folder.fold.right, total))
        return false;
    if (format->floats)
        machine->probe->found.nan_rules[machine->side] |= arithmetic_nan_rule(&fold->combine);
    const Tensor *right = folder.fold.right.tensor, *mask = fold->mask.tensor;
    const bool has_data = total->data && folder.fold.left.tensor->data && (!right || right->data) &&
                          (!mask || mask->data);
    if (shape_size(&fold->loops) != 0 && !(has_data ? fold_data : fold_views)(machine, &folder))
        return false;
    tensor_finish_arithmetic(total);
    return true;
}

Tensor *loops_reduce(Machine *machine, Tensor *tensor, const Ints *axes, const Arithmetic *combine)
{
    Element identity;
    if (!tensor ||
        !(arithmetic_identity(combine, &tensor->format, &identity) || machine_decline(machine)))
        return NULL;
    Ints shape = tensor->shape;
    for (int axis = 0; axis < shape.count; axis++)
        shape.at[axis] = ints_find(axes, axis) < 0 ? shape.at[axis] : 1;
    Tensor *total = machine_splat(machine, &shape, tensor->format, identity);
    if (!total)
        return NULL;
    Fold fold = {tensor->shape, access_in_order(total), access_in_order(tensor),
                 .combine = *combine};
    for (int axis = 0; axis < shape.count; axis++)
        fold.total.strides[axis] *= shape.at[axis] != 1;
    return loops_fold(machine, &fold) ? total : NULL;
}
