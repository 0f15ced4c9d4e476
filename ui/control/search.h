/* Searches the view that is shown, and says how that went. A long search continues between keys. */
#ifndef SV_UI_SEARCH_H
#define SV_UI_SEARCH_H

#include "ui/viewer.h"

/* Searches for the viewer's pattern from the selected row on, wrapping round. */
void sv_search_start(struct sv_viewer *viewer, int direction);
void sv_search_continue(struct sv_viewer *viewer);

#endif
