#include "analysis/findings/occurrences.h"

#include "analysis/causes/history.h"

#include <string.h>

struct search {
	struct sv_run *run;
	const struct sv_symptom *symptom;
	bool worst_only;
	struct sv_occurrences *found;
};

static bool offer(const struct search *search, struct sv_occurrence occurrence)
{
	struct sv_occurrences *found = search->found;

	if (!sv_range_holds(search->run->scope.window, occurrence.job.release_ns))
		return true;
	if (!search->worst_only || !found->list.count)
		return SV_APPEND(found->list, occurrence);
	if (occurrence.cost_ns > found->list.items[0].cost_ns)
		found->list.items[0] = occurrence;
	return true;
}

/* A reading that stops early may number the tasks that stand for spans differently. */
static uint32_t find_task(const struct sv_run *run, const struct sv_task_row *row)
{
	if (row->has_slices)
		return sv_idmap_find(&run->registry.task_ids, row->figures.id);
	for (uint32_t i = (uint32_t)sv_min(row->index + 1, (int64_t)run->registry.tasks.count);
	     i-- > 0;)
		if (run->registry.tasks.items[i].jobs_are_spans &&
		    strcmp(run->registry.tasks.items[i].name, row->figures.name) == 0)
			return i;
	return SV_NONE;
}

static bool find_misses(const struct search *search, const struct sv_stored_task *task)
{
	for (size_t i = 0; i < task->jobs.count; i++) {
		const struct sv_job job = sv_stored_job(task, i);
		const struct sv_verdict verdict = sv_run_judge(search->run, &job);

		if (verdict.missed &&
		    !offer(search,
			   (struct sv_occurrence){ job, .cost_ns = job.end_ns - verdict.miss_ns }))
			return false;
	}
	return true;
}

/* The responses of a task that stands for spans are its jobs. */
static bool find_late(const struct search *search, uint32_t index)
{
	struct sv_history *history =
		sv_history_of(search->run, index, !search->symptom->task->has_slices);
	bool ok = history && sv_history_usual_ns(history, &search->found->usual_ns);

	for (size_t i = 0; ok && i < history->count; i++) {
		const int64_t response_ns = sv_history_response_ns(history, i);

		if (response_ns >= search->symptom->least_ns)
			ok = offer(search,
				   (struct sv_occurrence){ sv_history_job(history, i),
							   .cost_ns = response_ns -
								      search->found->usual_ns });
	}
	return ok;
}

static bool find_waits(const struct search *search, uint32_t task, enum sv_sample_kind kind)
{
	const struct sv_store *store = search->run->store;

	for (size_t i = 0; i < store->samples.count; i++) {
		const struct sv_sample sample = sv_stored_sample(store, i);

		if (sample.kind != kind || sample.owner != task ||
		    sample.duration_ns < search->symptom->least_ns)
			continue;

		const struct sv_range wait = { sample.time_ns - sample.duration_ns,
					       sample.time_ns };
		const struct sv_job job = sv_job_of_stretch(search->run, task, wait, wait.from_ns);

		if (!(store->forgets && wait.from_ns < store->kept_from_ns) &&
		    !offer(search, (struct sv_occurrence){ job, .cost_ns = sample.duration_ns }))
			return false;
	}
	return true;
}

static bool find_spans(const struct search *search)
{
	const struct sv_track_store *store = &search->run->track_store;
	const struct sv_span_row *row = search->symptom->spans;
	const uint32_t name = sv_names_find(&store->names, row->name, strlen(row->name));
	int64_t nearest_ns = INT64_MAX;

	for (uint32_t index = 0; index < store->tracks.count; index++) {
		const struct sv_track *track = &store->tracks.items[index];

		for (uint32_t i = 0; sv_family_of(track) == row->family &&
				     (i = sv_find_span_named(track, i, name)) < track->spans.count;
		     i++) {
			const struct sv_span span = sv_track_span(track, i);

			if (span.stop_ns == SV_UNKNOWN ||
			    !sv_run_selects_span(search->run, index, &span))
				continue;

			const int64_t above_ns =
				span.stop_ns - span.start_ns - row->durations.median_ns;
			const struct sv_job job = { .release_ns = span.start_ns,
						    .end_ns = span.stop_ns,
						    .task = SV_NONE };

			if (sv_max(above_ns, -above_ns) < nearest_ns) {
				nearest_ns = sv_max(above_ns, -above_ns);
				search->found->typical = (struct sv_span_ref){ index, i };
			}
			if (span.stop_ns - span.start_ns >= search->symptom->least_ns &&
			    !offer(search, (struct sv_occurrence){ job, { index, i }, above_ns }))
				return false;
		}
	}
	return true;
}

bool sv_find_occurrences(struct sv_run *run, const struct sv_symptom *symptom, bool worst_only,
			 struct sv_occurrences *found)
{
	const struct search search = { run, symptom, worst_only, found };
	const uint32_t task = symptom->task && run->store ? find_task(run, symptom->task) : SV_NONE;

	found->usual_ns = symptom->spans ? symptom->spans->durations.median_ns : SV_UNKNOWN;
	if (symptom->spans)
		return !run->store || find_spans(&search);
	if (task == SV_NONE || symptom->kind == SV_FINDING_REJECTED)
		return true;
	if (symptom->kind == SV_FINDING_MISS)
		return find_misses(&search, sv_run_task(run, task));
	if (symptom->kind == SV_FINDING_LATE)
		return find_late(&search, task);
	return find_waits(&search, task,
			  symptom->kind == SV_FINDING_STUCK ? SV_SAMPLE_STUCK
							    : SV_SAMPLE_WAKEUP_LATENCY);
}

bool sv_find_root_of_occurrence(struct sv_run *run, const struct sv_occurrences *all,
				const struct sv_occurrence *occurrence, struct sv_root *root)
{
	if (occurrence->job.task != SV_NONE)
		return sv_find_root(run, &occurrence->job, root);
	sv_find_root_of_span(run, occurrence->span, &all->typical, SV_UNKNOWN, root);
	return true;
}
