/* Actions on two runs. */
#include "analysis/compare/divergence.h"
#include "ui/control/handlers.h"
#include "ui/position.h"
#include "ui/twin.h"

static const struct sv_comparison *need_comparison(const struct sv_call *call)
{
	if (!sv_comparison_of(call->viewer))
		sv_error_set(call->error, SV_ERROR_ARGUMENT, "%s",
			     call->viewer->pairing
				     ? "the runs are still loading"
				     : "there is only one run; schedview --diff A B opens two");
	return sv_comparison_of(call->viewer);
}

static void go_to_side(struct sv_viewer *viewer, enum sv_side side)
{
	if (viewer->pairing->side != side)
		sv_swap_runs(viewer);
}

bool sv_do_swap(const struct sv_call *call)
{
	if (!need_comparison(call))
		return false;
	sv_swap_runs(call->viewer);
	return true;
}

/* With the job or the span that it falls in. */
static struct sv_range around_divergence(const struct sv_viewer *viewer, int64_t time_ns)
{
	const struct sv_job *job = sv_selected_job(viewer);
	struct sv_range range = { time_ns, time_ns };
	struct sv_span_ref ref;

	if (job) {
		range = sv_job_extent(viewer, job);
	} else if (sv_selected_span(viewer, &ref)) {
		const struct sv_span *span = sv_track_store_span(&viewer->run->track_store, ref);

		range = (struct sv_range){ span->start_ns,
					   sv_span_end(span, viewer->run->registry.info.end_ns) };
	}
	return (struct sv_range){ sv_min(range.from_ns, time_ns), sv_max(range.to_ns, time_ns) };
}

static bool has_subject(const struct sv_divergence *divergence, enum sv_side side)
{
	return divergence->tasks[side] != SV_NONE || divergence->spans[side].track != SV_NONE;
}

static void go_to_divergence(struct sv_viewer *viewer, const struct sv_divergence *divergence)
{
	const enum sv_side here = viewer->pairing->side, there = sv_other_side(here),
			   side = !has_subject(divergence, here) && has_subject(divergence, there)
					  ? there
					  : here;
	const struct sv_span_ref span = divergence->spans[side];

	sv_remember_position(viewer);
	go_to_side(viewer, side);
	if (span.track != SV_NONE && viewer->lanes.tracks.list.items[span.track].rows.count)
		sv_select_span(viewer, span, divergence->time_ns);
	else if (divergence->tasks[side] != SV_NONE)
		sv_select_lane(viewer, SV_LANE_TASK, divergence->tasks[side]);
	sv_reveal_lane(viewer);
	sv_show_view(viewer, SV_VIEW_TIMELINE);
	if (span.track == SV_NONE)
		sv_set_cursor(viewer, divergence->time_ns);
	sv_frame_range(viewer, around_divergence(viewer, divergence->time_ns));
	sv_set_cursor(viewer, divergence->time_ns);
}

bool sv_do_divergence(const struct sv_call *call)
{
	struct sv_viewer *viewer = call->viewer;
	const struct sv_comparison *comparison = need_comparison(call);
	struct sv_text words = { 0 };

	if (!comparison)
		return false;

	const struct sv_divergence *divergence = &comparison->divergence;

	if (divergence->kind > SV_DIVERGENCE_NEVER)
		go_to_divergence(viewer, divergence);
	sv_describe_divergence(&words, comparison);
	sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s", sv_text_string(&words));
	sv_text_free(&words);
	return true;
}

void sv_step_to_changed_job(struct sv_viewer *viewer, int direction)
{
	const struct sv_comparison *comparison = sv_comparison_of(viewer);
	const struct sv_job *here = sv_job_of_key(viewer, viewer->at.job);
	const size_t shown =
		here && !sv_is_wakeup(here) ? sv_selected_change(viewer, here) : SIZE_MAX;
	const int64_t count = (int64_t)comparison->changed.count,
		      index = shown != SIZE_MAX
				      ? (int64_t)shown + direction
				      : (int64_t)SV_COUNT_UP_TO(comparison->changed, miss_ns,
								viewer->at.cursor_ns - 1) -
						(direction < 0);

	if (!count) {
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "No job's verdict changed.");
		return;
	}

	const struct sv_changed_job *changed = &comparison->changed.items[(index + count) % count];
	const enum sv_side side = changed->missed_in;
	const struct sv_job *other = changed->jobs[sv_other_side(side)];

	sv_remember_position(viewer);
	go_to_side(viewer, side);

	const struct sv_miss miss = sv_miss_of_job(viewer, changed->jobs[side]);
	const struct sv_range own = sv_job_extent(viewer, miss.job);

	sv_frame_miss(viewer, &miss);
	/* Both are framed, unless the runs have drifted apart. */
	if (other && other->release_ns <= own.to_ns && other->end_ns >= own.from_ns)
		sv_frame_range(viewer, (struct sv_range){ sv_min(own.from_ns, other->release_ns),
							  sv_max(own.to_ns, other->end_ns) });
	if (index < 0 || index >= count)
		sv_viewer_say(viewer, SV_MESSAGE_NOTE, "%s",
			      count == 1  ? "This is the only job whose verdict changed."
			      : index < 0 ? "Round to the last."
					  : "Round to the first.");
}
