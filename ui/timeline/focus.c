/* Puts the lanes that explain the job in focus on one screen: its own, its cause's, the processors
 * that it could use and the tasks that held them. */
#include "analysis/causes/root.h"
#include "analysis/explain/blame.h"
#include "analysis/spans/jobs.h"
#include "analysis/spans/stages.h"
#include "ui/timeline/arranger.h"

enum {
	FEWEST_HOLDER_ROWS = 2,
	FEW_PROCESSORS = 4, /* that never share a row */
};

/* Adds the processors in at most `rows` rows. If they are too many, neighbours share a row. */
static void add_usable_processors(struct sv_arranger *arranger, struct sv_lane_row usable,
				  int64_t rows)
{
	const uint32_t each = (uint32_t)((usable.members + rows - 1) / rows);

	for (uint32_t done = 0; done < usable.members; done += each) {
		const uint32_t first = usable.first_member + done,
			       count = (uint32_t)sv_min(each, usable.members - done);
		const uint32_t cpu = arranger->lanes->members.items[first];

		if (count == 1)
			sv_arrange_lane(arranger, SV_LANE_CPU, cpu);
		else
			sv_arrange_row(arranger, (struct sv_lane_row){ SV_LANE_CPU_GROUP, cpu,
								       first, count, 0 });
	}
}

static struct sv_lane_row find_usable_processors(struct sv_arranger *arranger,
						 const struct sv_job *job)
{
	const struct sv_run *run = arranger->run;
	struct sv_lanes *lanes = arranger->lanes;
	const uint32_t first = (uint32_t)lanes->members.count;

	for (size_t i = 0; i < run->order.processors.count; i++) {
		const uint32_t cpu = run->order.processors.items[i];

		if (sv_run_may_use(run, job->task, cpu, job->release_ns) ||
		    sv_run_may_use(run, job->task, cpu, sv_max(job->release_ns, job->end_ns - 1)))
			SV_PUSH(lanes->members, cpu);
	}
	return (struct sv_lane_row){ SV_LANE_USABLE, 0, first,
				     (uint32_t)lanes->members.count - first, 0 };
}

static void add_standing_out(struct sv_arranger *arranger, uint32_t task)
{
	if (task == SV_NONE)
		return;
	arranger->lanes->tasks.items[task].stands_out = true;
	sv_arrange_task(arranger, task);
}

/* Adds each task on the way from the job to the one that was held up, or that was to blame. */
static void add_wakers(struct sv_arranger *arranger, const struct sv_root *root,
		       struct sv_interferers *scratch)
{
	const uint32_t last = root->share.waker != SV_NONE ? root->share.waker : root->share.task;
	struct sv_blame blame;
	size_t count = 0;

	if (root->share.state != SV_STATE_BLOCKED && root->share.waker == SV_NONE)
		return;
	sv_must(sv_follow_blame(arranger->run, &root->origin, scratch, &blame));
	for (size_t i = 0; i < blame.link_count; i++)
		count = blame.links[i].task == last ? i : count;
	for (size_t i = 0; i < count; i++)
		add_standing_out(arranger, blame.links[i].task);
	add_standing_out(arranger, root->share.waker);
}

static void add_cause(struct sv_arranger *arranger, const struct sv_root *root,
		      struct sv_interferers *scratch)
{
	const struct sv_registry *registry = &arranger->run->registry;
	const struct sv_share *share = &root->share;
	const struct sv_lane *own = &sv_run_task(arranger->run, root->origin.task)->lane;
	const uint32_t cpu =
		share->cpu != SV_NONE
			? share->cpu
			: sv_lane_leader(own, (struct sv_range){ root->origin.release_ns,
								 root->origin.end_ns });

	sv_arrange_row(arranger, *SV_ROW(SV_LANE_CAUSE, 0));
	add_wakers(arranger, root, scratch);
	add_standing_out(arranger, share->task);
	if (cpu != SV_NONE &&
	    (share->cause == SV_ROOT_INTERRUPT || share->cause == SV_ROOT_STALLED))
		sv_arrange_lane(arranger, SV_LANE_CPU, cpu);
	if (cpu != SV_NONE && share->cause == SV_ROOT_INTERRUPT)
		sv_arrange_track(arranger, registry->processors.items[cpu].interrupt_track);
	if (cpu != SV_NONE && share->cause == SV_ROOT_LOW_FREQUENCY)
		sv_arrange_lane(arranger, SV_LANE_FREQUENCY, sv_registry_cluster_of(registry, cpu));
	if (share->cause == SV_ROOT_BUDGET &&
	    sv_series_of_lane(arranger->doc, SV_ROW(SV_LANE_BUDGET, root->origin.task))
		    ->points.count)
		sv_arrange_lane(arranger, SV_LANE_BUDGET, root->origin.task);
	if (root->second.cost_ns > 0 && root->second.task != SV_NONE)
		arranger->lanes->tasks.items[root->second.task].stands_out = true;
}

static void add_processors_and_holders(struct sv_arranger *arranger, const struct sv_job *job,
				       int64_t rows, struct sv_interferers *holders)
{
	struct sv_lanes *lanes = arranger->lanes;
	const struct sv_lane_row usable = find_usable_processors(arranger, job);
	size_t at = lanes->rows.count;

	sv_must(sv_find_interferers(arranger->run, job, SV_ALL_INTERFERERS, holders));
	/* Whoever ran while a job was not allowed to did not hold it up. */
	if (lanes->cause.cause == SV_ROOT_CPU_QUOTA || lanes->cause.cause == SV_ROOT_RT_THROTTLING)
		holders->list.count = 0;
	lanes->holders = holders->list.count;
	if (usable.members) {
		const uint32_t cluster =
			sv_listed_cluster(arranger->doc, lanes->members.items[usable.first_member]);
		const int64_t holder_rows =
			lanes->holders ? 1 + sv_min((int64_t)lanes->holders,
						    sv_max(FEWEST_HOLDER_ROWS, rows / 4))
				       : 0;

		const int64_t spare_rows = rows - (int64_t)lanes->rows.count - 1 - holder_rows,
			      least_rows = usable.members <= FEW_PROCESSORS ? usable.members : 1,
			      strip_rows =
				      sv_strip_has_data(arranger->run, SV_LANE_FREQUENCY, cluster) +
				      sv_strip_has_data(arranger->run, SV_LANE_CORES, cluster);
		const bool with_strips = spare_rows >= least_rows + strip_rows;

		sv_arrange_row(arranger, usable);
		add_usable_processors(
			arranger, usable,
			sv_max(least_rows, spare_rows - (with_strips ? strip_rows : 0)));
		if (with_strips)
			sv_arrange_strips(arranger, cluster);
		sv_drop_empty_heading(arranger, at);
	}
	at = lanes->rows.count;
	sv_arrange_row(arranger, *SV_ROW(SV_LANE_HOLDERS, 0));
	for (size_t i = 0; i < holders->list.count; i++)
		sv_arrange_task(arranger, holders->list.items[i].task);
	sv_drop_empty_heading(arranger, at);
}

/* Finds the root cause of whatever has the focus, and the span that that is, or NULL. */
static bool find_root(const struct sv_arranger *arranger, const struct sv_job *job,
		      struct sv_root *root, const struct sv_span_ref **span)
{
	const struct sv_finding *finding = sv_slow_span_in_focus(arranger->doc);

	if (finding) {
		*span = &finding->worst.span;
		sv_find_root_of_span(arranger->run, **span, &finding->typical, SV_UNKNOWN, root);
	} else if (job) {
		*span = sv_is_stretch(job) ? NULL : sv_span_of_job(arranger->run, job);
		*root = *sv_explained_root(&arranger->doc->explained, arranger->run, job);
	}
	return (finding || job) && root->origin.task != SV_NONE &&
	       (!sv_run_hides_running(arranger->run, root->origin.task) ||
		(job && sv_is_recorded_job(arranger->run, job)));
}

/* Adds the threads that the stages of a span were on, each with its spans. */
static void add_stage_threads(struct sv_arranger *arranger, struct sv_span_ref span)
{
	const struct sv_run *run = arranger->run;

	for (struct sv_stage_walk walk = sv_walk_stages(run, span); sv_next_stage(&walk);) {
		const uint32_t task = sv_idmap_find(&run->registry.task_ids, walk.stage.number),
			       track = sv_idmap_find(&arranger->doc->tracks.first_of_task, task);

		add_standing_out(arranger, task);
		if (track != SV_NONE && sv_drawn_at(arranger->doc, track)->rows.count)
			sv_arrange_track(arranger, track);
	}
}

bool sv_arrange_focus(struct sv_arranger *arranger, int64_t rows)
{
	const struct sv_document *doc = arranger->doc;
	struct sv_lanes *lanes = arranger->lanes;
	const struct sv_job *job = sv_job_of_key(doc, doc->at.focus, SV_LOCAL(sv_job));
	const struct sv_span_ref *span = NULL;
	struct sv_interferers holders = { 0 };
	struct sv_root root;

	for (size_t task = 0; task < lanes->tasks.count; task++)
		lanes->tasks.items[task].stands_out = false;
	if (!find_root(arranger, job, &root, &span))
		return false;

	const struct sv_job *own = span ? &root.origin : job;

	lanes->cause = root.share;
	lanes->victim = root.share.waker != SV_NONE ? root.share.waker : own->task;
	lanes->focus_extent = span ? sv_span_extent(doc->run, *span) : sv_job_extent(doc, job);
	arranger->explains = true;

	const bool is_recorded = span && sv_timing_of_span(doc->run, *span);

	if (!is_recorded)
		add_standing_out(arranger, own->task);
	for (uint32_t i = 0; span && i <= is_recorded; i++)
		if (sv_drawn_at(doc, span->track + i)->rows.count &&
		    !(i && sv_lane_is_queue(doc, SV_ROW(SV_LANE_SPANS, span->track + i))))
			sv_arrange_track(arranger, span->track + i);
	if (!sv_run_hides_running(doc->run, own->task)) {
		add_standing_out(arranger, own->task);
		if (sv_is_stretch(own) || sv_run_judge(arranger->run, own).missed)
			add_cause(arranger, &root, &holders);
		add_processors_and_holders(arranger, own, rows, &holders);
	}
	if (is_recorded)
		add_stage_threads(arranger, *span);
	arranger->explains = false;
	sv_interferers_free(&holders);
	return true;
}
