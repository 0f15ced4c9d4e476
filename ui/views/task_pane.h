/* The pane of the Tasks view: one task's parameters, its time in each state, and its charts. */
#ifndef SV_UI_TASK_PANE_H
#define SV_UI_TASK_PANE_H

#include "ui/views/task_list.h"
#include "ui/views/view.h"

void sv_draw_task_pane(const struct sv_document *doc, struct sv_pane pane,
		       const struct sv_task_entry *entry, struct sv_task_times *times,
		       bool gathered);

#endif
