#include "ui/timeline/legend.h"

enum {
	HEADING_WIDTH = 7,
	WORDS_WIDTH = 10
};

void sv_draw_legend(const struct sv_document *doc, struct sv_pen pen, int line)
{
	static const char *const of_schedule[SV_LEGEND_LINES] = { "cpu", "task", "job" };
	static const char *const of_spans[SV_LEGEND_LINES] = { "spans", "events", "" };
	const bool schedules = sv_run_schedules(doc->run);
	const struct sv_trace_info *info = &doc->run->registry.info;
	const struct sv_store *store = doc->run->store;
	const bool has_actions = store->has_actions;
	const struct sv_palette *palette = pen.grid->palette;
	const struct sv_glyphs *glyphs = palette->glyphs;
	const struct sv_style ink = sv_task_ink(palette, 0), text = sv_role(pen.grid, SV_ROLE_TEXT),
			      quiet = sv_role(pen.grid, SV_ROLE_QUIET);
	const struct {
		const char *words;
		int line;
		uint32_t glyph;
		struct sv_style style;
	} entries[] = {
		{ "running", 0, palette->coloured ? ' ' : glyphs->slice_fill,
		  palette->coloured ? sv_task_fill(palette, 0) : text },
		{ "part busy", 0, glyphs->lower[3], ink },
		{ "idle", 0, glyphs->idle, quiet },
		{ "unknown", 0, glyphs->unknown, quiet },
		{ info->hides_sleep ? NULL : "blank: asleep", 0, 0, text },
		{ info->hides_running ? "has a job" : "running", 1,
		  info->hides_running ? glyphs->pending : glyphs->running, ink },
		{ info->hides_running ? NULL : "waiting", 1, glyphs->waiting, ink },
		{ "blocked", 1, glyphs->blocked, ink },
		{ "late", 1, palette->coloured ? glyphs->running : glyphs->late_running,
		  sv_role(pen.grid, SV_ROLE_LATE) },
		{ store->raised[SV_COUNTER_NON_PREEMPTIVE] ? "non-preemptive"
		  : store->raised[SV_COUNTER_BOOSTED]      ? "boosted"
							   : NULL,
		  1, glyphs->privileged, ink },
		{ info->checked_inversions ? "G-EDF inversion" : NULL, 1, glyphs->inversion,
		  sv_role(pen.grid, SV_ROLE_FREQUENCY) },
		{ "release", 2, glyphs->release, text },
		{ "deadline", 2, glyphs->deadline, text },
		{ has_actions ? "action" : "both", 2,
		  has_actions ? glyphs->instant : glyphs->release_and_deadline, text },
		{ "finish", 2, glyphs->finish, text },
		{ "a span", 3, palette->coloured ? ' ' : glyphs->slice_fill,
		  palette->coloured ? sv_task_fill(palette, 0) : text },
		{ "several", 3, glyphs->lower[3], ink },
		{ "miss", 3, glyphs->miss, sv_role(pen.grid, SV_ROLE_MISS) },
		{ "instant", 4, glyphs->instant, ink },
		{ "many", 4, glyphs->lower[3], ink },
		{ "lost", 4, glyphs->unknown, sv_role(pen.grid, SV_ROLE_NOTICE) },
		{ "miss", 2, glyphs->miss, sv_role(pen.grid, SV_ROLE_MISS) },
	};

	if (schedules && info->hides_running && line == 0)
		return;
	sv_pen_field(&pen, SV_ROLE_QUIET, (schedules ? of_schedule : of_spans)[line],
		     -HEADING_WIDTH);
	for (size_t i = 0; i < SV_COUNT(entries); i++) {
		const int start = pen.x;

		if (!entries[i].words ||
		    entries[i].line != line + (schedules ? 0 : SV_LEGEND_LINES) ||
		    pen.x + 2 + sv_grid_width(pen.grid, entries[i].words) > pen.end)
			continue;
		if (entries[i].glyph) {
			sv_grid_put(pen.grid, pen.x, pen.y, entries[i].glyph, entries[i].style);
			pen.x += 2;
		}
		sv_pen_text(&pen, SV_ROLE_QUIET, entries[i].words);
		pen.x = start + WORDS_WIDTH + 3;
	}
}
