/* Reads a document's trace a step at a time, at first and on a reload. */
#ifndef SV_UI_LOADING_H
#define SV_UI_LOADING_H

#include "ui/viewer.h"

/* Returns SV_STEP_MORE, or SV_STEP_WAIT if a pipe has nothing new. */
enum sv_step sv_load_step(struct sv_viewer *viewer, struct sv_document *doc);
/* A first load keeps what has been read, and a reload is dropped. */
void sv_stop_loading(struct sv_viewer *viewer);
void sv_start_reload(struct sv_viewer *viewer);

#endif
