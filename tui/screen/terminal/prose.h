/* A teacher's text. Lines of a paragraph are joined and wrapped; an indented one stays as it is. */
#pragma once

#include "core/view/canvas.h"

void prose_draw(Canvas *canvas, const char *text, int width);
void prose_draw_section(Canvas *canvas, Style style, const char *heading, const char *text,
                        int width);
