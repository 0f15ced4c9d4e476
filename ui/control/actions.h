/* Everything that the viewer can be told to do. Keys, the ':' line, the help and the manual's
 * key list all read this one table. */
#ifndef SV_UI_ACTIONS_H
#define SV_UI_ACTIONS_H

#include "ui/viewer.h"

/* The arguments of a handler. The viewer has been refreshed before the call. */
struct sv_call {
	struct sv_viewer *viewer;
	struct sv_document *doc; /* the viewer's, as the call begins */
	struct sv_view *view;    /* likewise */
	int variant;             /* from the table: a direction, or a view */
	const char *argument;    /* "" for none */
	struct sv_error *error;
};

typedef bool sv_handler(const struct sv_call *call);

enum sv_argument_kind {
	SV_ARGUMENT_OTHER,
	SV_ARGUMENT_TASK,
	SV_ARGUMENT_THEME,
	SV_ARGUMENT_COLUMN,
	SV_ARGUMENT_EXPORT,
	SV_ARGUMENT_SQL,
	SV_ARGUMENT_PLOT,
};

struct sv_action {
	const char *name;
	const char *keys; /* key names, with spaces between */
	const char *help;
	sv_handler *handle;
	int variant;
	const char *argument; /* NULL if it takes none; optional if it starts with '[' */
	enum sv_argument_kind completes;
	const char *group; /* a heading, on the first action of each group */
};

/* These give NULL past the last action, and for an unknown name. */
const struct sv_action *sv_action_at(size_t index);
const struct sv_action *sv_action_named(const char *name, size_t length);

/* Runs a command line: an action's name, or an unambiguous prefix, and its argument; or a time or a
 * job to go to. */
bool sv_run_command(struct sv_viewer *viewer, const char *line, struct sv_error *error);

#endif
