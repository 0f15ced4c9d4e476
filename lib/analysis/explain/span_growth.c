#include "analysis/explain/span_growth.h"

#include "analysis/metrics/stats.h"
#include "analysis/spans/jobs.h"
#include "analysis/spans/metrics.h"
#include "analysis/spans/stages.h"

#include <stdlib.h>

enum {
	NAMED_IN_SUMMARY = 2,
	NAMED_IN_DETAIL = 5,
	LONG_RUN = 256,
	LATE = 0,
	TYPICAL = 1
};

/* The direct children of one name, in both spans. SV_NONE is the spans' own time. */
struct share {
	uint32_t name;
	int64_t time_ns[2], calls[2];
};

struct shares {
	SV_ARRAY(struct share) list;
	struct sv_idmap by_name;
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

static bool add_share(struct shares *shares, uint32_t name, size_t side, int64_t time_ns)
{
	uint32_t index = sv_idmap_find(&shares->by_name, name);

	if (index >= shares->list.count) {
		index = (uint32_t)shares->list.count;
		if (!sv_idmap_put(&shares->by_name, name, index) ||
		    !SV_APPEND(shares->list, (struct share){ .name = name }))
			return false;
	}

	struct share *share = &shares->list.items[index];

	share->time_ns[side] =
		sv_min(SV_TIME_LIMIT_NS - 1 - time_ns, share->time_ns[side]) + time_ns;
	share->calls[side]++;
	return true;
}

/* The index of the parent's next child after a span, or the count. With `leap`, a long run of
 * descendants is passed by time, which would also pass a child that overlaps that span. */
static size_t next_child(const struct sv_track *track, const struct sv_span *parent, size_t after,
			 bool leap)
{
	const struct sv_span *spans = track->spans.items;

	for (size_t at = after + 1;
	     at < track->spans.count && spans[at].start_ns <= parent->stop_ns; at++) {
		if (spans[at].stop_ns != SV_UNKNOWN && spans[at].depth <= parent->depth + 1)
			return spans[at].depth > parent->depth ? at : track->spans.count;
		if (leap && at == after + LONG_RUN && &spans[after] != parent)
			at = (size_t)sv_max((int64_t)at,
					    (int64_t)sv_span_seek(track, spans[after].stop_ns) - 1);
	}
	return track->spans.count;
}

/* Leaping keeps deep recursion from being quadratic. It is trusted if the children that it finds
 * leave exactly the parent's self time. */
static bool may_leap(const struct sv_track *track, size_t index)
{
	const struct sv_span *parent = &track->spans.items[index];
	int64_t self_ns = parent->stop_ns - parent->start_ns, covered_to_ns = parent->start_ns;

	for (size_t at = index; (at = next_child(track, parent, at, true)) < track->spans.count;) {
		const struct sv_span *child = &track->spans.items[at];

		self_ns -= sv_max(0, child->stop_ns - sv_max(child->start_ns, covered_to_ns));
		covered_to_ns = sv_max(covered_to_ns, child->stop_ns);
	}
	return self_ns == parent->self_ns;
}

static bool add_stages(const struct sv_run *run, struct sv_span_ref chain, size_t side,
		       struct shares *shares)
{
	for (const struct sv_span *stage = NULL; (stage = sv_next_stage(run, chain, stage));)
		if (!add_share(shares, stage->name, side,
			       sv_span_end(stage, run->registry.info.end_ns) - stage->start_ns))
			return false;
	return true;
}

static bool add_children(const struct sv_run *run, struct sv_span_ref ref, size_t side,
			 struct shares *shares)
{
	const struct sv_track *track = &run->track_store.tracks.items[ref.track];
	const struct sv_span *parent = sv_track_store_span(&run->track_store, ref);

	if (track->kind == SV_TRACK_CHAINS)
		return add_stages(run, ref, side, shares);
	if (!sv_track_nests(track) || parent->stop_ns == SV_UNKNOWN)
		return true;

	const bool leap = may_leap(track, ref.span);

	for (size_t at = ref.span;
	     (at = next_child(track, parent, at, leap)) < track->spans.count;) {
		const struct sv_span *child = &track->spans.items[at];

		if (!add_share(shares, child->name, side, child->stop_ns - child->start_ns))
			return false;
	}
	return add_share(shares, SV_NONE, side, parent->self_ns);
}

static int64_t growth_of(const struct share *share)
{
	return share->time_ns[LATE] - share->time_ns[TYPICAL];
}

static int compare_growth(const void *a, const void *b)
{
	const int order = sv_compare(growth_of(b), growth_of(a));

	return order ? order
		     : sv_compare(((const struct share *)a)->name, ((const struct share *)b)->name);
}

static const char *name_of(const struct sv_run *run, const struct share *share)
{
	return share->name == SV_NONE ? "its own time"
				      : sv_names_text(&run->track_store.names, share->name);
}

static void add_leaders(struct sv_text *text, const struct sv_run *run, const struct shares *shares,
			bool compared, const char *before)
{
	const struct share *list = shares->list.items;

	/* A span without children has only its own time, which is no news. */
	for (size_t i = 0;
	     shares->list.count > 1 && i < NAMED_IN_SUMMARY && growth_of(&list[i]) > 0 &&
	     growth_of(&list[i]) >= growth_of(&list[0]) / 4;
	     i++)
		sv_text_format(text, "%s%s %s %s", i ? ", and " : before, name_of(run, &list[i]),
			       !compared                ? "took"
			       : list[i].calls[TYPICAL] ? "grew by"
							: "is new, and took",
			       sv_duration(growth_of(&list[i])).text);
}

static void add_details(struct sv_text *text, const struct sv_run *run, const struct shares *shares,
			bool compared)
{
	for (size_t i = 0; shares->list.count > 1 && i < shares->list.count &&
			   i < NAMED_IN_DETAIL && growth_of(&shares->list.items[i]) > 0;
	     i++) {
		const struct share *share = &shares->list.items[i];

		sv_text_format(text, "%s%s %s", i ? "; " : "", name_of(run, share),
			       sv_duration(share->time_ns[LATE]).text);
		if (share->calls[LATE] > 1)
			sv_text_format(text, " in %s calls", sv_count(share->calls[LATE]).text);
		if (compared)
			sv_text_format(text, ", against %s",
				       sv_duration(share->time_ns[TYPICAL]).text);
		if (compared && share->calls[TYPICAL] &&
		    share->calls[TYPICAL] != share->calls[LATE])
			sv_text_format(text, " in %s", sv_count(share->calls[TYPICAL]).text);
	}
	if (text->bytes.count)
		sv_text_add(text, ".");
}

/* Before they are sorted, a chain's shares are in the order of its stages. */
static void add_stage_times(struct sv_text *text, const struct sv_run *run,
			    const struct shares *shares)
{
	for (size_t i = 0; i < shares->list.count; i++)
		sv_text_format(text, "%s%s %s%s", i ? ", " : " (",
			       name_of(run, &shares->list.items[i]),
			       sv_duration(shares->list.items[i].time_ns[LATE]).text,
			       i + 1 < shares->list.count ? "" : ")");
}

static void add_opening(struct sv_text *text, const struct sv_run *run, const struct sv_job *job,
			const struct sv_job *typical, const struct shares *shares)
{
	const struct sv_figure length = sv_duration(length_of(job));

	if (job->status != SV_JOB_FINISHED)
		sv_text_format(text, "It was still open after %s, when the trace ended",
			       length.text);
	else
		sv_text_format(text, "It took %s", length.text);
	if (run->track_store.tracks.items[sv_span_of_job(run, job)->track].kind == SV_TRACK_CHAINS)
		add_stage_times(text, run, shares);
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
	struct shares shares = { 0 };
	bool ok = sv_find_typical_span_job(run, job->task, &typical) &&
		  add_children(run, *sv_span_of_job(run, job), LATE, &shares);
	const bool compared = ok && shares.list.count && overran(job, typical);

	ok = ok &&
	     (!compared || add_children(run, *sv_span_of_job(run, typical), TYPICAL, &shares));
	if (ok) {
		add_opening(summary, run, job, typical, &shares);
		SV_SORT(shares.list, compare_growth);
		add_leaders(summary, run, &shares, compared, ": ");
		add_details(details, run, &shares, compared);
	}
	free(shares.list.items);
	sv_idmap_free(&shares.by_name);
	return ok && !summary->failed && !details->failed;
}

bool sv_add_grown_children(struct sv_text *text, const struct sv_run *run, struct sv_span_ref span,
			   struct sv_span_ref typical, const char *before)
{
	struct shares shares = { 0 };
	const bool ok = add_children(run, span, LATE, &shares) &&
			add_children(run, typical, TYPICAL, &shares);

	SV_SORT(shares.list, compare_growth);
	if (ok)
		add_leaders(text, run, &shares, true, before);
	free(shares.list.items);
	sv_idmap_free(&shares.by_name);
	return ok;
}
