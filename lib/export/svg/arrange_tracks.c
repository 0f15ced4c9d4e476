#include "export/svg/arrange.h"

#include <stdlib.h>

enum {
	COUNTER_LINES = 3,
	COUNTER_WEIGHT = 3,
	VISIBLE_PIXELS = 4,
};

/* What a track has in the window. */
struct content {
	size_t depths;
	bool instants, samples;
};

struct choice {
	uint32_t track, order;
	struct content content;
	int64_t weight;
};

struct choices {
	SV_ARRAY(struct choice) list;
};

static struct content content_of(const struct sv_svg_run *of, uint32_t index, struct sv_range range)
{
	const struct sv_track *track = &of->run->track_store.tracks.items[index];
	const struct sv_drawn_track *drawn = &of->tracks.list.items[index];
	const bool chosen = sv_chosen(&of->run->scope.tracks, index);
	struct content content = {
		drawn->rows.count,
		chosen && sv_instant_seek(track, range.from_ns) <
				  sv_instant_seek(track, range.to_ns + 1),
		chosen && track->samples.count && sv_track_sample(track, 0).time_ns < range.to_ns,
	};

	if (track->kind == SV_TRACK_INTERRUPTS || track->kind == SV_TRACK_INVERSIONS)
		return (struct content){ 0 };
	while (content.depths && !sv_lane_busy_ns(&drawn->rows.items[content.depths - 1], range))
		content.depths--;
	return content;
}

static struct sv_svg_row *add_track_row(struct sv_svg_rows *rows, enum sv_row_kind kind,
					size_t side, uint32_t track, const char **name)
{
	struct sv_svg_row *row = sv_svg_add_row(rows, kind, "%s", "");

	row->index[side] = track;
	row->name = *name;
	*name = NULL;
	return row;
}

static void add_track(struct sv_svg_rows *rows, const struct sv_svg_run *of, size_t side,
		      uint32_t index, struct content content)
{
	const struct sv_track *track = &of->run->track_store.tracks.items[index];
	const struct sv_drawn_track *drawn = &of->tracks.list.items[index];
	/* Only the first row has it. */
	const char *name = track->kind == SV_TRACK_THREAD && track->owner != SV_NONE
				   ? sv_run_label(of->run, track->owner)
				   : sv_heading_label(&track->heading);

	if (content.samples) {
		struct sv_svg_row *row = add_track_row(rows, SV_ROW_COUNTER, side, index, &name);

		row->levels =
			(struct sv_svg_levels){ { drawn->counter.highest, drawn->lowest },
						drawn->counter.highest > drawn->lowest ? 2 : 1 };
		row->most_lines = COUNTER_LINES;
	}
	for (uint32_t depth = 0; depth < content.depths; depth++)
		add_track_row(rows, SV_ROW_SPANS, side, index, &name)->depth = depth;
	if (content.instants)
		add_track_row(rows, SV_ROW_INSTANTS, side, index, &name);
}

static void add_heading(const struct sv_svg *figure, struct sv_svg_rows *rows, size_t side,
			uint32_t group)
{
	const struct sv_track_store *store = &figure->runs[side].run->track_store;
	const struct sv_heading *heading = group == SV_NONE ? NULL : &store->groups.items[group];
	const bool is_pid = heading && !heading->name && *heading->id >= '0' && *heading->id <= '9';

	sv_svg_add_row(rows, SV_ROW_HEADING, "%s%s",
		       !figure->comparison ? ""
		       : side == SV_A      ? "A: "
					   : "B: ",
		       !heading ? "Tracks"
		       : is_pid ? "Process"
				: "")
		->name = heading ? sv_heading_label(heading) : NULL;
}

static size_t rows_for(struct content content)
{
	return content.depths + content.instants + content.samples;
}

static bool is_essential(const struct sv_svg_run *of, uint32_t track)
{
	for (size_t i = 0; i < of->findings_shown; i++) {
		const struct sv_finding *finding = &of->findings->list.items[i];

		if (finding->info.diagnosis && finding->info.kind == SV_FINDING_SLOW_SPAN &&
		    finding->worst.span.track == track)
			return true;
	}
	return of->run->track_store.tracks.items[track].kind == SV_TRACK_LOSSES;
}

/* How much a track has to show: mainly, its spans that are wide enough to be seen. */
static int64_t weight_of(const struct sv_svg *figure, const struct sv_svg_run *of,
			 const struct choice *choice)
{
	const struct sv_range range = figure->range;
	const int64_t pixel_ns = sv_range_length(range) / (int64_t)figure->canvas.width;
	int64_t weight = choice->content.instants + COUNTER_WEIGHT * choice->content.samples;

	for (size_t depth = 0; depth < choice->content.depths; depth++) {
		const struct sv_lane *lane =
			&of->tracks.list.items[choice->track].rows.items[depth];

		weight += sv_min((int64_t)sv_lane_count(lane, range) + 1,
				 sv_lane_busy_ns(lane, range) / (VISIBLE_PIXELS * pixel_ns + 1));
	}
	return is_essential(of, choice->track) ? INT64_MAX : weight;
}

static int compare_in_order(const void *left, const void *right)
{
	const struct choice *a = left, *b = right;

	return sv_compare(a->order, b->order);
}

static int compare_heaviest_first(const void *left, const void *right)
{
	const struct choice *a = left, *b = right;

	return a->weight != b->weight ? sv_compare(b->weight, a->weight) : compare_in_order(a, b);
}

/* Gives the rows to the tracks that show most, and a third of them at most to any one. Returns how
 * many it gave. */
static size_t share_rows(struct choices *choices, size_t most)
{
	size_t given = 0;

	SV_SORT(choices->list, compare_heaviest_first);
	for (size_t i = 0; i < choices->list.count; i++) {
		struct choice *choice = &choices->list.items[i];

		if (given >= most || !choice->weight)
			choice->content = (struct content){ 0 };
		if (choice->content.depths > most / 3)
			choice->content.depths = most / 3;
		given += rows_for(choice->content);
	}
	SV_SORT(choices->list, compare_in_order);
	return given;
}

/* A span's miss needs no row here to be seen: it is also a task's. */
void sv_svg_arrange_tracks(const struct sv_svg *figure, struct sv_svg_rows *rows, size_t side)
{
	const struct sv_svg_run *of = &figure->runs[side];
	const struct sv_track *tracks = of->run->track_store.tracks.items, *last = NULL;
	const size_t most = of->run->scope.tracks.narrowed ? SV_MOST_SELECTED_ROWS
							   : 2 * sv_svg_usual_rows(figure);
	struct choices choices = { 0 };
	size_t wanted = 0;

	for (uint32_t i = 0; i < of->tracks.order.count; i++) {
		struct choice choice = { .track = of->tracks.order.items[i], .order = i };

		choice.content = content_of(of, choice.track, figure->range);
		choice.weight = weight_of(figure, of, &choice);
		wanted += rows_for(choice.content);
		rows->failed |= !SV_APPEND(choices.list, choice);
	}

	const size_t left_out = wanted > most ? wanted - share_rows(&choices, most) : 0;

	for (size_t i = 0; i < choices.list.count; i++) {
		const struct choice *choice = &choices.list.items[i];

		if (!rows_for(choice->content))
			continue;
		if (!last || last->group != tracks[choice->track].group)
			add_heading(figure, rows, side, tracks[choice->track].group);
		last = &tracks[choice->track];
		add_track(rows, of, side, choice->track, choice->content);
	}
	if (left_out) {
		struct sv_svg_row *row = sv_svg_add_row(rows, SV_ROW_HEADING, "%s", "");

		snprintf(row->note, sizeof(row->note), "%s more %s not shown",
			 sv_count((int64_t)left_out).text, left_out == 1 ? "row" : "rows");
	}
	free(choices.list.items);
}
