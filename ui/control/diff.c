/* Actions for --diff: switching runs, and going to where they differ. */
#include "ui/document/diff.h"
#include "analysis/compare/divergence.h"
#include "ui/control/handlers.h"

static const struct sv_comparison *need_comparison(const struct sv_call *call)
{
	if (!call->doc->comparison)
		sv_error_set(call->error, SV_ERROR_ARGUMENT, "%s",
			     call->doc->other
				     ? "the runs are still loading"
				     : "there is only one run; schedview --diff A B opens two");
	return call->doc->comparison;
}

bool sv_do_swap(const struct sv_call *call)
{
	if (!need_comparison(call))
		return false;
	sv_switch_document(call->viewer, call->doc->other);
	return true;
}

/* The range to show for a divergence: its instant, and the selected job or span. */
static struct sv_range around_divergence(const struct sv_document *doc, int64_t time_ns)
{
	const struct sv_job *job = sv_selected_job(doc, SV_LOCAL(sv_job));
	struct sv_range range = { time_ns, time_ns };
	struct sv_span_ref ref;

	if (job)
		range = sv_job_extent(doc, job);
	else if (sv_selected_span(doc, &ref))
		range = sv_span_extent(doc->run, ref);
	return (struct sv_range){ sv_min(range.from_ns, time_ns), sv_max(range.to_ns, time_ns) };
}

static bool involves(const struct sv_divergence *divergence, enum sv_side side)
{
	return divergence->tasks[side] != SV_NONE || divergence->spans[side].track != SV_NONE;
}

static void go_to_divergence(struct sv_viewer *viewer, const struct sv_divergence *divergence)
{
	const enum sv_side here = viewer->doc->side, there = sv_other_side(here),
			   side = !involves(divergence, here) && involves(divergence, there) ? there
											     : here;
	const struct sv_span_ref span = divergence->spans[side];
	struct sv_document *doc = &viewer->documents[side];

	sv_push_history(viewer);
	sv_switch_document(viewer, doc);
	if (span.track != SV_NONE && sv_drawn_at(doc, span.track)->rows.count)
		sv_select_span(doc, span, divergence->time_ns);
	else if (divergence->tasks[side] != SV_NONE)
		sv_select_lane(doc, SV_LANE_TASK, divergence->tasks[side]);
	sv_show_selection(viewer);
	if (span.track == SV_NONE)
		sv_set_cursor(doc, divergence->time_ns);
	sv_zoom_to_range(doc, around_divergence(doc, divergence->time_ns));
	sv_set_cursor(doc, divergence->time_ns);
}

bool sv_do_divergence(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const struct sv_comparison *comparison = need_comparison(call);
	SV_LOCAL_TEXT(words);

	if (!comparison)
		return false;

	const struct sv_divergence *divergence = &comparison->divergence;

	if (divergence->kind > SV_DIVERGENCE_NEVER)
		go_to_divergence(viewer, divergence);
	sv_describe_divergence(&words, comparison);
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s", sv_string(&words));
	return true;
}

void sv_step_to_changed_job(struct sv_viewer *viewer, int direction)
{
	struct sv_document *doc = viewer->doc;
	const struct sv_comparison *comparison = doc->comparison;
	const struct sv_job *here = sv_job_of_key(doc, doc->at.job, SV_LOCAL(sv_job));
	const size_t shown =
		here && !sv_is_stretch(here) ? sv_changed_job_index(doc, here) : SIZE_MAX;
	const int64_t count = (int64_t)comparison->changed.count,
		      index = shown != SIZE_MAX
				      ? (int64_t)shown + direction
				      : (int64_t)SV_COUNT_UP_TO(comparison->changed, miss_ns,
								doc->at.cursor_ns - 1) -
						(direction < 0);

	if (!count) {
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "No job's verdict changed.");
		return;
	}

	const struct sv_changed_job *changed = &comparison->changed.items[(index + count) % count];
	const enum sv_side side = changed->missed_in;
	const struct sv_job *other =
		sv_changed_job_in(comparison, changed, sv_other_side(side), SV_LOCAL(sv_job));

	doc = &viewer->documents[side];

	const struct sv_range own =
		sv_job_extent(doc, sv_changed_job_in(comparison, changed, side, SV_LOCAL(sv_job)));

	sv_push_history(viewer);
	sv_switch_document(viewer, doc);
	sv_focus_job(doc, sv_changed_job_in(comparison, changed, side, SV_LOCAL(sv_job)));
	sv_show_selection(viewer);
	/* Show the job of both runs, unless the two have drifted apart. */
	if (other && other->release_ns <= own.to_ns && other->end_ns >= own.from_ns)
		sv_zoom_to_range(doc, (struct sv_range){ sv_min(own.from_ns, other->release_ns),
							 sv_max(own.to_ns, other->end_ns) });
	if (index < 0 || index >= count)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s",
			      count == 1  ? "This is the only job whose verdict changed."
			      : index < 0 ? "Round to the last."
					  : "Round to the first.");
}
