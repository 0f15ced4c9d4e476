#include "base/parallel.h"

#include "base/array.h"
#include "base/runner.h"

enum {
	ROWS_A_WORKER = 1 << 13,
	BLOCKS_A_WORKER = 8,
};

/* Block n is worker n % workers's, so it can begin once block n - workers has been taken. Any
 * thread may make it. */
struct progress {
	const struct sv_parallel_loop *loop;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	size_t blocks, begun, taken;
	bool made[SV_MOST_WORKERS];
};

size_t sv_workers_for(size_t blocks)
{
	const int64_t cores = blocks > 1 ? sv_core_count() : 1;

	/* With one more than the threads, a thread can go on while its last block waits its turn.
	 */
	return cores == 1 ? 1 : (size_t)sv_min(sv_min(cores + 1, (int64_t)blocks), SV_MOST_WORKERS);
}

/* Makes the next block if it can begin, and otherwise waits for a change. The lock is held. */
static void make_or_wait(struct progress *progress)
{
	const struct sv_parallel_loop *loop = progress->loop;
	const size_t block = progress->begun, first = block * loop->block_items,
		     end = first + loop->block_items;

	if (block >= progress->blocks || block >= progress->taken + loop->workers) {
		pthread_cond_wait(&progress->changed, &progress->lock);
		return;
	}
	progress->begun++;
	pthread_mutex_unlock(&progress->lock);
	loop->make(loop->context, block % loop->workers, first,
		   end < loop->items ? end : loop->items);
	pthread_mutex_lock(&progress->lock);
	progress->made[block % loop->workers] = true;
	pthread_cond_broadcast(&progress->changed);
}

static void *make_blocks(void *self)
{
	struct progress *progress = self;

	pthread_mutex_lock(&progress->lock);
	while (progress->begun < progress->blocks)
		make_or_wait(progress);
	pthread_mutex_unlock(&progress->lock);
	return NULL;
}

static bool make_and_take_blocks(struct progress *progress)
{
	const struct sv_parallel_loop *loop = progress->loop;
	bool more = true;

	pthread_mutex_lock(&progress->lock);
	while (progress->taken < progress->blocks) {
		const size_t worker = progress->taken % loop->workers;

		if (!progress->made[worker]) {
			make_or_wait(progress);
			continue;
		}
		pthread_mutex_unlock(&progress->lock);
		more = loop->take(loop->context, worker);
		pthread_mutex_lock(&progress->lock);
		progress->made[worker] = false;
		progress->taken++;
		progress->blocks = more ? progress->blocks : 0;
		pthread_cond_broadcast(&progress->changed);
	}
	pthread_mutex_unlock(&progress->lock);
	return more;
}

bool sv_run_in_parallel(const struct sv_parallel_loop *loop)
{
	struct progress progress = { loop, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
				     .blocks = (loop->items + loop->block_items - 1) /
					       loop->block_items };
	const int64_t wanted =
		loop->workers > 1 ? sv_min(sv_core_count(), (int64_t)loop->workers) - 1 : 0;
	pthread_t threads[SV_MOST_WORKERS];
	int64_t started = 0;

	while (started < wanted && sv_start_thread(&threads[started], make_blocks, &progress))
		started++;

	const bool whole = make_and_take_blocks(&progress);

	while (started)
		pthread_join(threads[--started], NULL);
	pthread_mutex_destroy(&progress.lock);
	pthread_cond_destroy(&progress.changed);
	return whole;
}

struct each {
	bool (*work)(void *context, size_t item);
	void *context;
	bool failed[SV_MOST_WORKERS];
};

static void work_on_block(void *self, size_t worker, size_t first, size_t end)
{
	struct each *each = self;

	while (first < end && each->work(each->context, first))
		first++;
	each->failed[worker] = first < end;
}

static bool check_block(void *self, size_t worker)
{
	return !((struct each *)self)->failed[worker];
}

bool sv_for_each(size_t items, size_t rows, bool (*work)(void *context, size_t item), void *context)
{
	const size_t workers =
		sv_workers_for((size_t)sv_min((int64_t)items, (int64_t)(rows / ROWS_A_WORKER)));

	return sv_run_in_parallel(&(struct sv_parallel_loop){
		items, items / (workers * BLOCKS_A_WORKER) + 1, workers,
		&(struct each){ work, .context = context }, work_on_block, check_block });
}
