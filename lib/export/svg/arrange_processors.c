#include "export/svg/arrange.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	/* With more clusters, or one for each processor, they all share a heading. */
	MOST_CLUSTER_HEADINGS = 8,
	FREQUENCY_LINES = 7,
	CORES_LINES = 3,
	COMPACT_LINES = 2,
	/* Handlers that are each finer than a pixel get a lane if they took one part in this many.
	 */
	NOTABLE_HANDLER_SHARE = 20,
};

/* A processor, in each run that has it. */
struct processor {
	int64_t cluster_id, id; /* the first is INT64_MAX for none */
	uint32_t index[SV_SIDES];
	bool used;
};

struct arranger {
	const struct sv_svg *figure;
	struct sv_svg_rows *rows;
	SV_ARRAY(struct processor) processors;
	size_t per_row;
};

static const struct sv_lane *handlers_of(const struct sv_svg_run *of, uint32_t cpu)
{
	const uint32_t track = of->run->registry.processors.items[cpu].interrupt_track;

	return track < of->tracks.list.count && of->tracks.list.items[track].rows.count
		       ? &of->tracks.list.items[track].rows.items[0]
		       : NULL;
}

static bool has_notable_handlers(const struct sv_svg *figure, size_t side, uint32_t cpu)
{
	const struct sv_lane *lane = handlers_of(&figure->runs[side], cpu);
	const struct sv_range range = figure->range;
	/* The plot's width is not known yet, and this is the least that it can be. */
	const int64_t column_ns = sv_range_length(range) / (int64_t)(0.6 * figure->canvas.width);

	if (!lane)
		return false;
	for (size_t i = sv_lane_seek(lane, range.from_ns);
	     i < lane->slices.count && sv_lane_slice(lane, i).start_ns < range.to_ns; i++)
		if (sv_lane_slice(lane, i).stop_ns - sv_lane_slice(lane, i).start_ns > column_ns)
			return true;
	return sv_lane_busy_ns(lane, range) > sv_range_length(range) / NOTABLE_HANDLER_SHARE;
}

static bool is_used(const struct sv_svg *figure, size_t side, uint32_t index)
{
	const struct sv_run *run = figure->runs[side].run;
	const struct sv_stored_cpu *cpu = sv_run_cpu(run, index);

	return run->scope.cpus.narrowed || sv_lane_busy_ns(&cpu->lane, figure->range) ||
	       sv_series_any(&cpu->lost, figure->range) ||
	       sv_series_any(&cpu->stalled, figure->range) ||
	       has_notable_handlers(figure, side, index);
}

/* Empty lanes would say that the processors were idle, so a run that hides running has none. */
static uint32_t processor_with_id(const struct sv_run *run, int64_t id)
{
	const uint32_t index = sv_idmap_find(&run->registry.processor_ids, id);

	return !run->registry.info.hides_running && sv_chosen(&run->scope.cpus, index) ? index
										       : SV_NONE;
}

static int compare_processors(const void *left, const void *right)
{
	const struct processor *a = left, *b = right;

	return a->cluster_id != b->cluster_id ? sv_compare(a->cluster_id, b->cluster_id)
					      : sv_compare(a->id, b->id);
}

static bool find_processors(struct arranger *arranger)
{
	const struct sv_svg *figure = arranger->figure;

	for (size_t side = 0; side < figure->run_count; side++) {
		const struct sv_registry *registry = &figure->runs[side].run->registry;

		for (uint32_t cpu = 0; cpu < registry->processors.count; cpu++) {
			const uint32_t cluster = sv_registry_cluster_of(registry, cpu);
			struct processor processor = {
				cluster == SV_NONE ? INT64_MAX
						   : registry->clusters.items[cluster].id,
				registry->processors.items[cpu].id,
				{ SV_NONE, SV_NONE },
				false
			};

			for (size_t each = 0; each < figure->run_count; each++) {
				const uint32_t index =
					processor_with_id(figure->runs[each].run, processor.id);

				processor.index[each] = index;
				processor.used |= index != SV_NONE && is_used(figure, each, index);
			}
			if (processor.index[side] != SV_NONE &&
			    (side == SV_A || processor.index[SV_A] == SV_NONE) &&
			    !SV_APPEND(arranger->processors, processor))
				return false;
		}
	}
	SV_SORT(arranger->processors, compare_processors);
	return true;
}

static size_t count_used(const struct processor *processors, size_t count)
{
	size_t used = 0;

	for (size_t i = 0; i < count; i++)
		used += processors[i].used;
	return used;
}

static void add_interrupts(const struct arranger *arranger, const struct processor *processor)
{
	const struct sv_svg *figure = arranger->figure;
	struct sv_svg_row *row = NULL;

	for (size_t side = 0; side < figure->run_count; side++) {
		const uint32_t cpu = processor->index[side];

		if (cpu == SV_NONE || !has_notable_handlers(figure, side, cpu))
			continue;
		row = row ? row : sv_svg_add_row(arranger->rows, SV_ROW_INTERRUPTS, "irq");
		row->index[side] =
			figure->runs[side].run->registry.processors.items[cpu].interrupt_track;
	}
}

/* One row, for the used ones among these. The first and the last are. */
static void add_processor_row(const struct arranger *arranger, const struct processor *first,
			      const struct processor *last)
{
	struct sv_svg_rows *rows = arranger->rows;
	struct sv_svg_row *row =
		first == last ? sv_svg_add_row(rows, SV_ROW_PROCESSORS, "cpu %" PRId64, first->id)
			      : sv_svg_add_row(rows, SV_ROW_PROCESSORS, "cpu %" PRId64 "-%" PRId64,
					       first->id, last->id);

	for (size_t side = 0; side < arranger->figure->run_count; side++) {
		const size_t start = rows->cpus.count;

		for (const struct processor *each = first; each <= last; each++)
			if (each->used && each->index[side] != SV_NONE)
				rows->failed |= !SV_APPEND(rows->cpus, each->index[side]);
		row->members[side] = (uint32_t)(rows->cpus.count - start);
		row->index[side] = row->members[side] ? (uint32_t)start : SV_NONE;
	}
	if (first == last)
		add_interrupts(arranger, first);
}

static void add_processors(const struct arranger *arranger, const struct processor *processors,
			   size_t count)
{
	const struct processor *first = NULL, *last = NULL;
	size_t members = 0;

	for (size_t i = 0; i < count; i++) {
		if (!processors[i].used)
			continue;
		last = &processors[i];
		first = members ? first : last;
		members = (members + 1) % arranger->per_row;
		if (!members)
			add_processor_row(arranger, first, last);
	}
	if (members)
		add_processor_row(arranger, first, last);
}

/* Fills in a strip of the cluster, with no levels if the trace does not tell them. */
static struct sv_svg_row find_strip(const struct arranger *arranger, int64_t cluster_id,
				    enum sv_interval_kind kind)
{
	const struct sv_svg *figure = arranger->figure;
	struct sv_svg_row strip = { .index = { SV_NONE, SV_NONE } };

	for (size_t side = 0; side < figure->run_count; side++) {
		const struct sv_run *run = figure->runs[side].run;
		const uint32_t index = sv_idmap_find(&run->registry.cluster_ids, cluster_id);
		const struct sv_stored_cluster *cluster =
			index == SV_NONE ? NULL : sv_run_cluster(run, index);

		/* Under a kernel, cores sleep whenever they idle, so their number tells nothing
		 * new. */
		if (cluster && sv_chosen(&run->scope.clusters, index) &&
		    (kind == SV_INTERVALS_FREQUENCY
			     ? cluster->frequency.series.points.count > 0
			     : cluster->processors > 1 && !run->registry.info.hides_sleep &&
				       !run->registry.info.scheduler.has_run_queues))
			strip.index[side] = index;
	}
	arranger->rows->failed |= !sv_svg_find_levels(figure, strip.index, kind, &strip.levels);
	return strip;
}

/* A value that never changes has no strip. */
static void add_strip(const struct arranger *arranger, const struct sv_svg_row *strip,
		      enum sv_row_kind kind, int most_lines)
{
	if (strip->levels.count < 2)
		return;

	struct sv_svg_row *row =
		sv_svg_add_row(arranger->rows, kind, kind == SV_ROW_CORES ? "cores" : "MHz");

	memcpy(row->index, strip->index, sizeof(row->index));
	row->levels = strip->levels;
	row->most_lines = most_lines;
}

static void add_note(struct sv_svg_row *heading, const char *figure, const char *words)
{
	const size_t length = strlen(heading->note);

	snprintf(heading->note + length, sizeof(heading->note) - length, "%s%s %s",
		 length ? ", " : "", figure, words);
}

static void note_unused(struct sv_svg_row *heading, size_t used, size_t count)
{
	if (used < count)
		add_note(heading, sv_count((int64_t)(count - used)).text,
			 sv_plural((int64_t)(count - used), "cpu unused", "cpus unused"));
}

static void add_cluster(const struct arranger *arranger, const struct processor *processors,
			size_t count, bool is_alone)
{
	const int64_t id = processors->cluster_id;
	const size_t used = count_used(processors, count);
	const struct sv_svg_row frequency = find_strip(arranger, id, SV_INTERVALS_FREQUENCY),
				cores = find_strip(arranger, id, SV_INTERVALS_CORES);
	struct sv_svg_row *heading =
		is_alone || id == INT64_MAX
			? sv_svg_add_row(arranger->rows, SV_ROW_HEADING, "Processors")
			: sv_svg_add_row(arranger->rows, SV_ROW_HEADING, "Cluster %" PRId64, id);

	note_unused(heading, used, count);
	if (!used)
		return;
	if (frequency.levels.count == 1)
		add_note(heading, sv_value_label(frequency.levels.values[0]).text, "MHz");
	add_processors(arranger, processors, count);
	add_strip(arranger, &frequency, SV_ROW_FREQUENCY, FREQUENCY_LINES);
	add_strip(arranger, &cores, SV_ROW_CORES, CORES_LINES);
}

/* Without processor lanes, the frequencies may be all that a trace has to show. */
static void add_bare_frequencies(const struct arranger *arranger)
{
	const struct sv_run *run = arranger->figure->runs[arranger->figure->run_count - 1].run;

	for (size_t i = 0; i < run->order.clusters.count && i < MOST_CLUSTER_HEADINGS; i++) {
		const int64_t id = run->registry.clusters.items[run->order.clusters.items[i]].id;
		const struct sv_svg_row strip = find_strip(arranger, id, SV_INTERVALS_FREQUENCY);

		if (strip.levels.count > 1)
			sv_svg_add_row(arranger->rows, SV_ROW_HEADING, "Cluster %" PRId64, id);
		add_strip(arranger, &strip, SV_ROW_FREQUENCY, FREQUENCY_LINES);
	}
}

static size_t cluster_size(const struct arranger *arranger, size_t first)
{
	const struct processor *processors = arranger->processors.items;
	size_t end = first;

	while (end < arranger->processors.count &&
	       processors[end].cluster_id == processors[first].cluster_id)
		end++;
	return end - first;
}

static void add_clusters(const struct arranger *arranger, size_t used)
{
	const struct processor *processors = arranger->processors.items;
	const size_t count = arranger->processors.count;
	size_t clusters = 0;

	for (size_t i = 0; i < count; i += cluster_size(arranger, i))
		clusters++;
	if (clusters == 1 || (clusters < count && clusters <= MOST_CLUSTER_HEADINGS)) {
		for (size_t i = 0; i < count; i += cluster_size(arranger, i))
			add_cluster(arranger, &processors[i], cluster_size(arranger, i),
				    clusters == 1);
		return;
	}
	note_unused(sv_svg_add_row(arranger->rows, SV_ROW_HEADING, "Processors"), used, count);
	if (arranger->per_row > 1) {
		add_processors(arranger, processors, count);
		return;
	}
	for (size_t i = 0; i < count; i += cluster_size(arranger, i)) {
		if (!count_used(&processors[i], cluster_size(arranger, i)))
			continue;

		const struct sv_svg_row strip =
			find_strip(arranger, processors[i].cluster_id, SV_INTERVALS_FREQUENCY);

		add_processors(arranger, &processors[i], cluster_size(arranger, i));
		add_strip(arranger, &strip, SV_ROW_FREQUENCY, COMPACT_LINES);
	}
}

void sv_svg_arrange_processors(const struct sv_svg *figure, struct sv_svg_rows *rows)
{
	struct arranger arranger = { .figure = figure, .rows = rows };

	rows->failed |= !find_processors(&arranger);

	const size_t used = count_used(arranger.processors.items, arranger.processors.count),
		     most = figure->runs[0].run->scope.cpus.narrowed
				    ? SV_MOST_SELECTED_ROWS
				    : sv_svg_usual_rows(figure) * figure->run_count;

	arranger.per_row = used ? (used - 1) / most + 1 : 1;
	if (arranger.processors.count)
		add_clusters(&arranger, used);
	else
		add_bare_frequencies(&arranger);
	free(arranger.processors.items);
}
