/* The viewer's state. It knows no terminal: events go in, and a grid comes out. */
#ifndef SV_UI_VIEWER_H
#define SV_UI_VIEWER_H

#include "analysis/compare/comparison.h"
#include "analysis/metrics/misses.h"
#include "load/trace.h"
#include "ui/control/keymap.h"
#include "ui/control/prompt.h"
#include "ui/live.h"
#include "ui/screen/keys.h"
#include "ui/screen/look.h"
#include "ui/timeline/lanes.h"
#include "ui/views/view.h"
#include "ui/wakeups.h"

/* A job by its task's id, which outlasts a reload. */
struct sv_job_key {
	int64_t task;
	uint32_t number; /* SV_NO_JOB for none */
	bool is_wakeup;  /* then the number is its rank */
};

/* Where the user is: what marks keep and `back` returns to. All views share it. */
struct sv_view_position {
	enum sv_view_id view;
	enum sv_side side; /* of two runs */
	bool studying;     /* the cursor has stayed on the job in focus */
	bool whole;        /* the window is all of the trace, however long that grows */
	struct sv_range window;
	int64_t cursor_ns;
	struct sv_lane_key lane;
	struct sv_job_key job;   /* chosen outright; otherwise it is the one under the cursor */
	struct sv_job_key focus; /* the job that the lanes are arranged around */
};

struct sv_range_choice {
	bool active, follows_cursor;
	int64_t anchor_ns, other_ns;
	bool awaits_metrics;
};

struct sv_search {
	struct sv_text pattern;
	/* One that is under way: */
	size_t rows_left, row;
	int direction;
};

enum sv_message_kind {
	SV_MESSAGE_NOTE,
	SV_MESSAGE_PROBLEM,
	SV_MESSAGE_COMMAND, /* broken anywhere, rather than at spaces */
};

enum {
	SV_MARK_COUNT = 26,
	SV_HISTORY_LIMIT = 200
};

struct sv_run_pair;

struct sv_viewer {

	struct sv_options *options;
	const struct sv_ui_settings *settings;
	struct sv_range opening; /* the window to show once loaded, as the options give it */
	size_t given_rules;      /* the timing rules that came from the command line */

	struct sv_trace *trace;
	struct sv_trace *loading; /* `trace` at first, its successor in a reload, or NULL */
	bool provisional;
	unsigned refreshes;
	bool prepared; /* no key will have to work out what all explanations share */
	bool started;  /* the first load has ended, and the commands have been run */
	struct sv_run *run;
	struct sv_misses *misses; /* of all time, whatever window the figures are of */

	struct sv_wakeups wakeups;
	struct sv_live live;         /* while its input may go on, `loading` is `trace` */
	struct sv_run_pair *pairing; /* NULL for one run */

	struct sv_theme theme;
	struct sv_look look;
	struct sv_keymap keymap;
	int columns, rows;
	bool printing; /* there is no cursor, and every lane has a row */

	struct sv_view_position at;
	enum sv_view_id view_under_help;
	SV_ARRAY(struct sv_view_position) history;
	struct sv_view_position marks[SV_MARK_COUNT];
	bool mark_is_set[SV_MARK_COUNT];
	struct sv_range_choice range;
	struct sv_search search;
	struct sv_lanes lanes;
	struct sv_view_state views[SV_VIEW_COUNT];

	struct sv_prompt prompt;
	/* The deadlines that are known to suit the trace, and whether later ones were taken back.
	 */
	size_t accepted_rules;
	bool accepted_implicit, retracted;
	size_t commands_run; /* of the settings; the rest wait for the trace to be read */
	bool untouched;      /* by any key or command: the pane shows the verdict and the legend */
	const char *awaits_letter; /* the command that the next key is the argument of */
	struct sv_input_event pressed;
	struct sv_text message;
	enum sv_message_kind message_kind;

	/* For whoever runs the viewer: */
	struct sv_text clipboard;
	bool worked_unseen; /* its last step changed nothing that is on the screen */
	bool wants_repaint, done;
	struct sv_error failure; /* why it is done, unless its code is SV_OK */
};

/* Takes over a trace that is begun or finished, even on failure. Free the viewer in either case.
 * It reads the configuration and the theme; the look is for 256 colours until it is set. */
bool sv_viewer_start(struct sv_viewer *viewer, struct sv_trace *trace, struct sv_options *options,
		     const struct sv_ui_settings *settings, struct sv_error *error);
/* Once the trace is read: shows the opening window and runs the commands of the settings. */
void sv_viewer_begin_use(struct sv_viewer *viewer);
/* From here on, a failure that the deadlines so far bring about ends the viewer. */
void sv_viewer_accept_timing(struct sv_viewer *viewer);
void sv_viewer_free(struct sv_viewer *viewer);

void sv_viewer_set_abilities(struct sv_viewer *viewer, struct sv_abilities abilities);
void sv_viewer_resize(struct sv_viewer *viewer, int columns, int rows);
/* Loads or searches for a moment. SV_STEP_END when there is nothing to do. */
enum sv_step sv_viewer_work(struct sv_viewer *viewer);
/* Ctrl-C: stops a load, a search or a prompt, and otherwise quits. */
void sv_viewer_interrupt(struct sv_viewer *viewer);
void sv_viewer_reload(struct sv_viewer *viewer);

/* Brings the run, the lanes and the shown view up to date. Anything that reads them needs this
 * to have succeeded since the last load step or change. */
bool sv_viewer_refresh(struct sv_viewer *viewer);
/* Says the first of the warnings, if there is any. */
void sv_viewer_tell_warning(struct sv_viewer *viewer);
/* Has every view built again. */
void sv_viewer_mark_stale(struct sv_viewer *viewer);
/* After the options have changed. Some formats then start loading again. */
bool sv_viewer_rejudge(struct sv_viewer *viewer, struct sv_error *error);
/* A deadline that is given during a load can prove wrong only at its end. That takes the deadline
 * back; any other failure ends the viewer. */
void sv_viewer_fail_or_retract(struct sv_viewer *viewer, const struct sv_error *error);
/* Ends the viewer unless `ok`, which it returns. */
bool sv_viewer_check_memory(struct sv_viewer *viewer, bool ok);
void sv_viewer_say(struct sv_viewer *viewer, enum sv_message_kind kind, const char *format, ...)
	SV_PRINTF(3, 4);

/* Whether work that grows with the run would keep a key waiting. */
static inline bool sv_is_large(const struct sv_run *run)
{
	return run->registry.info.records > 100000;
}

static inline struct sv_style sv_role(const struct sv_viewer *viewer, enum sv_role role)
{
	return viewer->look.theme.roles[role];
}

#endif
