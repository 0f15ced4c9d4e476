/* Paints the timeline's lanes. A brush stands for one row of the plot, and each function paints one
 * kind of lane with it. */
#ifndef SV_UI_PAINT_H
#define SV_UI_PAINT_H

#include "ui/document/position.h"
#include "ui/screen/grid.h"

struct sv_brush {
	const struct sv_document *doc;
	struct sv_grid *grid;
	const struct sv_glyphs *glyphs; /* the grid's */
	struct sv_scale scale;
	int y;
	/* Each change of colour costs a terminal 10 to 20 bytes. On a screen large enough for those
	 * to add up over a slow link, a dense lane is painted with fewer changes. */
	bool saves_bytes;
	/* Under --diff, the names whose indices give A's spans their colours; otherwise NULL. */
	const struct sv_names *colouring;
};

void sv_paint_processor(const struct sv_brush *brush, uint32_t cpu);
/* Paints the summed load of the processors in a group, or under a folded heading. */
void sv_paint_processors(const struct sv_brush *brush, const struct sv_lane_row *row);
void sv_paint_task(const struct sv_brush *brush, uint32_t index);
void sv_paint_server(const struct sv_brush *brush, uint32_t task);
void sv_paint_budget(const struct sv_brush *brush, uint32_t task);
void sv_paint_frequency(const struct sv_brush *brush, uint32_t cluster);
void sv_paint_cores(const struct sv_brush *brush, uint32_t index);

void sv_paint_priority(const struct sv_brush *brush, uint32_t task);
void sv_paint_counter(const struct sv_brush *brush, uint32_t track);
void sv_paint_spans(const struct sv_brush *brush, const struct sv_lane_row *row);
void sv_paint_instants(const struct sv_brush *brush, const struct sv_lane_row *row);
/* Paints the summed load of the tracks under a folded heading. */
void sv_paint_tracks(const struct sv_brush *brush, const struct sv_lane_row *row);

/* Writes a name in the first part of those columns that no miss will be drawn over. */
void sv_paint_name(const struct sv_brush *brush, const char *name, struct sv_style style, int first,
		   int last, const struct sv_times *misses);
/* Fills in the load of each column: the time in outermost spans, plus the instants of density
 * tracks. */
void sv_find_track_loads(const struct sv_document *doc, struct sv_scale scale, double *loads);
/* How many of the track's drawn spans are open, on average. */
double sv_open_spans(const struct sv_document *doc, uint32_t track, struct sv_range cell);
size_t sv_instants_in(const struct sv_track *track, struct sv_range range);

/* Paint misses last, so that nothing hides one. */
void sv_paint_misses(const struct sv_brush *brush, const struct sv_times *misses);
void sv_paint_all_misses(const struct sv_brush *brush);

const char *sv_server_state_name(double state);

static inline void sv_brush_put(const struct sv_brush *brush, int column, uint32_t code,
				struct sv_style style)
{
	sv_grid_put(brush->grid, brush->scale.x + column, brush->y, code, style);
}

static inline void sv_brush_mark(const struct sv_brush *brush, int column, uint32_t code,
				 enum sv_role role)
{
	sv_brush_put(brush, column, code, sv_role(brush->grid, role));
}

static inline struct sv_style sv_brush_ink(const struct sv_brush *brush, uint32_t task)
{
	return sv_task_ink(brush->grid->palette, brush->doc->lanes.colours.items[task]);
}

static inline struct sv_pen sv_brush_pen(const struct sv_brush *brush, int first, int last)
{
	return (struct sv_pen){ brush->grid, brush->scale.x + first, brush->y,
				brush->scale.x + last };
}

/* The glyph of a bar that is at most `most` eighths high. Only a share of 0 gives a blank. */
static inline uint32_t sv_bar_glyph(const struct sv_glyphs *glyphs, double share, int most)
{
	return glyphs->lower[share > 0 ? sv_clamp((int64_t)(share * most + 0.5), 1, most) : 0];
}

static inline void sv_brush_bar(const struct sv_brush *brush, int column, double share, int most,
				struct sv_style style)
{
	sv_brush_put(brush, column, sv_bar_glyph(brush->glyphs, share, most), style);
}

#endif
