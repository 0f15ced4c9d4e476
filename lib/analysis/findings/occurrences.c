#include "analysis/findings/occurrences.h"

#include "analysis/causes/history.h"

#include <stdlib.h>
#include <string.h>

struct search {
	struct sv_run *run;
	const struct sv_symptom *symptom;
	const struct sv_candidates *candidates;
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

static bool find_waits(const struct search *search, uint32_t task)
{
	const struct sv_store *store = search->run->store;

	for (size_t i = 0; i < search->candidates->samples.count; i++) {
		const struct sv_sample sample =
			sv_stored_sample(store, search->candidates->samples.items[i]);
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
	search->found->typical = search->candidates->typical;
	for (size_t i = 0; i < search->candidates->spans.count; i++) {
		const struct sv_span_ref ref = search->candidates->spans.items[i];
		const struct sv_span span = sv_track_store_span(&search->run->track_store, ref);
		const struct sv_job job = { span.start_ns, span.stop_ns, .task = SV_NONE };

		if (!offer(search, (struct sv_occurrence){ job, ref,
							   span.stop_ns - span.start_ns -
								   search->found->usual_ns }))
			return false;
	}
	return true;
}

struct pass {
	const struct sv_run *run;
	const struct sv_symptom *symptoms;
	struct sv_candidates *candidates;
	/* The index of a symptom, by key_of(). */
	struct sv_idmap of_waits, of_spans;
};

/* A task and a kind of sample, or a span's name and family. */
static int64_t key_of(uint32_t index, unsigned kind)
{
	return (int64_t)kind << 32 | index;
}

static bool index_symptom(struct pass *pass, uint32_t index)
{
	const struct sv_symptom *symptom = &pass->symptoms[index];
	const struct sv_span_row *row = symptom->spans;

	pass->candidates[index].typical_off_ns = INT64_MAX;
	if (row)
		return sv_idmap_put(&pass->of_spans,
				    key_of(sv_names_find(&pass->run->track_store.names, row->name,
							 strlen(row->name)),
					   row->family),
				    index);
	if (!symptom->task ||
	    (symptom->kind != SV_FINDING_STUCK && symptom->kind != SV_FINDING_LATENCY))
		return true;
	return sv_idmap_put(&pass->of_waits,
			    key_of(find_task(pass->run, symptom->task),
				   symptom->kind == SV_FINDING_STUCK ? SV_SAMPLE_STUCK
								     : SV_SAMPLE_WAKEUP_LATENCY),
			    index);
}

static bool pass_over_samples(const struct pass *pass)
{
	for (size_t i = 0; i < pass->run->store->samples.count; i++) {
		const struct sv_sample sample = sv_stored_sample(pass->run->store, i);
		const uint32_t index =
			sv_idmap_find(&pass->of_waits, key_of(sample.owner, sample.kind));

		if (index != SV_NONE && sample.duration_ns >= pass->symptoms[index].least_ns &&
		    !SV_APPEND(pass->candidates[index].samples, i))
			return false;
	}
	return true;
}

static bool pass_over_track(const struct pass *pass, uint32_t track_index)
{
	const struct sv_track *track = &pass->run->track_store.tracks.items[track_index];
	const enum sv_span_family family = sv_family_of(track);

	for (uint32_t i = 0; family != SV_FAMILY_NONE && i < track->spans.count; i++) {
		const uint32_t index = sv_idmap_find(&pass->of_spans,
						     key_of(sv_track_span(track, i).name, family));

		if (index == SV_NONE)
			continue;

		const struct sv_span span = sv_track_span(track, i);
		const struct sv_span_ref ref = { track_index, i };
		struct sv_candidates *candidates = &pass->candidates[index];

		if (span.stop_ns == SV_UNKNOWN ||
		    !sv_run_selects_span(pass->run, track_index, &span))
			continue;

		const int64_t length_ns = span.stop_ns - span.start_ns,
			      off_ns = llabs(length_ns -
					     pass->symptoms[index].spans->durations.median_ns);

		if (off_ns < candidates->typical_off_ns) {
			candidates->typical_off_ns = off_ns;
			candidates->typical = ref;
		}
		if (length_ns >= pass->symptoms[index].least_ns &&
		    !SV_APPEND(candidates->spans, ref))
			return false;
	}
	return true;
}

struct sv_candidates *sv_find_candidates(const struct sv_run *run,
					 const struct sv_symptom *symptoms, size_t count)
{
	struct pass pass = { run, symptoms,
			     .candidates = calloc(count + 1, sizeof(*pass.candidates)) };
	bool ok = pass.candidates != NULL;

	for (uint32_t i = 0; ok && run->store && i < count; i++)
		ok = index_symptom(&pass, i);
	ok = ok && (!pass.of_waits.count || pass_over_samples(&pass));
	for (uint32_t i = 0; ok && pass.of_spans.count && i < run->track_store.tracks.count; i++)
		ok = pass_over_track(&pass, i);
	sv_idmap_free(&pass.of_waits);
	sv_idmap_free(&pass.of_spans);
	if (ok)
		return pass.candidates;
	sv_candidates_free(pass.candidates, count);
	return NULL;
}

void sv_candidates_free(struct sv_candidates *candidates, size_t count)
{
	for (size_t i = 0; candidates && i < count; i++) {
		free(candidates[i].samples.items);
		free(candidates[i].spans.items);
	}
	free(candidates);
}

bool sv_find_occurrences(struct sv_run *run, const struct sv_symptom *symptom,
			 const struct sv_candidates *candidates, bool worst_only,
			 struct sv_occurrences *found)
{
	const struct search search = { run, symptom, candidates, worst_only, found };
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
	return find_waits(&search, task);
}

bool sv_find_root_of_occurrence(struct sv_run *run, const struct sv_occurrences *all,
				const struct sv_occurrence *occurrence, struct sv_root *root)
{
	if (occurrence->job.task != SV_NONE)
		return sv_find_root(run, &occurrence->job, root);
	sv_find_root_of_span(run, occurrence->span, &all->typical, SV_UNKNOWN, root);
	return true;
}
