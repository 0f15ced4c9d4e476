#include "analysis/findings/findings.h"

#include "analysis/causes/timer_wait.h"
#include "analysis/causes/words.h"
#include "analysis/findings/sentence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For SV_LEADING_FINDINGS. */
enum {
	LEADING_SYMPTOMS = 20,
	/* Each symptom takes a search of the store, so a trace of so many records has fewer. */
	MANY_RECORDS = 1000000,
	FEWEST_LEADING = 4,
	MOST_OCCURRENCES = 2000,
};

struct work {
	struct sv_run *run;
	struct sv_findings *findings;
	struct sv_text text;
	/* Of the symptom in hand: */
	const struct sv_symptom *symptom;
	struct sv_occurrences all;
	SV_ARRAY(struct sv_group) groups;
	struct sv_idmap group_of_culprit;
};

const char *sv_finding_kind_name(enum sv_finding_kind kind)
{
	static const char *const names[] = {
		[SV_FINDING_MISS] = "miss",         [SV_FINDING_LATE] = "late",
		[SV_FINDING_LATENCY] = "latency",   [SV_FINDING_SLOW_SPAN] = "slow_span",
		[SV_FINDING_REJECTED] = "rejected", [SV_FINDING_LOST] = "lost",
		[SV_FINDING_STUCK] = "stuck"
	};

	return (unsigned)kind < SV_COUNT(names) ? names[kind] : "";
}

/* Replaces a string, unless it is NULL, with the findings' own copy. */
static bool keep(struct sv_findings *findings, const char **string)
{
	const uint32_t index =
		*string ? sv_names_add(&findings->strings, *string, strlen(*string)) : 0;

	if (*string && index != SV_NONE)
		*string = sv_names_text(&findings->strings, index);
	return index != SV_NONE;
}

/* Whether a span's delay is nearly all of that of a span around it, which has a finding already. */
static bool repeats_a_parent(const struct sv_findings *findings, const struct sv_occurrence *span)
{
	for (size_t i = 0; i < findings->list.count && i < LEADING_SYMPTOMS; i++) {
		const struct sv_finding *finding =
			&findings->list.items[findings->list.count - 1 - i];
		const struct sv_occurrence *other = &finding->worst;

		if (finding->info.kind == SV_FINDING_SLOW_SPAN && finding->diagnosis.remedy &&
		    other->span.track == span->span.track &&
		    other->job.release_ns <= span->job.release_ns &&
		    other->job.end_ns >= span->job.end_ns &&
		    span->cost_ns >= other->cost_ns - other->cost_ns / 10)
			return true;
	}
	return false;
}

static bool add_finding(struct work *work, const struct sv_group *group)
{
	const struct sv_symptom *symptom = work->symptom;
	const bool whole = group->count == symptom->count;
	struct sv_finding finding = {
		.info = { .kind = symptom->kind,
			  .task = symptom->task ? symptom->task->figures.id : SV_UNKNOWN,
			  .name = symptom->task    ? symptom->task->figures.name
				  : symptom->spans ? symptom->spans->name
						   : NULL,
			  .count = group->count,
			  .time_ns = whole ? symptom->time_ns : SV_UNKNOWN,
			  .cost_ns = whole ? symptom->cost_ns : SV_UNKNOWN },
		.typical = work->all.typical,

		.concern = symptom->concern,
		.order = work->findings->list.count,
	};

	if (symptom->spans && group->worst && repeats_a_parent(work->findings, group->worst))
		return true;
	if (group->worst) {
		finding.worst = *group->worst;
		finding.diagnosis = sv_diagnose(work->run, &group->root);
		finding.info.time_ns = group->worst->job.release_ns;
		finding.info.cost_ns = group->worst->cost_ns;
	}
	finding.weight = sv_weight_of(symptom, finding.info.cost_ns);
	sv_text_clear(&work->text);
	if (!sv_write_finding(&work->text, work->run, symptom, &work->all, group))
		return false;
	finding.info.summary = sv_text_string(&work->text);
	return keep(work->findings, &finding.info.summary) &&
	       keep(work->findings, &finding.info.name) &&
	       keep(work->findings, &finding.diagnosis.culprit) &&
	       SV_APPEND(work->findings->list, finding);
}

static bool add_to_group(struct work *work, const struct sv_occurrence *occurrence)
{
	const struct sv_job *job = &occurrence->job;
	struct sv_root root;

	if (!sv_find_root_of_occurrence(work->run, &work->all, occurrence, &root))
		return false;

	const int64_t key = (int64_t)root.share.cause << 32 |
			    (root.share.cause == SV_ROOT_INTERRUPT || sv_is_behind_span(&root.share)
				     ? root.share.name
				     : root.share.task);
	size_t index = sv_idmap_find(&work->group_of_culprit, key);

	if (index >= work->groups.count) {
		index = work->groups.count;
		if (!sv_idmap_put(&work->group_of_culprit, key, (uint32_t)index) ||
		    !SV_EXTEND(work->groups, index + 1))
			return false;
	}

	struct sv_group *group = &work->groups.items[index];

	group->count++;
	group->dropped += job->status == SV_JOB_ABORTED;
	if (job->task != SV_NONE && job->start_ns != SV_UNKNOWN &&
	    root.share.longest.to_ns <= job->start_ns) {
		group->late_starts++;
		group->start_delay_ns =
			sv_max(group->start_delay_ns, job->start_ns - job->release_ns);
	}
	if (!group->worst || occurrence->cost_ns > group->worst->cost_ns) {
		group->worst = occurrence;
		group->root = root;
	}
	return true;
}

/* Where only part of the trace is stored, the worst occurrence there may not be the worst of all.
 */
static bool has_worst(const struct work *work)
{
	const struct sv_symptom *symptom = work->symptom;
	const struct sv_occurrence *worst = work->all.list.items;

	return work->all.list.count &&
	       (symptom->length_ns != SV_UNKNOWN
			? worst->job.end_ns - worst->job.release_ns >= symptom->length_ns
			: worst->cost_ns >= symptom->cost_ns);
}

static bool add_marks(struct work *work)
{
	for (size_t i = 0; work->symptom->kind != SV_FINDING_MISS && i < work->all.list.count;
	     i++) {
		const struct sv_job *job = &work->all.list.items[i].job;

		if (!SV_APPEND(work->findings->marks,
			       (struct sv_outlier_mark){ job->release_ns, job->task }))
			return false;
	}
	return true;
}

static int compare_marks(const void *a, const void *b)
{
	return sv_compare(((const struct sv_outlier_mark *)a)->time_ns,
			  ((const struct sv_outlier_mark *)b)->time_ns);
}

static bool add_groups(struct work *work, bool each)
{
	struct sv_group rest = { .count = work->symptom->count, .mixed = true };

	if (!sv_find_occurrences(work->run, work->symptom, !each, &work->all) || !add_marks(work))
		return false;
	if (!each && has_worst(work)) {
		rest.worst = work->all.list.items;
		if (!sv_find_root_of_occurrence(work->run, &work->all, rest.worst, &rest.root))
			return false;
	}
	for (size_t i = 0; each && i < work->all.list.count; i++, rest.count--)
		if (!add_to_group(work, &work->all.list.items[i]))
			return false;
	for (size_t i = 0; i < work->groups.count; i++)
		if (!add_finding(work, &work->groups.items[i]))
			return false;
	return rest.count <= 0 || add_finding(work, &rest);
}

static bool add_symptom(struct work *work, const struct sv_symptom *symptom)
{
	const struct sv_store *store = work->run->store;

	work->symptom = symptom;
	work->all.list.count = work->groups.count = 0;
	sv_idmap_free(&work->group_of_culprit);
	return add_groups(work, store && !store->forgets &&
					(work->findings->extent == SV_ALL_FINDINGS ||
					 symptom->count <= MOST_OCCURRENCES));
}

static int compare_findings(const void *left, const void *right)
{
	const struct sv_finding *a = left, *b = right;

	if (a->concern != b->concern)
		return sv_compare(a->concern, b->concern);
	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return sv_compare((int64_t)a->order, (int64_t)b->order);
}

static bool is_own_doing(const struct sv_finding *finding)
{
	return finding->diagnosis.remedy && finding->diagnosis.culprit_task == finding->info.task;
}

/* A victim goes just above a task of the same concern whose overruns held it up. */
static bool rank(struct sv_findings *findings)
{
	struct sv_finding *const list = findings->list.items;
	struct sv_idmap first_of_task = { 0 };
	bool ok = true;

	SV_SORT(findings->list, compare_findings);
	SV_SORT(findings->marks, compare_marks);
	for (uint32_t i = 0; ok && i < findings->list.count; i++) {
		const uint32_t above =
			list[i].diagnosis.remedy && list[i].diagnosis.culprit_task != SV_UNKNOWN
				? sv_idmap_find(&first_of_task, list[i].diagnosis.culprit_task)
				: SV_NONE;

		list[i].order = i;
		if (is_own_doing(&list[i]))
			ok = above != SV_NONE || sv_idmap_put(&first_of_task, list[i].info.task, i);
		else if (above != SV_NONE && list[above].concern == list[i].concern)
			list[i].weight = nextafter(list[above].weight, INFINITY);
	}
	sv_idmap_free(&first_of_task);
	SV_SORT(findings->list, compare_findings);
	for (size_t i = 0; i < findings->list.count; i++)
		list[i].info.diagnosis = list[i].diagnosis.remedy ? &list[i].diagnosis : NULL;
	return ok;
}

struct sv_findings *sv_explain_symptoms(struct sv_run *run, const struct sv_symptoms *symptoms,
					enum sv_extent extent)
{
	const size_t count = extent == SV_ALL_FINDINGS
				     ? symptoms->list.count
				     : (size_t)sv_min((int64_t)symptoms->list.count,
						      run->registry.info.records < MANY_RECORDS
							      ? LEADING_SYMPTOMS
							      : FEWEST_LEADING);
	struct work work = { .run = run, .findings = calloc(1, sizeof(*work.findings)) };
	bool ok = work.findings != NULL;

	if (ok) {
		work.findings->extent = extent;
		work.findings->symptoms_left_out = symptoms->list.count - count;
	}
	for (size_t i = 0; ok && i < count; i++)
		ok = add_symptom(&work, &symptoms->list.items[i]);
	sv_text_free(&work.text);
	free(work.all.list.items);
	free(work.groups.items);
	sv_idmap_free(&work.group_of_culprit);
	if (ok && rank(work.findings))
		return work.findings;
	sv_findings_free(work.findings);
	return NULL;
}

const struct sv_findings *sv_run_findings(struct sv_run *run, enum sv_extent extent)
{
	struct sv_symptoms symptoms = { 0 };

	if (!run->findings[extent] && sv_find_symptoms(run, &symptoms))
		run->findings[extent] = sv_explain_symptoms(run, &symptoms, extent);
	free(symptoms.list.items);
	return run->findings[extent];
}

void sv_findings_free(struct sv_findings *findings)
{
	if (!findings)
		return;
	free(findings->list.items);
	free(findings->marks.items);
	sv_names_free(&findings->strings);
	free(findings);
}
