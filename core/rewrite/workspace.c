#include "core/rewrite/workspace.h"

static void workspace_free(Workspace *workspace)
{
    rewriter_free(&workspace->rewriter);
    constant_index_free(&workspace->constants);
    VEC_FREE(workspace->hashes);
    arena_free(&workspace->matching);
    buffer_free(&workspace->failure);
    free(workspace);
}

Workspace *workspace_of(Module *module)
{
    Workspace *workspace = module->workspace;
    if (!workspace) {
        workspace = module->workspace = memory_zeroed(1, sizeof *workspace);
        module->free_workspace = workspace_free;
        for (size_t i = 0; i < module->constants.count; i++)
            constant_index_add(&workspace->constants, module->constants.at[i]);
    }
    constant_index_forget(&workspace->constants, module->op_ids);
    if (workspace->hashes.count > module->op_ids)
        workspace->hashes.count = module->op_ids;
    return workspace;
}

void rewriter_fail(Rewriter *rewriter, const char *format, ...)
{
    if (rewriter->failure)
        return;
    Buffer *failure = &rewriter->journal.module->workspace->failure;
    buffer_truncate(failure, 0);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(failure, format, arguments);
    va_end(arguments);
    rewriter->failure = buffer_text(failure);
}
