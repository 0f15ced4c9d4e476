#include "input/chunks.h"

#include "base/array.h"
#include "base/runner.h"
#include "input/source.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* With more threads than this, the reader is what all of them wait for. */
	MOST_THREADS = 8,
	CHUNKS_A_THREAD = 4,
	MOST_CHUNKS = CHUNKS_A_THREAD * MOST_THREADS,
	MOST_RECORDS = 4096, /* of a chunk */
	/* A refusal may have scanned the rest of its chunk, so only this many are allowed. */
	MOST_REFUSALS = 64,
	/* A chunk ends where a record starts within this many bytes of its window's end. */
	MOST_CARRIED = 2048,
};

/* It belongs to the thread that claimed it until it is ready, and then to the reader. */
struct chunk {
	struct sv_window window;
	struct sv_decoded_records decoded;
	char *records;
	void *state;
	unsigned version; /* of its state */
	bool in_use, ready;
};

/* A thread fills only its own chunks, since memory that another core has written is slow to take
 * over. The first of them is the reader. */
struct worker {
	struct sv_chunks *chunks;
	pthread_t thread;
	struct chunk own[CHUNKS_A_THREAD];
};

struct sv_chunks {
	const struct sv_chunk_decoder *decoder;
	size_t stride;
	struct worker workers[MOST_THREADS];

	/* These are the reader's. */
	size_t worker_count;
	void *state;
	unsigned version;
	struct chunk *current; /* or NULL */
	bool lent; /* the reader's window has the current chunk's buffer, and the reverse */

	/* These belong to whoever set `reading`. */
	sv_chunk_reader *read;
	void *input;
	int64_t offset; /* of the next chunk, which starts with the carried bytes */
	char carried[MOST_CARRIED];
	size_t carried_length;
	ptrdiff_t outcome; /* of the last read; it is final once it is not above 0 */
	struct sv_error error;

	/* The lock guards the rest, and each chunk's flags. Chunks are counted from the first. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct chunk *queue[MOST_CHUNKS]; /* a ring, indexed by chunk number */
	uint64_t claimed, taken;
	bool reading, closing;
};

static void read_chunk(struct sv_chunks *chunks, struct sv_window *window)
{
	sv_window_empty(window, chunks->offset);
	sv_window_append(window, chunks->carried, chunks->carried_length);
	while (chunks->outcome > 0 && sv_window_room(window))
		chunks->outcome = chunks->read(chunks->input, window, &chunks->error);

	const char *const cut =
		chunks->outcome > 0
			? chunks->decoder->find_record(window->end - MOST_CARRIED, window->end)
			: NULL;

	chunks->carried_length = cut ? (size_t)(window->end - cut) : 0;
	if (cut)
		memcpy(chunks->carried, cut, chunks->carried_length);
	/* Even a read that fails may have written over the padding. */
	sv_window_cut(window, cut ? cut : window->end);
	chunks->offset = sv_window_offset(window, window->end);
}

static void decode_chunk(const struct sv_chunks *chunks, struct chunk *chunk)
{
	const struct sv_chunk_decoder decoder = *chunks->decoder;
	const size_t stride = chunks->stride;
	char *next = chunk->records, *const limit = next + MOST_RECORDS * stride;
	void *const state = chunk->state;
	struct sv_window window = chunk->window;

	for (int refusals = 0;
	     window.at && window.at < window.end && next < limit && refusals < MOST_REFUSALS;) {
		struct sv_decoded_bounds *bounds = (void *)next;

		bounds->from = sv_window_offset(&window, window.at);
		if (decoder.decode(state, &window, bounds + 1)) {
			bounds->to = sv_window_offset(&window, window.at);
			next += stride;
		} else {
			window.at = decoder.find_record(window.at, window.end);
			refusals++;
		}
	}
	chunk->decoded = (struct sv_decoded_records){ chunk->records, next, stride };
}

/* With the lock held: reads and decodes the next chunk, or waits for a change if it cannot. */
static void work_or_wait(struct worker *worker)
{
	struct sv_chunks *chunks = worker->chunks;
	struct chunk *chunk = worker->own, *const end = chunk + CHUNKS_A_THREAD;

	while (chunk < end && chunk->in_use)
		chunk++;
	if (chunks->reading || chunk == end) {
		pthread_cond_wait(&chunks->changed, &chunks->lock);
		return;
	}
	chunks->queue[chunks->claimed++ % MOST_CHUNKS] = chunk;
	chunks->reading = chunk->in_use = true;
	pthread_mutex_unlock(&chunks->lock);
	read_chunk(chunks, &chunk->window);
	sv_chunks_resume(chunks);
	decode_chunk(chunks, chunk);
	pthread_mutex_lock(&chunks->lock);
	chunk->ready = true;
	pthread_cond_broadcast(&chunks->changed);
}

static void *run(void *self)
{
	struct worker *worker = self;
	struct sv_chunks *chunks = worker->chunks;

	pthread_mutex_lock(&chunks->lock);
	while (!chunks->closing)
		work_or_wait(worker);
	pthread_mutex_unlock(&chunks->lock);
	return NULL;
}

void sv_chunks_pause(struct sv_chunks *chunks)
{
	if (!chunks)
		return;
	pthread_mutex_lock(&chunks->lock);
	while (chunks->reading)
		pthread_cond_wait(&chunks->changed, &chunks->lock);
	chunks->reading = true;
	pthread_mutex_unlock(&chunks->lock);
}

void sv_chunks_resume(struct sv_chunks *chunks)
{
	if (!chunks)
		return;
	pthread_mutex_lock(&chunks->lock);
	chunks->reading = false;
	pthread_mutex_unlock(&chunks->lock);
	pthread_cond_broadcast(&chunks->changed);
}

static void update_state(const struct sv_chunks *chunks, struct chunk *chunk)
{
	if (chunk->version != chunks->version)
		memcpy(chunk->state, chunks->state, chunks->decoder->state_size);
	chunk->version = chunks->version;
}

void sv_chunks_set_state(struct sv_chunks *chunks, const void *state)
{
	memcpy(chunks->state, state, chunks->decoder->state_size);
	chunks->version++;
}

/* The reader works too for as long as its next chunk is not ready. */
static void take_next_chunk(struct sv_chunks *chunks)
{
	struct chunk *const *next = &chunks->queue[chunks->taken % MOST_CHUNKS];

	if (chunks->current)
		update_state(chunks, chunks->current);
	pthread_mutex_lock(&chunks->lock);
	if (chunks->current)
		chunks->current->in_use = chunks->current->ready = false;
	/* Waking a thread is slow, so those that are well ahead are left asleep. */
	if (chunks->claimed - chunks->taken <= CHUNKS_A_THREAD * (chunks->worker_count - 1) / 2)
		pthread_cond_broadcast(&chunks->changed);
	while (chunks->taken == chunks->claimed || !(*next)->ready)
		work_or_wait(chunks->workers);
	chunks->current = *next;
	chunks->taken++;
	pthread_mutex_unlock(&chunks->lock);
}

/* False unless the reader's window is empty, and the two are of one size. */
static bool swap_buffers(struct sv_window *window, struct sv_window *other)
{
	const struct sv_window used = *window;

	if (sv_window_left(window) || window->capacity != other->capacity)
		return false;
	*window = *other;
	*other = used;
	return true;
}

ptrdiff_t sv_chunks_read(struct sv_chunks *chunks, struct sv_window *window,
			 struct sv_decoded_records *records, struct sv_error *error)
{
	if (chunks->lent && swap_buffers(window, &chunks->current->window))
		sv_window_empty(window, chunks->current->window.offset);
	if (!chunks->current || !sv_window_left(&chunks->current->window)) {
		take_next_chunk(chunks);
		*records = chunks->current->decoded;
	}

	struct sv_window *from = &chunks->current->window;
	const size_t length =
		(size_t)sv_min((int64_t)sv_window_left(from), (int64_t)sv_window_room(window));

	chunks->lent = length && from->at == from->bytes && swap_buffers(window, from);
	/* Only a chunk after the last read is empty, so the outcome no longer changes. */
	if (!length && chunks->outcome == SV_READ_FAILED)
		*error = chunks->error;
	if (!length)
		return chunks->outcome;
	if (!chunks->lent) {
		sv_window_append(window, from->at, length);
		from->at += length;
	}
	return (ptrdiff_t)length;
}

static bool allocate_chunk(const struct sv_chunks *chunks, struct chunk *chunk)
{
	struct sv_error ignored;

	chunk->records = malloc(MOST_RECORDS * chunks->stride);
	chunk->state = malloc(chunks->decoder->state_size);
	if (!chunk->records || !chunk->state)
		return false;
	update_state(chunks, chunk);
	return sv_window_compact(&chunk->window, SV_WINDOW_SIZE, &ignored);
}

static bool add_worker(struct sv_chunks *chunks)
{
	struct worker *worker = &chunks->workers[chunks->worker_count];
	bool ok = true;

	worker->chunks = chunks;
	for (size_t i = 0; ok && i < CHUNKS_A_THREAD; i++)
		ok = allocate_chunk(chunks, &worker->own[i]);
	ok = ok && (worker == chunks->workers || sv_start_thread(&worker->thread, run, worker));
	chunks->worker_count += ok;
	return ok;
}

struct sv_chunks *sv_chunks_new(const struct sv_chunk_decoder *decoder, const void *state,
				sv_chunk_reader *read, void *input, int64_t offset)
{
	const size_t threads = (size_t)sv_min(sv_core_count(), MOST_THREADS);
	const size_t unit = sizeof(struct sv_decoded_bounds);
	struct sv_chunks *chunks = threads > 1 ? malloc(sizeof(*chunks)) : NULL;

	if (!chunks)
		return NULL;
	*chunks = (struct sv_chunks){ .decoder = decoder,
				      .stride = unit +
						(decoder->record_size + unit - 1) / unit * unit,
				      .state = malloc(decoder->state_size),
				      .read = read,
				      .input = input,
				      .offset = offset,
				      .outcome = 1,
				      .lock = PTHREAD_MUTEX_INITIALIZER,
				      .changed = PTHREAD_COND_INITIALIZER };

	bool ok = chunks->state != NULL;

	if (ok)
		sv_chunks_set_state(chunks, state);
	while (ok && chunks->worker_count < threads)
		ok = add_worker(chunks);
	if (chunks->worker_count > 1)
		return chunks;
	sv_chunks_free(chunks);
	return NULL;
}

void sv_chunks_free(struct sv_chunks *chunks)
{
	if (!chunks)
		return;
	pthread_mutex_lock(&chunks->lock);
	chunks->closing = true;
	pthread_mutex_unlock(&chunks->lock);
	pthread_cond_broadcast(&chunks->changed);
	for (size_t i = 1; i < chunks->worker_count; i++)
		pthread_join(chunks->workers[i].thread, NULL);
	for (size_t i = 0; i < MOST_CHUNKS; i++) {
		const struct chunk *chunk =
			&chunks->workers[i / CHUNKS_A_THREAD].own[i % CHUNKS_A_THREAD];

		free(chunk->window.bytes);
		free(chunk->records);
		free(chunk->state);
	}
	pthread_mutex_destroy(&chunks->lock);
	pthread_cond_destroy(&chunks->changed);
	free(chunks->state);
	free(chunks);
}
