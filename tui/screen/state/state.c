#include "tui/screen/state/state.h"

void history_view_free(HistoryView *view)
{
    free(view->rows);
    canvas_free(&view->details);
    *view = (HistoryView){0};
}
