#include "export/svg/bars.h"

#include "export/svg/marks.h"

enum {
	/* A column's height is rounded to this many steps, so that neighbours can be joined. */
	HEIGHT_STEPS = 8,
	LABEL_PADDING = 3,
	MISS_RADIUS = 5,
};

/* Neighbouring columns that look the same. */
struct columns {
	struct sv_range range;
	uint32_t owner; /* SV_NONE for grey load */
	int steps;
};

struct painter {
	const struct sv_svg_lane *lane;
	struct sv_svg_bars bars;
	struct columns pending;
	size_t labels;
};

static uint32_t draw_bar(const struct painter *painter, struct sv_box box, uint32_t owner)
{
	struct sv_svg *figure = painter->lane->figure;
	const enum sv_bars_kind kind = painter->bars.kind;

	if (kind == SV_BARS_OF_INTERRUPTS || owner == SV_NONE) {
		sv_svg_mark(figure,
			    kind == SV_BARS_OF_INTERRUPTS ? SV_MARK_INTERRUPT : SV_MARK_LOAD, box);
		return figure->canvas.colours.quiet;
	}
	return kind == SV_BARS_OF_SPANS ? sv_svg_bar(figure, SV_MARK_SPAN, box, owner)
					: sv_svg_bar(figure, SV_MARK_RUNNING, box,
						     painter->lane->of->tasks.items[owner].colour);
}

static void flush_columns(struct painter *painter)
{
	struct sv_box box = sv_svg_box(painter->lane, painter->pending.range);
	const double height = box.height * painter->pending.steps / HEIGHT_STEPS;

	box.y += box.height - height;
	box.height = height;
	box.width = fmax(box.width, 0.5);
	if (painter->pending.steps)
		draw_bar(painter, box, painter->pending.owner);
	painter->pending.steps = 0;
}

/* A share above 0 always shows. */
static void add_column(struct painter *painter, struct sv_range range, uint32_t owner, double share)
{
	const int steps = share > 0 ? (int)sv_max(1, lround(share * HEIGHT_STEPS)) : 0;
	struct columns *pending = &painter->pending;

	if (pending->steps == steps && pending->owner == owner &&
	    pending->range.to_ns == range.from_ns) {
		pending->range.to_ns = range.to_ns;
		return;
	}
	flush_columns(painter);
	*pending = (struct columns){ range, owner, steps };
}

/* Who held more than half of the range, or SV_NONE. */
static uint32_t majority_of(const struct sv_lane *lane, struct sv_range range, int64_t whole_ns)
{
	const uint32_t leader = sv_lane_leader(lane, range);
	int64_t held_ns = 0;

	for (size_t i = sv_lane_seek(lane, range.from_ns);
	     i < lane->slices.count && sv_lane_slice(lane, i).start_ns < range.to_ns; i++) {
		const struct sv_lane_slice slice = sv_lane_slice(lane, i);

		if (slice.who == leader)
			held_ns += sv_range_overlap(range, slice.start_ns, slice.stop_ns);
	}
	return held_ns > whole_ns / 2 ? leader : SV_NONE;
}

static bool is_wide(const struct painter *painter, const struct sv_lane_slice *slice)
{
	return slice && slice->stop_ns - slice->start_ns >= sv_svg_column_ns(painter->lane->figure);
}

/* Draws what wide slices leave of the column at a time. Returns where that ends. */
static int64_t draw_fine_slices(struct painter *painter, int64_t drawn_to_ns, int64_t time_ns)
{
	const struct sv_lane *slices = painter->bars.slices;
	const struct sv_range column = sv_svg_column_at(painter->lane->figure, time_ns);
	const struct sv_lane_slice *last =
		sv_lane_at(slices, column.to_ns - 1, SV_LOCAL(sv_lane_slice));
	const struct sv_range part = { sv_max(column.from_ns, drawn_to_ns),
				       is_wide(painter, last) ? last->start_ns : column.to_ns };
	const uint32_t owner = painter->bars.kind == SV_BARS_OF_TASK
				       ? painter->bars.task
				       : majority_of(slices, part, sv_range_length(column));

	add_column(painter, part, owner,
		   (double)sv_lane_busy_ns(slices, part) / (double)sv_range_length(part));
	return part.to_ns;
}

static bool is_clear_of_misses(const struct painter *painter, double from_x, double to_x)
{
	const struct sv_svg *figure = painter->lane->figure;
	const struct sv_times *misses = painter->bars.misses;
	const double share = fmax(0, (from_x - MISS_RADIUS - figure->plot.x) / figure->plot.width);
	const size_t next =
		misses ? sv_times_before(misses, figure->range.from_ns +
							 (int64_t)(share * (double)sv_range_length(
										   figure->range)))
		       : 0;

	return !misses || next == misses->list.count ||
	       misses->list.items[next] > figure->range.to_ns ||
	       sv_svg_x(figure, misses->list.items[next]) > to_x + MISS_RADIUS;
}

/* Where the next wide slice starts, looking no further than `most_x`. */
static double free_until_x(const struct painter *painter, size_t index, double most_x)
{
	const struct sv_lane *lane = painter->bars.slices;
	const struct sv_svg *figure = painter->lane->figure;

	for (; index < lane->slices.count &&
	       sv_lane_slice(lane, index).start_ns < figure->range.to_ns;
	     index++) {
		const double x = sv_svg_x(figure, sv_lane_slice(lane, index).start_ns);

		if (x >= most_x || is_wide(painter, SV_COPIED(sv_lane_slice(lane, index))))
			return x;
	}
	return figure->plot.x + figure->plot.width;
}

/* In the middle of its bar, or else to one side. An interrupt's may also follow its bar. */
static void add_label(struct painter *painter, struct sv_box box, uint32_t fill, uint32_t owner,
		      size_t next)
{
	struct sv_canvas *canvas = &painter->lane->figure->canvas;
	const struct sv_run *run = painter->lane->of->run;
	const char *label = painter->bars.kind == SV_BARS_OF_PROCESSOR
				    ? sv_run_label(run, owner)
				    : sv_names_text(&run->track_store.names, owner);
	struct sv_lettering lettering = { canvas->small_font, sv_ink_on(fill), SV_ANCHOR_MIDDLE,
					  false };
	/* A long name may be shortened, as long as enough is left to know it by. */
	const double least = 10 * lettering.size, room = fmax(least, box.width - 2 * LABEL_PADDING),
		     width = fmin(sv_lettering_width(lettering, label), room) + 2 * LABEL_PADDING,
		     spare = box.width - width, y = box.y + box.height / 2,
		     end_x = box.x + box.width;
	const double starts[] = { box.x + spare / 2, box.x, box.x + spare };

	for (size_t i = 0; spare > -0.01 && i < SV_COUNT(starts); i++) {
		if (is_clear_of_misses(painter, starts[i], starts[i] + width)) {
			sv_canvas_text(canvas, starts[i] + width / 2, y, room, lettering, label);
			painter->labels++;
			return;
		}
	}
	if (painter->bars.kind == SV_BARS_OF_INTERRUPTS &&
	    free_until_x(painter, next, end_x + width) >= end_x + width) {
		lettering.colour = canvas->colours.text;
		sv_canvas_text(canvas, end_x + width / 2, y - 1, room, lettering, label);
		painter->labels++;
	}
}

/* Draws a wide slice, with those of the same job that follow it at once. Returns their end. */
static int64_t draw_wide_slice(struct painter *painter, size_t index)
{
	const struct sv_lane *lane = painter->bars.slices;
	const struct sv_lane_slice first = sv_lane_slice(lane, index);
	const bool of_task = painter->bars.kind == SV_BARS_OF_TASK;
	const uint32_t owner = of_task ? painter->bars.task : first.who;
	struct sv_range range = { first.start_ns, first.stop_ns };

	while (++index < lane->slices.count && sv_lane_slice(lane, index).start_ns == range.to_ns &&
	       sv_lane_slice(lane, index).job == first.job &&
	       (of_task || sv_lane_slice(lane, index).who == owner))
		range.to_ns = sv_lane_slice(lane, index).stop_ns;
	flush_columns(painter);

	const struct sv_box box = sv_svg_box(painter->lane, range);
	const uint32_t fill = draw_bar(painter, box, owner);

	if (!of_task)
		add_label(painter, box, fill, owner, index);
	return range.to_ns;
}

size_t sv_svg_draw_bars(const struct sv_svg_lane *lane, struct sv_svg_bars bars)
{
	const struct sv_range range = lane->figure->range;
	struct painter painter = { .lane = lane, .bars = bars };

	for (int64_t at_ns = range.from_ns; at_ns < range.to_ns;) {
		const size_t index = sv_lane_seek(bars.slices, at_ns);
		const struct sv_lane_slice *slice =
			index < bars.slices->slices.count
				? SV_COPIED(sv_lane_slice(bars.slices, index))
				: NULL;

		if (!slice || slice->start_ns >= range.to_ns)
			break;
		at_ns = is_wide(&painter, slice)
				? draw_wide_slice(&painter, index)
				: draw_fine_slices(&painter, at_ns, sv_max(at_ns, slice->start_ns));
	}
	flush_columns(&painter);
	return painter.labels;
}

void sv_svg_draw_load(const struct sv_svg_lane *lane, const uint32_t *cpus, size_t count)
{
	const struct sv_range range = lane->figure->range;
	struct painter painter = { .lane = lane, .bars.kind = SV_BARS_OF_PROCESSOR };

	for (int64_t at_ns = range.from_ns; at_ns < range.to_ns;) {
		const struct sv_range column = sv_svg_column_at(lane->figure, at_ns);
		double busy_ns = 0;

		for (size_t i = 0; i < count; i++)
			busy_ns += (double)sv_lane_busy_ns(
				&sv_run_cpu(lane->of->run, cpus[i])->lane, column);
		add_column(&painter, column, SV_NONE,
			   busy_ns / (double)count / (double)sv_range_length(column));
		at_ns = column.to_ns;
	}
	flush_columns(&painter);
}
