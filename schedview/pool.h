/* Reads the traces of a batch on all cores, just ahead of the one that the report has come to.
 * It holds one trace for each core; any number, if the report needs only their totals. */
#ifndef SCHEDVIEW_POOL_H
#define SCHEDVIEW_POOL_H

#include "schedview/outcome.h"
#include "tables/runs.h"

struct pool *pool_new(const struct command *command, const struct listing *listing,
		      struct sv_error *error);
/* Only the thread that made the pool may take them, and only once it is started. */
const struct sv_runs *pool_runs(const struct pool *pool);
void pool_start(struct pool *pool, enum sv_keep needs);
/* Ends the reading, and clears the line of progress. It may be called twice. */
void pool_stop(struct pool *pool);
/* NULL if the trace was never taken. The pool must be stopped. */
const struct outcome *pool_outcome(const struct pool *pool, size_t index);
void pool_free(struct pool *pool);

#endif
