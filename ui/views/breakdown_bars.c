#include "ui/views/breakdown_bars.h"

#include "ui/document/scale.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
	NAME_COLUMNS = 10,
	TOTAL_COLUMNS = 9,
	NARROW_PART = 11, /* such delays are drawn as one with those after them */
	SHORTEST_CUT_LABEL = 5,
	/* A deadline further off than this many times the longest bar is left out of the scale. */
	FARTHEST_DEADLINE = 2,
};

struct bar {
	struct sv_pen pen; /* of its whole row */
	struct sv_scale scale;
	struct sv_style ink;
	int deadline_x; /* or -1 */
};

static int x_of(const struct bar *bar, int64_t time_ns)
{
	return bar->scale.x +
	       (int)((double)time_ns / (double)bar->scale.range.to_ns * bar->scale.columns + 0.5);
}

/* Writes the fullest wording that fits, on the longer side of the deadline. */
static void label_part(const struct bar *bar, struct sv_pen pen, struct sv_style style,
		       const struct sv_part *part)
{
	const struct sv_figure time = sv_duration(part->time_ns);
	const char *const who = part->who ? part->who : "", *const colon = part->who ? ": " : "";
	char wordings[4][160];

	snprintf(wordings[0], sizeof(*wordings), " %s%s%s %s ", part->what, colon, who, time.text);
	snprintf(wordings[1], sizeof(*wordings), " %s%s%s ", part->what, colon, who);
	snprintf(wordings[2], sizeof(*wordings), " %s ", part->what);
	snprintf(wordings[3], sizeof(*wordings), "%s", part->what);
	if (bar->deadline_x >= pen.x && bar->deadline_x < pen.end) {
		if (bar->deadline_x - pen.x >= pen.end - bar->deadline_x - 1)
			pen.end = bar->deadline_x;
		else
			pen.x = bar->deadline_x + 1;
	}
	for (size_t i = 0; i < SV_COUNT(wordings); i++) {
		if (sv_pen_fits(&pen, wordings[i])) {
			pen.x += (pen.end - pen.x - sv_grid_width(pen.grid, wordings[i])) / 2;
			sv_pen_styled(&pen, style, wordings[i]);
			return;
		}
	}
	if (pen.end - pen.x >= SHORTEST_CUT_LABEL)
		sv_pen_styled(&pen, style, part->what);
}

static void draw_part(const struct bar *bar, const struct sv_part *part, int from_x, int to_x)
{
	struct sv_grid *grid = bar->pen.grid;
	const struct sv_style inks[] = { [SV_PART_WORK] = bar->ink,
					 [SV_PART_DELAY] = sv_role(grid, SV_ROLE_LOAD),
					 [SV_PART_ROOT] = sv_role(grid, SV_ROLE_LATE) };
	const uint32_t fills[] = { [SV_PART_WORK] = grid->glyphs->running,
				   [SV_PART_DELAY] = grid->glyphs->waiting,
				   [SV_PART_ROOT] = grid->glyphs->late_running };
	struct sv_style style;
	const struct sv_pen label = sv_pen_block((struct sv_pen){ grid, from_x, bar->pen.y, to_x },
						 inks[part->kind], fills[part->kind], &style);

	label_part(bar, label, style, part);
}

static bool is_narrow_delay(const struct bar *bar, const struct sv_part *part)
{
	return part->kind == SV_PART_DELAY && x_of(bar, part->time_ns) - bar->scale.x < NARROW_PART;
}

static struct sv_part take_part(const struct bar *bar, const struct sv_parts *parts, size_t *next)
{
	struct sv_part part = parts->list[(*next)++];

	for (; *next < parts->count && is_narrow_delay(bar, &part) &&
	       is_narrow_delay(bar, &parts->list[*next]);
	     ++*next)
		part = (struct sv_part){ SV_PART_DELAY, part.time_ns + parts->list[*next].time_ns,
					 strcmp(part.what, parts->list[*next].what) == 0 ? part.what
											 : "delays",
					 NULL };
	return part;
}

static void draw_bar(struct bar bar, const char *name, const struct sv_parts *parts)
{
	struct sv_grid *grid = bar.pen.grid;
	const bool late = parts->allowed_ns != SV_UNKNOWN && parts->length_ns > parts->allowed_ns;
	int64_t time_ns = 0;
	int x = bar.scale.x;

	bar.deadline_x =
		parts->allowed_ns != SV_UNKNOWN && parts->allowed_ns <= bar.scale.range.to_ns
			? x_of(&bar, parts->allowed_ns)
			: -1;
	sv_pen_field(&bar.pen, SV_ROLE_QUIET, name, -NAME_COLUMNS);
	sv_pen_field(&bar.pen, SV_ROLE_TEXT, sv_duration(parts->length_ns).text, TOTAL_COLUMNS - 1);
	for (size_t next = 0; next < parts->count;) {
		const struct sv_part part = take_part(&bar, parts, &next);
		/* The root cause, and the bar as a whole, are never rounded away. */
		const bool kept =
			part.kind == SV_PART_ROOT || (next == parts->count && x == bar.scale.x);
		const int to_x = (int)sv_max(x + kept, x_of(&bar, time_ns += part.time_ns));

		if (to_x > x)
			draw_part(&bar, &part, x, to_x);
		x = to_x;
	}
	if (bar.deadline_x < 0)
		return;
	bar.pen.x = bar.deadline_x;
	sv_pen_code(&bar.pen, late ? SV_ROLE_MISS : SV_ROLE_TEXT,
		    late ? grid->glyphs->miss : grid->glyphs->deadline);
	if (!late)
		sv_pen_if_fits(&bar.pen, SV_ROLE_QUIET, " deadline");
}

void sv_draw_breakdown(struct sv_pane *pane, const struct sv_breakdown *breakdown, const char *name,
		       struct sv_style ink)
{
	const struct sv_parts *const bars[] = { &breakdown->own, &breakdown->origin,
						&breakdown->usual };
	const int64_t allowed_ns = breakdown->own.allowed_ns;
	char origin[24];
	const char *const names[] = { name, origin, "usually" };
	struct sv_scale scale = { .x = pane->body.x + NAME_COLUMNS + TOTAL_COLUMNS,
				  .columns =
					  pane->body.columns - NAME_COLUMNS - TOTAL_COLUMNS - 1 };

	snprintf(origin, sizeof(origin), "job %" PRIu32, breakdown->origin.job);
	for (size_t i = 0; i < SV_COUNT(bars); i++)
		scale.range.to_ns = sv_max(scale.range.to_ns, bars[i]->length_ns);
	if (allowed_ns / FARTHEST_DEADLINE <= scale.range.to_ns)
		scale.range.to_ns = sv_max(scale.range.to_ns, allowed_ns);
	for (size_t i = 0; i < SV_COUNT(bars) && scale.columns > 0 && pane->body.rows > 0; i++)
		if (bars[i]->length_ns > 0)
			draw_bar((struct bar){ sv_pane_line(pane), scale, ink, -1 }, names[i],
				 bars[i]);
}
