#include "analysis/parting.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A task's processor from some time on: its id or SV_UNKNOWN, and when that may next change. */
struct stay {
	int64_t cpu, until_ns;
};

static struct stay stay_at(const struct sv_run *run, uint32_t task, int64_t time_ns)
{
	const struct sv_lane *lane = task == SV_NONE ? NULL : &sv_run_task(run, task)->lane;
	const size_t index = lane ? sv_lane_seek(lane, time_ns) : 0;

	if (!lane || index == lane->slices.count)
		return (struct stay){ SV_UNKNOWN, INT64_MAX };

	const struct sv_lane_slice *slice = &lane->slices.items[index];

	if (slice->start_ns > time_ns)
		return (struct stay){ SV_UNKNOWN, slice->start_ns };
	return (struct stay){ sv_chosen(&run->scope.cpus, slice->who)
				      ? run->roster.processors.items[slice->who].id
				      : SV_UNKNOWN,
			      slice->stop_ns };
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
		const struct stay a = stay_at(comparison->runs[SV_A], tasks[SV_A], at_ns),
				  b = stay_at(comparison->runs[SV_B], tasks[SV_B], at_ns);

		if (a.cpu != b.cpu)
			break;
		at_ns = sv_min(a.until_ns, b.until_ns);
	}
	return at_ns;
}

static const struct sv_job *job_from(const struct sv_run *run, uint32_t task, size_t later)
{
	const struct sv_stored_task *stored = task == SV_NONE ? NULL : sv_run_task(run, task);
	const size_t index = stored ? sv_stored_job_seek(stored, start_of(run)) + later : 0;

	return stored && index < stored->jobs.count ? &stored->jobs.items[index] : NULL;
}

static int64_t end_of(const struct sv_job *job)
{
	return job->status == SV_JOB_PENDING ? INT64_MAX : job->end_ns;
}

static int64_t first_job_difference(const struct sv_comparison *comparison, const uint32_t *tasks,
				    int64_t before_ns)
{
	for (size_t i = 0;; i++) {
		const struct sv_job *a = job_from(comparison->runs[SV_A], tasks[SV_A], i),
				    *b = job_from(comparison->runs[SV_B], tasks[SV_B], i);
		const int64_t release_ns =
			sv_min(a ? a->release_ns : INT64_MAX, b ? b->release_ns : INT64_MAX);

		if (release_ns >= before_ns || !a || !b || a->release_ns != b->release_ns)
			return sv_min(before_ns, release_ns);
		if (end_of(a) != end_of(b) || a->status != b->status)
			before_ns = sv_min(before_ns, sv_min(end_of(a), end_of(b)));
	}
}

static bool part_by_tasks(const struct sv_comparison *comparison, enum sv_parting_kind kind,
			  struct sv_parting *parting)
{
	int64_t first_ns = comparison->runs[SV_A]->scope.window.to_ns;

	for (size_t i = 0; i < comparison->tasks.count; i++) {
		const struct sv_task_row *const *rows = comparison->tasks.items[i].rows;
		const uint32_t tasks[SV_SIDES] = { rows[SV_A] ? rows[SV_A]->index : SV_NONE,
						   rows[SV_B] ? rows[SV_B]->index : SV_NONE };
		const int64_t time_ns =
			(kind == SV_PARTING_SLICE ? first_slice_difference : first_job_difference)(
				comparison, tasks, first_ns);

		if (time_ns < first_ns) {
			first_ns = parting->time_ns = time_ns;
			parting->kind = kind;
			memcpy(parting->tasks, tasks, sizeof(tasks));
		}
	}
	return parting->kind == kind;
}

struct listed_span {
	int64_t start_ns, stop_ns;
	const char *name;
	struct sv_span_ref ref;
};

struct listed_spans {
	SV_ARRAY(struct listed_span) list;
};

static int compare_listed(const void *left, const void *right)
{
	const struct listed_span *a = left, *b = right;
	const int by_name = a->start_ns == b->start_ns ? strcmp(a->name, b->name) : 0;

	if (a->start_ns != b->start_ns)
		return sv_compare(a->start_ns, b->start_ns);
	return by_name ? by_name : sv_compare(a->stop_ns, b->stop_ns);
}

/* Whatever their threads, whose ids change from run to run. */
static bool list_spans(const struct sv_run *run, struct listed_spans *spans)
{
	for (uint32_t index = 0; index < run->book.tracks.count; index++) {
		const struct sv_track *track = &run->book.tracks.items[index];

		for (uint32_t i = 0;
		     sv_family_of(track) < SV_FAMILY_CHAINS && i < track->spans.count; i++) {
			const struct sv_span *span = &track->spans.items[i];
			const struct listed_span listed = {
				span->start_ns,
				span->stop_ns == SV_UNKNOWN ? INT64_MAX : span->stop_ns,
				sv_names_text(&run->book.names, span->name),
				{ index, i }
			};

			if (sv_range_holds(run->scope.window, span->start_ns) &&
			    sv_run_selects_span(run, index, span) &&
			    !SV_APPEND(spans->list, listed))
				return false;
		}
	}
	SV_SORT(spans->list, compare_listed);
	return true;
}

static void part_at_span(struct sv_parting *parting, int64_t time_ns, const struct listed_span *a,
			 const struct listed_span *b)
{
	const struct sv_span_ref none = { SV_NONE, SV_NONE };

	if (parting->kind == SV_PARTING_SPAN && parting->time_ns <= time_ns)
		return;
	parting->kind = SV_PARTING_SPAN;
	parting->time_ns = time_ns;
	parting->spans[SV_A] = a ? a->ref : none;
	parting->spans[SV_B] = b ? b->ref : none;
}

static void walk_spans(const struct listed_spans *spans, struct sv_parting *parting)
{
	for (size_t i = 0; i < spans[SV_A].list.count || i < spans[SV_B].list.count; i++) {
		const struct listed_span *a = i < spans[SV_A].list.count
						      ? &spans[SV_A].list.items[i]
						      : NULL,
					 *b = i < spans[SV_B].list.count
						      ? &spans[SV_B].list.items[i]
						      : NULL;

		if (a && b && a->start_ns == b->start_ns && strcmp(a->name, b->name) == 0) {
			if (a->stop_ns != b->stop_ns)
				part_at_span(parting, sv_min(a->stop_ns, b->stop_ns), a, b);
			continue;
		}
		if (a && (!b || compare_listed(a, b) < 0))
			part_at_span(parting, a->start_ns, a, NULL);
		else if (b)
			part_at_span(parting, b->start_ns, NULL, b);
		return;
	}
}

static bool part_by_spans(const struct sv_comparison *comparison, struct sv_parting *parting)
{
	struct listed_spans spans[SV_SIDES] = { 0 };
	const bool sound = list_spans(comparison->runs[SV_A], &spans[SV_A]) &&
			   list_spans(comparison->runs[SV_B], &spans[SV_B]);

	if (sound && (spans[SV_A].list.count || spans[SV_B].list.count)) {
		parting->kind = SV_PARTING_NEVER;
		walk_spans(spans, parting);
	}
	free(spans[SV_A].list.items);
	free(spans[SV_B].list.items);
	return sound;
}

static bool shows_slices(const struct sv_run *run)
{
	return sv_run_schedules(run) && !run->roster.facts.hides_running;
}

bool sv_find_parting(const struct sv_comparison *comparison, struct sv_parting *parting)
{
	const struct sv_run *a = comparison->runs[SV_A], *b = comparison->runs[SV_B];
	const bool by_slices = shows_slices(a) && shows_slices(b),
		   by_jobs = a->metrics->totals.total_jobs && b->metrics->totals.total_jobs;

	*parting = (struct sv_parting){ SV_PARTING_UNKNOWN,
					SV_UNKNOWN,
					{ SV_NONE, SV_NONE },
					.spans = { { SV_NONE, SV_NONE }, { SV_NONE, SV_NONE } } };
	if (!sv_run_schedules(a) && !sv_run_schedules(b))
		return part_by_spans(comparison, parting);
	if (by_slices || by_jobs)
		parting->kind = SV_PARTING_NEVER;
	if (!(by_slices && part_by_tasks(comparison, SV_PARTING_SLICE, parting)) && by_jobs)
		part_by_tasks(comparison, SV_PARTING_JOB, parting);
	return true;
}

static void add_job_event(struct sv_text *text, const struct sv_run *run, uint32_t task,
			  int64_t time_ns)
{
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const size_t next = sv_stored_job_seek(stored, time_ns);
	const bool released =
		next < stored->jobs.count && stored->jobs.items[next].release_ns == time_ns;

	for (size_t i = sv_stored_job_seek(stored, time_ns + 1); i-- > 0;) {
		if (end_of(&stored->jobs.items[i]) == time_ns) {
			sv_text_format(text, "%s a job%s",
				       stored->jobs.items[i].status == SV_JOB_FINISHED ? "finishes"
										       : "drops",
				       released ? " and gets one" : "");
			return;
		}
	}
	sv_text_add(text, released ? "gets a job" : "neither gets nor ends one");
}

static void add_doing(struct sv_text *text, const struct sv_comparison *comparison,
		      enum sv_side side)
{
	const struct sv_parting *parting = &comparison->parting;
	const struct sv_run *run = comparison->runs[side];
	const struct sv_span_ref ref = parting->spans[side];
	const int64_t cpu = stay_at(run, parting->tasks[side], parting->time_ns).cpu;

	if (parting->kind == SV_PARTING_SPAN)
		sv_text_add(text, ref.track == SV_NONE ? "does not start"
				  : parting->spans[sv_other_side(side)].track == SV_NONE ? "starts"
				  : sv_book_span(&run->book, ref)->stop_ns == parting->time_ns
					  ? "ends"
					  : "goes on");
	else if (parting->tasks[side] == SV_NONE)
		sv_text_add(text, "does not exist");
	else if (parting->kind == SV_PARTING_JOB)
		add_job_event(text, run, parting->tasks[side], parting->time_ns);
	else if (cpu == SV_UNKNOWN)
		sv_text_add(text, "does not run");
	else
		sv_text_format(text, "runs on cpu %" PRId64, cpu);
	sv_text_format(text, " in %c%s", sv_side_letter(side),
		       parting->time_ns >= run->roster.facts.end_ns &&
				       parting->kind == SV_PARTING_SLICE
			       ? ", which has ended"
			       : "");
}

void sv_describe_parting(struct sv_text *text, const struct sv_comparison *comparison)
{
	const struct sv_parting *parting = &comparison->parting;
	const bool of_spans = !sv_run_schedules(comparison->runs[SV_A]) &&
			      !sv_run_schedules(comparison->runs[SV_B]);
	const char *subject = of_spans ? "spans" : "schedules";

	if (parting->kind == SV_PARTING_UNKNOWN) {
		sv_text_add(
			text,
			"Where they part is unknown: neither slices, jobs nor spans can be set side by side.");
		return;
	}
	if (parting->kind == SV_PARTING_NEVER) {
		sv_text_format(text, "The %s are the same.", subject);
		return;
	}

	const enum sv_side named =
		(of_spans ? parting->spans[SV_A].track : parting->tasks[SV_A]) != SV_NONE ? SV_A
											  : SV_B;
	const struct sv_run *run = comparison->runs[named];

	sv_text_format(
		text, "The %s part at %s: %s ", subject,
		parting->time_ns ? sv_exact_duration(parting->time_ns).text : "the start",
		of_spans ? sv_names_text(&run->book.names,
					 sv_book_span(&run->book, parting->spans[named])->name)
			 : sv_run_label(run, parting->tasks[named]));
	add_doing(text, comparison, SV_A);
	sv_text_add(text, ", and ");
	add_doing(text, comparison, SV_B);
	sv_text_add(text, ".");
}
