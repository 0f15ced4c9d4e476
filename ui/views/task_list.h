/* The rows of the Tasks view: the table `tasks`; or else `span_names`, each with its task. */
#ifndef SV_UI_TASK_LIST_H
#define SV_UI_TASK_LIST_H

#include "tables/column.h"
#include "ui/document/position.h"
#include "ui/views/histogram.h"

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

void sv_list_tasks(const struct sv_document *doc, const struct sv_scope *matches,
		   struct sv_task_list *entries);
/* The column of the table `span_names` that has the name, or else that of `tasks`. */
struct sv_task_column sv_task_column_named(const char *name);
struct sv_value sv_task_value(const struct sv_task_entry *entry, struct sv_task_column source);
/* Its response times; without jobs, its spans' durations or its wake-up latencies. */
void sv_task_distribution(const struct sv_document *doc, const struct sv_task_entry *entry,
			  struct sv_distribution *times);

/* To its worst job, span or wake-up. */
void sv_go_to_task_entry(struct sv_document *doc, const struct sv_task_entry *entry);

#endif
