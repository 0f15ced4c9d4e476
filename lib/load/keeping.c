#include "load/keeping.h"

#include <stdlib.h>
#include <string.h>

enum {
	WEIGHINGS = 256, /* in as much input as the limit */
	/* A reader may hold back the records of this many bytes, which can then still be listed. */
	HELD_BACK = 1 << 20,
	/* Detail takes this many times its own size, with what is drawn and sorted from it, and
	 * the gaps that growing arrays leave in the heap. */
	OVERHEAD = 4,
};

static struct sv_position position_of(const struct sv_input *input)
{
	const int64_t unpacked = sv_window_offset(&input->window, input->window.at);

	return (struct sv_position){ input->codec ? input->source_offset : unpacked, unpacked };
}

int64_t sv_bytes_taken(struct sv_reader *reader)
{
	int64_t bytes = 0;

	for (size_t i = 0; i < sv_reader_input_count(reader); i++)
		bytes += position_of(sv_reader_input(reader, i)).unpacked;
	return bytes;
}

static int64_t bytes_copied(const struct sv_input *input, struct sv_position position)
{
	return (input->source.of_pipe ? position.source : 0) +
	       (input->copy.opened ? position.unpacked : 0);
}

static bool free_copy(struct sv_spool *copy, int64_t offset, struct sv_error *error)
{
	return offset <= HELD_BACK || sv_spool_forget(copy, offset - HELD_BACK, error);
}

static bool cut(struct sv_keeping *keeping, struct sv_trace *trace, struct sv_tail *tails,
		struct sv_error *error)
{
	const struct sv_milestone *halfway = &keeping->halfway;
	bool lost_start = false;

	if (!sv_trace_forget(trace, halfway->time_ns, halfway->records, error))
		return false;
	keeping->cuts++;
	keeping->past_halfway = false;
	keeping->cut_at = 0;
	for (size_t i = 0; i < halfway->inputs.count; i++) {
		struct sv_input *input = sv_reader_input(trace->reader, i);
		const struct sv_position position = halfway->inputs.items[i];

		keeping->cut_at += bytes_copied(input, position);
		lost_start |= tails && input->source.of_pipe && position.source > HELD_BACK;
		if (!free_copy(&input->copy, position.unpacked, error) ||
		    (tails && !free_copy(&tails[i].source->copy, position.source, error)))
			return false;
	}
	for (size_t i = 0; i < halfway->inputs.count; i++)
		sv_reader_input(trace->reader, i)->source.lost_start |= lost_start;
	return true;
}

static int64_t weigh(const struct sv_keeping *keeping, const struct sv_trace *trace)
{
	int64_t disk_bytes = -keeping->cut_at;

	for (size_t i = 0; i < sv_reader_input_count(trace->reader); i++) {
		const struct sv_input *input = sv_reader_input(trace->reader, i);

		disk_bytes += bytes_copied(input, position_of(input));
	}
	return sv_max(disk_bytes, OVERHEAD * (int64_t)(sv_store_bytes(&trace->store) +
						       sv_book_bytes(&trace->run.book) +
						       sv_tally_bytes(&trace->tally)));
}

static bool mark_halfway(struct sv_keeping *keeping, const struct sv_trace *trace)
{
	struct sv_milestone *halfway = &keeping->halfway;

	if (!SV_EXTEND(halfway->inputs, sv_reader_input_count(trace->reader)))
		return false;
	for (size_t i = 0; i < halfway->inputs.count; i++)
		halfway->inputs.items[i] = position_of(sv_reader_input(trace->reader, i));
	halfway->time_ns = trace->tracker.now_ns;
	halfway->records = sv_log_count(&trace->store.log);
	return keeping->past_halfway = true;
}

/* An unpacked copy with a hole in it is made again. */
static void start_over(struct sv_keeping *keeping, struct sv_trace *trace)
{
	for (size_t i = 0; keeping->cuts && i < sv_reader_input_count(trace->reader); i++)
		sv_spool_close(&sv_reader_input(trace->reader, i)->copy);
	sv_keeping_free(keeping);
	keeping->restarts = trace->restarts;
}

bool sv_keep_within_limit(struct sv_keeping *keeping, struct sv_trace *trace, struct sv_tail *tails,
			  struct sv_error *error)
{
	const int64_t taken = sv_bytes_taken(trace->reader);

	if (keeping->restarts != trace->restarts)
		start_over(keeping, trace);
	if (!sv_reader_outlook(trace->reader).streams ||
	    taken - keeping->weighed_at < keeping->limit_bytes / WEIGHINGS)
		return true;
	keeping->weighed_at = taken;
	if (keeping->past_halfway && weigh(keeping, trace) >= keeping->limit_bytes &&
	    !cut(keeping, trace, tails, error)) {
		sv_error_locate(error, trace->run.name);
		return false;
	}
	return keeping->past_halfway || weigh(keeping, trace) < keeping->limit_bytes / 2 ||
	       mark_halfway(keeping, trace) || sv_fail_memory(error);
}

void sv_keeping_free(struct sv_keeping *keeping)
{
	const int64_t limit_bytes = keeping->limit_bytes;

	free(keeping->halfway.inputs.items);
	memset(keeping, 0, sizeof(*keeping));
	keeping->limit_bytes = limit_bytes;
}
