#include "analysis/explain/breakdown.h"

#include "analysis/causes/history.h"
#include "analysis/causes/words.h"
#include "analysis/spans/children.h"
#include "analysis/spans/jobs.h"
#include "analysis/spans/stages.h"

#include <string.h>

static bool same_words(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

static void add_part(struct sv_parts *parts, struct sv_part part)
{
	if (part.time_ns <= 0)
		return;
	for (struct sv_part *known = parts->list; known < parts->list + parts->count; known++) {
		if (same_words(known->what, part.what) && same_words(known->who, part.who)) {
			known->time_ns += part.time_ns;
			return;
		}
	}
	if (parts->count < SV_MOST_PARTS - 1)
		parts->list[parts->count++] = part;
}

/* Gives whatever is left of the length a last part. */
static void end_parts(struct sv_parts *parts, struct sv_part rest)
{
	rest.time_ns = parts->length_ns;
	for (size_t i = 0; i < parts->count; i++)
		rest.time_ns -= parts->list[i].time_ns;
	if (rest.time_ns > 0)
		parts->list[parts->count++] = rest;
}

static struct sv_part part_of_share(const struct sv_run *run, const struct sv_job *job,
				    const struct sv_share *share, const struct sv_share *root)
{
	const bool is_root = root && share->cause == root->cause && share->task == root->task &&
			     share->name == root->name;
	/* A job that overruns may spend its budget, and then waits for that. */
	const bool throttled = share->cause == SV_ROOT_OVERRUN && share->task == job->task &&
			       share->state != SV_STATE_RUNNING;

	return (struct sv_part){
		is_root ? SV_PART_ROOT : SV_PART_DELAY, share->cost_ns,
		throttled                         ? "budget spent"
		: share->cause == SV_ROOT_UNKNOWN ? "waited"
						  : sv_root_cause_phrase(share->cause),
		share->task != SV_NONE && share->task != job->task ? sv_run_label(run, share->task)
		: share->name != SV_NONE ? sv_names_text(&run->track_store.names, share->name)
					 : NULL
	};
}

static bool is_own_time(const struct sv_share *share)
{
	return share->state == SV_STATE_RUNNING && share->cause != SV_ROOT_INTERRUPT;
}

static int compare_earlier_first(const void *a, const void *b)
{
	return sv_compare(((const struct sv_share *)a)->longest.from_ns,
			  ((const struct sv_share *)b)->longest.from_ns);
}

/* An overrun is measured as its sentence has it: at full speed, and from the WCET if there is one.
 */
static bool is_shown_as_overrun(const struct sv_excess *excess, const struct sv_share *root)
{
	return excess->overran && !(root && root->cause == SV_ROOT_LOW_FREQUENCY);
}

/* The job's work, but for what its shares hold. */
static struct sv_part part_of_work(const struct sv_excess *excess, const struct sv_shares *shares,
				   const struct sv_share *root)
{
	if (!is_shown_as_overrun(excess, root))
		return (struct sv_part){ root && root->cause == SV_ROOT_OWN_WORK ? SV_PART_ROOT
										 : SV_PART_WORK,
					 excess->due_ns + shares->by_cause_ns[SV_ROOT_OWN_WORK],
					 "work", NULL };
	return excess->wcet_ns != SV_UNKNOWN
		       ? (struct sv_part){ SV_PART_WORK, excess->wcet_ns, "WCET", NULL }
		       : (struct sv_part){ SV_PART_WORK, excess->due_ns, "usual work", NULL };
}

/* `root` is the share to mark, or NULL. */
static bool add_shares(struct sv_run *run, const struct sv_job *job, const struct sv_share *root,
		       struct sv_parts *parts)
{
	struct sv_excess excess;
	struct sv_shares shares;

	if (!sv_share_out(run, job, &excess, &shares))
		return false;

	const struct sv_part work = part_of_work(&excess, &shares, root);
	const int64_t half_done_ns = sv_time_of_work(run, job, work.time_ns / 2);
	size_t next = 0;

	sv_sort(shares.list, shares.count, sizeof(*shares.list), compare_earlier_first);
	for (; next < shares.count && shares.list[next].longest.from_ns < half_done_ns &&
	       !is_own_time(&shares.list[next]);
	     next++)
		add_part(parts, part_of_share(run, job, &shares.list[next], root));
	add_part(parts, work);
	for (; next < shares.count; next++) {
		const struct sv_share *share = &shares.list[next];
		struct sv_part part = part_of_share(run, job, share, root);

		if (is_own_time(share) && is_shown_as_overrun(&excess, root))
			part.time_ns = share->cause == SV_ROOT_LOW_FREQUENCY
					       ? excess.work.slowed_ns
					       : excess.work.work_ns - work.time_ns;
		if (share->cause != SV_ROOT_OWN_WORK)
			add_part(parts, part);
	}
	return true;
}

static struct sv_parts begin_parts(const struct sv_run *run, const struct sv_job *job)
{
	return (struct sv_parts){ .length_ns = job->end_ns - job->release_ns,
				  .allowed_ns = sv_allowed_ns(run, job),
				  .job = job->number };
}

static bool find_parts(struct sv_run *run, const struct sv_job *job, const struct sv_share *root,
		       bool inherited, struct sv_parts *parts)
{
	const bool hidden = sv_run_hides_running(run, job->task);

	*parts = begin_parts(run, job);
	add_part(parts, (struct sv_part){ inherited ? SV_PART_ROOT : SV_PART_DELAY, job->backlog_ns,
					  "behind earlier jobs", NULL });
	if (!hidden && !add_shares(run, job, root, parts))
		return false;
	end_parts(parts, hidden ? (struct sv_part){ SV_PART_WORK, .what = "took" }
				: (struct sv_part){ SV_PART_DELAY, .what = "other" });
	return true;
}

static bool find_usual_parts(struct sv_run *run, const struct sv_job *job, struct sv_parts *parts)
{
	struct sv_history *history = sv_history_of(run, job->task, job->number != SV_NO_JOB);
	struct sv_usual usual = { 0 };

	if (!history || history->count < 2 || sv_history_index(history, job) == SV_NONE)
		return history != NULL;
	*parts = begin_parts(run, job);
	if (!sv_history_usual_ns(history, &parts->length_ns) ||
	    (!sv_run_hides_running(run, job->task) && !sv_history_usual(history, &usual)))
		return false;
	add_part(parts, (struct sv_part){ SV_PART_WORK, sv_min(usual.work_ns, parts->length_ns),
					  "work", NULL });
	end_parts(parts, parts->count ? (struct sv_part){ SV_PART_DELAY, .what = "delays" }
				      : (struct sv_part){ SV_PART_WORK, .what = "took" });
	return true;
}

static void add_children(const struct sv_run *run, const struct sv_children *children,
			 enum sv_span_side side, const struct sv_child *grown,
			 struct sv_parts *parts)
{
	for (size_t i = 0; i < children->list.count; i++) {
		const struct sv_child *child = &children->list.items[i];

		/* The briefest are left to the last part, so that a long one always has room. */
		if (child->time_ns[side] < parts->length_ns / SV_MOST_SHARES)
			continue;
		add_part(parts,
			 (struct sv_part){
				 child == grown ? SV_PART_ROOT : SV_PART_WORK, child->time_ns[side],
				 child->name != SV_NONE
					 ? sv_names_text(&run->track_store.names, child->name)
				 : children->list.count > 1 ? "own time"
							    : "took",
				 NULL });
	}
	end_parts(parts, (struct sv_part){ SV_PART_WORK, .what = parts->count ? "other" : "took" });
}

static bool compare_children(const struct sv_run *run, struct sv_span_ref span,
			     const struct sv_span_ref *typical, struct sv_breakdown *breakdown)
{
	struct sv_children children = { 0 };
	const struct sv_child *grown = NULL;
	const bool ok = sv_add_children(run, span, SV_LATE_SPAN, &children) &&
			(!typical || sv_add_children(run, *typical, SV_TYPICAL_SPAN, &children));

	for (size_t i = 0; typical && i < children.list.count; i++)
		if (sv_growth_ns(&children.list.items[i]) > (grown ? sv_growth_ns(grown) : 0))
			grown = &children.list.items[i];
	add_children(run, &children, SV_LATE_SPAN, grown, &breakdown->own);
	add_children(run, &children, SV_TYPICAL_SPAN, NULL, &breakdown->usual);
	sv_children_free(&children);
	return ok;
}

static bool break_down_span(struct sv_run *run, struct sv_span_ref span,
			    const struct sv_span_ref *typical, int64_t allowed_ns,
			    const struct sv_root *root, struct sv_breakdown *breakdown)
{
	const struct sv_range extent = sv_span_extent(run, span);

	*breakdown = (struct sv_breakdown){
		.own = { .length_ns = sv_range_length(extent), .allowed_ns = allowed_ns },
		.usual = { .length_ns =
				   typical ? sv_range_length(sv_span_extent(run, *typical)) : 0,
			   .allowed_ns = allowed_ns },
	};
	/* Where the scheduler is not to blame, the span's children tell more; and a recorded job's
	 * stages always do. */
	if (root->origin.task == SV_NONE || sv_timing_of_span(run, span) ||
	    root->share.state == SV_STATE_RUNNING)
		return compare_children(run, span, typical, breakdown);
	add_part(&breakdown->own,
		 (struct sv_part){ SV_PART_WORK, root->origin.release_ns - extent.from_ns, "before",
				   NULL });
	if (!add_shares(run, &root->origin, &root->share, &breakdown->own))
		return false;
	end_parts(&breakdown->own, (struct sv_part){ SV_PART_WORK, .what = "after" });
	end_parts(&breakdown->usual, (struct sv_part){ SV_PART_WORK, .what = "took" });
	return true;
}

bool sv_break_down_span(struct sv_run *run, struct sv_span_ref span,
			const struct sv_span_ref *typical, int64_t allowed_ns,
			struct sv_breakdown *breakdown)
{
	struct sv_root root;

	sv_find_root_of_span(run, span, typical, allowed_ns, &root);
	return break_down_span(run, span, typical, allowed_ns, &root, breakdown);
}

static bool break_down_span_job(struct sv_run *run, const struct sv_job *job,
				const struct sv_root *root, struct sv_breakdown *breakdown)
{
	const struct sv_job *typical;

	if (!sv_find_typical_span_job(run, job->task, &typical))
		return false;

	const struct sv_span_ref *usual =
		!sv_same_job(typical, job) ? sv_typical_span(run, job, typical) : NULL;
	const struct sv_job *first = sv_first_job_ahead(run, job, usual, SV_LOCAL(sv_job));

	/* The root is that of the first job ahead. */
	if (!break_down_span(run, *sv_span_of_job(run, first), usual, sv_allowed_ns(run, first),
			     root, breakdown))
		return false;
	if (first == job)
		return true;

	const struct sv_parts origin = breakdown->own;

	if (!sv_break_down_span(run, *sv_span_of_job(run, job), usual, sv_allowed_ns(run, job),
				breakdown))
		return false;
	breakdown->origin = origin;
	breakdown->origin.job = first->number;
	return true;
}

bool sv_break_down_job(struct sv_run *run, const struct sv_job *job, const struct sv_root *root,
		       struct sv_breakdown *breakdown)
{
	if (run->registry.tasks.items[job->task].jobs_are_spans)
		return break_down_span_job(run, job, root, breakdown);
	*breakdown = (struct sv_breakdown){ .own.count = 0 };

	/* A job that was in time has nothing to answer for. */
	const bool late = job->number == SV_NO_JOB || sv_run_judge(run, job).missed,
		   inherited = late && root->inherited;

	return find_parts(run, job, late && !inherited ? &root->share : NULL, inherited,
			  &breakdown->own) &&
	       (!inherited ||
		find_parts(run, &root->origin, &root->share, false, &breakdown->origin)) &&
	       find_usual_parts(run, job, &breakdown->usual);
}
