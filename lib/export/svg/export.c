#include "export/svg/export.h"

#include "base/portable.h"
#include "export/svg/arrange.h"
#include "export/svg/caption.h"
#include "export/svg/marks.h"

#include <stdlib.h>

/* The range reaches to the end of the longer run. */
static bool add_run(struct sv_svg *figure, struct sv_run *run, struct sv_range window)
{
	struct sv_svg_run *of = &figure->runs[figure->run_count++];
	const struct sv_range range = sv_clip_to_trace(window, &run->registry.info);

	if (figure->run_count == 1 || range.to_ns > figure->range.to_ns)
		figure->range = range;
	of->run = run;
	of->findings = sv_run_findings(run, SV_LEADING_FINDINGS);
	of->misses = sv_find_misses(run, SV_ALL_TIME);
	return of->findings && of->misses && sv_update_tracks(&of->tracks, run) &&
	       sv_place_misses(of->misses, run, &of->tracks) &&
	       SV_EXTEND(of->tasks, run->registry.tasks.count);
}

static void draw_first_difference(struct sv_svg *figure)
{
	const struct sv_divergence *divergence = &figure->comparison->divergence;

	figure->canvas.layer = SV_LAYER_BACK;
	if (divergence->kind > SV_DIVERGENCE_NEVER && !figure->comparison->with_export &&
	    sv_range_holds(figure->range, divergence->time_ns))
		sv_svg_mark(figure, SV_MARK_DIFFERENCE,
			    (struct sv_box){ sv_svg_x(figure, divergence->time_ns), figure->plot.y,
					     0, figure->plot.height });
	figure->canvas.layer = SV_LAYER_FRONT;
}

static bool write_figure(struct sv_svg *figure, struct sv_svg_rows *rows, FILE *out,
			 struct sv_error *error)
{
	const struct sv_run *last = figure->runs[figure->run_count - 1].run;

	figure->range.to_ns += figure->range.to_ns == figure->range.from_ns;
	if (!sv_svg_draw_caption(figure))
		return sv_fail_memory(error);
	sv_svg_arrange_schedule(figure, rows);
	for (size_t side = 0; side < figure->run_count; side++)
		sv_svg_arrange_tracks(figure, rows, side);
	if (rows->failed)
		return sv_fail_memory(error);
	sv_svg_draw_rows(figure, rows);
	figure->plot.height += 3;
	if (figure->comparison)
		draw_first_difference(figure);

	double y = figure->plot.y + figure->plot.height;

	y += sv_draw_time_axis(&figure->canvas, figure->plot, figure->range, sv_run_origin(last));
	y += sv_svg_legend(figure, y + 2);
	return sv_canvas_write(&figure->canvas, "Schedule", sv_file_name(last->name),
			       ceil(y + SV_SVG_MARGIN), out, error);
}

bool sv_write_svg(const struct sv_export_request *request, FILE *out, struct sv_error *error)
{
	struct sv_svg figure = { .canvas = sv_canvas_for(request->appearance),
				 .comparison = request->comparison };
	struct sv_svg_rows rows = { 0 };
	const bool ready =
		(!request->before || add_run(&figure, &request->before->run, request->window)) &&
		add_run(&figure, &request->trace->run, request->window);
	const bool ok = ready ? write_figure(&figure, &rows, out, error) : sv_fail_memory(error);

	for (size_t side = 0; side < figure.run_count; side++) {
		sv_misses_free(figure.runs[side].misses);
		sv_tracks_free(&figure.runs[side].tracks);
		free(figure.runs[side].tasks.items);
	}
	sv_svg_rows_free(&rows);
	sv_canvas_free(&figure.canvas);
	return ok;
}
