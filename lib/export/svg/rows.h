/* The rows of a timeline. They are all chosen before any is drawn, since the widest label decides
 * where the plot begins. Their number is bounded, whatever the trace holds. */
#ifndef SV_EXPORT_SVG_ROWS_H
#define SV_EXPORT_SVG_ROWS_H

#include "export/svg/strips.h"

enum {
	/* Of each of tasks, processors and tracks, where the user has selected them. */
	SV_MOST_SELECTED_ROWS = 200
};

enum sv_row_kind {
	SV_ROW_HEADING,
	SV_ROW_TASK,
	SV_ROW_FOLDED_TASKS,
	SV_ROW_PROCESSORS,
	SV_ROW_INTERRUPTS,
	SV_ROW_FREQUENCY,
	SV_ROW_CORES,
	SV_ROW_SPANS,
	SV_ROW_INSTANTS,
	SV_ROW_COUNTER,
};

/* A row has a lane for each run that has its task, processors, cluster or track. */
struct sv_svg_row {
	enum sv_row_kind kind;
	uint32_t index[SV_SIDES];   /* or SV_NONE; for processors, where they begin in `cpus` */
	uint32_t members[SV_SIDES]; /* how many processors */
	uint32_t depth;             /* of spans */
	struct sv_svg_levels levels;
	int most_lines; /* of a strip's labels */

	char label[48];
	const char *name; /* from the trace; it follows the label, and may be NULL */
	char note[96];    /* after a heading */
};

struct sv_svg_rows {
	SV_ARRAY(struct sv_svg_row) list;
	SV_ARRAY(uint32_t) cpus;
	bool failed; /* memory ran out */
	struct sv_svg_row spare;
};

/* Returns the new row, which lasts until the next. When memory runs out it is a spare one. */
struct sv_svg_row *sv_svg_add_row(struct sv_svg_rows *rows, enum sv_row_kind kind,
				  const char *format, ...) SV_PRINTF(3, 4);
/* How many rows of one kind a figure of this width has, unless the user selects more. */
size_t sv_svg_usual_rows(const struct sv_svg *figure);
/* Sets the plot's left and width, and draws the rows in it. */
void sv_svg_draw_rows(struct sv_svg *figure, const struct sv_svg_rows *rows);
void sv_svg_rows_free(struct sv_svg_rows *rows);

#endif
