#include "plot/plot.h"

#include "base/substring.h"

#include <stdlib.h>

const char *sv_plot_kind_name(enum sv_plot_kind kind)
{
	static const char *const names[SV_PLOT_KINDS] = { "line", "points", "bars", "histogram",
							  "cdf" };

	return names[kind];
}

bool sv_plot_kind_named(const char *name, size_t length, enum sv_plot_kind *kind,
			struct sv_error *error)
{
	for (enum sv_plot_kind each = 0; each < SV_PLOT_KINDS; each++) {
		if (sv_substring_is((struct sv_substring){ name, length },
				    sv_plot_kind_name(each))) {
			*kind = each;
			return true;
		}
	}
	return sv_fail(error, SV_ERROR_ARGUMENT,
		       "'%.*s' is no kind of plot: give line, points, bars, histogram or cdf",
		       (int)length, name);
}

struct sv_plot sv_empty_plot(void)
{
	const struct sv_plot_axis axis = { .least = INFINITY, .most = -INFINITY };

	return (struct sv_plot){ axis, axis, .limit = NAN };
}

void sv_plot_free(struct sv_plot *plot)
{
	for (size_t i = 0; i < plot->series_count; i++) {
		sv_text_free(&plot->series[i].name);
		free(plot->series[i].points.items);
	}
	sv_text_free(&plot->x.title);
	sv_text_free(&plot->y.title);
	sv_strings_free(&plot->x.categories);
	sv_text_free(&plot->legend_title);
	*plot = sv_empty_plot();
}
