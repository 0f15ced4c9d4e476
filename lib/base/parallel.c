#include "base/parallel.h"

#include "base/array.h"
#include "base/background.h"
#include "base/runner.h"

struct worker {
	struct sv_background background;
	const struct sv_parallel_loop *loop;
	size_t number, first;
};

size_t sv_workers_for(size_t blocks)
{
	const int64_t cores = blocks > 1 ? sv_core_count() : 1;

	/* One more than the cores keeps them busy while a worker waits for its block to be taken.
	 */
	return cores == 1 ? 1 : (size_t)sv_min(sv_min(cores + 1, (int64_t)blocks), SV_MOST_WORKERS);
}

static void make(void *self)
{
	const struct worker *worker = self;
	const struct sv_parallel_loop *loop = worker->loop;
	const size_t end = worker->first + loop->block_items;

	loop->make(loop->context, worker->number, worker->first,
		   end < loop->items ? end : loop->items);
}

bool sv_run_in_parallel(const struct sv_parallel_loop *loop)
{
	const size_t blocks = (loop->items + loop->block_items - 1) / loop->block_items,
		     count = loop->workers;
	struct worker workers[SV_MOST_WORKERS] = { 0 };
	bool more = true;

	/* Each turn takes the worker's last block, and gives it the next. */
	for (size_t block = 0; block < blocks + count; block++) {
		struct worker *worker = &workers[block % count];

		sv_background_wait(&worker->background);
		more = more && (block < count || loop->take(loop->context, worker->number));
		if (!more || block >= blocks)
			continue;
		*worker = (struct worker){ .loop = loop, block % count, block * loop->block_items };
		if (count > 1)
			sv_background_begin(&worker->background, make, worker);
		else
			make(worker);
	}
	return more;
}
