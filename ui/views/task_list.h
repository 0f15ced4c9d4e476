/* The rows of the Tasks view: a trace's tasks, or else its span names. */
#ifndef SV_UI_TASK_LIST_H
#define SV_UI_TASK_LIST_H

#include "ui/document/position.h"
#include "ui/views/histogram.h"

enum sv_task_figure {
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

struct sv_task_entry {
	const char *label;
	const struct sv_task_row *task;  /* NULL for a span name with no deadline */
	const struct sv_span_row *spans; /* NULL for a task of the trace's own */
};

struct sv_task_list {
	SV_ARRAY(struct sv_task_entry) list;
};

void sv_list_tasks(const struct sv_document *doc, const struct sv_scope *matches,
		   struct sv_task_list *entries);
int64_t sv_task_figure(const struct sv_document *doc, const struct sv_task_entry *entry,
		       enum sv_task_figure figure);
/* Its response times; without jobs, its spans' durations or its wake-up latencies. */
void sv_task_distribution(const struct sv_document *doc, const struct sv_task_entry *entry,
			  struct sv_distribution *times);

/* To its worst job, span or wake-up. */
void sv_go_to_task_entry(struct sv_document *doc, const struct sv_task_entry *entry);

#endif
