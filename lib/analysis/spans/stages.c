#include "analysis/spans/stages.h"

#include "analysis/causes/work.h"
#include "analysis/spans/jobs.h"
#include "model/job_tracks.h"

static const struct sv_thread_stretch no_stretch = { .task = SV_NONE };

struct sv_stage_walk sv_walk_stages(const struct sv_run *run, struct sv_span_ref whole)
{
	const struct sv_track_store *store = &run->track_store;

	if (!sv_holds_stages(store, whole.track + 1))
		return (struct sv_stage_walk){ 0 };

	const struct sv_track *track = &store->tracks.items[whole.track + 1];
	const struct sv_span span = sv_track_store_span(store, whole);

	return (struct sv_stage_walk){ .track = track,
				       .next = sv_span_seek(track, span.start_ns),
				       .position = span.position,
				       .to_ns = sv_span_end(&span, run->registry.info.end_ns) };
}

/* The stages have the position of their whole. */
const struct sv_span *sv_next_stage(struct sv_stage_walk *walk)
{
	while (walk->track && walk->next < walk->track->spans.count) {
		walk->stage = sv_track_span(walk->track, walk->next++);
		if (walk->stage.start_ns > walk->to_ns)
			break;
		if (walk->stage.position == walk->position)
			return &walk->stage;
	}
	return NULL;
}

/* Threads may share a name, so the same thread's comes first. */
const struct sv_span *sv_same_stage(const struct sv_run *run, const struct sv_span_ref *other,
				    const struct sv_span *stage, struct sv_span *copy)
{
	const struct sv_span *found = NULL;

	if (!other)
		return NULL;
	for (struct sv_stage_walk walk = sv_walk_stages(run, *other); sv_next_stage(&walk);) {
		if (walk.stage.name == stage->name &&
		    (!found || walk.stage.number == stage->number)) {
			*copy = walk.stage;
			found = copy;
		}
	}
	return found;
}

static struct sv_thread_stretch stretch_of(const struct sv_run *run, uint32_t task,
					   const struct sv_span *span, bool on_timer)
{
	const bool shows_running = task != SV_NONE && run->store &&
				   !sv_run_hides_running(run, task) &&
				   sv_run_task(run, task)->lane.slices.count;

	return (struct sv_thread_stretch){ shows_running ? task : SV_NONE,
					   { span->start_ns,
					     sv_span_end(span, run->registry.info.end_ns) },
					   on_timer };
}

struct sv_thread_stretch sv_stretch_of_stage(const struct sv_run *run, struct sv_span_ref whole,
					     const struct sv_span *stage)
{
	const struct sv_track *track = &run->track_store.tracks.items[whole.track];

	if (!stage)
		return no_stretch;
	return stretch_of(run, sv_idmap_find(&run->registry.task_ids, stage->number), stage,
			  track->kind != SV_TRACK_JOBS ||
				  (track->period_ns != SV_UNKNOWN &&
				   stage->start_ns == sv_track_span(track, whole.span).start_ns));
}

static struct sv_thread_stretch on_own_thread(const struct sv_run *run,
					      const struct sv_span_ref *span)
{
	const struct sv_track *track = span ? &run->track_store.tracks.items[span->track] : NULL;

	return track && track->kind == SV_TRACK_THREAD
		       ? stretch_of(run, track->owner, SV_COPIED(sv_track_span(track, span->span)),
				    true)
		       : no_stretch;
}

struct sv_job sv_job_of_thread_stretch(const struct sv_run *run, struct sv_thread_stretch stretch)
{
	struct sv_job job =
		sv_job_of_stretch(run, stretch.task, stretch.range, stretch.range.from_ns);

	if (!stretch.on_timer)
		job.start_ns = job.release_ns;
	return job;
}

static int64_t length_of(const struct sv_run *run, const struct sv_span *stage)
{
	return stage ? sv_span_end(stage, run->registry.info.end_ns) - stage->start_ns : 0;
}

const struct sv_span *sv_grown_stage(const struct sv_run *run, struct sv_span_ref whole,
				     const struct sv_span_ref *typical, struct sv_span *copy)
{
	const struct sv_span *grown = NULL;
	int64_t most_ns = INT64_MIN;

	for (struct sv_stage_walk walk = sv_walk_stages(run, whole); sv_next_stage(&walk);) {
		const int64_t growth_ns =
			length_of(run, &walk.stage) -
			length_of(run, sv_same_stage(run, typical, &walk.stage, SV_LOCAL(sv_span)));

		if (growth_ns > most_ns) {
			most_ns = growth_ns;
			*copy = walk.stage;
			grown = copy;
		}
	}
	return grown;
}

bool sv_find_grown_stretch(const struct sv_run *run, struct sv_span_ref span,
			   const struct sv_span_ref *typical, struct sv_thread_stretch *grown,
			   struct sv_thread_stretch *usual)
{
	const struct sv_span *stage = sv_grown_stage(run, span, typical, SV_LOCAL(sv_span));

	*grown = stage ? sv_stretch_of_stage(run, span, stage) : on_own_thread(run, &span);
	*usual =
		stage && typical
			? sv_stretch_of_stage(run, *typical,
					      sv_same_stage(run, typical, stage, SV_LOCAL(sv_span)))
			: on_own_thread(run, typical);
	return grown->task != SV_NONE;
}

/* The job before, if that held the thread for most of what this one's grown stage grew by. A
 * recorded job waits for its thread only before it starts, but a chain does in every stage. */
static const struct sv_job *job_ahead(const struct sv_run *run, const struct sv_job *job,
				      const struct sv_span_ref *typical, struct sv_job *copy)
{
	const struct sv_span *grown =
		sv_grown_stage(run, *sv_span_of_job(run, job), typical, SV_LOCAL(sv_span));
	const struct sv_job *earlier = sv_run_job(run, job->task, job->number - 1, copy);
	int64_t held_ns = 0;

	if (!grown || !earlier || (job->start_ns != SV_UNKNOWN && grown->stop_ns != job->start_ns))
		return NULL;

	const struct sv_range range = { grown->start_ns, grown->start_ns + length_of(run, grown) };
	const int64_t growth_ns =
		sv_range_length(range) -
		length_of(run, sv_same_stage(run, typical, grown, SV_LOCAL(sv_span)));

	for (struct sv_stage_walk walk = sv_walk_stages(run, *sv_span_of_job(run, earlier));
	     sv_next_stage(&walk);)
		if (walk.stage.number == grown->number)
			held_ns +=
				sv_range_overlap(range, walk.stage.start_ns,
						 walk.stage.start_ns + length_of(run, &walk.stage));
	return growth_ns > 0 && held_ns > growth_ns / 2 ? earlier : NULL;
}

const struct sv_job *sv_first_job_ahead(const struct sv_run *run, const struct sv_job *job,
					const struct sv_span_ref *typical, struct sv_job *copy)
{
	struct sv_job ahead;

	for (int i = 0; i < SV_LONGEST_BACKLOG && job_ahead(run, job, typical, &ahead); i++) {
		*copy = ahead;
		job = copy;
	}
	return job;
}
