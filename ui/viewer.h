/* The viewer's state: its documents, its views and the status line. It knows no terminal: input
 * events go in (control/input.h), and a grid comes out (frame.h). startup.h creates it. */
#ifndef SV_UI_VIEWER_H
#define SV_UI_VIEWER_H

#include "ui/document/diff.h"
#include "ui/screen/keys.h"
#include "ui/screen/prompt.h"
#include "ui/views/search.h"

/* What a mark keeps, and what `back` returns to. */
struct sv_bookmark {
	struct sv_view *view, *tab; /* NULL for a mark that is not set */
	struct sv_document *doc;
	struct sv_view_position at;
};

enum sv_message_kind {
	SV_MESSAGE_NOTE,
	SV_MESSAGE_PROBLEM,
	SV_MESSAGE_COMMAND, /* a command line to copy: it wraps at the edge, and not at spaces */
};

/* The status line shows the prompt, or else the message, or else hints. */
struct sv_status_line {
	struct sv_prompt prompt;
	struct sv_text message;
	enum sv_message_kind kind;
	const char *awaits_letter; /* the command that takes the next key as its argument */
};

/* What the command line asks for once the trace is loaded. */
struct sv_startup {
	struct sv_range window; /* --from and --to */
	size_t commands_run;    /* of those given with -c */
	bool due;               /* a load has just ended, or the follower has caught up */
	bool done;              /* the window has been shown */
};

/* A deadline that is given during a load may prove wrong only at its end. It is then undone. */
struct sv_deadline_edits {
	size_t given_rules;    /* the options' rules that came from the command line */
	size_t accepted_rules; /* those that are known to suit the trace */
	bool accepted_implicit;
	int64_t misses_before; /* the last change */
};

struct sv_load_state {
	/* What the status line is to say when the load ends. */
	enum {
		SV_SAY_WARNING,
		SV_SAY_OUTCOME, /* of a change of deadlines */
		SV_SAY_NOTHING, /* because it has something more important */
	} ending;
	bool interrupted;     /* the next Ctrl-C quits */
	int64_t refreshed_ms; /* when the load last refreshed a document of its own accord */
};

enum {
	SV_MARK_COUNT = 26
};

/* It points into itself, so it must not be moved. */
struct sv_viewer {
	struct sv_options *options;
	const struct sv_ui_settings *settings;
	struct sv_startup startup;
	struct sv_deadline_edits deadlines;

	struct sv_document documents[SV_SIDES]; /* a single trace is B */
	struct sv_document *doc;                /* the one that the cursor is in */
	struct sv_diff diff;
	struct sv_load_state load;

	struct sv_theme theme;
	struct sv_display display;
	struct sv_view views[SV_VIEW_COUNT];
	struct sv_view *view; /* the one that is shown */
	struct sv_view *tab;  /* the same, or the one that the help covers */

	struct sv_status_line status;
	struct sv_search search;
	struct sv_bookmark marks[SV_MARK_COUNT];
	SV_ARRAY(struct sv_bookmark) history;
	struct sv_input_event pressed; /* where a drag of the mouse began */

	/* For whoever runs the viewer: */
	struct sv_text clipboard;
	bool unchanged; /* the last step of work changed nothing on the screen */
	bool wants_repaint, done;
	struct sv_error failure; /* why it is done, unless the code is SV_OK */
};

/* Brings the documents, the lanes and the shown view up to date. Call it before reading them.
 * False if the viewer is done. */
bool sv_viewer_refresh(struct sv_viewer *viewer);
/* Only the first of those. */
void sv_viewer_refresh_documents(struct sv_viewer *viewer);
/* A step of waiting for the diff that a refresh has begun. */
void sv_viewer_await_diff(struct sv_viewer *viewer);
/* As sv_viewer_refresh(), but it does not leave the rows unfinished. */
bool sv_finish_view(struct sv_viewer *viewer);
/* Has the views with that dependency built again. */
void sv_viewer_invalidate(struct sv_viewer *viewer, enum sv_dependency dependency);
void sv_viewer_set_capabilities(struct sv_viewer *viewer, struct sv_capabilities capabilities);
void sv_viewer_resize(struct sv_viewer *viewer, int columns, int rows);

/* Ends the viewer with that error. */
void sv_viewer_fail(struct sv_viewer *viewer, const struct sv_error *error);
void sv_viewer_say(struct sv_viewer *viewer, enum sv_message_kind kind, const char *format, ...)
	SV_PRINTF(3, 4);
/* Says a problem of one document, after its letter if the cursor is in the other. */
void sv_viewer_complain(struct sv_viewer *viewer, const struct sv_document *doc, const char *lead,
			const char *problem);
/* Says the document's first warning, if it has any. */
void sv_viewer_say_warning(struct sv_viewer *viewer, const struct sv_document *doc);

/* Says what a change of deadlines came to, at once or when the load that it began has ended. */
void sv_viewer_say_outcome(struct sv_viewer *viewer);

/* Judges the jobs by the deadlines that the options now have. A trace may start loading again. */
bool sv_viewer_apply_deadlines(struct sv_viewer *viewer, struct sv_error *error);
/* From here on, the deadlines so far are never undone. */
void sv_viewer_accept_deadlines(struct sv_viewer *viewer);
/* Undoes the deadlines that are not yet accepted. If there are none, ends the viewer. */
void sv_viewer_undo_or_fail(struct sv_viewer *viewer, const struct sv_error *error);

void sv_show_view(struct sv_viewer *viewer, enum sv_view_id id);
/* Shows the timeline, and lifts any fold or filter that hides the selected lane. */
void sv_show_selection(struct sv_viewer *viewer);
/* Moves the cursor to that document, at the same position, if both have been compared. */
void sv_switch_document(struct sv_viewer *viewer, struct sv_document *doc);

static inline struct sv_bookmark sv_bookmark_here(const struct sv_viewer *viewer)
{
	return (struct sv_bookmark){ viewer->view, viewer->tab, viewer->doc, viewer->doc->at };
}

void sv_add_to_history(struct sv_viewer *viewer, struct sv_bookmark bookmark);
void sv_go_to_bookmark(struct sv_viewer *viewer, struct sv_bookmark bookmark);

/* Adds the present position to the history. Call it before a jump. */
static inline void sv_push_history(struct sv_viewer *viewer)
{
	sv_add_to_history(viewer, sv_bookmark_here(viewer));
}

static inline bool sv_on_timeline(const struct sv_viewer *viewer)
{
	return viewer->view->id == SV_VIEW_TIMELINE;
}

/* Whether a trace on screen may still grow. */
static inline bool sv_viewer_is_growing(const struct sv_viewer *viewer)
{
	return viewer->doc->growing || (viewer->doc->other && viewer->doc->other->growing);
}

/* The document that is being loaded or reloaded, or NULL. The one that the cursor is in goes first.
 */
static inline struct sv_document *sv_loading_document(const struct sv_viewer *viewer)
{
	struct sv_document *doc = viewer->doc;

	return SV_BEING_LOADED(doc)                        ? doc
	       : doc->other && SV_BEING_LOADED(doc->other) ? doc->other
							   : NULL;
}

#endif
