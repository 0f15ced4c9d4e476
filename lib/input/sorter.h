/* Puts a stream of records in time order, by holding back as few of them as it can.
 *
 * The watermark is the time of the last record that was released. A record that is earlier than
 * that is late. Its reader then has the sorter hold more, and reads the input again. So input that
 * is in order is never copied, and input that is nearly in order takes bounded memory.
 *
 * A record begins with its int64 time, and then an int64 position that orders equal times. Its size
 * is a multiple of eight. */
#ifndef SV_INPUT_SORTER_H
#define SV_INPUT_SORTER_H

#include "base/array.h"
#include "input/input.h"

enum {
	SV_MOST_RECENT = 1 << 16 /* records */
};

enum sv_hold {
	SV_HOLD_NOTHING,
	SV_HOLD_UNTIL_PAUSE, /* the recent records, but none while the input waits */
	SV_HOLD_RECENT,
	SV_HOLD_ALL, /* until the input ends */
};

struct sv_sorter {
	/* These outlast sv_sorter_clear(). */
	size_t record_size;
	int64_t recent_ns; /* how far a record may be behind the latest, and count as recent */
	enum sv_hold hold;

	void *records;
	size_t taken, released, sorted, count, capacity; /* none is more than the next */
	int64_t watermark_ns, latest_ns;
	int64_t least_unsorted_ns;
	bool paused; /* records have been released only because the input waited */
};

struct sv_sorter sv_sorter_new(size_t record_size, int64_t recent_ns, enum sv_hold hold);
/* Frees the records, and leaves the sorter ready for the start of the input. */
void sv_sorter_clear(struct sv_sorter *sorter);

static inline bool sv_sorter_is_late(const struct sv_sorter *sorter, int64_t time_ns)
{
	return time_ns < sorter->watermark_ns;
}

/* For a late record: holds enough from now on that it is likely to be in time when next read. */
void sv_sorter_hold_more(struct sv_sorter *sorter, int64_t time_ns);

/* For a record that is not late. If the sorter holds nothing, it raises the watermark and returns
 * true, and the reader uses the record at once. Otherwise add the record. */
static inline bool sv_sorter_passes(struct sv_sorter *sorter, int64_t time_ns)
{
	if (sorter->hold != SV_HOLD_NOTHING)
		return false;
	sorter->watermark_ns = sorter->latest_ns = time_ns;
	return true;
}

/* Returns room for a record of that time, which the caller fills. NULL when memory runs out. */
void *sv_sorter_add(struct sv_sorter *sorter, int64_t time_ns);
/* Releases the records that need no longer be held, now that reading has come out as `step`. Call
 * it after every few thousand records. */
void sv_sorter_release(struct sv_sorter *sorter, enum sv_step step);

static inline bool sv_sorter_has_released(const struct sv_sorter *sorter)
{
	return sorter->taken < sorter->released;
}

/* The next released record, or NULL. It lasts until the sorter next adds or releases. */
static inline void *sv_sorter_take(struct sv_sorter *sorter)
{
	return sv_sorter_has_released(sorter)
		       ? (char *)sorter->records + sorter->taken++ * sorter->record_size
		       : NULL;
}

#endif
