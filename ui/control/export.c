/* The action that writes the trace, or the window, to a file. */
#include "base/output_file.h"
#include "export/kinds.h"
#include "export/overwrite.h"
#include "ui/control/handlers.h"

#include <string.h>

static const char *after_word(const char *text)
{
	text += strcspn(text, " ");
	return text + strspn(text, " ");
}

static bool may_export_to(const struct sv_call *call, const char *path, bool force)
{
	const struct sv_document *doc = call->doc;

	/* A pipe could keep the viewer waiting, and the terminal is in use. */
	if (sv_is_written_directly(path))
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       "%s is not a regular file: choose another name", path);
	return sv_may_overwrite(path, force ? SV_WRITING_FORCED_EXPORT : SV_WRITING_EXPORT,
				call->error) &&
	       sv_spares_trace(path, &doc->trace->reader->paths, call->error) &&
	       (!doc->other ||
		sv_spares_trace(path, &doc->other->trace->reader->paths, call->error)) &&
	       sv_spares_options(path, doc->trace->options, call->error) &&
	       sv_spares_file(path, call->viewer->settings->theme, call->error);
}

bool sv_do_export(const struct sv_call *call)
{
	struct sv_document *doc = call->doc;
	struct sv_viewer *viewer = call->viewer;
	const size_t length = strcspn(call->argument, " ");
	const char *const rest = after_word(call->argument);
	const bool force = strncmp(rest, "--force", 7) == 0 && strcspn(rest, " ") == 7;
	const char *const path = force ? after_word(rest) : rest;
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
	if (!may_export_to(call, path, force) || !sv_output_open_guarded(&file, path, call->error))
		return false;

	const bool whole = kind->write(doc->trace, doc->at.window, file.stream, call->error);

	if (!sv_output_close(&file, whole, call->error) || !whole)
		return false;
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Wrote %s.", path);
	return true;
}
