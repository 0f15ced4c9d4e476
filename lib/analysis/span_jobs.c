#include "analysis/span_jobs.h"

#include "analysis/span_metrics.h"

#include <stdlib.h>
#include <string.h>

static int compare_refs(const void *left, const void *right, void *book)
{
	const struct sv_span_ref *a = left, *b = right;
	const int order =
		sv_compare(sv_book_span(book, *a)->start_ns, sv_book_span(book, *b)->start_ns);

	return order                  ? order
	       : a->track != b->track ? sv_compare(a->track, b->track)
				      : sv_compare(a->span, b->span);
}

static bool tell_sinks(const struct sv_sink *sinks, size_t count, const struct sv_job *job,
		       int64_t idle_from_ns)
{
	const struct sv_level busy = { job->release_ns, SV_LEVEL_CURRENT_JOB, job->task,
				       job->number };
	const struct sv_level idle = { idle_from_ns, SV_LEVEL_CURRENT_JOB, job->task, SV_NO_JOB };

	for (const struct sv_sink *sink = sinks; sink < sinks + count; sink++)
		if (!sink->job(sink->self, job) ||
		    (sink->level &&
		     (!sink->level(sink->self, &busy) ||
		      (idle_from_ns != SV_UNKNOWN && !sink->level(sink->self, &idle)))))
			return false;
	return true;
}

static bool give_jobs(struct sv_run *run, uint32_t task, const struct sv_sink *sinks,
		      size_t sink_count)
{
	struct sv_span_task *own = &run->span_tasks.items[task];
	int64_t reached_ns = INT64_MIN;

	if (own->spans.count)
		qsort_r(own->spans.items, own->spans.count, sizeof(*own->spans.items), compare_refs,
			&run->book);
	for (size_t i = 0; i < own->spans.count; i++) {
		const struct sv_span *span = sv_book_span(&run->book, own->spans.items[i]);
		const struct sv_job job = {
			.release_ns = span->start_ns,
			.end_ns = sv_span_end(span, run->roster.facts.end_ns),
			.deadline_ns = SV_UNKNOWN,
			.start_ns = SV_UNKNOWN,
			.reported_ns = SV_UNKNOWN,
			.task = task,
			.number = (uint32_t)i + 1,
			.status = span->stop_ns == SV_UNKNOWN ? SV_JOB_PENDING : SV_JOB_FINISHED,
		};

		reached_ns = sv_max(reached_ns, job.end_ns);

		const bool pause =
			i + 1 == own->spans.count ||
			sv_book_span(&run->book, own->spans.items[i + 1])->start_ns > reached_ns;

		if (!tell_sinks(sinks, sink_count, &job, pause ? reached_ns : SV_UNKNOWN))
			return false;
	}
	return true;
}

/* A selector is tried as an id before it is tried as a name. */
static bool is_free_id(const struct sv_run *run, int64_t id)
{
	const struct sv_figure text = sv_in_unit(id, SV_UNIT_NS, 0);

	return sv_idmap_find(&run->roster.task_ids, id) == SV_NONE &&
	       sv_names_find(&run->book.names, text.text, strlen(text.text)) == SV_NONE;
}

/* Their ids follow the trace's own. */
static uint32_t add_task(struct sv_run *run, uint32_t name, int64_t *last_id,
			 struct sv_error *error)
{
	do
		*last_id = *last_id == INT64_MAX ? 1 : *last_id + 1;
	while (!is_free_id(run, *last_id));

	const uint32_t task = sv_roster_task(&run->roster, *last_id, error);

	if (task == SV_NONE ||
	    !sv_roster_name_task(&run->roster, task, sv_names_text(&run->book.names, name), error))
		return SV_NONE;
	run->roster.tasks.items[task].of_spans = true;
	if (SV_EXTEND(run->span_tasks, (size_t)task + 1) &&
	    sv_idmap_put(&run->task_of_span_name, name, task))
		return task;
	sv_fail_memory(error);
	return SV_NONE;
}

/* Of the chains, or of all other spans. The tasks that there are already get no more. */
static bool gather(struct sv_run *run, const bool *chosen, bool chains, struct sv_error *error)
{
	const size_t first_new = run->roster.tasks.count;
	int64_t last_id = 0;

	for (size_t task = 0; task < first_new; task++)
		last_id = sv_max(last_id, run->roster.tasks.items[task].id);
	for (uint32_t index = 0; index < run->book.tracks.count; index++) {
		const struct sv_track *track = &run->book.tracks.items[index];

		if (sv_family_of(track) == SV_FAMILY_NONE ||
		    (track->kind == SV_TRACK_CHAINS) != chains)
			continue;
		for (uint32_t i = 0; i < track->spans.count; i++) {
			const uint32_t name = track->spans.items[i].name;
			uint32_t task = chosen[name] ? sv_idmap_find(&run->task_of_span_name, name)
						     : SV_NONE;

			if (!chosen[name] || task < first_new)
				continue;
			task = task == SV_NONE ? add_task(run, name, &last_id, error) : task;
			if (task == SV_NONE || (!SV_APPEND(run->span_tasks.items[task].spans,
							   (struct sv_span_ref){ index, i }) &&
						!sv_fail_memory(error)))
				return false;
		}
	}
	return true;
}

static bool matches_own_task(const struct sv_roster *roster, const char *selector, bool *chosen)
{
	struct sv_error unmatched;
	bool found = false;

	sv_choose_tasks(roster, selector, chosen, &unmatched);
	for (size_t task = 0; task < roster->tasks.count; task++) {
		found |= chosen[task] && !roster->tasks.items[task].of_spans;
		chosen[task] = false;
	}
	return found;
}

bool sv_make_span_jobs(struct sv_run *run, const struct sv_timing *timing,
		       const struct sv_sink *sinks, size_t sink_count, struct sv_error *error)
{
	const struct sv_names *names = &run->book.names;
	const size_t first_new = run->roster.tasks.count;

	if (!run->book.arranged || !names->list.count ||
	    (!timing->rules.count && !timing->scenario.tasks.count))
		return true;

	bool *chosen = sv_allocate(names->list.count + first_new, error);

	for (size_t i = 0; chosen && i < timing->rules.count; i++)
		if (!matches_own_task(&run->roster, timing->rules.items[i].selector,
				      chosen + names->list.count))
			sv_choose_names(names, timing->rules.items[i].selector, chosen);
	for (size_t i = 0; chosen && (!first_new || run->roster.tasks.items[0].of_spans) &&
			   i < timing->scenario.tasks.count;
	     i++) {
		const char *name = timing->scenario.tasks.items[i].name;
		const uint32_t found = name ? sv_names_find(names, name, strlen(name)) : SV_NONE;

		if (found != SV_NONE)
			chosen[found] = true;
	}

	bool sound = chosen && gather(run, chosen, true, error);

	/* A chain that is named after a span is meant instead of it, even if it was not found. */
	for (size_t i = 0; sound && i < run->book.tracks.count; i++) {
		const struct sv_track *track = &run->book.tracks.items[i];
		const uint32_t name =
			track->kind == SV_TRACK_CHAINS
				? sv_names_find(names, track->heading.id, strlen(track->heading.id))
				: SV_NONE;

		if (name != SV_NONE)
			chosen[name] = false;
	}
	sound = sound && gather(run, chosen, false, error);

	free(chosen);
	for (size_t task = first_new; sound && task < run->roster.tasks.count; task++)
		sound = give_jobs(run, (uint32_t)task, sinks, sink_count) || sv_fail_memory(error);
	return sound;
}

const struct sv_span_ref *sv_span_of_job(const struct sv_run *run, const struct sv_job *job)
{
	return run->roster.tasks.items[job->task].of_spans
		       ? &run->span_tasks.items[job->task].spans.items[job->number - 1]
		       : NULL;
}

const struct sv_job *sv_job_of_span(const struct sv_run *run, struct sv_span_ref ref)
{
	const struct sv_span *span = sv_book_span(&run->book, ref);
	const uint32_t index = sv_idmap_find(&run->task_of_span_name, span->name);
	const struct sv_stored_task *task = index == SV_NONE ? NULL : sv_run_task(run, index);

	for (size_t i = task ? sv_stored_job_seek(task, span->start_ns) : 0;
	     task && i < task->jobs.count && task->jobs.items[i].release_ns == span->start_ns;
	     i++) {
		const struct sv_span_ref *own = sv_span_of_job(run, &task->jobs.items[i]);

		if (own->track == ref.track && own->span == ref.span)
			return &task->jobs.items[i];
	}
	return NULL;
}
