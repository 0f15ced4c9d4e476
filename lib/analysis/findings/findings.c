#include "analysis/findings/findings.h"

#include "analysis/causes/timer_wait.h"
#include "analysis/causes/words.h"
#include "analysis/findings/sentence.h"
#include "analysis/refresh.h"
#include "base/parallel.h"

#include <stdlib.h>

/* For SV_LEADING_FINDINGS. */
enum {
	LEADING_SYMPTOMS = 20,
	/* Each symptom takes a search of the store, so a trace of so many records has fewer. */
	MANY_RECORDS = 1000000,
	FEWEST_LEADING = 4,
	MOST_OCCURRENCES = 2000,
};

/* Findings are made on every core. */
enum {
	BLOCKS = 64,                 /* of symptoms */
	OCCURRENCES_A_CORE = 4096,   /* at the least */
	RECORDS_AN_OCCURRENCE = 256, /* searching the store for so many costs as much */
};

/* A finding that is yet to take its place among all. Its strings are the run's. */
struct draft {
	struct sv_finding finding;
	size_t summary; /* where that starts in the worker's text */
};

/* One worker's. */
struct work {
	struct sv_run *run, copy;
	enum sv_extent extent;
	bool failed;
	/* Of the block of symptoms in hand: */
	SV_ARRAY(struct draft) drafts;
	SV_ARRAY(struct sv_outlier_mark) marks;
	struct sv_text text;
	/* Of the symptom in hand: */
	const struct sv_symptom *symptom;
	const struct sv_candidates *candidates;
	struct sv_occurrences all;
	SV_ARRAY(struct sv_group) groups;
	struct sv_idmap group_of_culprit;
};

struct search {
	const struct sv_symptoms *symptoms;
	struct sv_findings *findings;
	struct sv_candidates *candidates; /* by symptom */
	struct work works[];
};

static bool add_draft(struct work *work, const struct sv_group *group)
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
	};
	const size_t summary = work->text.bytes.count;

	if (group->worst) {
		finding.worst = *group->worst;
		finding.diagnosis = sv_diagnose(work->run, &group->root);
		finding.info.time_ns = group->worst->job.release_ns;
		finding.info.cost_ns = group->worst->cost_ns;
	}
	finding.weight = sv_weight_of(symptom, finding.info.cost_ns);
	if (!sv_write_finding(&work->text, work->run, symptom, &work->all, group))
		return false;
	sv_text_add_bytes(&work->text, "", 1);
	return !work->text.failed && SV_APPEND(work->drafts, (struct draft){ finding, summary });
}

static bool add_to_group(struct work *work, const struct sv_occurrence *occurrence)
{
	const struct sv_job *job = &occurrence->job;
	struct sv_root root;

	if (!sv_find_root_of_occurrence(work->run, &work->all, occurrence, &root))
		return false;

	const int64_t key = (int64_t)root.share.cause << 32 |
			    (sv_culprit_is_name(&root.share) ? root.share.name : root.share.task);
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

		if (!SV_APPEND(work->marks, (struct sv_outlier_mark){ job->release_ns, job->task }))
			return false;
	}
	return true;
}

static bool add_groups(struct work *work, bool each)
{
	struct sv_group rest = { .count = work->symptom->count, .mixed = true };

	if (!sv_find_occurrences(work->run, work->symptom, work->candidates, !each, &work->all) ||
	    !add_marks(work))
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
		if (!add_draft(work, &work->groups.items[i]))
			return false;
	return rest.count <= 0 || add_draft(work, &rest);
}

static bool add_symptom(struct work *work, const struct sv_symptom *symptom,
			const struct sv_candidates *candidates)
{
	const struct sv_store *store = work->run->store;

	work->symptom = symptom;
	work->candidates = candidates;
	work->all.list.count = work->groups.count = 0;
	sv_idmap_free(&work->group_of_culprit);
	return add_groups(work, store && !store->forgets &&
					(work->extent == SV_ALL_FINDINGS ||
					 symptom->count <= MOST_OCCURRENCES));
}

static void make_block(void *self, size_t worker, size_t first, size_t end)
{
	struct search *search = self;
	struct work *work = &search->works[worker];

	work->drafts.count = work->marks.count = 0;
	sv_text_clear(&work->text);
	for (size_t i = first; i < end && !work->failed; i++)
		work->failed = !add_symptom(work, &search->symptoms->list.items[i],
					    &search->candidates[i]);
}

static bool take_block(void *self, size_t worker)
{
	struct search *search = self;
	const struct work *work = &search->works[worker];
	bool ok = !work->failed;

	for (size_t i = 0; ok && i < work->drafts.count; i++) {
		struct draft *draft = &work->drafts.items[i];

		draft->finding.info.summary = sv_text_string(&work->text) + draft->summary;
		ok = sv_keep_finding(search->findings, draft->finding);
	}
	for (size_t i = 0; ok && i < work->marks.count; i++)
		ok = SV_APPEND(search->findings->marks, work->marks.items[i]);
	return ok;
}

static void free_work(struct work *work)
{
	sv_run_end_sharing(&work->copy);
	free(work->drafts.items);
	free(work->marks.items);
	sv_text_free(&work->text);
	free(work->all.list.items);
	free(work->groups.items);
	sv_idmap_free(&work->group_of_culprit);
}

/* Of the first `count`. */
static bool add_symptoms(struct sv_findings *findings, struct sv_run *run,
			 const struct sv_symptoms *symptoms, size_t count)
{
	int64_t occurrences = 0;

	/* A count of lost events may be of any size. */
	for (size_t i = 0; run->store && i < count; i++)
		occurrences +=
			findings->extent == SV_ALL_FINDINGS
				? sv_min(symptoms->list.items[i].count, INT32_MAX)
				: (int64_t)sv_log_count(&run->store->log) / RECORDS_AN_OCCURRENCE;

	const size_t workers =
		sv_workers_for((size_t)sv_min((int64_t)count, occurrences / OCCURRENCES_A_CORE));
	struct search *search = calloc(1, sizeof(*search) + workers * sizeof(*search->works));

	if (!search)
		return false;
	*search = (struct search){ symptoms, findings,
				   sv_find_candidates(run, symptoms->list.items, count) };

	bool ok = search->candidates != NULL;

	for (size_t i = 0; ok && i < workers; i++) {
		struct work *work = &search->works[i];

		work->run = i ? &work->copy : run;
		work->extent = findings->extent;
		ok = !i || sv_run_share(&work->copy, run);
	}
	ok = ok && sv_run_in_parallel(&(struct sv_parallel_loop){
			   count, count / BLOCKS + 1, workers, search, make_block, take_block });
	for (size_t i = 0; i < workers; i++)
		free_work(&search->works[i]);
	sv_candidates_free(search->candidates, count);
	free(search);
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
	struct sv_findings *findings = calloc(1, sizeof(*findings));

	if (!findings)
		return NULL;
	findings->extent = extent;
	findings->symptoms_left_out = symptoms->list.count - count;
	if (add_symptoms(findings, run, symptoms, count) && sv_rank_findings(findings))
		return findings;
	sv_findings_free(findings);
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
