#include "core/eval/machine/aliases.h"

Tensor *alias_root(Tensor *tensor)
{
    return tensor->alias.root ? tensor->alias.root : tensor;
}

size_t alias_place(const Tensor *buffer, size_t index)
{
    return buffer->alias.root ? buffer->alias.places[index] : index;
}

bool buffers_overlap(Tensor *a, Tensor *b)
{
    if (!a->is_buffer || alias_root(a) != alias_root(b))
        return false;
    bool *is_in_a = memory_zeroed(alias_root(a)->count + 1, sizeof *is_in_a), found = false;
    for (size_t i = 0; i < a->count; i++)
        is_in_a[alias_place(a, i)] = true;
    for (size_t i = 0; i < b->count && !found; i++)
        found = is_in_a[alias_place(b, i)];
    free(is_in_a);
    return found;
}

void buffer_make_undefined(Tensor *buffer)
{
    for (size_t i = 0; i < buffer->count; i++)
        buffer->data[i] = element_undefined();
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
        view->alias.places[i] = alias_place(buffer, view->data[i].integer);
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
