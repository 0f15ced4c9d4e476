#include "analysis/findings/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	MOST_FINDINGS_BACK = 20 /* in which a span's parent is looked for */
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
	for (size_t i = 0; i < findings->list.count && i < MOST_FINDINGS_BACK; i++) {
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

bool sv_keep_finding(struct sv_findings *findings, struct sv_finding finding)
{
	if (finding.info.kind == SV_FINDING_SLOW_SPAN && finding.diagnosis.remedy &&
	    repeats_a_parent(findings, &finding.worst))
		return true;
	finding.order = findings->list.count;
	return keep(findings, &finding.info.summary) && keep(findings, &finding.info.name) &&
	       keep(findings, &finding.diagnosis.culprit) && SV_APPEND(findings->list, finding);
}

static int compare_marks(const void *a, const void *b)
{
	return sv_compare(((const struct sv_outlier_mark *)a)->time_ns,
			  ((const struct sv_outlier_mark *)b)->time_ns);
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
bool sv_rank_findings(struct sv_findings *findings)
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

void sv_findings_free(struct sv_findings *findings)
{
	if (!findings)
		return;
	free(findings->list.items);
	free(findings->marks.items);
	sv_names_free(&findings->strings);
	free(findings);
}
