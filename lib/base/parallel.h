/* A loop over many items, in blocks: every core makes blocks, and the caller takes them in order.
 * The result is then the same on any number of cores. */
#ifndef SV_BASE_PARALLEL_H
#define SV_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

enum {
	SV_MOST_WORKERS = 8
};

struct sv_parallel_loop {
	size_t items, block_items;
	size_t workers; /* from 1 to SV_MOST_WORKERS; each has one block at a time */
	void *context;
	/* Makes the items from `first` up to `end`. With several workers it runs on any thread.
	 */
	void (*make)(void *context, size_t worker, size_t first, size_t end);
	/* Takes the worker's block, on the caller's thread. False ends the loop. */
	bool (*take)(void *context, size_t worker);
};

/* How many workers that many blocks can use. */
size_t sv_workers_for(size_t blocks);
/* Returns whether every block was taken. No thread outlasts the call. */
bool sv_run_in_parallel(const struct sv_parallel_loop *loop);

/* Calls `work` for each item, on any thread and in any order. `rows` is the total size of the
 * items, which decides whether threads are worth starting. Returns whether every call returned
 * true. */
bool sv_for_each(size_t items, size_t rows, bool (*work)(void *context, size_t item),
		 void *context);

#endif
