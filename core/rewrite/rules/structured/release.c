/* Which release of LLVM a file is of, as far as its text shows. Comments count, so that a user can
 * add a hint, and what rewrites have done since does not. */
#include "core/rewrite/rules/structured/structured.h"

/* Text that only some releases have. */
static const struct {
    const char *text;
    Releases releases;
} signs[] = {
    {"linalg.init_tensor", {0, 15}},
    {"<{", {17, ANY_LATER_RELEASE}},
    {"output_shape [", {19, ANY_LATER_RELEASE}},
    {"matmul_transpose_", {17, 20}},
    {"tensor.pack", {16, 20}},
    {"tensor.unpack", {16, 20}},
};

Releases releases_narrowed(Releases a, Releases b)
{
    return (Releases){a.least > b.least ? a.least : b.least, a.most < b.most ? a.most : b.most};
}

Releases releases_of(const Op *op)
{
    Module *module = op_scope(op)->module;
    Releases *known = &workspace_of(module)->releases;
    if (known->most)
        return *known;
    const bool lacks_shape =
        span_find(module->source, ".expand_shape") && !span_find(module->source, "output_shape");
    *known = (Releases){0, lacks_shape ? 18 : ANY_LATER_RELEASE};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_find(module->source, signs[i].text))
            *known = releases_narrowed(*known, signs[i].releases);
    return *known;
}
