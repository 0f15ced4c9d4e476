/* The rows of the Tasks view: the table `tasks`; or else `span_names`, each with its task. */
#ifndef SV_UI_TASK_LIST_H
#define SV_UI_TASK_LIST_H

#include "plot/plot.h"
#include "tables/column.h"
#include "ui/document/position.h"
#include "ui/views/chart.h"

struct sv_task_entry {
	const char *label;
	const struct sv_task_row *task;  /* NULL for a span name with no deadline */
	const struct sv_span_row *spans; /* NULL for a task of the trace's own */
};

struct sv_task_column {
	const struct sv_column *column;
	bool reads_spans;
};

struct sv_task_list {
	SV_ARRAY(struct sv_task_entry) list;
};

/* What is charted of an entry: the first of these that it has, each at the time that it began. */
struct sv_task_times {
	enum {
		SV_TIMES_OF_JOBS,
		SV_TIMES_OF_RESPONSES, /* of a periodic thread that has no jobs */
		SV_TIMES_OF_WAKEUPS,
		SV_TIMES_OF_SPANS,
	} kind;
	struct sv_plot plot; /* of one series */
	size_t colour;
	struct sv_kept_chart over_time, histogram, cdf;

	/* Where the gathering has got to. */
	uint32_t track;
	size_t next;
};

void sv_list_tasks(const struct sv_document *doc, const struct sv_scope *matches,
		   struct sv_task_list *entries);
/* The column of the table `span_names` that has the name, or else that of `tasks`. */
struct sv_task_column sv_task_column_named(const char *name);
struct sv_value sv_task_value(const struct sv_task_entry *entry, struct sv_task_column source);
/* Frees what the times held, and starts on those of an entry. */
void sv_begin_task_times(const struct sv_document *doc, const struct sv_task_entry *entry,
			 struct sv_task_times *times);
/* Adds a few more points to the plot, and returns whether it is complete. */
bool sv_gather_task_times(const struct sv_run *run, const struct sv_task_entry *entry,
			  struct sv_task_times *times);
void sv_task_times_free(struct sv_task_times *times);

/* To its worst job, span or wake-up. */
void sv_go_to_task_entry(struct sv_document *doc, const struct sv_task_entry *entry);

#endif
