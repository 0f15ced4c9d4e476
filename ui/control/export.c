/* The action that writes the trace, or the window, to a file. */
#include "base/output_file.h"
#include "export/kinds.h"
#include "ui/control/handlers.h"

#include <string.h>
#include <unistd.h>

bool sv_do_export(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	const size_t length = strcspn(call->argument, " ");
	const char *path = call->argument + length + strspn(call->argument + length, " ");
	const struct sv_export_kind *kind = sv_export_kind_named(call->argument, length);
	struct sv_output_file file;

	if (!kind || !*path)
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       "give svg, chrome or schedsim, then a file: export svg figure.svg");
	if (sv_is_growing(doc))
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       doc->live.follower
				       ? "the trace is still being followed; Ctrl-C stops that"
				       : "the trace is still loading");
	if (kind->needs == SV_KEEP_RECORDS && doc->run->store->forgets)
		return sv_fail(
			call->error, SV_ERROR_ARGUMENT,
			"the start of the trace is no longer kept, so only svg can be exported");
	if (access(path, F_OK) == 0)
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       "%s exists already: choose another name", path);
	if (!sv_output_open(&file, path, call->error))
		return false;

	const bool whole = kind->write(doc->trace, doc->at.window, file.stream, call->error);

	if (!sv_output_close(&file, whole, call->error) || !whole)
		return false;
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Wrote %s.", path);
	return true;
}
