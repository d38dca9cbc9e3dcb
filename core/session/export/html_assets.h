/* The style sheet and the script of an exported page. No text of the user's ever goes into them. */
#pragma once

/* The class iN colours ink N of canvas.h. */
extern const char html_style[];
extern const char html_script[];
