#include "export/svg/lanes.h"

#include "analysis/causes/work.h"
#include "analysis/servers.h"
#include "export/svg/bars.h"
#include "export/svg/marks.h"

enum {
	/* Arrows that are closer than this would bury the bars between them. */
	PIXELS_PER_JOB = 28,
	/* In pixels. A narrower wait would be a speck, whose pattern could not be told. */
	NARROWEST_WAIT = 3,
	/* Among more slices than pixels, a few samples in a row may agree by chance. */
	NARROWEST_DENSE_WAIT = 12,
	NARROWEST_FRAME = 4,
};

/* Gives the mark for a task or a processor at a time, and lowers `until_ns` to its next change. */
typedef enum sv_mark state_reader(const struct sv_svg_run *of, uint32_t index, int64_t time_ns,
				  int64_t *until_ns);

static double read_series(const struct sv_series *series, int64_t time_ns, int64_t *until_ns)
{
	*until_ns = sv_min(*until_ns, sv_series_next_change(series, time_ns));
	return sv_series_at(series, time_ns);
}

/* What became of a task is unknown while the events of its last processor are lost. */
static bool is_unrecorded(const struct sv_run *run, const struct sv_lane *lane, int64_t time_ns,
			  int64_t *until_ns)
{
	const size_t next = sv_lane_seek(lane, time_ns);

	return next && read_series(&sv_run_cpu(run, sv_lane_slice(lane, next - 1).who)->lost,
				   time_ns, until_ns) > 0;
}

static enum sv_mark task_state(const struct sv_svg_run *of, uint32_t index, int64_t time_ns,
			       int64_t *until_ns)
{
	const struct sv_stored_task *task = sv_run_task(of->run, index);
	const size_t next = sv_lane_seek(&task->lane, time_ns);
	const struct sv_lane_slice *slice =
		next < task->lane.slices.count ? SV_COPIED(sv_lane_slice(&task->lane, next)) : NULL;

	if (slice && slice->start_ns <= time_ns) {
		*until_ns = sv_min(*until_ns, slice->stop_ns);
		return SV_MARK_NONE;
	}
	if (slice)
		*until_ns = sv_min(*until_ns, slice->start_ns);

	const double block = read_series(&task->counters[SV_COUNTER_BLOCKED], time_ns, until_ns);
	const bool has_job =
		read_series(&task->counters[SV_COUNTER_CURRENT_JOB], time_ns, until_ns) > 0;

	if (is_unrecorded(of->run, &task->lane, time_ns, until_ns))
		return SV_MARK_NONE;
	if (sv_run_hides_running(of->run, index))
		return has_job ? SV_MARK_HAS_JOB : SV_MARK_NONE;
	if (block == SV_BLOCKED_UNINTERRUPTIBLY)
		return SV_MARK_STATE_D;
	/* A sleep between jobs delays nothing. Only a kernel with run queues has a state S. */
	if (block == SV_BLOCKED)
		return !has_job                                          ? SV_MARK_NONE
		       : of->run->registry.info.scheduler.has_run_queues ? SV_MARK_STATE_S
									 : SV_MARK_BLOCKED;
	/* A thread that has no jobs waits whenever it is known to be awake. */
	if (!has_job && (task->jobs.count || block != SV_NOT_BLOCKED || !slice))
		return SV_MARK_NONE;
	return sv_is_throttled(of->run, index, time_ns) ? SV_MARK_THROTTLED : SV_MARK_WAITING;
}

static enum sv_mark lateness(const struct sv_svg_run *of, uint32_t index, int64_t time_ns,
			     int64_t *until_ns)
{
	return read_series(&of->misses->tasks.items[index].late, time_ns, until_ns) > 0
		       ? SV_MARK_LATE
		       : SV_MARK_NONE;
}

/* Under a kernel, a processor sleeps whenever it idles, so that is not worth a mark. */
static enum sv_mark processor_sleep(const struct sv_svg_run *of, uint32_t index, int64_t time_ns,
				    int64_t *until_ns)
{
	if (of->run->registry.info.scheduler.has_run_queues)
		return SV_MARK_NONE;
	return read_series(&sv_run_cpu(of->run, index)->asleep.series, time_ns, until_ns) > 0
		       ? SV_MARK_ASLEEP
		       : SV_MARK_NONE;
}

static enum sv_mark processor_trouble(const struct sv_svg_run *of, uint32_t index, int64_t time_ns,
				      int64_t *until_ns)
{
	const struct sv_stored_cpu *cpu = sv_run_cpu(of->run, index);

	return read_series(&cpu->lost, time_ns, until_ns) > 0      ? SV_MARK_LOST
	       : read_series(&cpu->stalled, time_ns, until_ns) > 0 ? SV_MARK_STALLED
								   : SV_MARK_NONE;
}

/* Draws the stretches that take that many columns. States finer than one are sampled, twice a
 * column. */
static void draw_states(const struct sv_svg_lane *lane, uint32_t index, state_reader *read,
			int least_columns)
{
	const struct sv_range extent = sv_svg_extent(lane);
	const int64_t column_ns = sv_svg_column_ns(lane->figure);
	struct sv_range stretch = { extent.from_ns, extent.from_ns };
	enum sv_mark open = SV_MARK_NONE;

	for (bool more = true; more;) {
		const int64_t at_ns = stretch.to_ns;
		int64_t until_ns = extent.to_ns;

		more = at_ns < extent.to_ns;

		const enum sv_mark mark =
			more ? read(lane->of, index, at_ns, &until_ns) : SV_MARK_NONE;

		if (mark != open) {
			if (open != SV_MARK_NONE &&
			    sv_range_length(stretch) / least_columns >= column_ns)
				sv_svg_mark(lane->figure, open, sv_svg_box(lane, stretch));
			open = mark;
			stretch.from_ns = at_ns;
		}
		stretch.to_ns =
			sv_max(until_ns, at_ns + sv_min(column_ns / 2, extent.to_ns - at_ns));
	}
}

/* It ends where the run does. */
static void draw_baseline(const struct sv_svg_lane *lane)
{
	struct sv_canvas *canvas = &lane->figure->canvas;
	const struct sv_box box = sv_svg_box(lane, sv_svg_extent(lane));

	sv_canvas_line(canvas, (struct sv_box){ box.x, box.y + box.height, box.width, 0 },
		       canvas->colours.rule, 0.4);
}

static void collect_rejections(const struct sv_svg_lane *lane, struct sv_svg_symbols *symbols,
			       uint32_t task)
{
	const struct sv_point_events *points = &sv_run_task(lane->of->run, task)->points;
	const struct sv_range range = lane->figure->range;

	for (size_t i = sv_point_events_seek(points, range.from_ns);
	     i < points->list.count && sv_stored_point(points, i).time_ns <= range.to_ns; i++)
		if (sv_stored_point(points, i).kind == SV_POINT_REJECTION)
			sv_svg_collect(lane->figure, symbols, sv_stored_point(points, i).time_ns);
}

static void draw_arrows(const struct sv_svg_lane *lane, struct sv_svg_symbols *symbols,
			uint32_t index)
{
	const struct sv_task_misses *judged = &lane->of->misses->tasks.items[index];
	const struct sv_svg *figure = lane->figure;
	const struct sv_stored_task *task = sv_run_task(lane->of->run, index);
	const size_t first = sv_stored_job_seek(task, figure->range.from_ns),
		     last = sv_stored_job_seek(task, figure->range.to_ns);

	if ((double)(last - first) * PIXELS_PER_JOB > figure->plot.width)
		return;
	for (size_t i = sv_deadlines_before(judged, figure->range.from_ns);
	     i < judged->deadlines.count && sv_deadline_at(judged, i) <= figure->range.to_ns; i++)
		sv_svg_collect(figure, symbols, sv_deadline_at(judged, i));
	sv_svg_draw_symbols(lane, symbols, SV_MARK_DEADLINE);
	for (size_t i = first; i < last; i++)
		sv_svg_collect(figure, symbols, sv_stored_job(task, i).release_ns);
	sv_svg_draw_symbols(lane, symbols, SV_MARK_RELEASE);
}

static void draw_frame(const struct sv_svg_lane *lane, int64_t start_ns, int64_t stop_ns)
{
	struct sv_box box = sv_svg_box(lane, (struct sv_range){ start_ns, stop_ns });

	if (!sv_range_overlap(lane->figure->range, start_ns, stop_ns))
		return;
	box.x -= fmax(0, NARROWEST_FRAME - box.width) / 2;
	box.width = fmax(box.width, NARROWEST_FRAME);
	sv_svg_mark(lane->figure, SV_MARK_WORST, box);
}

/* Frames the worst occurrence of each finding in the caption that has no miss to mark it. */
static void draw_worst_delays(const struct sv_svg_lane *lane, uint32_t task)
{
	for (size_t i = 0; i < lane->of->findings_shown; i++) {
		const struct sv_finding *finding = &lane->of->findings->list.items[i];
		const struct sv_job *job = &finding->worst.job;

		if (finding->info.diagnosis && finding->info.kind != SV_FINDING_MISS &&
		    job->task == task)
			draw_frame(lane, job->release_ns, job->end_ns);
	}
}

static void draw_worst_spans(const struct sv_svg_lane *lane, uint32_t track, uint32_t depth)
{
	const struct sv_run *run = lane->of->run;

	for (size_t i = 0; i < lane->of->findings_shown; i++) {
		const struct sv_finding *finding = &lane->of->findings->list.items[i];
		const struct sv_span_ref ref = finding->worst.span;

		if (!finding->info.diagnosis || finding->info.kind != SV_FINDING_SLOW_SPAN ||
		    ref.track != track || sv_row_of_span(&lane->of->tracks, ref) != depth)
			continue;

		const struct sv_span span = sv_track_store_span(&run->track_store, ref);

		draw_frame(lane, span.start_ns, sv_span_end(&span, run->registry.info.end_ns));
	}
}

void sv_svg_draw_task(const struct sv_svg_lane *lane, uint32_t task)
{
	const struct sv_lane *slices = &sv_run_task(lane->of->run, task)->lane;
	const bool dense =
		(double)sv_lane_count(slices, lane->figure->range) > lane->figure->plot.width;
	struct sv_svg_symbols symbols = { 0 };

	draw_baseline(lane);
	draw_states(lane, task, task_state, dense ? NARROWEST_DENSE_WAIT : NARROWEST_WAIT);
	sv_svg_draw_bars(lane, (struct sv_svg_bars){ SV_BARS_OF_TASK, slices, task, NULL });
	draw_states(lane, task, lateness, 1);
	draw_arrows(lane, &symbols, task);
	draw_worst_delays(lane, task);
	collect_rejections(lane, &symbols, task);
	sv_svg_draw_symbols(lane, &symbols, SV_MARK_REJECTION);
	sv_svg_collect_all(lane->figure, &symbols, &lane->of->misses->tasks.items[task].misses);
	sv_svg_draw_symbols(lane, &symbols, SV_MARK_MISS);
}

void sv_svg_draw_folded_tasks(const struct sv_svg_lane *lane)
{
	struct sv_svg_symbols rejections = { 0 }, misses = { 0 };

	draw_baseline(lane);
	for (uint32_t task = 0; task < lane->of->tasks.count; task++) {
		if (!lane->of->tasks.items[task].folded)
			continue;
		collect_rejections(lane, &rejections, task);
		sv_svg_collect_all(lane->figure, &misses,
				   &lane->of->misses->tasks.items[task].misses);
	}
	sv_svg_draw_symbols(lane, &rejections, SV_MARK_REJECTION);
	sv_svg_draw_symbols(lane, &misses, SV_MARK_MISS);
}

void sv_svg_draw_processors(const struct sv_svg_lane *lane, const uint32_t *cpus, size_t count)
{
	const struct sv_times *misses = lane->of->misses->cpus.items;
	struct sv_svg_symbols symbols = { 0 };

	if (count == 1) {
		draw_states(lane, *cpus, processor_sleep, NARROWEST_WAIT);
		sv_svg_draw_bars(lane,
				 (struct sv_svg_bars){ SV_BARS_OF_PROCESSOR,
						       &sv_run_cpu(lane->of->run, *cpus)->lane,
						       SV_NONE, &misses[*cpus] });
		draw_states(lane, *cpus, processor_trouble, 1);
	} else {
		sv_svg_draw_load(lane, cpus, count);
	}
	draw_baseline(lane);
	for (size_t i = 0; i < count; i++)
		sv_svg_collect_all(lane->figure, &symbols, &misses[cpus[i]]);
	sv_svg_draw_symbols(lane, &symbols, SV_MARK_MISS);
}

/* If no handler is wide enough for its name, the lane names the one that took the most time. */
void sv_svg_draw_interrupts(const struct sv_svg_lane *lane, const struct sv_lane *handlers)
{
	struct sv_svg *figure = lane->figure;
	const struct sv_lettering lettering = { .size = figure->canvas.small_font,
						.colour = figure->canvas.colours.text };
	const uint32_t leader = sv_lane_leader(handlers, figure->range);
	const double x = figure->plot.x + 2, y = lane->top + lane->height / 2 - 1,
		     indent = sv_lettering_width(lettering, "mostly ");

	if (sv_svg_draw_bars(
		    lane, (struct sv_svg_bars){ SV_BARS_OF_INTERRUPTS, handlers, SV_NONE, NULL }) ||
	    leader == SV_NONE)
		return;
	sv_canvas_text(&figure->canvas, x, y, INFINITY, lettering, "mostly");
	sv_canvas_text(&figure->canvas, x + indent, y, figure->plot.width / 2, lettering,
		       sv_names_text(&lane->of->run->track_store.names, leader));
}

void sv_svg_draw_spans(const struct sv_svg_lane *lane, uint32_t track, uint32_t depth)
{
	const struct sv_lane *spans = &lane->of->tracks.list.items[track].rows.items[depth];
	const struct sv_times *misses = sv_misses_of_row(lane->of->misses, track, depth);
	struct sv_svg_symbols symbols = { 0 };

	sv_svg_draw_bars(lane, (struct sv_svg_bars){ SV_BARS_OF_SPANS, spans, SV_NONE, misses });
	draw_worst_spans(lane, track, depth);
	sv_svg_collect_all(lane->figure, &symbols, misses);
	sv_svg_draw_symbols(lane, &symbols, SV_MARK_MISS);
}

void sv_svg_draw_instants(const struct sv_svg_lane *lane, uint32_t index)
{
	const struct sv_track *track = &lane->of->run->track_store.tracks.items[index];
	struct sv_svg_symbols symbols = { 0 };

	for (size_t i = 0; i < track->instants.count; i++)
		sv_svg_collect(lane->figure, &symbols, sv_track_instant(track, i).time_ns);
	sv_svg_draw_symbols(lane, &symbols,
			    track->kind == SV_TRACK_LOSSES ? SV_MARK_LOSS : SV_MARK_INSTANT);
}
