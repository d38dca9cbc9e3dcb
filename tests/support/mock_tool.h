/* A module and patterns for tests/tools/mock_opt.c, whose path is MOCK_OPT. */
#pragma once

#include "tests/support/folder.h"

/* For runs with --log=runs. */
void assert_no_run_is_left(Folder *folder);

#define CUBE "vector<2x2x2xf32>"
#define CUBES " : " CUBE " to " CUBE "\n"

#define MOCK_MODULE                                                                                \
    "func.func @f(%x: " CUBE ") -> " CUBE " {\n"                                                   \
    "  // Two transposes do nothing.\n"                                                            \
    "  %same = vector.transpose %x, [0, 1, 2]" CUBES                                               \
    "  %rolled = vector.transpose %same, [1, 2, 0]" CUBES                                          \
    "  %sum = arith.addf %rolled, %x : " CUBE "\n"                                                 \
    "  %again = vector.transpose %sum, [0, 1, 2]" CUBES "  return %again : " CUBE "\n}\n"

/* It fails everywhere. */
#define NEVER "--pattern=(anonymous namespace)::Never/nothing/x"
/* Right, at %same and %again. */
#define DROP "--pattern=mlir::vector::DropIdentity<a, b>/[0, 1, 2]/FORWARD"
/* Wrong, at %rolled. */
#define INVERT "--pattern=Invert/[1, 2, 0]/[2, 0, 1]"
/* It undoes INVERT. */
#define REVERT "--pattern=Revert/[2, 0, 1]/[1, 2, 0]"
