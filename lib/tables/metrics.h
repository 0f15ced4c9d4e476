/* The columns of a run's metrics. The rows of the tables `tasks` and `span_names` are the
 * metrics' own struct sv_task_row and struct sv_span_row, and last as long as they do. */
#ifndef SV_TABLES_METRICS_H
#define SV_TABLES_METRICS_H

#include "tables/column.h"

/* Of a struct sv_totals, in the order of the JSON summary. */
extern const struct sv_column sv_total_columns[];
/* Of a struct sv_processor_metrics. */
extern const struct sv_column sv_processor_columns[];
/* Of a struct sv_stats. */
extern const struct sv_column sv_stat_columns[];

#endif
