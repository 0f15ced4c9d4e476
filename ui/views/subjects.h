/* The rows of the Tasks view: a trace's tasks, or else its span names. */
#ifndef SV_UI_SUBJECTS_H
#define SV_UI_SUBJECTS_H

#include "ui/views/histogram.h"

enum sv_subject_figure {
	SV_FIGURE_NAME,
	SV_FIGURE_JOBS,
	SV_FIGURE_COUNT,
	SV_FIGURE_MISSED,
	SV_FIGURE_ID,
	SV_FIGURE_PRIORITY,
	/* Times: */
	SV_FIGURE_SLACK,
	SV_FIGURE_MEDIAN,
	SV_FIGURE_MEAN,
	SV_FIGURE_P99,
	SV_FIGURE_MAX,
	SV_FIGURE_WAIT,
	SV_FIGURE_LATENCY,
	SV_FIGURE_RUN_TIME,
	SV_FIGURE_TOTAL,
	SV_FIGURE_SELF,
	SV_FIGURE_PERIOD,
	SV_FIGURE_DEADLINE,
	SV_FIGURE_KINDS,
};

struct sv_subject {
	const char *label;
	const struct sv_task_row *task;  /* NULL for a span name with no deadline */
	const struct sv_span_row *spans; /* NULL for a task of the trace's own */
};

struct sv_subjects {
	SV_ARRAY(struct sv_subject) list;
};

/* False when memory runs out. */
bool sv_list_subjects(const struct sv_viewer *viewer, const struct sv_scope *matches,
		      struct sv_subjects *subjects);
int64_t sv_subject_figure(const struct sv_viewer *viewer, const struct sv_subject *subject,
			  enum sv_subject_figure figure);
/* Its response times; without jobs, its spans' durations or its wake-up latencies. */
bool sv_subject_spread(const struct sv_viewer *viewer, const struct sv_subject *subject,
		       struct sv_spread *spread);
/* The label of the Tasks view's selected row, or NULL. */
const char *sv_selected_subject(const struct sv_viewer *viewer);
/* To its worst job, span or wake-up. */
void sv_go_to_subject(struct sv_viewer *viewer, const struct sv_subject *subject);

#endif
