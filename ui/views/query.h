/* What the Query view shows: the answer to the last question. */
#ifndef SV_UI_QUERY_H
#define SV_UI_QUERY_H

#include "plot/plot.h"
#include "sql/result.h"
#include "ui/views/chart.h"
#include "ui/views/view.h"

struct sv_answer {
	struct sv_text sql;
	struct sv_result *result; /* NULL until there has been a query */
	bool outdated;            /* the trace or its deadlines have changed since */

	bool plotted;
	enum sv_plot_kind kind;
	struct sv_plot plot;
	struct sv_text caveat;
	struct sv_kept_chart chart;
};

/* Of the Query view. */
struct sv_answer *sv_answer_in(struct sv_view *view);
/* Takes the answer over, in place of the last one. */
void sv_set_answer(struct sv_view *view, struct sv_answer *answer);
void sv_answer_free(struct sv_answer *answer);

#endif
