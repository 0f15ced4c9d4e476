#include "schedview/plot.h"

#include "plot/result.h"
#include "plot/svg.h"
#include "ui/control/export.h"
#include "ui/print.h"

/* The configuration's theme is for a terminal, so a figure has only the one that is asked for. */
struct sv_colours figure_colours(const struct command *command)
{
	struct sv_theme theme = sv_default_theme(256);
	struct sv_error failure;

	/* The figure is still worth having, and a script's status does not depend on its colours.
	 */
	if (command->ui.theme && !sv_theme_load(command->ui.theme, &theme, &failure))
		fprintf(stderr, "schedview: warning: the figure has the default theme: %s\n",
			failure.text);
	return sv_figure_colours(&theme, command->ui.colour);
}

static bool draw(const struct command *command, struct sv_chart chart, FILE *out,
		 struct sv_error *error)
{
	if (!command->svg)
		return sv_print_chart(chart, &command->ui, (int)command->width.value, out, error);

	const struct sv_colours colours = figure_colours(command);

	return sv_write_plot_svg(chart, (struct sv_appearance){ command->width, &colours }, out,
				 error);
}

bool write_plot(const struct command *command, const struct sv_question *question, FILE *out,
		struct sv_error *error)
{
	struct sv_result *result = sv_query_all(question, error);
	struct sv_plot plot = { 0 };
	struct sv_text caveat = { 0 };
	const bool ok =
		result && sv_plot_result(&plot, command->plot_kind, result, &caveat, error) &&
		draw(command, (struct sv_chart){ &plot, command->plot_kind, NULL }, out, error);

	if (ok && caveat.bytes.count)
		fprintf(stderr, "schedview: warning: %s\n", sv_text_string(&caveat));
	sv_text_free(&caveat);
	sv_plot_free(&plot);
	sv_result_free(result);
	return ok;
}
