/* Writes just the commands that take a script from the settings in force to others. */
#pragma once

#include "core/rewrite/options.h"

/* Start with `out` and `usual`, and zero the rest. */
typedef struct SettingsWriter {
    Buffer *out;
    RewriteOptions usual;
    Buffer in_force; /* one command for each setting that the script has made */
} SettingsWriter;

/* One command of settings_print, without its line end. */
void settings_write_one(SettingsWriter *writer, Span command);
/* All that decides what patterns do, out of what settings_print gave. */
void settings_write_all(SettingsWriter *writer, Span commands);
/* After a command that may have enabled patterns. */
void settings_forget_choice(SettingsWriter *writer);
