/* Puts lanes where the user has moved them. */
#include "ui/timeline/arranger.h"

static bool hangs_from_lane(const struct sv_document *doc, const struct sv_lane_row *row)
{
	return !sv_is_heading(sv_lane_above(doc, row).kind);
}

size_t sv_end_of_lane(const struct sv_document *doc, size_t row)
{
	const struct sv_lanes *lanes = &doc->lanes;

	if (sv_is_heading(lanes->rows.items[row++].kind))
		return row;
	while (row < lanes->rows.count && row != lanes->pinned_rows &&
	       hangs_from_lane(doc, &lanes->rows.items[row]))
		row++;
	return row;
}

size_t sv_start_of_lane(const struct sv_document *doc, size_t row)
{
	while (row && row != doc->lanes.pinned_rows &&
	       hangs_from_lane(doc, &doc->lanes.rows.items[row]))
		row--;
	return row;
}

static size_t find_row(const struct sv_document *doc, struct sv_lane_key key)
{
	for (size_t row = 0; row < doc->lanes.rows.count; row++)
		if (doc->lanes.rows.items[row].kind == key.kind &&
		    sv_lane_key_of(doc, &doc->lanes.rows.items[row]).id == key.id)
			return row;
	return SIZE_MAX;
}

static void reverse(struct sv_lane_row *rows, size_t from, size_t to)
{
	for (; from + 1 < to; from++, to--) {
		const struct sv_lane_row first = rows[from];

		rows[from] = rows[to - 1];
		rows[to - 1] = first;
	}
}

/* Swaps the rows before `middle` with those from it on. */
static void rotate(struct sv_lane_row *rows, size_t from, size_t middle, size_t to)
{
	reverse(rows, from, middle);
	reverse(rows, middle, to);
	reverse(rows, from, to);
}

void sv_apply_moves(const struct sv_document *doc, struct sv_lanes *lanes)
{
	for (size_t i = 0; i < lanes->moves.count; i++) {
		const struct sv_lane_move *move = &lanes->moves.items[i];
		const size_t first = find_row(doc, move->lane),
			     anchor = find_row(doc, move->anchor);

		if (first == SIZE_MAX || anchor == SIZE_MAX ||
		    (first < lanes->pinned_rows) != (anchor < lanes->pinned_rows))
			continue;

		const size_t end = sv_end_of_lane(doc, first),
			     place = move->below ? sv_end_of_lane(doc, anchor)
						 : sv_start_of_lane(doc, anchor);

		if (place < first)
			rotate(lanes->rows.items, place, first, end);
		else if (place > end)
			rotate(lanes->rows.items, first, end, place);
	}
}
