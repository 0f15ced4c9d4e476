#include "analysis/compare/divergence.h"

#include "analysis/compare/span_divergence.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A task's processor from some time on: its id or SV_UNKNOWN, and when that may next change. */
struct placement {
	int64_t cpu, until_ns;
};

static struct placement placement_at(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const struct sv_lane *lane = task == SV_NONE ? NULL : &sv_run_task(run, task)->lane;
	const size_t index = lane ? sv_lane_seek(lane, time_ns) : 0;

	if (!lane || index == lane->slices.count)
		return (struct placement){ SV_UNKNOWN, INT64_MAX };

	const struct sv_lane_slice slice = sv_lane_slice(lane, index);

	if (slice.start_ns > time_ns)
		return (struct placement){ SV_UNKNOWN, slice.start_ns };
	return (struct placement){ sv_chosen(&run->scope.cpus, slice.who)
					   ? run->registry.processors.items[slice.who].id
					   : SV_UNKNOWN,
				   slice.stop_ns };
}

/* What a run did before its origin was only setting up. */
static int64_t start_of(const struct sv_run *run)
{
	return sv_max(0, run->scope.window.from_ns);
}

static int64_t first_slice_difference(const struct sv_comparison *comparison, const uint32_t *tasks,
				      int64_t before_ns)
{
	int64_t at_ns = start_of(comparison->runs[SV_A]);

	while (at_ns < before_ns) {
		const struct placement a = placement_at(comparison->runs[SV_A], tasks[SV_A], at_ns),
				       b = placement_at(comparison->runs[SV_B], tasks[SV_B], at_ns);

		if (a.cpu != b.cpu)
			break;
		at_ns = sv_min(a.until_ns, b.until_ns);
	}
	return at_ns;
}

static const struct sv_job *job_from(const struct sv_run *run, uint32_t task, size_t later,
				     struct sv_job *copy)
{
	const struct sv_stored_task *stored = task == SV_NONE ? NULL : sv_run_task(run, task);
	const size_t index = stored ? sv_stored_job_seek(stored, start_of(run)) + later : 0;

	return stored && index < stored->jobs.count
		       ? sv_run_job_at(run, task, (uint32_t)index, copy)
		       : NULL;
}

static int64_t end_of(const struct sv_job *job)
{
	return job->status == SV_JOB_PENDING ? INT64_MAX : job->end_ns;
}

static int64_t first_job_difference(const struct sv_comparison *comparison, const uint32_t *tasks,
				    int64_t before_ns)
{
	for (size_t i = 0;; i++) {
		const struct sv_job *a = job_from(comparison->runs[SV_A], tasks[SV_A], i,
						  SV_LOCAL(sv_job)),
				    *b = job_from(comparison->runs[SV_B], tasks[SV_B], i,
						  SV_LOCAL(sv_job));
		const int64_t release_ns =
			sv_min(a ? a->release_ns : INT64_MAX, b ? b->release_ns : INT64_MAX);

		if (release_ns >= before_ns || !a || !b || a->release_ns != b->release_ns)
			return sv_min(before_ns, release_ns);
		if (end_of(a) != end_of(b) || a->status != b->status)
			before_ns = sv_min(before_ns, sv_min(end_of(a), end_of(b)));
	}
}

static bool find_task_divergence(const struct sv_comparison *comparison,
				 enum sv_divergence_kind kind, struct sv_divergence *divergence)
{
	int64_t first_ns = comparison->runs[SV_A]->scope.window.to_ns;

	for (size_t i = 0; i < comparison->tasks.count; i++) {
		const struct sv_task_row *const *rows = comparison->tasks.items[i].rows;
		const uint32_t tasks[SV_SIDES] = { rows[SV_A] ? rows[SV_A]->index : SV_NONE,
						   rows[SV_B] ? rows[SV_B]->index : SV_NONE };
		const int64_t time_ns = (kind == SV_DIVERGENCE_SLICE ? first_slice_difference
								     : first_job_difference)(
			comparison, tasks, first_ns);

		if (time_ns < first_ns) {
			first_ns = divergence->time_ns = time_ns;
			divergence->kind = kind;
			memcpy(divergence->tasks, tasks, sizeof(tasks));
		}
	}
	return divergence->kind == kind;
}

static const struct sv_series *frequency_of(const struct sv_run *run, uint32_t cluster)
{
	return &sv_run_cluster(run, cluster)->frequency.series;
}

/* Only while both are known: a run that starts recording it later has not run otherwise. */
static void find_frequency_divergence(const struct sv_comparison *comparison, uint32_t cluster,
				      struct sv_divergence *divergence)
{
	const struct sv_run *a = comparison->runs[SV_A], *b = comparison->runs[SV_B];
	const int64_t id = a->registry.clusters.items[cluster].id,
		      before_ns = divergence->kind == SV_DIVERGENCE_FREQUENCY
					  ? divergence->time_ns
					  : a->scope.window.to_ns;
	const uint32_t other = sv_idmap_find(&b->registry.cluster_ids, id);

	if (other == SV_NONE || !sv_chosen(&a->scope.clusters, cluster))
		return;

	const struct sv_series *of_a = frequency_of(a, cluster), *of_b = frequency_of(b, other);

	for (int64_t at_ns = start_of(a); at_ns < before_ns;
	     at_ns = sv_min(sv_series_next_change(of_a, at_ns),
			    sv_series_next_change(of_b, at_ns))) {
		if (!islessgreater(sv_series_at(of_a, at_ns), sv_series_at(of_b, at_ns)))
			continue;
		divergence->kind = SV_DIVERGENCE_FREQUENCY;
		divergence->time_ns = at_ns;
		sv_text_clear(&divergence->words);
		sv_text_format(&divergence->words,
			       "cluster %" PRId64 " runs at %s MHz in A, and at %s MHz in B", id,
			       sv_shortest_real(sv_series_at(of_a, at_ns)).text,
			       sv_shortest_real(sv_series_at(of_b, at_ns)).text);
		return;
	}
}

static void add_job_event(struct sv_text *text, const struct sv_run *run, uint32_t task,
			  int64_t time_ns)
{
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const size_t next = sv_stored_job_seek(stored, time_ns);
	const bool released =
		next < stored->jobs.count && sv_stored_job(stored, next).release_ns == time_ns;

	for (size_t i = sv_stored_job_seek(stored, time_ns + 1); i-- > 0;) {
		if (end_of(SV_COPIED(sv_stored_job(stored, i))) == time_ns) {
			sv_text_format(text, "%s a job%s",
				       sv_stored_job(stored, i).status == SV_JOB_FINISHED
					       ? "finishes"
					       : "drops",
				       released ? " and gets one" : "");
			return;
		}
	}
	sv_text_add(text, released ? "gets a job" : "neither gets nor ends one");
}

static void add_activity(struct sv_divergence *divergence, const struct sv_run *run,
			 enum sv_side side)
{
	struct sv_text *text = &divergence->words;
	const int64_t cpu = placement_at(run, divergence->tasks[side], divergence->time_ns).cpu;

	if (divergence->tasks[side] == SV_NONE)
		sv_text_add(text, "does not exist");
	else if (divergence->kind == SV_DIVERGENCE_JOB)
		add_job_event(text, run, divergence->tasks[side], divergence->time_ns);
	else if (cpu == SV_UNKNOWN)
		sv_text_add(text, "does not run");
	else
		sv_text_format(text, "runs on cpu %" PRId64, cpu);
	sv_text_format(text, " in %c%s", sv_side_letter(side),
		       divergence->time_ns >= run->registry.info.end_ns &&
				       divergence->kind == SV_DIVERGENCE_SLICE
			       ? ", which has ended"
			       : "");
}

static void add_task_words(const struct sv_comparison *comparison, struct sv_divergence *divergence)
{
	const enum sv_side named = divergence->tasks[SV_A] != SV_NONE ? SV_A : SV_B;

	sv_text_add(&divergence->words,
		    sv_run_label(comparison->runs[named], divergence->tasks[named]));
	for (enum sv_side side = SV_A; side < SV_SIDES; side++) {
		sv_text_add(&divergence->words, side == SV_A ? " " : ", and ");
		add_activity(divergence, comparison->runs[side], side);
	}
}

static bool shows_slices(const struct sv_run *run)
{
	return sv_run_schedules(run) && !run->registry.info.hides_running;
}

bool sv_find_divergence(const struct sv_comparison *comparison, struct sv_divergence *divergence)
{
	const struct sv_run *a = comparison->runs[SV_A], *b = comparison->runs[SV_B];
	const bool by_slices = shows_slices(a) && shows_slices(b),
		   by_jobs = a->metrics->totals.total_jobs > 0 &&
			     b->metrics->totals.total_jobs > 0 && !comparison->with_export;

	*divergence =
		(struct sv_divergence){ SV_DIVERGENCE_UNKNOWN,
					SV_UNKNOWN,
					{ SV_NONE, SV_NONE },
					.spans = { { SV_NONE, SV_NONE }, { SV_NONE, SV_NONE } } };
	if (!sv_run_schedules(a) && !sv_run_schedules(b))
		return sv_find_span_divergence(comparison->runs, divergence);
	if (!by_slices && !by_jobs)
		return true;
	divergence->kind = SV_DIVERGENCE_NEVER;
	if ((by_slices && find_task_divergence(comparison, SV_DIVERGENCE_SLICE, divergence)) ||
	    (by_jobs && find_task_divergence(comparison, SV_DIVERGENCE_JOB, divergence)))
		add_task_words(comparison, divergence);
	else
		for (uint32_t cluster = 0; cluster < a->registry.clusters.count; cluster++)
			find_frequency_divergence(comparison, cluster, divergence);
	return !divergence->words.failed;
}

void sv_describe_divergence(struct sv_text *text, const struct sv_comparison *comparison)
{
	const struct sv_divergence *divergence = &comparison->divergence;
	const char *subject = comparison->with_export ? "schedule and the export"
			      : sv_run_schedules(comparison->runs[SV_A]) ||
					      sv_run_schedules(comparison->runs[SV_B])
				      ? "schedules"
				      : "spans";

	if (divergence->kind == SV_DIVERGENCE_UNKNOWN)
		sv_text_add(
			text,
			"Where they part is unknown: neither slices, jobs nor spans can be set side by side.");
	else if (divergence->kind == SV_DIVERGENCE_NEVER)
		sv_text_format(text, "The %s %s.", subject,
			       comparison->with_export
				       ? "have the same slices, jobs, misses and counters"
				       : "are the same");
	else
		sv_text_format(text, "The %s part at %s: %s.", subject,
			       divergence->time_ns ? sv_exact_duration(divergence->time_ns).text
						   : "the start",
			       sv_text_string(&divergence->words));
}
