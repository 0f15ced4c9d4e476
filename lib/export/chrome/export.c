/* Writes a run as Trace Event JSON: the file's frame, and its processors, clusters, tasks, jobs and
 * misses. */
#include "export/chrome/export.h"

#include "analysis/metrics/intervals.h"
#include "analysis/metrics/misses.h"
#include "export/chrome/tracks.h"
#include "tables/jobs.h"
#include "tables/value.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the processes that hold a schedule. */
static const char processors_name[] = "Processors", tasks_name[] = "Tasks";

struct cluster_counter {
	struct sv_chrome_writer *writer;
	struct sv_exported_thread thread;
	enum sv_interval_kind kind;
};

static void add_number(struct sv_text *text, const char *key, int64_t value, enum sv_unit unit)
{
	if (value == SV_UNKNOWN)
		return;
	sv_text_add(text, key);
	sv_text_add(text, sv_exactly_in_unit(value, unit).text);
}

static void put_slice(struct sv_chrome_writer *writer, struct sv_exported_thread thread,
		      const char *name, const struct sv_lane_slice *slice, uint32_t task,
		      uint32_t cpu)
{
	const struct sv_run *run = writer->run;
	const int64_t start_ns = sv_max(slice->start_ns, run->scope.window.from_ns);

	if (!sv_chosen(&run->scope.tasks, task) || !sv_chosen(&run->scope.cpus, cpu))
		return;
	sv_chrome_begin(writer, 'X', name, thread, start_ns);
	sv_chrome_add_length(writer, sv_min(slice->stop_ns, run->scope.window.to_ns) - start_ns);
	sv_text_add(&writer->text, ",\"cat\":\"slice\",\"args\":{\"task\":");
	sv_text_add(&writer->text, sv_plain_integer(run->registry.tasks.items[task].id).text);
	add_number(&writer->text, ",\"cpu\":", run->registry.processors.items[cpu].id, SV_UNIT_NS);
	add_number(&writer->text, ",\"job\":", slice->job == SV_NO_JOB ? SV_UNKNOWN : slice->job,
		   SV_UNIT_NS);
	sv_text_add(&writer->text, "}");
	sv_chrome_end(writer);
}

static bool in_window(const struct sv_chrome_writer *writer, const struct sv_lane *lane,
		      size_t index)
{
	return index < lane->slices.count &&
	       sv_lane_slice(lane, index).start_ns < writer->run->scope.window.to_ns &&
	       sv_chrome_going(writer);
}

static bool put_interval(const struct sv_interval *interval, void *context)
{
	const struct cluster_counter *counter = context;
	const bool of_cores = counter->kind == SV_INTERVALS_CORES;
	char name[64];

	snprintf(name, sizeof(name), "cluster %" PRId64 " %s", interval->cluster,
		 of_cores ? "active cores" : "frequency (MHz)");
	sv_chrome_put_counter(counter->writer, name, counter->thread, interval->start_ns,
			      !of_cores ? interval->frequency_mhz
			      : interval->active_cores == SV_UNKNOWN
				      ? NAN
				      : (double)interval->active_cores);
	return sv_chrome_going(counter->writer);
}

static void put_processors(struct sv_chrome_writer *writer)
{
	const struct sv_run *run = writer->run;

	if (!run->registry.processors.count && !run->registry.clusters.count)
		return;

	const struct sv_exported_thread process = sv_chrome_put_process(writer, processors_name);

	for (size_t i = 0; i < run->order.processors.count; i++) {
		const uint32_t cpu = run->order.processors.items[i];
		const struct sv_lane *lane = &run->store->cpus.items[cpu].lane;
		char name[32];

		if (!sv_chosen(&run->scope.cpus, cpu))
			continue;
		snprintf(name, sizeof(name), "CPU %" PRId64,
			 run->registry.processors.items[cpu].id);

		const struct sv_exported_thread thread =
			sv_chrome_put_thread(writer, process, name);

		for (size_t at = sv_lane_seek(lane, run->scope.window.from_ns);
		     in_window(writer, lane, at); at++)
			put_slice(writer, thread, sv_run_label(run, sv_lane_slice(lane, at).who),
				  SV_COPIED(sv_lane_slice(lane, at)), sv_lane_slice(lane, at).who,
				  cpu);
	}
	sv_walk_intervals(run, SV_INTERVALS_FREQUENCY, put_interval,
			  &(struct cluster_counter){ writer, process, SV_INTERVALS_FREQUENCY });
	sv_walk_intervals(run, SV_INTERVALS_CORES, put_interval,
			  &(struct cluster_counter){ writer, process, SV_INTERVALS_CORES });
}

static void add_job_args(struct sv_chrome_writer *writer, const struct sv_job *job)
{

	const struct sv_job_info info = sv_run_job_info(writer->run, job);
	struct sv_text *text = &writer->text;

	sv_text_format(text,
		       ",\"args\":{\"task\":%" PRId64 ",\"job\":%" PRId64
		       ",\"status\":\"%s\",\"missed\":%s",
		       info.task, info.job, sv_status_name(info.status),
		       info.missed ? "true" : "false");
	sv_text_add(text, info.estimated ? ",\"estimated\":true" : "");
	add_number(text, ",\"response_us\":", info.response_ns, SV_UNIT_US);
	add_number(text, ",\"lateness_us\":", info.lateness_ns, SV_UNIT_US);
	sv_text_add(text, "}");
}

/* From release to end. A task's jobs may overlap, so they are async spans. */
static void put_jobs(struct sv_chrome_writer *writer, struct sv_exported_thread thread,
		     uint32_t task)
{
	const struct sv_run *run = writer->run;
	const struct sv_stored_task *stored = sv_run_task(run, task);
	const size_t last = sv_stored_job_seek(stored, run->scope.window.to_ns);

	for (size_t i = sv_stored_job_seek(stored, run->scope.window.from_ns);
	     i < last && sv_chrome_going(writer); i++) {
		const struct sv_job job = sv_stored_job(stored, i);

		writer->last_link++;
		for (int ending = 0; ending <= (job.status != SV_JOB_PENDING); ending++) {
			sv_chrome_begin(writer, ending ? 'e' : 'b', sv_run_label(run, task), thread,
					ending ? job.end_ns : job.release_ns);
			sv_chrome_add_string(writer, "cat", "job");
			sv_chrome_add_link(writer, writer->last_link);
			if (!ending)
				add_job_args(writer, &job);
			sv_chrome_end(writer);
		}
	}
}

static void put_misses(struct sv_chrome_writer *writer, const struct sv_exported_thread *threads)
{
	const struct sv_misses *misses = sv_run_misses(writer->run);

	writer->text.failed |= !misses;
	for (size_t i = 0; misses && i < misses->list.count && sv_chrome_going(writer); i++) {
		const struct sv_miss *miss = &misses->list.items[i];
		const struct sv_job *job = sv_job_of_miss(writer->run, miss, SV_LOCAL(sv_job));

		sv_chrome_begin(writer, 'i', "deadline miss", threads[miss->task], miss->time_ns);
		sv_text_add(&writer->text, ",\"cat\":\"miss\",\"s\":\"t\"");
		if (job)
			add_job_args(writer, job);
		sv_chrome_end(writer);
	}
}

static void put_tasks(struct sv_chrome_writer *writer)
{
	const struct sv_run *run = writer->run;

	if (!run->registry.tasks.count)
		return;

	const struct sv_exported_thread process = sv_chrome_put_process(writer, tasks_name);
	struct sv_exported_thread *threads = calloc(run->registry.tasks.count, sizeof(*threads));

	writer->text.failed |= !threads;
	for (size_t i = 0; threads && i < run->order.tasks.count; i++) {
		const uint32_t task = run->order.tasks.items[i];
		const struct sv_lane *lane = &sv_run_task(run, task)->lane;

		if (!sv_chosen(&run->scope.tasks, task))
			continue;
		threads[task] = sv_chrome_put_thread(writer, process, sv_run_label(run, task));
		for (size_t at = sv_lane_seek(lane, run->scope.window.from_ns);
		     in_window(writer, lane, at); at++)
			put_slice(writer, threads[task], "running",
				  SV_COPIED(sv_lane_slice(lane, at)), task,
				  sv_lane_slice(lane, at).who);
		if (!run->registry.tasks.items[task].jobs_are_spans)
			put_jobs(writer, threads[task], task);
	}
	if (threads)
		put_misses(writer, threads);
	free(threads);
}

static void put_bound(struct sv_chrome_writer *writer, const char *name, int64_t time_ns)
{
	const int32_t id = sv_chrome_fresh_id(writer);

	sv_chrome_begin(writer, 'c', "clock_sync",
			(struct sv_exported_thread){ .pid = id, .tid = id }, time_ns);
	sv_text_format(&writer->text, ",\"args\":{\"sync_id\":\"%s\"}", name);
	sv_chrome_end(writer);
}

/* Marks the origin and the end, since readers count time from the first event to the last. Viewers
 * pass over these events. */
static void put_bounds(struct sv_chrome_writer *writer)
{
	const bool whole = !sv_is_windowed(writer->run->scope.window);
	const bool shifted = writer->origin_ns != sv_run_origin(writer->run);

	if (writer->earliest_ns == INT64_MAX)
		return;
	if ((whole && writer->earliest_ns > 0) || (shifted && writer->origin_ns >= 0))
		put_bound(writer, "origin", 0);
	if (whole && writer->latest_ns < writer->run->registry.info.end_ns)
		put_bound(writer, "end", writer->run->registry.info.end_ns);
}

/* For an array in time order. */
#define LOWER_TO_FIRST(earliest_ns, list, first_ns)                                                \
	((earliest_ns) = (list).count ? sv_min(earliest_ns, first_ns) : (earliest_ns))

/* No event of the export comes before this. It does not depend on which tasks are selected. */
static int64_t earliest_time(const struct sv_run *run)
{
	int64_t earliest_ns = 0;

	for (uint32_t i = 0; i < run->registry.tasks.count; i++) {
		const struct sv_stored_task *task = sv_run_task(run, i);

		LOWER_TO_FIRST(earliest_ns, task->lane.slices,
			       sv_lane_slice(&task->lane, 0).start_ns);
		LOWER_TO_FIRST(earliest_ns, task->jobs, sv_stored_job(task, 0).release_ns);
		if (task->has_lone_misses)
			LOWER_TO_FIRST(earliest_ns, task->points.list,
				       sv_stored_point(&task->points, 0).time_ns);
	}
	for (size_t i = 0; i < run->track_store.tracks.count; i++) {
		const struct sv_track *track = &run->track_store.tracks.items[i];

		LOWER_TO_FIRST(earliest_ns, track->spans, sv_track_span(track, 0).start_ns);
		LOWER_TO_FIRST(earliest_ns, track->instants, sv_track_instant(track, 0).time_ns);
		LOWER_TO_FIRST(earliest_ns, track->samples, sv_track_sample(track, 0).time_ns);
	}
	return sv_max(earliest_ns, run->scope.window.from_ns);
}

bool sv_write_chrome(struct sv_run *run, FILE *out, struct sv_error *error)
{
	/* Perfetto drops an event whose time is negative. */
	struct sv_chrome_writer writer = { .run = run,
					   .out = out,
					   .origin_ns =
						   sv_max(sv_run_origin(run), -earliest_time(run)),
					   .earliest_ns = INT64_MAX };

	fputs("{\"traceEvents\":[", out);
	sv_chrome_reserve_ids(&writer);
	put_processors(&writer);
	put_tasks(&writer);

	bool ok = sv_chrome_put_tracks(&writer, error);

	put_bounds(&writer);
	ok = ok && (!writer.text.failed || sv_fail_memory(error));
	if (ok)
		fputs("\n],\"displayTimeUnit\":\"ns\"}\n", out);
	sv_text_free(&writer.text);
	sv_idmap_free(&writer.taken_ids);
	return ok;
}

bool sv_is_chrome_export(const char *head, const char *tail)
{
	return fnmatch("{\"traceEvents\":\\[\n{\"ph\":\"?\",\"name\":\"*\",\"pid\":*", head, 0) ==
		       0 &&
	       strstr(tail, "}\n],\"displayTimeUnit\":\"ns\"");
}

bool sv_chrome_holds_schedule(const struct sv_run *run)
{
	for (size_t i = 0; i < run->track_store.groups.count; i++) {
		const char *name = sv_heading_label(&run->track_store.groups.items[i]);

		if (strcmp(name, processors_name) == 0 || strcmp(name, tasks_name) == 0)
			return true;
	}
	return false;
}
