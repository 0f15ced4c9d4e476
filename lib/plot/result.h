/* Makes a plot of a query's result. Its columns are x, unless the kind is a distribution, then y,
 * then an optional series. One whose name starts with ci95 gives error bars, before or after the
 * series. */
#ifndef SV_PLOT_RESULT_H
#define SV_PLOT_RESULT_H

#include "plot/plot.h"
#include "sql/result.h"

/* Free the plot even if this fails. If it does not show every row, a sentence that says so is added
 * to `caveat`. Columns that do not suit the kind are an SV_ERROR_ARGUMENT. */
bool sv_plot_result(struct sv_plot *plot, enum sv_plot_kind kind, const struct sv_result *result,
		    struct sv_text *caveat, struct sv_error *error);

/* For qsort, of a result's cells: numbers come first, then text, then NULL. */
int sv_compare_cells(const void *left, const void *right);

#endif
