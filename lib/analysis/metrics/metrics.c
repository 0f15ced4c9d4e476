#include "analysis/metrics/metrics.h"

#include "analysis/metrics/stats.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct work {
	const struct sv_run *run;
	struct sv_accumulator *accumulator;
	struct sv_metrics *metrics;
	int64_t points[SV_TASK_POINT_KINDS];
	bool any_deadline;
};

static const char *keep(struct sv_metrics *metrics, const char *string)
{
	const uint32_t index = sv_names_add(&metrics->strings, string, strlen(string));

	return index == SV_NONE ? NULL : sv_names_text(&metrics->strings, index);
}

static double ratio(double part, double whole)
{
	return whole > 0 ? part / whole : NAN;
}

static bool compute_stats(const struct sv_task_accumulator *task, struct sv_times *times,
			  struct sv_task_metrics *figures)
{
	if (!SV_RESERVE(times->list, task->samples.count))
		return false;
	times->list.count = 0;
	for (size_t i = 0; i < task->samples.count; i++)
		if ((task->flags.items[i] & SV_JOB_SAMPLE_STATUS) == SV_JOB_FINISHED)
			times->list.items[times->list.count++] = task->samples.items[i].elapsed_ns;
	if (!sv_digest_stats(task->folded_responses, times, &figures->response))
		return false;
	times->list.count = 0;
	for (size_t i = 0; i < task->samples.count; i++)
		if (task->samples.items[i].to_start_ns != SV_UNKNOWN)
			times->list.items[times->list.count++] = task->samples.items[i].to_start_ns;
	return sv_digest_stats(task->folded_waits, times, &figures->waiting);
}

/* A row has only its maxima until then. */
static bool add_percentiles(void *self, size_t index)
{
	const struct work *work = self;
	struct sv_task_row *row = &work->metrics->tasks.items[index];
	struct sv_times times = { 0 };
	const bool ok =
		compute_stats(&work->accumulator->tasks.items[row->index], &times, &row->figures);

	sv_times_free(&times);
	return ok;
}

static void add_to_totals(struct work *work, const struct sv_task_accumulator *task,
			  const struct sv_job_sums *sums)
{
	struct sv_totals *totals = &work->metrics->totals;

	totals->completed_jobs += sums->by_status[SV_JOB_FINISHED];
	totals->aborted_jobs += sums->by_status[SV_JOB_ABORTED];
	work->metrics->pending_jobs += sums->by_status[SV_JOB_PENDING];
	totals->estimated_jobs += sums->estimated;
	for (size_t kind = 0; kind < SV_TASK_POINT_KINDS; kind++)
		work->points[kind] += task->points[kind];
	work->metrics->admitted_jobs += sums->count;
	totals->deadline_misses += sums->verdicts.misses;
	totals->unfinished_misses += sums->verdicts.unfinished_misses;
	totals->estimated_misses += sums->verdicts.estimated_misses;
}

static bool add_task(struct work *work, uint32_t index)
{
	const struct sv_registry *registry = &work->run->registry;
	struct sv_task_accumulator *task = &work->accumulator->tasks.items[index];
	const struct sv_task_params *params = &work->run->params.items[index];
	const struct sv_job_sums sums = sv_accumulator_sums(
		task, params->deadline_ns,
		work->metrics->windowed ? SIZE_MAX : sv_run_jobs_to_judge(work->run, index));
	const struct sv_verdict_sums verdicts = sums.verdicts;
	const int64_t jobs = sums.count;
	const int64_t shared_deadline_ns =
		verdicts.with_deadline == jobs ? verdicts.deadline_ns : SV_UNKNOWN;
	const bool judged =
		registry->info.reports_misses || verdicts.with_deadline ||
		(params->deadline_ns != SV_UNKNOWN &&
		 !(registry->info.hides_waits && registry->tasks.items[index].has_slices));
	const bool hidden = sv_run_hides_running(work->run, index);
	const bool stored = work->run->store && !work->run->maxima_only;
	struct sv_task_row row = {
		.figures = {
			.id = registry->tasks.items[index].id,
			.name = keep(work->metrics, registry->tasks.items[index].name),
			.period_ns = params->period_ns,
			.deadline_ns = jobs ? shared_deadline_ns : params->deadline_ns,
			.jobs = registry->info.hides_jobs && registry->tasks.items[index].has_slices ? SV_UNKNOWN : jobs,
			.deadline_misses = judged ? verdicts.misses : SV_UNKNOWN,
			.rejected_arrivals = task->points[SV_POINT_REJECTION],
			.min_slack_ns = verdicts.most_late_ns == SV_UNKNOWN ? SV_UNKNOWN : -verdicts.most_late_ns,
			.run_time_ns = hidden ? SV_UNKNOWN : task->run_ns,
			.max_wakeup_latency_ns = task->max_wakeup_latency_ns,
		},
		.label = keep(work->metrics, sv_run_label(work->run, index)),
		.job_rule = registry->tasks.items[index].job_rule,
		.priority = stored ? sv_working_priority(sv_run_task(work->run, index)) : SV_UNKNOWN,
		.states = stored ? sv_time_in_states(work->run, index, work->metrics->range) : SV_NO_STATE_TIMES,
		.wcet_ns = params->wcet_ns,
		.effective_preemptions = hidden ? SV_UNKNOWN : task->points[SV_POINT_EFFECTIVE_PREEMPTION],
		.utilization = hidden ? NAN : ratio((double)task->run_ns, (double)work->metrics->totals.duration_ns),
		.kind = registry->tasks.items[index].kind,
		.is_kernel_worker = registry->tasks.items[index].is_kernel_worker,
		.has_slices = registry->tasks.items[index].has_slices,
		.index = index,
		.estimated = sums.estimated > 0,
		.lacks_deadlines = verdicts.with_deadline < jobs &&
 (registry->tasks.items[index].has_slices || !task->has_own_deadlines),
		.has_own_deadlines = task->has_own_deadlines,
	};

	work->any_deadline |= judged;
	add_to_totals(work, task, &sums);
	row.figures.response = row.figures.waiting = SV_NO_STATS;
	row.figures.response.count = sums.by_status[SV_JOB_FINISHED];
	row.figures.response.max_ns = sums.longest_response_ns;
	row.figures.waiting.max_ns = sums.longest_wait_ns;
	return row.figures.name && row.label && SV_APPEND(work->metrics->tasks, row);
}

static void finish_job_totals(struct work *work)
{
	const struct sv_trace_info *info = &work->run->registry.info;
	struct sv_totals *totals = &work->metrics->totals;
	const int64_t *points = work->points, admitted = work->metrics->admitted_jobs;
	const bool hides_reasons = info->hides_running || info->hides_waits;

	totals->total_jobs = admitted + points[SV_POINT_UNADMITTED_ARRIVAL];
	totals->completed_jobs += points[SV_POINT_LONE_FINISH];
	totals->rejected_arrivals = points[SV_POINT_REJECTION];
	work->metrics->lone_misses = points[SV_POINT_LONE_MISS];
	totals->acceptance_rate =
		ratio((double)admitted, (double)(admitted + totals->rejected_arrivals));
	totals->miss_rate = ratio((double)totals->deadline_misses, (double)admitted);
	totals->preemptions = hides_reasons && !points[SV_POINT_PREEMPTION]
				      ? SV_UNKNOWN
				      : points[SV_POINT_PREEMPTION];
	totals->effective_preemptions =
		hides_reasons ? SV_UNKNOWN : points[SV_POINT_EFFECTIVE_PREEMPTION];
	totals->context_switches = info->hides_running ? SV_UNKNOWN : points[SV_POINT_DISPATCH];
	totals->migrations = info->hides_running ? SV_UNKNOWN : points[SV_POINT_MIGRATION];
	totals->cluster_migrations = info->hides_frequency && !points[SV_POINT_CLUSTER_MOVE]
					     ? SV_UNKNOWN
					     : points[SV_POINT_CLUSTER_MOVE];
	if (info->hides_jobs && !totals->total_jobs)
		totals->total_jobs = totals->completed_jobs = totals->aborted_jobs =
			totals->estimated_jobs = SV_UNKNOWN;
	if (!work->any_deadline && !info->reports_misses) {
		totals->deadline_misses = totals->unfinished_misses = totals->estimated_misses =
			SV_UNKNOWN;
		totals->miss_rate = NAN;
	}
}

static struct sv_processor_row processor_row(const struct work *work, uint32_t index)
{
	const struct sv_registry *registry = &work->run->registry;
	const struct sv_cpu_accumulator *cpu = &work->accumulator->cpus.items[index];
	const uint32_t cluster = sv_registry_cluster_of(registry, index);
	int64_t busy_ns = cpu->busy_ns;

	if (registry->info.hides_running)
		busy_ns = work->accumulator->states_busy_time ? cpu->stated_busy_ns : SV_UNKNOWN;
	return (struct sv_processor_row){
		.figures = {
			.id = registry->processors.items[index].id,
			.cluster = cluster == SV_NONE ? SV_UNKNOWN : registry->clusters.items[cluster].id,
			.busy_ns = busy_ns,
			.utilization = busy_ns == SV_UNKNOWN ? NAN : ratio((double)busy_ns, (double)work->metrics->totals.duration_ns),
			.energy_mj = cpu->energy_mj,
		},
		.index = index,
	};
}

static bool add_processors(struct work *work)
{
	const struct sv_run *run = work->run;
	struct sv_metrics *metrics = work->metrics;
	struct sv_totals *totals = &metrics->totals;
	double utilization = 0;

	totals->total_energy_mj = NAN;
	for (size_t i = 0; i < run->order.processors.count; i++) {
		const struct sv_processor_row row =
			processor_row(work, run->order.processors.items[i]);

		if (!sv_chosen(&run->scope.cpus, row.index))
			continue;
		if (!SV_APPEND(metrics->processors, row))
			return false;
		utilization += row.figures.utilization;
		totals->core_state_requests += work->accumulator->cpus.items[row.index].core_states;
		if (!isnan(row.figures.energy_mj))
			totals->total_energy_mj =
				(isnan(totals->total_energy_mj) ? 0 : totals->total_energy_mj) +
				row.figures.energy_mj;
	}
	totals->average_utilization = ratio(utilization, (double)metrics->processors.count);
	totals->average_power_mw =
		ratio(totals->total_energy_mj, (double)totals->duration_ns / 1e9);
	for (uint32_t cluster = 0; cluster < run->registry.clusters.count; cluster++) {
		if (sv_chosen(&run->scope.clusters, cluster)) {
			metrics->clusters++;
			totals->frequency_requests +=
				work->accumulator->clusters.items[cluster].requests;
			totals->transitions +=
				work->accumulator->clusters.items[cluster].transitions;
		}
	}
	if (run->registry.info.hides_frequency)
		totals->frequency_requests = totals->transitions = SV_UNKNOWN;
	if (run->registry.info.hides_sleep)
		totals->core_state_requests = SV_UNKNOWN;
	return true;
}

static int compare_types(const void *a, const void *b)
{
	return strcmp(((const struct sv_event_count *)a)->type,
		      ((const struct sv_event_count *)b)->type);
}

static bool add_event_counts(struct work *work)
{
	const struct sv_names *types = &work->run->registry.types;

	for (uint32_t type = 0; type < types->list.count; type++) {
		if (!work->accumulator->types.items[type] ||
		    !sv_chosen(&work->run->scope.types, type))
			continue;

		const struct sv_event_count count = { keep(work->metrics,
							   sv_names_text(types, type)),
						      work->accumulator->types.items[type] };

		if (!count.type || !SV_APPEND(work->metrics->event_counts, count))
			return false;
	}
	SV_SORT(work->metrics->event_counts, compare_types);
	return true;
}

static int compare_handlers(const void *left, const void *right)
{
	const struct sv_handler_row *a = left, *b = right;

	return a->sums.longest_ns != b->sums.longest_ns
		       ? sv_compare(b->sums.longest_ns, a->sums.longest_ns)
		       : strcmp(a->name, b->name);
}

static bool add_handlers(struct work *work)
{
	work->metrics->has_handlers = work->accumulator->handlers.count > 0;
	for (uint32_t name = 0; name < work->accumulator->handlers.count; name++) {
		struct sv_handler_row row = { .sums = work->accumulator->handlers.items[name] };

		if (!row.sums.count)
			continue;
		row.name = keep(work->metrics, sv_names_text(&work->run->track_store.names, name));
		if (!row.name || !SV_APPEND(work->metrics->handlers, row))
			return false;
	}
	SV_SORT(work->metrics->handlers, compare_handlers);
	return true;
}

static bool add_residencies(const struct sv_run *run, struct sv_metrics *metrics)
{
	if (!run->store || run->maxima_only)
		return true;

	const struct sv_range kept = { sv_max(metrics->range.from_ns,
					      run->store->forgets ? run->store->kept_from_ns : 0),
				       metrics->range.to_ns };
	bool ok = SV_EXTEND(metrics->residencies, run->registry.clusters.count);

	for (uint32_t i = 0; ok && i < metrics->residencies.count; i++)
		ok = sv_find_residencies(run, i, kept, SV_INTERVALS_FREQUENCY,
					 &metrics->residencies.items[i].frequency) &&
		     sv_find_residencies(run, i, kept, SV_INTERVALS_CORES,
					 &metrics->residencies.items[i].cores);
	return ok;
}

static bool compute(struct work *work)
{
	const struct sv_run *run = work->run;
	const struct sv_trace_info *info = &run->registry.info;
	struct sv_metrics *metrics = work->metrics;

	metrics->range = sv_clip_to_trace(work->accumulator->window, info);
	if (info->strays)
		metrics->before_bulk_ns =
			sv_max(0, sv_min(info->bulk_from_ns, metrics->range.to_ns) -
					  metrics->range.from_ns);
	metrics->windowed = sv_is_windowed(work->accumulator->window);
	metrics->schedules = sv_run_schedules(run);
	metrics->origin_ns = sv_run_origin(run);
	metrics->totals = (struct sv_totals){
		.format = info->format,
		.complete = info->complete,
		.records = info->records,
		.skipped_records = info->skipped_records,
		.lost_events = info->lost_events,
		.origin_ns = info->origin_ns,
		.duration_ns = metrics->range.to_ns - metrics->range.from_ns,
	};
	for (size_t i = 0; i < run->order.tasks.count; i++)
		if (sv_chosen(&run->scope.tasks, run->order.tasks.items[i]) &&
		    !add_task(work, run->order.tasks.items[i]))
			return false;
	finish_job_totals(work);
	return (run->maxima_only ||
		sv_for_each(metrics->tasks.count, (size_t)metrics->admitted_jobs, add_percentiles,
			    work)) &&
	       add_processors(work) && add_event_counts(work) && add_handlers(work) &&
	       add_residencies(run, metrics) &&
	       sv_measure_spans(run, work->accumulator->window, &metrics->strings, &metrics->spans);
}

struct sv_metrics *sv_metrics_from_accumulator(const struct sv_run *run,
					       struct sv_accumulator *accumulator,
					       struct sv_error *error)
{
	struct work work = { .run = run,
			     .accumulator = accumulator,
			     .metrics = calloc(1, sizeof(*work.metrics)) };
	const bool ok = work.metrics && sv_accumulator_refresh(accumulator) && compute(&work);

	if (ok)
		return work.metrics;
	sv_metrics_free(work.metrics);
	sv_fail_memory(error);
	return NULL;
}

struct sv_metrics *sv_metrics_of_range(const struct sv_run *run, struct sv_range range,
				       struct sv_error *error)
{
	struct sv_accumulator accumulator = { 0 };
	const struct sv_sink sink =
		sv_accumulator_sink(&accumulator, &run->registry, run->selection, range);
	struct sv_metrics *metrics = NULL;

	if (sv_store_replay(run->store, range, &sink) || sv_fail_memory(error))
		metrics = sv_metrics_from_accumulator(run, &accumulator, error);
	sv_accumulator_free(&accumulator);
	return metrics;
}

int64_t sv_rate_of(int64_t count, int64_t duration_ns)
{
	return duration_ns > 0 ? llround(fmin(1e18, 1e9 * (double)count / (double)duration_ns))
			       : SV_UNKNOWN;
}

bool sv_metrics_count_every_miss(const struct sv_metrics *metrics)
{
	for (size_t i = 0; i < metrics->warnings.count; i++)
		if (metrics->warnings.items[i].code == SV_ERROR_DOUBT ||
		    metrics->warnings.items[i].code == SV_ERROR_ARGUMENT)
			return false;
	return metrics->totals.deadline_misses != SV_UNKNOWN && metrics->totals.complete &&
	       metrics->totals.lost_events == 0 && metrics->totals.skipped_records == 0 &&
	       metrics->admitted_jobs > 0;
}

bool sv_metrics_prove_no_miss(const struct sv_metrics *metrics)
{
	return metrics->totals.deadline_misses == 0 && sv_metrics_count_every_miss(metrics);
}

int sv_compare_worst_first(const void *left, const void *right)
{
	const struct sv_task_metrics *a = &((const struct sv_task_row *)left)->figures,
				     *b = &((const struct sv_task_row *)right)->figures;
	const bool a_is_worker = ((const struct sv_task_row *)left)->is_kernel_worker,
		   b_is_worker = ((const struct sv_task_row *)right)->is_kernel_worker;
	const int64_t a_slack_ns = a->min_slack_ns == SV_UNKNOWN ? INT64_MAX : a->min_slack_ns;
	const int64_t b_slack_ns = b->min_slack_ns == SV_UNKNOWN ? INT64_MAX : b->min_slack_ns;

	if (a->deadline_misses != b->deadline_misses)
		return sv_compare(b->deadline_misses, a->deadline_misses);
	if (a_slack_ns != b_slack_ns)
		return sv_compare(a_slack_ns, b_slack_ns);
	if (a->response.max_ns != b->response.max_ns)
		return sv_compare(b->response.max_ns, a->response.max_ns);
	if (a_is_worker != b_is_worker)
		return a_is_worker - b_is_worker;
	if (a->max_wakeup_latency_ns != b->max_wakeup_latency_ns)
		return sv_compare(b->max_wakeup_latency_ns, a->max_wakeup_latency_ns);
	return a->run_time_ns != b->run_time_ns ? sv_compare(b->run_time_ns, a->run_time_ns)
						: sv_compare(a->id, b->id);
}

const struct sv_totals *sv_metrics_totals(const struct sv_metrics *metrics)
{
	return &metrics->totals;
}

const struct sv_processor_metrics *sv_metrics_processor(const struct sv_metrics *metrics,
							size_t index)
{
	return index < metrics->processors.count ? &metrics->processors.items[index].figures : NULL;
}

const struct sv_task_metrics *sv_metrics_task(const struct sv_metrics *metrics, size_t index)
{
	return index < metrics->tasks.count ? &metrics->tasks.items[index].figures : NULL;
}

const struct sv_event_count *sv_metrics_event_count(const struct sv_metrics *metrics, size_t index)
{
	return index < metrics->event_counts.count ? &metrics->event_counts.items[index] : NULL;
}

const struct sv_error *sv_metrics_warning(const struct sv_metrics *metrics, size_t index)
{
	return index < metrics->warnings.count ? &metrics->warnings.items[index] : NULL;
}

void sv_metrics_free(struct sv_metrics *metrics)
{
	if (!metrics)
		return;
	for (size_t i = 0; i < metrics->residencies.count; i++) {
		free(metrics->residencies.items[i].frequency.list.items);
		free(metrics->residencies.items[i].cores.list.items);
	}
	free(metrics->residencies.items);
	free(metrics->tasks.items);
	free(metrics->processors.items);
	free(metrics->event_counts.items);
	free(metrics->handlers.items);
	free(metrics->warnings.items);
	sv_span_metrics_free(&metrics->spans);
	sv_names_free(&metrics->strings);
	free(metrics);
}
