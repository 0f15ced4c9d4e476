#include "analysis/explain/span_growth.h"

#include "analysis/metrics/stats.h"
#include "analysis/spans/children.h"
#include "analysis/spans/jobs.h"
#include "analysis/spans/stages.h"

#include <stdlib.h>

enum {
	NAMED_IN_SUMMARY = 2,
	NAMED_IN_DETAIL = 5,
};

static int64_t length_of(const struct sv_job *job)
{
	return job->end_ns - job->release_ns;
}

static bool overran(const struct sv_job *job, const struct sv_job *typical)
{
	return typical && (double)length_of(job) > SV_USUAL_VARIATION * (double)length_of(typical);
}

bool sv_find_span_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause,
			int64_t *median_ns)
{
	const struct sv_job *typical;

	if (!sv_find_typical_span_job(run, job->task, &typical))
		return false;
	*cause = overran(job, typical)            ? SV_CAUSE_OVERRUN
		 : job->status == SV_JOB_FINISHED ? SV_CAUSE_OWN_WORK
						  : SV_CAUSE_UNKNOWN;
	*median_ns = typical ? length_of(typical) : SV_UNKNOWN;
	return true;
}

static int compare_growth(const void *a, const void *b)
{
	const int order = sv_compare(sv_growth_ns(b), sv_growth_ns(a));

	return order ? order
		     : sv_compare(((const struct sv_child *)a)->name,
				  ((const struct sv_child *)b)->name);
}

static const char *name_of(const struct sv_run *run, const struct sv_child *child)
{
	return child->name == SV_NONE ? "its own time"
				      : sv_names_text(&run->track_store.names, child->name);
}

static void add_leaders(struct sv_text *text, const struct sv_run *run,
			const struct sv_children *children, bool compared, const char *before)
{
	const struct sv_child *list = children->list.items;

	/* A span without children has only its own time, which is no news. */
	for (size_t i = 0;
	     children->list.count > 1 && i < NAMED_IN_SUMMARY && sv_growth_ns(&list[i]) > 0 &&
	     sv_growth_ns(&list[i]) >= sv_growth_ns(&list[0]) / 4;
	     i++)
		sv_text_format(text, "%s%s %s %s", i ? ", and " : before, name_of(run, &list[i]),
			       !compared                        ? "took"
			       : list[i].calls[SV_TYPICAL_SPAN] ? "grew by"
								: "is new, and took",
			       sv_duration(sv_growth_ns(&list[i])).text);
}

static void add_details(struct sv_text *text, const struct sv_run *run,
			const struct sv_children *children, bool compared)
{
	for (size_t i = 0; children->list.count > 1 && i < children->list.count &&
			   i < NAMED_IN_DETAIL && sv_growth_ns(&children->list.items[i]) > 0;
	     i++) {
		const struct sv_child *child = &children->list.items[i];

		sv_text_format(text, "%s%s %s", i ? "; " : "", name_of(run, child),
			       sv_duration(child->time_ns[SV_LATE_SPAN]).text);
		if (child->calls[SV_LATE_SPAN] > 1)
			sv_text_format(text, " in %s calls",
				       sv_count(child->calls[SV_LATE_SPAN]).text);
		if (compared)
			sv_text_format(text, ", against %s",
				       sv_duration(child->time_ns[SV_TYPICAL_SPAN]).text);
		if (compared && child->calls[SV_TYPICAL_SPAN] &&
		    child->calls[SV_TYPICAL_SPAN] != child->calls[SV_LATE_SPAN])
			sv_text_format(text, " in %s",
				       sv_count(child->calls[SV_TYPICAL_SPAN]).text);
	}
	if (text->bytes.count)
		sv_text_add(text, ".");
}

/* Before they are sorted, a chain's children are in the order of its stages. */
static void add_stage_times(struct sv_text *text, const struct sv_run *run,
			    const struct sv_children *children)
{
	for (size_t i = 0; i < children->list.count; i++)
		sv_text_format(text, "%s%s %s%s", i ? ", " : " (",
			       name_of(run, &children->list.items[i]),
			       sv_duration(children->list.items[i].time_ns[SV_LATE_SPAN]).text,
			       i + 1 < children->list.count ? "" : ")");
}

static void add_opening(struct sv_text *text, const struct sv_run *run, const struct sv_job *job,
			const struct sv_job *typical, const struct sv_children *children)
{
	const struct sv_figure length = sv_duration(length_of(job));

	if (job->status != SV_JOB_FINISHED)
		sv_text_format(text, "It was still open after %s, when the trace ended",
			       length.text);
	else
		sv_text_format(text, "It took %s", length.text);
	if (sv_next_stage(run, *sv_span_of_job(run, job), NULL))
		add_stage_times(text, run, children);
	if (overran(job, typical))
		sv_text_format(text, ", against %s for a typical one",
			       sv_duration(length_of(typical)).text);
	else if (job->status == SV_JOB_FINISHED)
		sv_text_add(text, sv_run_task(run, job->task)->jobs.count > 1
					  ? ", no more than is usual for it"
					  : ", and is the only one of its name");
}

bool sv_write_span_growth(struct sv_run *run, const struct sv_job *job, struct sv_text *summary,
			  struct sv_text *details)
{
	const struct sv_job *typical;
	struct sv_children children = { 0 };
	bool ok = sv_find_typical_span_job(run, job->task, &typical) &&
		  sv_add_children(run, *sv_span_of_job(run, job), SV_LATE_SPAN, &children);
	const bool compared = ok && children.list.count && overran(job, typical);

	ok = ok && (!compared || sv_add_children(run, *sv_span_of_job(run, typical),
						 SV_TYPICAL_SPAN, &children));
	if (ok) {
		add_opening(summary, run, job, typical, &children);
		SV_SORT(children.list, compare_growth);
		add_leaders(summary, run, &children, compared, ": ");
		add_details(details, run, &children, compared);
	}
	sv_children_free(&children);
	return ok && !summary->failed && !details->failed;
}

bool sv_add_grown_children(struct sv_text *text, const struct sv_run *run, struct sv_span_ref span,
			   struct sv_span_ref typical, const char *before)
{
	struct sv_children children = { 0 };
	const bool ok = sv_add_children(run, span, SV_LATE_SPAN, &children) &&
			sv_add_children(run, typical, SV_TYPICAL_SPAN, &children);

	SV_SORT(children.list, compare_growth);
	if (ok)
		add_leaders(text, run, &children, true, before);
	sv_children_free(&children);
	return ok;
}
