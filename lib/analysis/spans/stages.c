#include "analysis/spans/stages.h"

#include "analysis/causes/work.h"
#include "analysis/spans/jobs.h"
#include "model/job_tracks.h"

enum {
	LONGEST_BACKLOG = 256 /* that is followed to its start */
};

static const struct sv_thread_stretch no_stretch = { .task = SV_NONE };

/* The stages have the position of their whole. */
const struct sv_span *sv_next_stage(const struct sv_run *run, struct sv_span_ref whole,
				    const struct sv_span *after)
{
	const struct sv_track_store *store = &run->track_store;
	const struct sv_span *span = sv_track_store_span(store, whole);

	if (!sv_holds_stages(store, whole.track + 1))
		return NULL;

	const struct sv_track *track = &store->tracks.items[whole.track + 1];

	for (size_t at = after ? (size_t)(after - track->spans.items) + 1
			       : SV_COUNT_BELOW(track->spans, start_ns, span->start_ns);
	     at < track->spans.count &&
	     track->spans.items[at].start_ns <= sv_span_extent(run, whole).to_ns;
	     at++)
		if (track->spans.items[at].position == span->position)
			return &track->spans.items[at];
	return NULL;
}

/* Threads may share a name, so the same thread's comes first. */
const struct sv_span *sv_same_stage(const struct sv_run *run, const struct sv_span_ref *other,
				    const struct sv_span *stage)
{
	const struct sv_span *found = NULL;

	for (const struct sv_span *peer = NULL; other && (peer = sv_next_stage(run, *other, peer));)
		if (peer->name == stage->name && (!found || peer->number == stage->number))
			found = peer;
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
				   stage->start_ns == track->spans.items[whole.span].start_ns));
}

static struct sv_thread_stretch on_own_thread(const struct sv_run *run,
					      const struct sv_span_ref *span)
{
	const struct sv_track *track = span ? &run->track_store.tracks.items[span->track] : NULL;

	return track && track->kind == SV_TRACK_THREAD
		       ? stretch_of(run, track->owner, &track->spans.items[span->span], true)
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
				     const struct sv_span_ref *typical)
{
	const struct sv_span *grown = NULL;
	int64_t most_ns = INT64_MIN;

	for (const struct sv_span *stage = NULL; (stage = sv_next_stage(run, whole, stage));) {
		const int64_t growth_ns =
			length_of(run, stage) - length_of(run, sv_same_stage(run, typical, stage));

		if (growth_ns > most_ns) {
			most_ns = growth_ns;
			grown = stage;
		}
	}
	return grown;
}

bool sv_find_grown_stretch(const struct sv_run *run, struct sv_span_ref span,
			   const struct sv_span_ref *typical, struct sv_thread_stretch *grown,
			   struct sv_thread_stretch *usual)
{
	const struct sv_span *stage = sv_grown_stage(run, span, typical);

	*grown = stage ? sv_stretch_of_stage(run, span, stage) : on_own_thread(run, &span);
	*usual = stage && typical
			 ? sv_stretch_of_stage(run, *typical, sv_same_stage(run, typical, stage))
			 : on_own_thread(run, typical);
	return grown->task != SV_NONE;
}

/* The job before, if that held the thread for most of what this one's grown stage grew by. A
 * recorded job waits for its thread only before it starts, but a chain does in every stage. */
static const struct sv_job *job_ahead(const struct sv_run *run, const struct sv_job *job,
				      const struct sv_span_ref *typical)
{
	const struct sv_span *grown = sv_grown_stage(run, *sv_span_of_job(run, job), typical);
	const struct sv_job *earlier = sv_run_job(run, job->task, job->number - 1);
	int64_t held_ns = 0;

	if (!grown || !earlier || (job->start_ns != SV_UNKNOWN && grown->stop_ns != job->start_ns))
		return NULL;

	const struct sv_range range = { grown->start_ns, grown->start_ns + length_of(run, grown) };
	const int64_t growth_ns =
		sv_range_length(range) - length_of(run, sv_same_stage(run, typical, grown));

	for (const struct sv_span *stage = NULL;
	     (stage = sv_next_stage(run, *sv_span_of_job(run, earlier), stage));)
		if (stage->number == grown->number)
			held_ns += sv_range_overlap(range, stage->start_ns,
						    stage->start_ns + length_of(run, stage));
	return growth_ns > 0 && held_ns > growth_ns / 2 ? earlier : NULL;
}

const struct sv_job *sv_first_job_ahead(const struct sv_run *run, const struct sv_job *job,
					const struct sv_span_ref *typical)
{
	const struct sv_job *ahead;

	for (int i = 0; i < LONGEST_BACKLOG && (ahead = job_ahead(run, job, typical)); i++)
		job = ahead;
	return job;
}
