/* The handlers of the action table. */
#ifndef SV_UI_HANDLERS_H
#define SV_UI_HANDLERS_H

#include "ui/control/actions.h"

/* navigation.c */
sv_handler sv_do_miss, sv_do_sideways, sv_do_vertical, sv_do_pan, sv_do_page, sv_do_row_end,
	sv_do_time_end, sv_do_step;
sv_handler sv_do_zoom, sv_do_fit, sv_do_whole, sv_do_window, sv_do_goto, sv_do_lane, sv_do_open;
/* marks.c */
sv_handler sv_do_mark, sv_do_jump, sv_do_back;
/* views.c */
sv_handler sv_do_view, sv_do_cycle_view, sv_do_help, sv_do_cancel, sv_do_range, sv_do_search,
	sv_do_search_again, sv_do_filter;
sv_handler sv_do_sort, sv_do_reverse, sv_do_command, sv_do_theme, sv_do_repaint, sv_do_reload,
	sv_do_live, sv_do_quit;
/* lanes.c */
sv_handler sv_do_fold, sv_do_pin;
/* links.c */
sv_handler sv_do_follow, sv_do_inversion, sv_do_wakeup;
/* diff.c */
sv_handler sv_do_swap, sv_do_divergence;
/* deadlines.c */
sv_handler sv_do_deadline, sv_do_implicit_deadlines;
/* copy.c and export.c */
sv_handler sv_do_copy, sv_do_export;

/* Frames and selects it, missed or not, as a jump that can be taken back. */
void sv_go_to_job(struct sv_viewer *viewer, const struct sv_job *job);
/* Two times as the user types them, the first before the second. */
bool sv_parse_range(const struct sv_document *doc, const char *text, struct sv_range *range,
		    struct sv_error *error);

/* For two runs that have been compared. */
void sv_step_to_changed_job(struct sv_viewer *viewer, int direction);

#endif
