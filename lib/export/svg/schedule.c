#include "analysis/metrics/intervals.h"
#include "export/svg/figure.h"

#include <inttypes.h>
#include <stdio.h>

enum {
	CPU_HEIGHT = 20,
	TASK_HEIGHT = 22,
};

/* The first stretch from a time in which the task had a job but no processor. */
static struct sv_range next_wait(const struct sv_stored_task *task, int64_t at_ns, int64_t end_ns)
{
	const struct sv_series *current = &task->counters[SV_COUNTER_CURRENT_JOB];

	while (at_ns < end_ns) {
		const size_t index = sv_lane_seek(&task->lane, at_ns);
		const struct sv_lane_slice *slice =
			index < task->lane.slices.count ? &task->lane.slices.items[index] : NULL;
		const int64_t change_ns = sv_series_next_change(current, at_ns);

		if (slice && slice->start_ns <= at_ns)
			at_ns = slice->stop_ns;
		else if (sv_series_at(current, at_ns) > 0)
			return (struct sv_range){ at_ns, sv_min(change_ns,
								slice ? slice->start_ns : end_ns) };
		else
			at_ns = change_ns;
	}
	return (struct sv_range){ end_ns, end_ns };
}

static void add_waits(struct sv_svg *figure, const struct sv_stored_task *task, double y)
{
	const int64_t end_ns = figure->range.to_ns;
	struct sv_range next = next_wait(task, figure->range.from_ns, end_ns);

	while (next.from_ns < end_ns) {
		struct sv_range line = next;

		/* Waits less than a dot apart make one line. */
		while ((next = next_wait(task, line.to_ns, end_ns)).from_ns < end_ns &&
		       next.from_ns - line.to_ns < sv_svg_dot_ns(figure))
			line.to_ns = next.to_ns;
		sv_svg_box(figure, line, y, 1, "#555", false);
		figure->shows_waiting = true;
	}
}

/* Boxes where the series is above 0. Returns whether there were any. */
static bool add_stretches(struct sv_svg *figure, const struct sv_series *series, double y,
			  double height, const char *fill)
{
	bool any = false;

	for (int64_t at_ns = figure->range.from_ns; at_ns < figure->range.to_ns;) {
		const int64_t start_ns = at_ns;

		while (at_ns < figure->range.to_ns && sv_series_at(series, at_ns) > 0)
			at_ns = sv_max(sv_series_next_change(series, at_ns),
				       at_ns + sv_svg_dot_ns(figure));
		if (at_ns > start_ns)
			sv_svg_box(figure, (struct sv_range){ start_ns, at_ns }, y, height, fill,
				   false);
		else
			at_ns = sv_series_next_change(series, at_ns);
		any |= sv_series_at(series, start_ns) > 0;
	}
	return any;
}

static void add_processor(struct sv_svg *figure, uint32_t cpu)
{
	const struct sv_stored_cpu *stored = sv_run_cpu(figure->run, cpu);
	const int base = figure->y + CPU_HEIGHT - 3;
	char label[32];

	snprintf(label, sizeof(label), "cpu %" PRId64,
		 figure->run->registry.processors.items[cpu].id);
	sv_svg_label(figure, base - 4, label);
	figure->shows_sleep |=
		add_stretches(figure, &stored->asleep.series, base - 15, 15, "#ececec");
	sv_svg_box(figure, figure->range, base, 0.5, "#999", false);
	sv_svg_slices(figure, (struct sv_svg_bars){ &stored->lane, SV_NONE, NULL,
						    &figure->misses->cpus.items[cpu], base, 15 });
	sv_svg_misses(figure, &figure->misses->cpus.items[cpu], base - 8);
	figure->y += CPU_HEIGHT;
}

static void add_cluster(struct sv_svg *figure, uint32_t cluster)
{
	const struct sv_run *run = figure->run;
	char heading[40] = "Processors";
	bool any = false;

	if (cluster != SV_NONE && run->registry.clusters.count > 1)
		snprintf(heading, sizeof(heading), "Cluster %" PRId64,
			 run->registry.clusters.items[cluster].id);
	for (size_t i = 0; i < run->order.processors.count; i++) {
		const uint32_t cpu = run->order.processors.items[i];

		if (sv_registry_cluster_of(&run->registry, cpu) != cluster ||
		    !sv_chosen(&run->scope.cpus, cpu))
			continue;
		if (!any)
			sv_svg_heading(figure, heading);
		any = true;
		add_processor(figure, cpu);
	}
	if (!any || cluster == SV_NONE)
		return;

	const struct sv_stored_cluster *stored = sv_run_cluster(run, cluster);

	if (stored->frequency.highest > 0)
		sv_svg_strip(figure, (struct sv_svg_strip){ "MHz", &stored->frequency, 0,
							    sv_top_mhz(run, cluster), false });
	if (stored->sleeping.highest > 0)
		sv_svg_strip(figure, (struct sv_svg_strip){ "cores", &stored->sleeping, 0,
							    stored->processors, true });
}

static void add_task(struct sv_svg *figure, uint32_t index)
{
	const struct sv_stored_task *task = sv_run_task(figure->run, index);
	const struct sv_task_misses *misses = &figure->misses->tasks.items[index];
	const size_t first = sv_stored_job_seek(task, figure->range.from_ns),
		     last = sv_stored_job_seek(task, figure->range.to_ns);
	const int base = figure->y + TASK_HEIGHT - 3;

	sv_svg_label(figure, base - 3, sv_run_label(figure->run, index));
	sv_svg_box(figure, figure->range, base, 0.5, "#999", false);
	add_waits(figure, task, base - 5.5);
	sv_svg_slices(figure, (struct sv_svg_bars){ &task->lane, index, NULL, NULL, base, 10 });
	figure->shows_late |= add_stretches(figure, &misses->late, base, 2.5, "#c00");
	/* Arrows that would run together say nothing. */
	if (last - first <= SV_SVG_PLOT_WIDTH / 6) {
		figure->shows_release |= first < last;
		figure->shows_deadline |=
			sv_svg_symbols(figure, &misses->deadlines, "deadline", base);
		for (size_t i = first; i < last; i++)
			sv_svg_symbol(figure, "release",
				      sv_svg_x(figure, task->jobs.items[i].release_ns), base);
	}
	sv_svg_misses(figure, &misses->misses, base - 7);
	figure->y += TASK_HEIGHT;
}

void sv_svg_schedule(struct sv_svg *figure)
{
	const struct sv_run *run = figure->run;
	bool any = false;

	/* Empty lanes would say that the processors were idle. */
	for (size_t i = 0; i <= run->order.clusters.count && !run->registry.info.hides_running; i++)
		add_cluster(figure,
			    i < run->order.clusters.count ? run->order.clusters.items[i] : SV_NONE);
	for (size_t i = 0; i < run->order.tasks.count; i++) {
		if (!sv_chosen(&run->scope.tasks, run->order.tasks.items[i]))
			continue;
		if (!any)
			sv_svg_heading(figure, "Tasks");
		any = true;
		add_task(figure, run->order.tasks.items[i]);
	}
}
