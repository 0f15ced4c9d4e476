#include "input/sorter.h"

#include "base/time_sort.h"

#include <stdlib.h>
#include <string.h>

struct sv_sorter sv_sorter_new(size_t record_size, int64_t recent_ns, enum sv_hold hold)
{
	return (struct sv_sorter){ record_size,
				   recent_ns,
				   hold,
				   .watermark_ns = INT64_MIN,
				   .latest_ns = INT64_MIN,
				   .least_unsorted_ns = INT64_MAX };
}

void sv_sorter_clear(struct sv_sorter *sorter)
{
	free(sorter->records);
	*sorter = sv_sorter_new(sorter->record_size, sorter->recent_ns, sorter->hold);
}

/* The earliest time that is recent. */
static int64_t recent_from_ns(const struct sv_sorter *sorter)
{
	return sv_max(sorter->latest_ns, INT64_MIN + sorter->recent_ns) - sorter->recent_ns;
}

void sv_sorter_hold_more(struct sv_sorter *sorter, int64_t time_ns)
{
	const bool recent = time_ns >= recent_from_ns(sorter);

	if (recent && sorter->hold == SV_HOLD_NOTHING)
		sorter->hold = SV_HOLD_UNTIL_PAUSE;
	else if (recent && sorter->hold == SV_HOLD_UNTIL_PAUSE && sorter->paused)
		sorter->hold = SV_HOLD_RECENT;
	else
		sorter->hold = SV_HOLD_ALL;
}

static char *record_at(const struct sv_sorter *sorter, size_t index)
{
	return (char *)sorter->records + index * sorter->record_size;
}

void *sv_sorter_add(struct sv_sorter *sorter, int64_t time_ns)
{
	if (sorter->count == sorter->capacity &&
	    !sv_array_grow(&sorter->records, &sorter->capacity, sorter->count + 1,
			   sorter->record_size))
		return NULL;
	if (sorter->sorted == sorter->count && time_ns >= sorter->latest_ns)
		sorter->sorted++;
	else
		sorter->least_unsorted_ns = sv_min(sorter->least_unsorted_ns, time_ns);
	sorter->latest_ns = sv_max(sorter->latest_ns, time_ns);
	return record_at(sorter, sorter->count++);
}

/* The index of the first held record at or after a time, among those that are sorted. */
static size_t seek(const struct sv_sorter *sorter, int64_t time_ns)
{
	return sorter->released + sv_count_below(record_at(sorter, sorter->released),
						 sorter->sorted - sorter->released,
						 sorter->record_size, 0, time_ns);
}

/* Records that are earlier than every unsorted one stay where they are. */
static void sort(struct sv_sorter *sorter)
{
	const size_t first = seek(sorter, sorter->least_unsorted_ns);

	sv_time_sort(record_at(sorter, first), sorter->count - first, sorter->record_size,
		     sv_compare_positions);
	sorter->sorted = sorter->count;
	sorter->least_unsorted_ns = INT64_MAX;
}

static void drop_taken(struct sv_sorter *sorter)
{
	sv_array_drop_first(sorter->records, &sorter->count, sorter->taken, sorter->record_size);
	sorter->released -= sorter->taken;
	sorter->sorted -= sorter->taken;
	sorter->taken = 0;
}

void sv_sorter_release(struct sv_sorter *sorter, enum sv_step step)
{
	const bool pauses = step == SV_STEP_WAIT && sorter->hold == SV_HOLD_UNTIL_PAUSE;

	if (sorter->released == sorter->count ||
	    (sorter->hold == SV_HOLD_ALL && step != SV_STEP_END))
		return;
	if (2 * sorter->taken >= sorter->count)
		drop_taken(sorter);
	sort(sorter);

	const size_t released =
		pauses || step == SV_STEP_END
			? sorter->count
			: (size_t)sv_max((int64_t)seek(sorter, recent_from_ns(sorter)),
					 (int64_t)sorter->count - SV_MOST_RECENT);

	if (released > sorter->released)
		memcpy(&sorter->watermark_ns, record_at(sorter, released - 1), sizeof(int64_t));
	sorter->released = released;
	sorter->paused |= pauses;
}
