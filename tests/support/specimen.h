/* Seeded random functions of one dialect, with transposes around every op that a pattern knows.
 * They have ranks 0 to 6, equal and unit extents, and values with several users. */
#pragma once

#include "core/base/buffer.h"

typedef enum SpecimenDialect {
    SPECIMEN_STABLEHLO,
    SPECIMEN_TOSA,
    SPECIMEN_VECTOR,
    SPECIMEN_LINALG,
    SPECIMEN_DIALECTS, /* so many can be run by other tools too */
    SPECIMEN_ONNX = SPECIMEN_DIALECTS,
    SPECIMEN_TTIR,
    SPECIMEN_TORCH,
    SPECIMEN_TRITON,
    SPECIMEN_TFLITE,
    ALL_SPECIMEN_DIALECTS,
} SpecimenDialect;

/* Appends @fSEED and the functions that it calls. A closed one has constants for arguments. */
void specimen_print(Buffer *out, SpecimenDialect dialect, int seed, bool closed);
