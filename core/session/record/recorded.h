/* A record as a script holds it. Its step makes the text again, so a long line need only be told
 * from any other:
 *
 *     +~ DIGEST  %c = stablehlo.constant dense<"0x0000803F ... 00">> : tensor<4096x4096xf32> */
#pragma once

#include "core/ir/journal.h"

/* Appends `record` with digests for its long lines. Gives whether it has any. */
bool recorded_print(Buffer *out, Span record);
/* Whether `recorded`, with or without digests, stands for `record`. */
bool recorded_matches(Span recorded, Span record);
/* The ops that `change`, which is in force, has erased and `recorded` does not remove. The caller
 * frees the map. */
Map recorded_survivors(Span recorded, const Change *change);
