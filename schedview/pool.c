#include "schedview/pool.h"

#include "base/clock.h"
#include "base/runner.h"
#include "load/trace.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A join that is not on `run` goes through the traces again for each of its outer rows. So a trace
 * that is read a third time is kept, while the estimated size of all such is within a budget. */
enum {
	READINGS_BEFORE_KEEPING = 3,
	MOST_KEPT_BYTES = 256 << 20,
	BYTES_FOR_EACH_TRACE = 1 << 20,
	BYTES_FOR_EACH_RECORD = 64,
	PROGRESS_EVERY_MS = 100,
};

struct slot {
	/* One thread is reading the trace, and no other may touch the rest of the slot. */
	bool is_loading;
	bool was_taken, is_kept;
	unsigned readings, users;
	struct sv_trace *trace; /* NULL unless it is held */
	struct sv_options options;
	struct outcome outcome;
};

struct pool {
	const struct command *command;
	const struct listing *listing;
	struct sv_runs runs;
	const char **names;
	enum sv_keep needs;
	size_t threads;
	SV_ARRAY(pthread_t) helpers;
	atomic_bool stopping;
	bool shows_progress;
	int64_t next_progress_ms;

	pthread_mutex_t lock; /* of the rest */
	pthread_cond_t changed;
	struct slot *slots;
	size_t wanted, next;   /* the trace last taken, and the next to be read ahead of it */
	SV_ARRAY(size_t) held; /* the slots whose traces are to be dropped in time */
	size_t kept_bytes, read_count;
};

static bool holds_traces(const struct pool *pool)
{
	return pool->needs > SV_KEEP_METRICS;
}

static void drop_trace(const struct pool *pool, struct slot *slot)
{
	sv_trace_free(slot->trace);
	slot->trace = NULL;
	companions_unload(&pool->command->companions, &slot->options);
}

/* A file that is no trace has no scenario either, so what the file is gets settled first. */
static bool read_trace(struct pool *pool, const struct listed_trace *listed, struct slot *slot,
		       struct sv_error *error)
{
	struct sv_error companion_error;

	slot->options = *pool->command->options;

	const bool has_companions = companions_load(&pool->command->companions, listed->name,
						    &slot->options, &companion_error);

	slot->trace = sv_trace_begin(listed_trace_open(listed, &slot->options, error),
				     &slot->options, pool->needs, error);

	enum sv_step step = slot->trace ? SV_STEP_MORE : SV_STEP_FAILED;

	while (step == SV_STEP_MORE &&
	       (!pool->stopping || sv_fail(error, SV_ERROR_NOTE, "stopped")))
		step = sv_trace_advance(slot->trace, error);
	if (step == SV_STEP_END && !has_companions)
		return sv_fail(error, SV_ERROR_INPUT, "%s: %s", listed->name, companion_error.text);
	return step == SV_STEP_END && sv_trace_refresh(slot->trace, error);
}

static bool can_be_read_again(const struct listed_trace *listed)
{
	struct stat status;

	for (size_t i = 0; i < listed->paths.list.count; i++)
		if (strcmp(listed->paths.list.items[i], "-") == 0 ||
		    stat(listed->paths.list.items[i], &status) != 0 ||
		    !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
			return false;
	return true;
}

static void hold(struct pool *pool, size_t index)
{
	struct slot *slot = &pool->slots[index];
	const size_t bytes = BYTES_FOR_EACH_TRACE +
			     BYTES_FOR_EACH_RECORD * (size_t)slot->outcome.metrics.totals.records;

	slot->is_kept = !can_be_read_again(&pool->listing->traces.items[index]) ||
			(slot->readings >= READINGS_BEFORE_KEEPING &&
			 pool->kept_bytes + bytes <= MOST_KEPT_BYTES);
	if (slot->is_kept)
		pool->kept_bytes += bytes;
	else
		pool->held.items[pool->held.count++] = index;
}

/* It is called with the lock, and works without it. */
static void load(struct pool *pool, size_t index)
{
	const struct listed_trace *listed = &pool->listing->traces.items[index];
	struct slot *slot = &pool->slots[index];
	struct sv_error error;

	slot->is_loading = true;
	pthread_mutex_unlock(&pool->lock);

	const bool ok = read_trace(pool, listed, slot, &error);

	if (ok ? !slot->readings : error.code != SV_ERROR_NOTE)
		outcome_note(&slot->outcome, pool->command, listed, ok ? &slot->trace->run : NULL,
			     &error);
	if (!ok || !holds_traces(pool))
		drop_trace(pool, slot);
	pthread_mutex_lock(&pool->lock);
	slot->is_loading = false;
	pool->read_count += !slot->readings++;
	if (slot->trace)
		hold(pool, index);
	pthread_cond_broadcast(&pool->changed);
}

static bool awaits_reading(const struct slot *slot, bool needs_trace)
{
	return !slot->is_loading &&
	       (!slot->readings || (needs_trace && slot->outcome.is_read && !slot->trace));
}

/* Reads a trace that is soon to be taken, or else waits for a change. */
static void work_ahead(struct pool *pool)
{
	while (pool->next < pool->runs.count &&
	       (!holds_traces(pool) || pool->next < pool->wanted + pool->threads)) {
		if (awaits_reading(&pool->slots[pool->next++], holds_traces(pool))) {
			load(pool, pool->next - 1);
			return;
		}
	}
	pthread_cond_wait(&pool->changed, &pool->lock);
}

static void *help(void *context)
{
	struct pool *pool = context;

	pthread_mutex_lock(&pool->lock);
	while (!pool->stopping)
		work_ahead(pool);
	pthread_mutex_unlock(&pool->lock);
	return NULL;
}

static void move_to(struct pool *pool, size_t index)
{
	pool->wanted = index;
	pool->next = holds_traces(pool) || index > pool->next ? index : pool->next;
	for (size_t i = pool->held.count; i-- > 0;) {
		const size_t other = pool->held.items[i];

		if (!pool->slots[other].users &&
		    (other < index || other >= index + pool->threads)) {
			drop_trace(pool, &pool->slots[other]);
			pool->held.items[i] = pool->held.items[--pool->held.count];
		}
	}
	pthread_cond_broadcast(&pool->changed);
}

static void end_progress(struct pool *pool)
{
	if (pool->shows_progress)
		fputs("\r\033[K", stderr);
	pool->shows_progress = false;
}

static void show_progress(struct pool *pool)
{
	if (pool->read_count == pool->runs.count)
		end_progress(pool);
	if (!pool->shows_progress || sv_now_ms() < pool->next_progress_ms)
		return;
	pool->next_progress_ms = sv_now_ms() + PROGRESS_EVERY_MS;
	fprintf(stderr, "\r%s of %s files read\033[K", sv_count((int64_t)pool->read_count).text,
		sv_count((int64_t)pool->runs.count).text);
}

/* This thread works too, so helpers that cannot be started only cost time. */
static struct sv_run *take(void *self, size_t index, const struct sv_table *table)
{
	struct pool *pool = self;
	struct slot *slot = &pool->slots[index];
	const bool needs_trace = !table || table->needs > SV_KEEP_METRICS;

	pthread_mutex_lock(&pool->lock);
	if (needs_trace || !slot->was_taken)
		move_to(pool, index);
	while (slot->is_loading || awaits_reading(slot, needs_trace)) {
		if (slot->is_loading)
			work_ahead(pool);
		else
			load(pool, index);
		show_progress(pool);
	}
	show_progress(pool);
	slot->was_taken = true;
	slot->users += slot->outcome.is_read;

	struct sv_run *run = !slot->outcome.is_read ? NULL
			     : needs_trace          ? &slot->trace->run
						    : &slot->outcome.run;

	pthread_mutex_unlock(&pool->lock);
	return run;
}

static void give_back(void *self, size_t index)
{
	((struct pool *)self)->slots[index].users--;
}

struct pool *pool_new(const struct command *command, const struct listing *listing,
		      struct sv_error *error)
{
	const size_t count = listing->traces.count;
	struct pool *pool = sv_allocate(sizeof(*pool), error);

	if (!pool)
		return NULL;
	*pool = (struct pool){
		.command = command,
		.listing = listing,
		.names = calloc(count + 1, sizeof(*pool->names)),
		.threads = command->threads ? (size_t)command->threads : sv_core_count(),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.slots = calloc(count + 1, sizeof(*pool->slots)),
	};
	if (!pool->names || !pool->slots || !SV_RESERVE(pool->held, count) ||
	    !SV_RESERVE(pool->helpers, pool->threads)) {
		pool_free(pool);
		sv_fail_memory(error);
		return NULL;
	}
	for (size_t i = 0; i < count; i++)
		pool->names[i] =
			listing->traces.items[i].name + listing->traces.items[i].row_name_at;
	pool->runs = (struct sv_runs){ count, pool->names, take, give_back, pool };
	return pool;
}

const struct sv_runs *pool_runs(const struct pool *pool)
{
	return &pool->runs;
}

void pool_start(struct pool *pool, enum sv_keep needs)
{
	const struct command *command = pool->command;
	/* Such rows come while traces are still being read, and would run into the line. */
	const bool streams_to_terminal =
		!command->output && isatty(STDOUT_FILENO) && command->action != ACTION_SUMMARY &&
		(command->form != SV_FORM_TEXT || command->action == ACTION_EXPLAIN);

	pool->needs = needs;
	pool->shows_progress = isatty(STDERR_FILENO) && !streams_to_terminal;
	/* A query may end before the last trace. Its rows then wait until the line is cleared. */
	if (pool->shows_progress)
		setvbuf(stdout, NULL, _IOFBF, 0);
	show_progress(pool);
	while (pool->helpers.count + 1 < pool->threads &&
	       pool->helpers.count + 1 < pool->runs.count &&
	       sv_start_thread(&pool->helpers.items[pool->helpers.count], help, pool))
		pool->helpers.count++;
}

void pool_stop(struct pool *pool)
{
	pthread_mutex_lock(&pool->lock);
	pool->stopping = true;
	pthread_cond_broadcast(&pool->changed);
	pthread_mutex_unlock(&pool->lock);
	while (pool->helpers.count)
		pthread_join(pool->helpers.items[--pool->helpers.count], NULL);
	end_progress(pool);
}

const struct outcome *pool_outcome(const struct pool *pool, size_t index)
{
	return pool->slots[index].was_taken ? &pool->slots[index].outcome : NULL;
}

void pool_free(struct pool *pool)
{
	if (!pool)
		return;
	pool_stop(pool);
	for (size_t i = 0; i < pool->runs.count; i++) {
		drop_trace(pool, &pool->slots[i]);
		outcome_free(&pool->slots[i].outcome);
	}
	free(pool->slots);
	free(pool->names);
	free(pool->held.items);
	free(pool->helpers.items);
	free(pool);
}
