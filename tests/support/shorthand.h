#pragma once

/* The text with each `$2x?` written as tensor<2x?xf32>. It is valid until the fourth call after. */
const char *with_tensors(const char *text);
