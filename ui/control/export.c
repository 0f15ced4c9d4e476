/* The action that writes the trace, or the window, to a file. */
#include "ui/control/export.h"

#include "base/output_file.h"
#include "export/kinds.h"
#include "export/overwrite.h"
#include "plot/svg.h"
#include "ui/control/handlers.h"
#include "ui/document/diff.h"
#include "ui/views/query.h"

#include <string.h>

enum {
	PAPER = 0xffffff,
	DARK_BACKGROUND = 0x1c1c1c,
	LEAST_CONTRAST = 3,
};

static uint32_t rgb_or(int colour, uint32_t fallback)
{
	return colour == SV_DEFAULT_COLOUR ? fallback : sv_colour_rgb(colour);
}

static uint32_t background_for(const struct sv_theme *theme)
{
	const struct sv_style text = theme->roles[SV_ROLE_TEXT];
	const uint32_t ink = rgb_or(text.fg, rgb_or(theme->roles[SV_ROLE_QUIET].fg, 0));

	return rgb_or(text.bg, sv_contrast(ink, PAPER) < LEAST_CONTRAST ? DARK_BACKGROUND : PAPER);
}

/* A role that fills its cells is known by that fill. */
static void take_role(uint32_t *colour, struct sv_style style)
{
	*colour = rgb_or(style.bg, rgb_or(style.fg, *colour));
}

struct sv_colours sv_figure_colours(const struct sv_theme *theme, enum sv_colour_choice choice)
{
	struct sv_colours colours = sv_greys_on(background_for(theme));
	const struct sv_style *roles = theme->roles;

	if (choice == SV_COLOUR_NEVER)
		return colours;
	colours.text = rgb_or(roles[SV_ROLE_TEXT].fg, colours.text);
	take_role(&colours.quiet, roles[SV_ROLE_QUIET]);
	take_role(&colours.rule, roles[SV_ROLE_RULE]);
	take_role(&colours.load, roles[SV_ROLE_LOAD]);
	take_role(&colours.miss, roles[SV_ROLE_MISS]);
	take_role(&colours.notice, roles[SV_ROLE_NOTICE]);
	take_role(&colours.frequency, roles[SV_ROLE_FREQUENCY]);
	take_role(&colours.cores, roles[SV_ROLE_CORES]);

	/* A figure's cross has no fill behind it, so it takes the colour that stands out more. */
	const uint32_t late = rgb_or(roles[SV_ROLE_LATE].fg, colours.miss);

	if (sv_contrast(late, colours.background) > sv_contrast(colours.miss, colours.background))
		colours.miss = late;
	for (size_t i = 0; i < theme->task_count && i < SV_MOST_SERIES_COLOURS; i++)
		colours.series[colours.series_count++] = sv_colour_rgb(theme->tasks[i]);
	return colours;
}

/* A figure is of the plot on screen, or else has both runs of a comparison. Any other export is of
 * the run on screen. */
static bool write_export(const struct sv_call *call, const struct sv_export_kind *kind, FILE *out)
{
	const struct sv_document *doc = call->doc;
	const struct sv_colours colours =
		sv_figure_colours(&call->viewer->theme, call->viewer->settings->colour);
	const struct sv_answer *answer = sv_answer_in(&call->viewer->views[SV_VIEW_QUERY]);
	struct sv_export_request request = { .trace = doc->trace,
					     .window = doc->at.window,
					     .appearance.colours = &colours };

	if (kind->draws && call->view->id == SV_VIEW_QUERY && answer->plotted)
		return sv_write_plot_svg((struct sv_chart){ &answer->plot, answer->kind, NULL },
					 request.appearance, out, call->error);
	if (kind->draws && doc->comparison) {
		request.before = sv_document_on(doc, SV_A)->trace;
		request.trace = sv_document_on(doc, SV_B)->trace;
		request.comparison = doc->comparison;
	}
	return kind->write(&request, out, call->error);
}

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
	const struct sv_export_kind *kind =
		sv_export_kind_asked(call->argument, length, call->error);
	struct sv_output_file file;

	if (!kind)
		return false;
	if (!*path)
		return sv_fail(call->error, SV_ERROR_ARGUMENT,
			       "give a kind, then a file: export svg figure.svg");
	if (doc->growing || (kind->draws && doc->other && !doc->comparison))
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

	const bool whole = write_export(call, kind, file.stream);

	if (!sv_output_close(&file, whole, call->error) || !whole)
		return false;
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "Wrote %s.", path);
	return true;
}
