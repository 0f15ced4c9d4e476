#include "analysis/explain/span_growth.h"

#include "analysis/causes/timer_wait.h"
#include "analysis/explain/words.h"
#include "analysis/metrics/stats.h"
#include "analysis/spans/children.h"
#include "analysis/spans/jobs.h"
#include "analysis/spans/stages.h"

#include <ctype.h>
#include <inttypes.h>

enum {
	NAMED_IN_SUMMARY = 2,
	NAMED_IN_DETAIL = 5,
	NAMED_IN_STAGE = 3,
	SMALL_PART = 20,
};

static int64_t length_of(const struct sv_job *job)
{
	return job->end_ns - job->release_ns;
}

static bool overran(const struct sv_job *job, const struct sv_job *typical)
{
	return typical && (double)length_of(job) > SV_USUAL_VARIATION * (double)length_of(typical);
}

static enum sv_cause cause_of_timer_wait(const struct sv_run *run, const struct sv_job *job,
					 const struct sv_share *wait)
{
	const struct sv_span_ref whole = *sv_span_of_job(run, job);
	struct sv_stage_walk stages = sv_walk_stages(run, whole);
	const struct sv_thread_stretch stretch =
		sv_stretch_of_stage(run, whole, sv_next_stage(&stages));

	if (sv_is_behind_span(wait))
		return wait->name == sv_track_store_span(&run->track_store, whole).name
			       ? SV_CAUSE_BACKLOG
			       : SV_CAUSE_INTERFERENCE;
	if (stretch.task == SV_NONE)
		return SV_CAUSE_UNKNOWN;

	const struct sv_job parts = sv_job_of_thread_stretch(run, stretch);

	return parts.blocked_ns > sv_job_waiting_ns(&parts) ? SV_CAUSE_BLOCKED
							    : SV_CAUSE_INTERFERENCE;
}

bool sv_find_span_cause(struct sv_run *run, const struct sv_job *job, enum sv_cause *cause,
			int64_t *median_ns)
{
	const struct sv_job *typical;
	struct sv_share wait;

	if (!sv_find_typical_span_job(run, job->task, &typical))
		return false;
	*cause = overran(job, typical)            ? SV_CAUSE_OVERRUN
		 : job->status == SV_JOB_FINISHED ? SV_CAUSE_OWN_WORK
						  : SV_CAUSE_UNKNOWN;
	if (sv_share_of_timer_wait(run, job, sv_typical_span(run, job, typical), &wait))
		*cause = cause_of_timer_wait(run, job, &wait);
	*median_ns = typical ? length_of(typical) : SV_UNKNOWN;
	return true;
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

static void add_own_length(struct sv_text *text, const struct sv_job *job)
{
	sv_text_format(text,
		       job->status == SV_JOB_FINISHED
			       ? "It took %s"
			       : "It was still open after %s, when the trace ended",
		       sv_duration(length_of(job)).text);
}

static bool add_typical_length(struct sv_text *text, const struct sv_job *job,
			       const struct sv_job *typical)
{
	if (overran(job, typical))
		sv_text_format(text, ", against %s for a typical one",
			       sv_duration(length_of(typical)).text);
	return overran(job, typical);
}

static void add_opening(struct sv_text *text, const struct sv_run *run, const struct sv_job *job,
			const struct sv_job *typical, const struct sv_children *children)
{
	struct sv_stage_walk stages = sv_walk_stages(run, *sv_span_of_job(run, job));

	add_own_length(text, job);
	if (sv_next_stage(&stages))
		add_stage_times(text, run, children);
	if (!add_typical_length(text, job, typical) && job->status == SV_JOB_FINISHED)
		sv_text_add(text, sv_run_task(run, job->task)->jobs.count > 1
					  ? ", no more than is usual for it"
					  : ", and is the only one of its name");
}

/* The spans that grew within a stage: the first as a clause, or a few as a sentence. */
static bool add_spans_within(struct sv_text *text, const struct sv_run *run,
			     struct sv_span_ref whole, const struct sv_span *stage,
			     const struct sv_span_ref *typical, bool briefly)
{
	const struct sv_span *peer = sv_same_stage(run, typical, stage, SV_LOCAL(sv_span));
	const int64_t least_ns =
		(sv_span_end(stage, run->registry.info.end_ns) - stage->start_ns) / SMALL_PART;
	struct sv_children spans = { 0 };
	const bool ok = sv_add_self_times(run, stage, SV_LATE_SPAN, &spans) &&
			sv_add_self_times(run, peer, SV_TYPICAL_SPAN, &spans);

	/* A timer's callback is a span with its job's own name, which would say nothing more. */
	if (spans.list.count == 1 &&
	    spans.list.items->name == sv_track_store_span(&run->track_store, whole).name)
		spans.list.count = 0;
	sv_sort_by_growth(&spans);
	for (size_t i = 0; i < spans.list.count && i < (briefly ? 1 : NAMED_IN_STAGE) &&
			   sv_growth_ns(&spans.list.items[i]) > least_ns;
	     i++) {
		const struct sv_child *span = &spans.list.items[i];

		if (briefly)
			sv_text_format(text, ", of which %s in %s",
				       sv_duration(sv_growth_ns(span)).text, name_of(run, span));
		else
			sv_text_format(text, "%s%s %s",
				       i ? ", " : " Self times: ", name_of(run, span),
				       sv_duration(span->time_ns[SV_LATE_SPAN]).text);
		if (!briefly && span->time_ns[SV_TYPICAL_SPAN])
			sv_text_format(text, " (usually %s)",
				       sv_duration(span->time_ns[SV_TYPICAL_SPAN]).text);
	}
	if (!briefly && spans.list.count && sv_growth_ns(spans.list.items) > least_ns)
		sv_text_add(text, ".");
	sv_children_free(&spans);
	return ok;
}

static void add_job_ahead(struct sv_text *text, const struct sv_job *job,
			  const struct sv_job *first)
{
	sv_text_format(text, "behind %s%" PRIu32 "%s",
		       first->number + 1 == job->number ? "job " : "a backlog from job ",
		       first->number,
		       job->number - first->number == SV_LONGEST_BACKLOG ? " or earlier" : "");
}

bool sv_add_grown_stage(struct sv_text *text, struct sv_run *run, const struct sv_job *job)
{
	const struct sv_job *model;

	if (!sv_find_typical_span_job(run, job->task, &model))
		return false;

	const struct sv_span_ref *typical = sv_typical_span(run, job, model);
	const struct sv_job *first = sv_first_job_ahead(run, job, typical, SV_LOCAL(sv_job));
	const struct sv_span *stage =
		sv_grown_stage(run, *sv_span_of_job(run, first), typical, SV_LOCAL(sv_span));

	if (!stage) {
		sv_text_add(text, "the trace does not show its stages");
		return true;
	}

	const struct sv_span *peer = sv_same_stage(run, typical, stage, SV_LOCAL(sv_span));
	const int64_t length_ns = sv_span_end(stage, run->registry.info.end_ns) - stage->start_ns,
		      usual_ns = peer ? peer->stop_ns - peer->start_ns : 0;
	const bool grew = peer && length_ns > usual_ns;

	if (first != job) {
		if (job->start_ns == SV_UNKNOWN)
			sv_text_add(text, "it was ");
		else
			sv_text_format(text, "it started %s late ",
				       sv_duration(job->start_ns - job->release_ns).text);
		add_job_ahead(text, job, first);
		sv_text_add(text, ", in which ");
	}
	sv_text_format(text, "%s %s %s", sv_names_text(&run->track_store.names, stage->name),
		       grew ? "grew by" : "took",
		       sv_duration(length_ns - (grew ? usual_ns : 0)).text);
	return add_spans_within(text, run, *sv_span_of_job(run, job), stage, typical, true);
}

static bool add_stage(struct sv_text *text, const struct sv_run *run, struct sv_span_ref whole,
		      const struct sv_span *stage, const struct sv_span_ref *typical)
{
	const struct sv_thread_stretch stretch = sv_stretch_of_stage(run, whole, stage);
	const struct sv_span *peer = sv_same_stage(run, typical, stage, SV_LOCAL(sv_span));
	const char *const name = sv_names_text(&run->track_store.names, stage->name);

	sv_begin_sentence(text);
	sv_text_format(text, "%c%s took %s", *name ? toupper((unsigned char)*name) : '-',
		       name + (*name != '\0'), sv_duration(sv_range_length(stretch.range)).text);
	if (peer)
		sv_text_format(text, " (usually %s)",
			       sv_duration(peer->stop_ns - peer->start_ns).text);
	if (stretch.task != SV_NONE) {
		sv_text_add(text, ": ");
		if (!sv_add_thread_time(text, run, stretch.task, stretch.range))
			return false;
	}
	sv_text_add(text, ".");
	return add_spans_within(text, run, whole, stage, typical, false);
}

/* Of a job that the trace records. A stage that was a small part of it is left out. */
static bool write_stages(struct sv_run *run, const struct sv_job *job, const struct sv_job *model,
			 struct sv_text *summary, struct sv_text *details)
{
	const struct sv_span_ref whole = *sv_span_of_job(run, job),
				 *typical = sv_typical_span(run, job, model);
	const uint32_t remark = sv_timing_of_span(run, whole)->remark;
	bool ok = true;

	add_own_length(summary, job);
	add_typical_length(summary, job, model);
	sv_text_add(summary, ": ");
	for (struct sv_stage_walk walk = sv_walk_stages(run, whole); ok && sv_next_stage(&walk);)
		ok = sv_span_end(&walk.stage, job->end_ns) - walk.stage.start_ns <
			     length_of(job) / SMALL_PART ||
		     add_stage(details, run, whole, &walk.stage, typical);
	if (remark != SV_NONE) {
		sv_begin_sentence(details);
		sv_text_add(details, sv_names_text(&run->track_store.names, remark));
	}
	return ok && sv_add_grown_stage(summary, run, job);
}

static bool write_children(struct sv_run *run, const struct sv_job *job,
			   const struct sv_job *typical, struct sv_text *summary,
			   struct sv_text *details)
{
	struct sv_children children = { 0 };
	bool ok = sv_add_children(run, *sv_span_of_job(run, job), SV_LATE_SPAN, &children);
	const bool compared = ok && children.list.count && overran(job, typical);

	ok = ok && (!compared || sv_add_children(run, *sv_span_of_job(run, typical),
						 SV_TYPICAL_SPAN, &children));
	if (ok) {
		add_opening(summary, run, job, typical, &children);
		sv_sort_by_growth(&children);
		add_leaders(summary, run, &children, compared, ": ");
		add_details(details, run, &children, compared);
	}

	const struct sv_span_ref *usual = sv_typical_span(run, job, typical);
	const struct sv_job *first = sv_first_job_ahead(run, job, usual, SV_LOCAL(sv_job));

	if (first != job) {
		sv_text_format(summary, "; in %s it was ",
			       sv_names_text(&run->track_store.names,
					     sv_grown_stage(run, *sv_span_of_job(run, job), usual,
							    SV_LOCAL(sv_span))
						     ->name));
		add_job_ahead(summary, job, first);
	}
	sv_children_free(&children);
	return ok;
}

bool sv_write_span_growth(struct sv_run *run, const struct sv_job *job, struct sv_text *summary,
			  struct sv_text *details)
{
	const struct sv_job *typical;

	return sv_find_typical_span_job(run, job->task, &typical) &&
	       (sv_is_recorded_job(run, job) ? write_stages : write_children)(run, job, typical,
									      summary, details);
}

bool sv_add_grown_children(struct sv_text *text, const struct sv_run *run, struct sv_span_ref span,
			   struct sv_span_ref typical, const char *before)
{
	struct sv_children children = { 0 };
	const bool ok = sv_add_children(run, span, SV_LATE_SPAN, &children) &&
			sv_add_children(run, typical, SV_TYPICAL_SPAN, &children);

	sv_sort_by_growth(&children);
	if (ok)
		add_leaders(text, run, &children, true, before);
	sv_children_free(&children);
	return ok;
}
