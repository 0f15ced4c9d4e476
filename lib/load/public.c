/* What schedview.h gives of a loaded trace: metrics, jobs, slices, intervals, spans, explanations
 * and findings. */
#include "analysis/explain/explain.h"
#include "analysis/findings/findings.h"
#include "analysis/metrics/intervals.h"
#include "analysis/metrics/metrics.h"
#include "load/trace.h"

#include <inttypes.h>

static const enum sv_span_kind kinds[SV_FAMILY_COUNT] = {
	[SV_FAMILY_SPANS] = SV_SPAN_PLAIN,
	[SV_FAMILY_ASYNC] = SV_SPAN_ASYNC,
	[SV_FAMILY_CHAINS] = SV_SPAN_CHAIN,
};

bool sv_metrics_span_totals(const struct sv_metrics *metrics, struct sv_span_totals *totals)
{
	const struct sv_span_metrics *spans = &metrics->spans;

	if (spans->present)
		*totals = (struct sv_span_totals){ spans->count,           spans->unclosed,
						   spans->async,           spans->chains,
						   spans->threads,         spans->instants,
						   spans->counter_samples, spans->flows };
	else
		*totals = (struct sv_span_totals){ SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN,
						   SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN, SV_UNKNOWN };
	return spans->present;
}

bool sv_metrics_span_figures(const struct sv_metrics *metrics, size_t index,
			     struct sv_span_figures *figures)
{
	if (index >= metrics->spans.rows.count)
		return false;

	const struct sv_span_row *row = &metrics->spans.rows.items[index];

	*figures = (struct sv_span_figures){ row->name, kinds[row->family], row->total_ns,
					     row->self_ns, row->durations };
	return true;
}

static struct sv_span_info info_of(const struct sv_track_store *track_store,
				   const struct sv_track *track, const struct sv_span *span)
{
	const bool on_thread = track->kind == SV_TRACK_THREAD;

	return (struct sv_span_info){
		.name = sv_names_text(&track_store->names, span->name),
		.kind = kinds[sv_family_of(track)],
		.pid = track->group == SV_NONE ? NULL : track_store->groups.items[track->group].id,
		.tid = on_thread ? track->heading.id : NULL,
		.track = sv_heading_label(&track->heading),
		.start_ns = span->start_ns,
		.stop_ns = span->stop_ns,
		.self_ns = span->self_ns,
		.depth = on_thread ? span->depth : SV_UNKNOWN,
		.events = track->kind == SV_TRACK_CHAINS ? (int64_t)span->events : SV_UNKNOWN,
	};
}

void sv_trace_walk_spans(const struct sv_trace *trace, sv_span_visitor *visit, void *context)
{
	const struct sv_run *run = &trace->run;

	for (uint32_t index = 0; index < run->track_store.tracks.count; index++) {
		const struct sv_track *track = &run->track_store.tracks.items[index];
		const size_t last = sv_family_of(track) == SV_FAMILY_NONE
					    ? 0
					    : sv_span_seek(track, run->scope.window.to_ns);

		for (size_t i = sv_span_seek(track, run->scope.window.from_ns); i < last; i++) {
			const struct sv_span_info info = info_of(
				&run->track_store, track, SV_COPIED(sv_track_span(track, i)));

			if (sv_run_selects_span(run, index, SV_COPIED(sv_track_span(track, i))) &&
			    !visit(&info, context))
				return;
		}
	}
}

struct sv_metrics *sv_metrics_of_file(const char *path, const struct sv_options *options,
				      struct sv_error *error)
{
	return sv_metrics_of_reader(sv_reader_new(path, options, error), options, error);
}

struct sv_trace *sv_trace_load(const char *path, const struct sv_options *options,
			       struct sv_error *error)
{
	return sv_trace_read(sv_reader_new(path, options, error), options, SV_KEEP_SCHEDULE, error);
}

const struct sv_metrics *sv_trace_metrics(const struct sv_trace *trace)
{
	return trace->run.metrics;
}

void sv_trace_walk_jobs(const struct sv_trace *trace, sv_job_visitor *visit, void *context)
{
	sv_run_walk_jobs(&trace->run, visit, context);
}

void sv_trace_walk_intervals(const struct sv_trace *trace, enum sv_interval_kind kind,
			     sv_interval_visitor *visit, void *context)
{
	sv_walk_intervals(&trace->run, kind, visit, context);
}

struct sv_explanation *sv_explanation_of_job(struct sv_trace *trace, int64_t task, int64_t job,
					     struct sv_error *error)
{
	const uint32_t index = sv_idmap_find(&trace->run.registry.task_ids, task);
	const struct sv_job *found =
		index == SV_NONE ? NULL : sv_run_job(&trace->run, index, job, SV_LOCAL(sv_job));

	if (found)
		return sv_explain(&trace->run, found, error);
	sv_error_set(error, SV_ERROR_ARGUMENT, "task %" PRId64 " has no job %" PRId64, task, job);
	return NULL;
}

static bool walk_lane(const struct sv_run *run, uint32_t cpu, sv_slice_visitor *visit,
		      void *context)
{
	const struct sv_lane *lane = &sv_run_cpu(run, cpu)->lane;
	const struct sv_range window = run->scope.window;

	for (size_t i = sv_lane_seek(lane, window.from_ns);
	     i < lane->slices.count && sv_lane_slice(lane, i).start_ns < window.to_ns; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);
		const struct sv_slice_info info = { run->registry.processors.items[cpu].id,
						    run->registry.tasks.items[slice.who].id,
						    slice.job == SV_NO_JOB ? SV_UNKNOWN : slice.job,
						    sv_max(slice.start_ns, window.from_ns),
						    sv_min(slice.stop_ns, window.to_ns) };

		if (sv_chosen(&run->scope.tasks, slice.who) && !visit(&info, context))
			return false;
	}
	return true;
}

void sv_trace_walk_slices(const struct sv_trace *trace, sv_slice_visitor *visit, void *context)
{
	const struct sv_run *run = &trace->run;

	for (size_t i = 0; i < run->order.processors.count; i++)
		if (sv_chosen(&run->scope.cpus, run->order.processors.items[i]) &&
		    !walk_lane(run, run->order.processors.items[i], visit, context))
			return;
}

bool sv_trace_walk_findings(struct sv_trace *trace, sv_finding_visitor *visit, void *context,
			    struct sv_error *error)
{
	const struct sv_findings *findings = sv_run_findings(&trace->run, SV_ALL_FINDINGS);

	for (size_t i = 0; findings && i < findings->list.count; i++)
		if (!visit(&findings->list.items[i].info, context))
			break;
	return findings || sv_fail_memory(error);
}
