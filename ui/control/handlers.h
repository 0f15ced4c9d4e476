/* The handlers of the action table. */
#ifndef SV_UI_HANDLERS_H
#define SV_UI_HANDLERS_H

#include "ui/control/actions.h"

/* Fails the call, with a message for the user. */
#define sv_refuse(call, ...) sv_fail((call)->error, SV_ERROR_ARGUMENT, __VA_ARGS__)

/* navigation.c */
sv_handler sv_do_finding, sv_do_miss, sv_do_sideways, sv_do_vertical, sv_do_pan, sv_do_page,
	sv_do_row_end, sv_do_time_end, sv_do_step;
sv_handler sv_do_zoom, sv_do_fit, sv_do_whole, sv_do_window, sv_do_goto, sv_do_lane;
/* marks.c */
sv_handler sv_do_mark, sv_do_jump, sv_do_back;
/* views.c */
sv_handler sv_do_view, sv_do_open, sv_do_cycle_view, sv_do_help, sv_do_cancel, sv_do_range,
	sv_do_search, sv_do_search_again, sv_do_filter;
sv_handler sv_do_sort, sv_do_reverse, sv_do_command, sv_do_theme, sv_do_repaint, sv_do_reload,
	sv_do_live, sv_do_pane, sv_do_quit;
/* lanes.c */
sv_handler sv_do_fold, sv_do_pin, sv_do_hide, sv_do_unhide, sv_do_shift_lane, sv_do_move_lane;
/* links.c */
sv_handler sv_do_follow, sv_do_inversion, sv_do_wakeup;
/* diff.c */
sv_handler sv_do_swap, sv_do_divergence;
/* deadlines.c */
sv_handler sv_do_deadline, sv_do_implicit_deadlines;
/* query.c */
sv_handler sv_do_query, sv_do_plot;
/* copy.c and export.c */
sv_handler sv_do_copy, sv_do_export;

/* Jumps to a job, missed or not, and gives it the focus. */
void sv_go_to_job(struct sv_viewer *viewer, const struct sv_job *job);
/* Parses "FROM TO", and clips that range to the trace. */
bool sv_parse_range(const struct sv_document *doc, const char *text, struct sv_range *range,
		    struct sv_error *error);

/* Jumps to the next or previous job whose verdict differs between two compared runs. */
void sv_step_to_changed_job(struct sv_viewer *viewer, int direction);

#endif
