/* Paints the timeline's lanes. A brush stands for one row of the plot, and each function paints one
 * kind of lane with it. */
#ifndef SV_UI_PAINT_H
#define SV_UI_PAINT_H

#include "ui/document/position.h"
#include "ui/timeline/legend.h"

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
	/* Under --diff, the other document and its lane's index, so that strips share a scale. */
	const struct sv_document *peer;
	uint32_t peer_index;
	bool crowded;      /* see sv_processors_are_crowded() */
	bool recedes;      /* whatever had no part in the delay of the job in focus is grey */
	uint32_t *symbols; /* gets a bit for each that is painted, for the legend */
};

/* Whether slices are too many, on that scale, for each to have its colour. */
bool sv_processors_are_crowded(const struct sv_run *run, struct sv_scale scale);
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

/* Paints a block over those columns. It carries the name, if that has room to spare between the
 * misses that will be drawn over it. */
void sv_paint_block(const struct sv_brush *brush, const char *name, struct sv_style ink, int first,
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
/* Paints the occurrences of findings that are no misses: a task's, or with SV_NONE those of spans.
 */
void sv_paint_outliers(const struct sv_brush *brush, uint32_t task);

const char *sv_server_state_name(enum sv_server_state state);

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

static inline void sv_brush_explain(const struct sv_brush *brush, enum sv_symbol symbol)
{
	if (brush->symbols)
		*brush->symbols |= UINT32_C(1) << symbol;
}

/* Paints a symbol in that style, whatever its own is. */
static inline void sv_brush_styled(const struct sv_brush *brush, int column, enum sv_symbol symbol,
				   struct sv_style style)
{
	sv_brush_put(brush, column, sv_symbol_glyph(brush->grid->palette, symbol), style);
	sv_brush_explain(brush, symbol);
}

static inline void sv_brush_symbol(const struct sv_brush *brush, int column, enum sv_symbol symbol)
{
	sv_brush_styled(brush, column, symbol,
			sv_symbol_style(brush->grid->palette, symbol, SV_PLAIN));
}

static inline bool sv_task_recedes(const struct sv_brush *brush, uint32_t task)
{
	return brush->recedes && !brush->doc->lanes.tasks.items[task].stands_out;
}

static inline struct sv_style sv_brush_ink(const struct sv_brush *brush, uint32_t task)
{
	return sv_task_recedes(brush, task)
		       ? sv_role(brush->grid, SV_ROLE_LOAD)
		       : sv_task_ink(brush->grid->palette,
				     brush->doc->lanes.tasks.items[task].colour);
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
