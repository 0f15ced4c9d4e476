#include "model/job_tracks.h"

#include "base/text.h"

#include <string.h>

static uint32_t add_name(struct sv_track_store *track_store, const char *name)
{
	return sv_names_add(&track_store->names, name, strlen(name));
}

uint32_t sv_add_stage_track(struct sv_track_store *track_store, uint32_t whole,
			    struct sv_error *error)
{
	const char *const name = track_store->tracks.items[whole].heading.id;
	const uint32_t index =
		sv_track_store_track(track_store, track_store->tracks.items[whole].group,
				     SV_TRACK_REQUESTS, name, error);
	struct sv_text label = { 0 };

	if (index == SV_NONE)
		return SV_NONE;
	track_store->tracks.items[index].uncounted = true;
	sv_text_format(&label, "%s stages", name);

	const bool ok = label.failed || add_name(track_store, name) == SV_NONE
				? sv_fail_memory(error)
				: sv_heading_rename(&track_store->tracks.items[index].heading,
						    sv_text_string(&label), error);

	sv_text_free(&label);
	return ok ? index : SV_NONE;
}

uint32_t sv_add_job_track(struct sv_track_store *track_store, uint32_t group, const char *name,
			  int64_t period_ns, struct sv_error *error)
{
	const uint32_t index = sv_track_store_track(track_store, group, SV_TRACK_JOBS, name, error);

	if (index == SV_NONE || sv_add_stage_track(track_store, index, error) == SV_NONE)
		return SV_NONE;
	track_store->tracks.items[index].period_ns = period_ns;
	return index;
}

static bool add_stages(struct sv_track_store *track_store, struct sv_track *track,
		       const struct sv_recorded_job *job, int64_t stop_ns)
{
	int64_t from_ns = job->release_ns;

	for (size_t i = 0; i < job->stage_count; i++) {
		const int64_t to_ns =
			i + 1 == job->stage_count
				? stop_ns
				: sv_clamp(job->stages[i + 1].start_ns, from_ns,
					   stop_ns == SV_UNKNOWN ? INT64_MAX : stop_ns);

		if (to_ns == from_ns)
			continue;

		const struct sv_span span = { from_ns, to_ns, .position = job->position,
					      .name = add_name(track_store, job->stages[i].name),
					      .number = job->stages[i].thread };

		if (span.name == SV_NONE || !sv_track_add_span(track, span))
			return false;
		from_ns = to_ns;
	}
	return true;
}

static int64_t since_release(const struct sv_recorded_job *job, int64_t time_ns)
{
	return time_ns == SV_UNKNOWN ? SV_UNKNOWN : sv_max(0, time_ns - job->release_ns);
}

bool sv_add_recorded_job(struct sv_track_store *track_store, uint32_t track,
			 const struct sv_recorded_job *job)
{
	struct sv_track *own = &track_store->tracks.items[track];
	const struct sv_job_timing timing = {
		since_release(job, job->start_ns),
		since_release(job, job->deadline_ns),
		job->remark ? add_name(track_store, job->remark) : SV_NONE,
		job->reported_late,
		job->estimated,
	};
	const struct sv_span span = {
		job->release_ns,
		job->finish_ns == SV_UNKNOWN ? SV_UNKNOWN : sv_max(job->finish_ns, job->release_ns),
		.position = job->position,
		.name = add_name(track_store, own->heading.id),
		.number = (uint32_t)track_store->job_timings.count,
	};

	return span.name != SV_NONE && (!job->remark || timing.remark != SV_NONE) &&
	       SV_APPEND(track_store->job_timings, timing) && sv_track_add_span(own, span) &&
	       add_stages(track_store, own + 1, job, span.stop_ns);
}
