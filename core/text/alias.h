/* What an input defines outside its ops: aliases and resource blobs. */
#pragma once

#include "core/ir/ir.h"

/* False if the name already stands for other text. */
bool alias_define(Scope *input, Span name, Span text);
/* What `text` stands for if it is an alias, through any chain of them; else `text`. */
Span alias_resolve(const Scope *scope, Span text);
/* Appends `text` without comments and needless spaces, and with its aliases written out. */
void alias_expand(const Scope *scope, Span text, Buffer *out);
/* Records the blobs of a `{-# ... #-}` section. False if a key already has another blob. */
bool resources_define(Scope *input, Span section);
/* The blob's quoted hex string; its first four bytes are the alignment. */
bool resource_find(const Scope *scope, Span key, Span *blob);
