#include "load/trace.h"

#include "analysis/metrics/inconclusive.h"
#include "analysis/metrics/metrics.h"
#include "analysis/metrics/range.h"
#include "analysis/spans/jobs.h"

#include <stdlib.h>

enum {
	STEPS_A_THINNING = 4,
	TRACKS_A_STEP = 1024,
	/* A step of judging takes this many spans or records. It takes more for each task and
	 * track, since a refresh visits them all. */
	JUDGED_A_STEP = 1 << 14,
	JUDGED_A_LANE = 64,
};

static bool read_back(void *source, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	const struct sv_reader *reader = source;

	if (reader->format->read_back(reader->state, position, record, error))
		return true;
	sv_error_locate(error, reader->input.name);
	return false;
}

static bool keeps_resume_points(const struct sv_trace *trace)
{
	const struct sv_reader *reader = trace->reader;

	return trace->keep == SV_KEEP_METRICS && reader->format && reader->format->save &&
	       !reader->settings.following;
}

/* Empties the tracker, the sinks and the registry. Only the origin survives. */
static void empty(struct sv_trace *trace)
{
	struct sv_run *run = &trace->run;
	const struct sv_format *format = trace->reader->format;
	const struct sv_trace_info kept = { .format = format ? format->name : "",
					    .origin_ns = run->registry.info.origin_ns };

	sv_sink_queue_clear(&trace->store_queue);
	sv_tracker_free(&trace->tracker);
	sv_accumulator_free(&trace->accumulator);
	sv_outliers_free(&trace->outliers);
	sv_run_clear(run);
	run->registry.info = kept;
}

static struct sv_sink start_store(struct sv_trace *trace)
{
	struct sv_store *store = trace->run.store;
	struct sv_sink sink = sv_store_sink(store);

	store->log.source = trace->reader;
	store->log.read_back = read_back;
	if (trace->keep == SV_KEEP_SCHEDULE)
		sink.record = NULL;
	if (trace->stores_from_ns != INT64_MIN)
		sv_store_keep_from(store, trace->stores_from_ns);
	return sv_sink_queue_for(&trace->store_queue, sink);
}

/* Joins the tracker to the registry and to the sinks, which are empty. */
static void join(struct sv_trace *trace)
{
	struct sv_run *run = &trace->run;
	struct sv_tracker *tracker = &trace->tracker;
	const struct sv_range window = sv_selection_window(run->selection, &run->registry.info);
	struct sv_sink sinks[SV_MOST_SINKS];
	size_t count = 0;

	sinks[count++] =
		sv_accumulator_sink(&trace->accumulator, &run->registry, run->selection, window);
	if (run->store)
		sinks[count++] = start_store(trace);
	else if (keeps_resume_points(trace))
		sinks[count++] = sv_resume_points_sink(&trace->resume_points);
	sinks[count++] = sv_outliers_sink(&trace->outliers, window);
	if (trace->listener.self)
		sinks[count++] = trace->listener;
	sv_tracker_set_sinks(tracker, sinks, count);
	tracker->registry = &run->registry;
	tracker->track_store = &run->track_store;
	tracker->interrupts_from_ns = trace->stores_from_ns;
	tracker->keeps_interrupts = run->store != NULL;
}

static void start_over(struct sv_trace *trace)
{
	sv_resume_points_free(&trace->resume_points);
	empty(trace);
	join(trace);
}

static bool selects_cpu(const void *selection, int64_t id)
{
	return sv_selection_has_cpu(selection, id);
}

static bool is_given(const struct sv_timing *timing)
{
	return timing->rules.count || timing->scenario.path || timing->implicit;
}

static void tell_reader_needs(struct sv_trace *trace)
{
	const struct sv_timing *timing = &trace->options->timing;
	struct sv_read_settings *settings = &trace->reader->settings;

	settings->keeps_schedule = trace->keep >= SV_KEEP_SCHEDULE;
	settings->keeps_records = trace->keep == SV_KEEP_RECORDS;
	settings->windowed = sv_is_windowed(trace->options->selection.window);
	settings->find_params = is_given(timing) ? sv_find_given_params : NULL;
	trace->given_params.timing = timing;
	settings->params_context = &trace->given_params;
	settings->selects_cpu = trace->options->selection.cpus.count ? selects_cpu : NULL;
	settings->cpus_context = &trace->options->selection;
}

struct sv_trace *sv_trace_begin(struct sv_reader *reader, const struct sv_options *options,
				enum sv_keep keep, struct sv_error *error)
{
	struct sv_trace *trace = reader ? sv_allocate(sizeof(*trace), error) : NULL;

	if (!trace) {
		sv_reader_free(reader);
		return NULL;
	}
	trace->options = sv_options_or_defaults(options);
	trace->reader = reader;
	trace->keep = keep;
	trace->stores_from_ns = INT64_MIN;
	trace->run.outliers = &trace->outliers;
	trace->run.name = reader->input.name;
	trace->run.selection = &trace->options->selection;
	trace->run.store = keep >= SV_KEEP_SCHEDULE ? &trace->store : NULL;
	reader->input.keep_copy = keep == SV_KEEP_RECORDS;
	tell_reader_needs(trace);
	start_over(trace);
	return trace;
}

static bool located(const struct sv_trace *trace, bool ok, struct sv_error *error)
{
	if (!ok)
		sv_error_locate(error, trace->run.name);
	return ok;
}

bool sv_trace_publish(struct sv_trace *trace, int64_t forget_before_ns, struct sv_error *error)
{
	const struct sv_reader *reader = trace->reader;

	trace->published = true;
	return !reader->state || !reader->format->publish ||
	       reader->format->publish(reader->state, &trace->tracker, forget_before_ns, error);
}

static bool end_tracking(struct sv_trace *trace, struct sv_error *error)
{
	struct sv_registry *registry = &trace->run.registry;

	trace->ended = true;
	sv_tracker_rollback(&trace->tracker);
	if (trace->reader->state &&
	    !trace->reader->format->flush(trace->reader->state, &trace->tracker, error))
		return false;
	if (!sv_trace_publish(trace, INT64_MIN, error))
		return false;
	sv_tracker_finish(&trace->tracker);
	sv_track_store_leave_unclosed(&trace->run.track_store);
	if (trace->tracker.out_of_memory || !sv_sink_queue_drain(&trace->store_queue) ||
	    !sv_track_store_arrange(&trace->run.track_store))
		return sv_fail_memory(error);
	sv_sink_queue_clear(&trace->store_queue);
	/* Where nothing names a cluster, all processors are cluster 0. */
	return sv_platform_apply(&trace->options->platform, registry, error) &&
	       (registry->clusters.count || !registry->processors.count ||
		sv_registry_cluster(registry, 0, error) != SV_NONE);
}

/* A summary of spans needs only their durations, unless they are to be jobs, or an unclosed one's
 * length decides whether it counts. */
static bool may_thin_spans(const struct sv_trace *trace)
{
	const struct sv_track_store *track_store = &trace->run.track_store;

	return (trace->keep == SV_KEEP_METRICS || trace->tracker.now_ns < trace->stores_from_ns) &&
	       track_store->grows && !track_store->needs_all && !trace->keeps_all_spans &&
	       !trace->reader->settings.following && !trace->reader->settings.find_params &&
	       !trace->options->selection.min_duration_ns;
}

static bool thin_spans(struct sv_trace *trace)
{
	if (!may_thin_spans(trace) ||
	    ++trace->steps_unthinned <
		    STEPS_A_THINNING + trace->run.track_store.tracks.count / TRACKS_A_STEP)
		return true;
	trace->steps_unthinned = 0;
	return sv_track_store_arrange(&trace->run.track_store) && sv_thin_spans(&trace->run);
}

/* A span has cut into spans that were thinned, so their self times are wrong. */
static bool thinned_too_soon(const struct sv_trace *trace)
{
	return trace->run.track_store.self_times_unknown && !trace->run.track_store.forgets;
}

/* SV_STEP_RESTART if the input is needed again: by the reader, by the thinning of spans, or because
 * the reader was told that a selector takes a task and another has since fitted it better. */
static enum sv_step read_on(struct sv_trace *trace, struct sv_error *error)
{
	struct sv_reader *reader = trace->reader;

	sv_sink_queue_begin(&trace->store_queue,
			    reader->input.chunks && reader->format->decoding_fills_a_core ? 2 : 1);

	const enum sv_step step = reader->format->track(reader->state, &trace->tracker, error);

	trace->tracker.out_of_memory |= !sv_sink_queue_join(&trace->store_queue);
	if (step == SV_STEP_FAILED)
		return step;
	if (trace->tracker.out_of_memory || (step == SV_STEP_MORE && !thin_spans(trace)) ||
	    (step == SV_STEP_MORE && keeps_resume_points(trace) &&
	     !sv_resume_points_step(&trace->resume_points, reader, &trace->tracker)))
		return sv_step_of(sv_fail_memory(error));
	if (step == SV_STEP_END) {
		trace->run.registry.info.complete = sv_reader_end(reader);
		if (!end_tracking(trace, error))
			return SV_STEP_FAILED;
		sv_given_params_finish(&trace->given_params, &trace->run.registry);
	}

	const bool needs_spans = step != SV_STEP_WAIT && thinned_too_soon(trace);

	trace->keeps_all_spans |= needs_spans;
	return sv_given_params_retract(&trace->given_params) || needs_spans ? SV_STEP_RESTART
									    : step;
}

static bool restart(struct sv_trace *trace, struct sv_error *error)
{
	if (trace->reader->input.source.lost_start)
		return sv_fail(error, SV_ERROR_INPUT, SV_START_IS_LOST);
	sv_trace_read_again(trace);
	return true;
}

enum sv_step sv_trace_advance(struct sv_trace *trace, struct sv_error *error)
{
	struct sv_reader *reader = trace->reader;

	if (trace->ended)
		return SV_STEP_END;
	sv_tracker_rollback(&trace->tracker);
	trace->published = false;
	if (!reader->state) {
		/* The deadlines may have changed before the format was known. */
		tell_reader_needs(trace);

		const enum sv_step step = sv_reader_start(reader, error);

		if (step != SV_STEP_END)
			return step;
		start_over(trace);
	}

	enum sv_step step = read_on(trace, error);

	if (step == SV_STEP_RESTART)
		step = sv_step_of(restart(trace, error));
	located(trace, step != SV_STEP_FAILED, error);
	return step;
}

bool sv_trace_update_tracks(struct sv_trace *trace, struct sv_error *error)
{
	struct sv_track_store *track_store = &trace->run.track_store;

	if (!trace->published && !sv_trace_publish(trace, INT64_MIN, error))
		return false;
	if (!sv_sink_queue_drain(&trace->store_queue))
		return sv_fail_memory(error);
	if (!trace->ended && !track_store->grows)
		return true;
	if (!trace->ended && !sv_track_store_arrange(track_store))
		return sv_fail_memory(error);
	/* The origin may have moved. */
	if (track_store->forgets)
		trace->store.kept_from_ns = track_store->kept_from_ns;
	/* What a deadline selects is surer at the end, so a load that has one waits for it. */
	return (!trace->ended && !trace->reader->settings.following) ||
	       sv_update_span_jobs(&trace->run, &trace->options->timing, &trace->accumulator,
				   &trace->listener, error);
}

/* Each step covers the same number of records, however they are spread over time. */
static void judge_in_steps(struct sv_trace *trace, size_t work)
{
	struct sv_run *run = &trace->run;
	const size_t lanes = run->registry.tasks.count + run->track_store.tracks.count,
		     steps = 1 + work / (JUDGED_A_STEP + JUDGED_A_LANE * lanes);

	trace->judging_stride = trace->store.log.sampled_times.count / steps;
	run->judged_until_ns = INT64_MIN;
}

void sv_trace_judge_spans(struct sv_trace *trace)
{
	const struct sv_track_store *track_store = &trace->run.track_store;
	size_t spans = 0;

	for (size_t i = 0; i < track_store->tracks.count; i++)
		spans += track_store->tracks.items[i].spans.count;
	if (is_given(&trace->options->timing) || track_store->job_timings.count)
		judge_in_steps(trace, spans);
}

void sv_trace_judge_again(struct sv_trace *trace)
{
	judge_in_steps(trace, (size_t)trace->run.registry.info.records);
}

void sv_trace_judge_more(struct sv_trace *trace)
{
	const typeof(trace->store.log.sampled_times) *times = &trace->store.log.sampled_times;
	const size_t next = trace->judging_stride + sv_count_below(times->items, times->count,
								   sizeof(*times->items), 0,
								   trace->run.judged_until_ns + 1);

	trace->run.judged_until_ns = next < times->count ? times->items[next] : INT64_MAX;
}

bool sv_trace_depends_on_params(const struct sv_trace *trace)
{
	const struct sv_format *format = trace->reader->format;

	return format && format->jobs_depend_on_params &&
	       (!trace->ended || trace->run.registry.processors.count);
}

static void begin_pass(struct sv_trace *trace)
{
	tell_reader_needs(trace);
	trace->ended = trace->stopped = false;
	trace->restarts++;
}

void sv_trace_read_again(struct sv_trace *trace)
{
	sv_reader_rewind(trace->reader);
	begin_pass(trace);
	start_over(trace);
}

struct sv_trace *sv_trace_move_out(struct sv_trace *trace)
{
	struct sv_trace *old = calloc(1, sizeof(*old));

	if (!old)
		return NULL;
	sv_end_range_worker(&trace->run);
	sv_sink_queue_clear(&trace->store_queue);
	SV_SWAP(old->store, trace->store);
	SV_SWAP(old->accumulator, trace->accumulator);
	SV_SWAP(old->run.track_store, trace->run.track_store);
	old->run.store = &old->store;
	return old;
}

static bool resume(struct sv_trace *trace, struct sv_resume_point *point, struct sv_error *error)
{
	const struct sv_reader *reader = trace->reader;

	begin_pass(trace);
	empty(trace);
	trace->run.registry = point->registry;
	trace->tracker = point->tracker;
	point->registry = (struct sv_registry){ 0 };
	point->tracker = (struct sv_tracker){ 0 };
	join(trace);
	sv_resume_counters(point, &trace->tracker);

	const bool ok = reader->format->restore(reader->state, point->saved, error);

	sv_resume_points_free(&trace->resume_points);
	return located(trace, ok, error);
}

bool sv_trace_read_again_storing(struct sv_trace *trace, int64_t from_ns, struct sv_error *error)
{
	struct sv_resume_point *point = sv_resume_point_before(&trace->resume_points, from_ns);

	trace->keep = SV_KEEP_SCHEDULE;
	trace->run.store = &trace->store;
	trace->stores_from_ns = from_ns;
	if (point)
		return resume(trace, point, error);
	sv_trace_read_again(trace);
	return true;
}

bool sv_trace_write_listing(struct sv_trace *trace, const struct sv_format *format, FILE *out,
			    struct sv_error *error)
{
	const struct sv_scope *scope = &trace->run.scope;
	const struct sv_listing_filter filter = {
		&trace->run.registry,
		scope->window,
		scope->tasks.narrowed ? scope->tasks.chosen.items : NULL,
		scope->types.narrowed ? scope->types.chosen.items : NULL,
	};

	if (trace->reader->format == format)
		return located(trace,
			       format->listing.write(trace->reader->state, &filter, out, error),
			       error);
	return located(trace,
		       sv_fail(error, SV_ERROR_ARGUMENT,
			       "--format %s is for %s traces, and this is a %s one",
			       format->listing.name, format->name, trace->reader->format->name),
		       error);
}

bool sv_trace_stop(struct sv_trace *trace, struct sv_error *error)
{
	trace->stopped = true;
	return located(trace, end_tracking(trace, error), error);
}

static bool add_warnings(struct sv_trace *trace, struct sv_error *error)
{
	struct sv_run *run = &trace->run;
	struct sv_error warning;
	bool ok = !trace->reader->warnings.failed;

	for (size_t next = 0;
	     ok && sv_reader_next_warning(trace->reader, &run->scope.tasks, &next, &warning);)
		ok = SV_APPEND(run->metrics->warnings, warning);
	return (ok && sv_warn_of_overruled(run, &trace->options->timing)) || sv_fail_memory(error);
}

bool sv_trace_refresh(struct sv_trace *trace, struct sv_error *error)
{
	const bool whole = trace->ended && !trace->stopped && !sv_run_is_being_judged(&trace->run);

	return located(trace,
		       sv_trace_update_tracks(trace, error) &&
			       sv_run_refresh(&trace->run, &trace->accumulator,
					      &trace->options->timing, whole, error) &&
			       add_warnings(trace, error),
		       error);
}

struct sv_trace *sv_trace_read(struct sv_reader *reader, const struct sv_options *options,
			       enum sv_keep keep, struct sv_error *error)
{
	struct sv_trace *trace = sv_trace_begin(reader, options, keep, error);
	enum sv_step step = trace ? SV_STEP_MORE : SV_STEP_FAILED;

	while (step == SV_STEP_MORE)
		step = sv_trace_advance(trace, error);
	if (step == SV_STEP_END && sv_trace_refresh(trace, error))
		return trace;
	sv_trace_free(trace);
	return NULL;
}

struct sv_metrics *sv_metrics_of_reader(struct sv_reader *reader, const struct sv_options *options,
					struct sv_error *error)
{
	struct sv_trace *trace = sv_trace_read(reader, options, SV_KEEP_METRICS, error);

	if (!trace)
		return NULL;

	struct sv_metrics *metrics = trace->run.metrics;

	trace->run.metrics = NULL;
	sv_trace_free(trace);
	return metrics;
}

void sv_trace_free(struct sv_trace *trace)
{
	if (!trace)
		return;
	sv_sink_queue_clear(&trace->store_queue);
	sv_tracker_free(&trace->tracker);
	sv_accumulator_free(&trace->accumulator);
	sv_outliers_free(&trace->outliers);
	sv_resume_points_free(&trace->resume_points);
	sv_run_clear(&trace->run);
	sv_reader_free(trace->reader);
	sv_given_params_free(&trace->given_params);
	free(trace);
}
