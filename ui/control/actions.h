/* Everything that the viewer can be told to do. Keys, the ':' line, the help and the manual's
 * key list all read this one table. */
#ifndef SV_UI_ACTIONS_H
#define SV_UI_ACTIONS_H

#include "ui/viewer.h"

/* What a handler is called with. The viewer has been refreshed. */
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
};

struct sv_action {
	const char *name;
	const char *keys; /* their names, with spaces between */
	const char *help;
	sv_handler *handle;
	int variant;
	const char *argument; /* NULL if it takes none; optional if it starts with '[' */
	enum sv_argument_kind completes;
	const char *group; /* on the first action of each */
};

/* NULL past the last, and for a name that is none. */
const struct sv_action *sv_action_at(size_t index);
const struct sv_action *sv_action_named(const char *name, size_t length);

/* An action's name, or enough of its start, and its argument; or a time or a job to go to. */
bool sv_run_command(struct sv_viewer *viewer, const char *line, struct sv_error *error);

#endif
