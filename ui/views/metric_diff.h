/* The Metrics view of --diff: each figure of both runs, and its change. */
#ifndef SV_UI_METRIC_DIFF_H
#define SV_UI_METRIC_DIFF_H

#include "ui/views/metric_list.h"

/* Adds a row for each entry of either list. The first is of the document, which has been compared;
 * only its entries keep their links. */
void sv_join_metrics(const struct sv_document *doc, const struct sv_metric_list *own,
		     const struct sv_metric_list *other, struct sv_metric_list *joined);

#endif
