#include "core/eval/machine/aliases.h"

Tensor *alias_root(Tensor *tensor)
{
    return tensor->alias.root ? tensor->alias.root : tensor;
}

bool buffer_has_escaped(const Tensor *tensor)
{
    return tensor->alias.root ? tensor->alias.root->escaped : tensor->escaped;
}

void alias_attach(Tensor *view, Tensor *buffer)
{
    view->is_buffer = true;
    view->format = buffer->format;
    view->alias =
        (Alias){tensor_retain(alias_root(buffer)), memory_zeroed(view->count + 1, sizeof(size_t)),
                memory_zeroed(view->count + 1, sizeof(Element))};
    for (size_t i = 0; i < view->count; i++) {
        const size_t place = view->data[i].integer;
        view->alias.places[i] = buffer->alias.root ? buffer->alias.places[place] : place;
    }
    alias_load(view);
}

void alias_load(Tensor *view)
{
    const Alias *alias = &view->alias;
    if (!alias->root)
        return;
    view->lineage = alias->root->lineage;
    for (size_t i = 0; i < view->count; i++)
        view->data[i] = alias->loaded[i] = alias->root->data[alias->places[i]];
}

void alias_store(Tensor *view)
{
    if (!view || !view->alias.root)
        return;
    const Alias *alias = &view->alias;
    alias->root->lineage = lineage_merge(view->lineage, alias->root->lineage);
    for (size_t i = 0; i < view->count; i++)
        if (!elements_identical(view->data[i], alias->loaded[i]))
            alias->root->data[alias->places[i]] = alias->loaded[i] = view->data[i];
}
