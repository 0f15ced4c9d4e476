#include "ui/session.h"

#include "base/clock.h"
#include "ui/control/input.h"
#include "ui/document/load.h"
#include "ui/frame.h"
#include "ui/live.h"
#include "ui/screen/terminal.h"
#include "ui/startup.h"
#include "ui/status_line.h"
#include "ui/work.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	/* A trace that loads or fails within this never shows a half-drawn screen. */
	QUIET_START_MS = 30,
	LOADING_FRAME_MS = 100,
	QUERY_FRAME_MS = 500,
	/* Between two frames, reading gets this many times as long as the last frame took. */
	LOADING_RATIO = 32,
	FOLLOWING_RATIO = 1,
	ANSWER_TIMEOUT_MS = 5000,
	/* Keys that come faster than they are handled still get a frame this often. */
	LONGEST_INPUT_MS = 100,
};

struct session {
	struct sv_host host; /* first, for wants_stop() to find the session by */
	struct sv_viewer viewer;
	struct sv_grid grid;
	bool frame_wanted, progress_unseen;
	bool events_left; /* curses may hold a key that poll cannot see */
	int64_t last_frame_ms, next_progress_ms;
};

static void take_size(struct session *session)
{
	int columns, rows;

	sv_terminal_size(&columns, &rows);
	sv_viewer_resize(&session->viewer, columns, rows);
}

static void take_events(struct session *session)
{
	struct sv_viewer *viewer = &session->viewer;
	const int64_t until_ms = session->host.now_ms() + LONGEST_INPUT_MS;
	struct sv_input_event event;

	session->events_left = false;
	for (enum sv_terminal_event kind; !viewer->done && !session->events_left &&
					  (kind = sv_terminal_next(&event)) != SV_TERMINAL_NONE;) {
		session->frame_wanted = true;
		session->next_progress_ms = 0;
		if (kind == SV_TERMINAL_INPUT)
			sv_take_input(viewer, event);
		else if (kind == SV_TERMINAL_RESIZED)
			take_size(session);
		else if (kind == SV_TERMINAL_INTERRUPTED)
			sv_viewer_interrupt(viewer);
		else
			viewer->done = true;
		if (viewer->clipboard.bytes.count)
			sv_terminal_copy(sv_string(&viewer->clipboard));
		sv_text_clear(&viewer->clipboard);
		session->events_left = session->host.now_ms() > until_ms && sv_terminal_ready();
	}
}

/* The work is in the middle of reading the run, so only the status line of the last frame is drawn
 * anew. */
static bool wants_stop(struct sv_host *host)
{
	struct session *session = (struct session *)host;
	struct sv_viewer *viewer = &session->viewer;
	struct sv_input_event event;
	enum sv_terminal_event kind;

	sv_terminal_wait(-1, 0);
	while ((kind = sv_terminal_next(&event)) == SV_TERMINAL_RESIZED) {
		take_size(session);
		session->next_progress_ms = 0;
	}
	viewer->done |= kind == SV_TERMINAL_GONE;
	if (kind == SV_TERMINAL_NONE && host->now_ms() >= session->next_progress_ms &&
	    sv_terminal_ready()) {
		if (session->grid.columns != viewer->display.columns ||
		    session->grid.rows != viewer->display.rows)
			sv_grid_reset(&session->grid, viewer->display.columns, viewer->display.rows,
				      &viewer->display.palette);
		sv_draw_status_line(&viewer->status, viewer->view, &session->grid,
				    (struct sv_area){ 0 });
		sv_terminal_show(&session->grid, false);
		session->next_progress_ms = host->now_ms() + QUERY_FRAME_MS;
	}
	return kind != SV_TERMINAL_NONE;
}

static void show_frame(struct session *session)
{
	const int64_t start_ms = session->host.now_ms();
	const int ratio =
		sv_live_has_caught_up(session->viewer.doc) ? FOLLOWING_RATIO : LOADING_RATIO;

	if (sv_draw_frame(&session->viewer, &session->grid))
		sv_terminal_show(&session->grid, session->viewer.wants_repaint);
	session->viewer.wants_repaint = session->frame_wanted = session->progress_unseen = false;
	session->last_frame_ms = session->host.now_ms();
	session->next_progress_ms =
		session->last_frame_ms +
		sv_max(LOADING_FRAME_MS, (session->last_frame_ms - start_ms) * ratio);
}

/* How long to sleep if there is nothing to work on: for ever, unless a frame is owed. */
static int frame_timeout_ms(const struct session *session)
{
	if (session->frame_wanted)
		return (int)sv_max(0, session->last_frame_ms + ANSWER_TIMEOUT_MS -
					      session->host.now_ms());
	return session->progress_unseen
		       ? (int)sv_max(0, session->next_progress_ms - session->host.now_ms())
		       : -1;
}

static void sleep_until_event(const struct session *session, enum sv_step step)
{
	const struct sv_viewer *viewer = &session->viewer;
	int input_fd = -1, timeout_ms = frame_timeout_ms(session);

	if (viewer->done || session->events_left || step == SV_STEP_MORE ||
	    viewer->view->unfinished || (viewer->view->pane_unfinished && !viewer->doc->growing)) {
		timeout_ms = 0;
	} else if (step == SV_STEP_WAIT && viewer->doc->live.follower) {
		const int look_ms =
			sv_follow_timeout_ms(viewer->doc->live.follower, session->host.now_ms());

		input_fd = viewer->doc->live.follower->inputs.watch.fd;
		if (timeout_ms < 0 || (look_ms >= 0 && look_ms < timeout_ms))
			timeout_ms = look_ms;
	} else if (step == SV_STEP_WAIT && sv_loading_document(viewer)) {
		input_fd = SV_BEING_LOADED(sv_loading_document(viewer))
				   ->trace->reader->input.source.fd;
	}
	sv_terminal_wait(input_fd, timeout_ms);
}

static void run(struct session *session)
{
	struct sv_viewer *viewer = &session->viewer;

	session->frame_wanted = true;
	for (take_events(session); !viewer->done; take_events(session)) {
		/* During a load, a key's frame does not wait for the next step. */
		if (session->frame_wanted && sv_loading_document(viewer) && sv_terminal_ready())
			show_frame(session);

		const enum sv_step step = sv_viewer_work(viewer);
		const bool busy = sv_loading_document(viewer) || viewer->search.rows_left ||
				  viewer->view->unfinished;

		session->progress_unseen |= step == SV_STEP_MORE && !viewer->unchanged;
		session->frame_wanted |=
			session->progress_unseen &&
			(!busy || session->host.now_ms() >= session->next_progress_ms);
		if (session->frame_wanted && !sv_terminal_ready() && frame_timeout_ms(session) == 0)
			sv_terminal_stop_waiting();
		if (session->frame_wanted && sv_terminal_ready() && !viewer->done)
			show_frame(session);
		sleep_until_event(session, step);
	}
}

static bool run_on_terminal(struct session *session, struct sv_error *error)
{
	struct sv_viewer *viewer = &session->viewer;
	struct sv_terminal_info info;
	const char *name = getenv("TERM");

	if (!sv_terminal_open(viewer->settings, &info, error))
		return false;
	sv_viewer_set_capabilities(viewer, info.capabilities);
	take_size(session);
	if (info.fallback && name && *name)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM,
			      "TERM=%s is not in this machine's terminfo; carrying on as %s.", name,
			      info.fallback);
	else if (info.fallback)
		sv_viewer_say(viewer, SV_MESSAGE_PROBLEM, "TERM is not set; carrying on as %s.",
			      info.fallback);
	session->host.wants_stop = wants_stop;
	run(session);
	sv_terminal_close();
	return true;
}

/* Takes the reader over. */
static struct sv_trace *begin(struct sv_reader *reader, const struct sv_options *options,
			      struct sv_error *error)
{
	if (strcmp(reader->paths.list.items[0], "-") == 0 && isatty(STDIN_FILENO)) {
		sv_reader_free(reader);
		sv_error_set(error, SV_ERROR_ARGUMENT,
			     "standard input is the terminal: pipe a trace in, or name a file");
		return NULL;
	}
	reader->input.source.never_block = true;
	return sv_trace_begin(reader, options, SV_KEEP_RECORDS, error);
}

static void take_metrics(struct sv_document *doc, struct sv_metrics **metrics)
{
	if (doc && sv_trace_is_final(doc->trace) && sv_has_checked_deadlines(doc)) {
		*metrics = doc->run->metrics;
		doc->run->metrics = NULL;
	}
}

bool sv_run_viewer(struct sv_reader *reader, struct sv_reader *before, struct sv_options *options,
		   const struct sv_ui_settings *settings, struct sv_metrics **metrics,
		   struct sv_error *error)
{
	/* In the viewer, --from and --to say what to show first; the figures are of the whole
	 * trace. */
	const struct sv_range window = options->selection.window;
	struct session session = { .host = { sv_now_ms, NULL } };
	struct sv_viewer *viewer = &session.viewer;

	options->selection.window = SV_ALL_TIME;

	struct sv_trace *trace = begin(reader, options, error),
			*a = trace && before ? begin(before, options, error) : NULL;

	if (!trace || (before && !a)) {
		sv_reader_free(trace ? NULL : before);
		sv_trace_free(trace);
		return false;
	}

	bool ok = sv_viewer_start(viewer, trace, a, options, settings, &session.host, error) &&
		  (!settings->follow || sv_live_follow(viewer, error));

	viewer->startup.window = window;
	for (const int64_t until_ms = session.host.now_ms() + QUIET_START_MS;
	     ok && session.host.now_ms() < until_ms && sv_viewer_work(viewer) == SV_STEP_MORE;)
		;
	ok = ok && (viewer->done || run_on_terminal(&session, error));
	if (ok && viewer->failure.code != SV_OK) {
		*error = viewer->failure;
		ok = false;
	}
	sv_diff_drop(&viewer->diff);
	if (ok) {
		take_metrics(viewer->doc, &metrics[0]);
		take_metrics(viewer->doc->other, &metrics[1]);
	}
	sv_viewer_free(viewer);
	sv_grid_free(&session.grid);
	return ok;
}
