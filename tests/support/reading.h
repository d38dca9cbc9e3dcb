/* Opens MLIR text for tests of the reader, the IR and the verifier. */
#pragma once

#include "core/ir/ir.h"
#include "tests/support/testing.h"

/* Fails the test on any message, and unless the text prints back as it is. */
Module *open_cleanly(const char *text);
/* The op at the address, which must exist. */
Op *op_at(const Module *module, const char *address);
void assert_prints(const Module *module, const char *expected);
/* `ops` are the op names in order. `uses` gives each named value as "%x:2", op by op, and then the
 * values that are never defined, as "in %x:2". A `?` follows a count that is in doubt. */
void assert_reads(const char *text, const char *ops, const char *uses);
/* The text does not open, and the message holds `part`. */
void assert_refused(Span text, const char *part);
/* The text opens, and `verify` gives a message that holds `part`. */
void assert_fault(const char *text, const char *part);
/* The text opens cleanly, and every op of the op table in it is typed. */
void assert_valid(const char *text);
