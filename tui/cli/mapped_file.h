/* A large input that is read in place, which saves a copy and lets its pages go again. */
#pragma once

#include "core/base/buffer.h"

/* Sets `text` to the file's bytes and a NUL, with a capacity of 0. They stay as they are until the
 * program ends, whatever becomes of the file. False if the file is small or that cannot be
 * promised, and then it is for file_read. It serves one file in a program's life. */
bool mapped_file_open(const char *path, Buffer *text);
