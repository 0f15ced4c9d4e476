#include "follow/retention.h"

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

static struct sv_input_offsets position_of(const struct sv_input *input)
{
	const int64_t unpacked = sv_window_offset(&input->window, input->window.at);

	return (struct sv_input_offsets){ input->codec ? input->source_offset : unpacked,
					  unpacked };
}

int64_t sv_bytes_taken(struct sv_reader *reader)
{
	int64_t bytes = 0;

	for (size_t i = 0; i < sv_reader_input_count(reader); i++)
		bytes += position_of(sv_reader_input(reader, i)).unpacked;
	return bytes;
}

static int64_t bytes_copied(const struct sv_input *input, struct sv_input_offsets position)
{
	return (input->source.of_pipe ? position.source : 0) +
	       (input->copy.opened ? position.unpacked : 0);
}

static bool free_copy(struct sv_spool *copy, int64_t offset, struct sv_error *error)
{
	return offset <= HELD_BACK || sv_spool_forget(copy, offset - HELD_BACK, error);
}

static bool cut(struct sv_retention *retention, struct sv_trace *trace, struct sv_tail *tails,
		struct sv_error *error)
{
	const struct sv_milestone *halfway = &retention->halfway;
	bool lost_start = false;

	if (!sv_trace_forget(trace, halfway->time_ns, halfway->records, error))
		return false;
	retention->cuts++;
	retention->past_halfway = false;
	retention->cut_at = 0;
	for (size_t i = 0; i < halfway->inputs.count; i++) {
		struct sv_input *input = sv_reader_input(trace->reader, i);
		const struct sv_input_offsets position = halfway->inputs.items[i];

		retention->cut_at += bytes_copied(input, position);
		lost_start |= tails && input->source.of_pipe && position.source > HELD_BACK;
		if (!free_copy(&input->copy, position.unpacked, error) ||
		    (tails && !free_copy(&tails[i].source->copy, position.source, error)))
			return false;
	}
	for (size_t i = 0; i < halfway->inputs.count; i++)
		sv_reader_input(trace->reader, i)->source.lost_start |= lost_start;
	return true;
}

static int64_t weigh(const struct sv_retention *retention, const struct sv_trace *trace)
{
	int64_t disk_bytes = -retention->cut_at;

	for (size_t i = 0; i < sv_reader_input_count(trace->reader); i++) {
		const struct sv_input *input = sv_reader_input(trace->reader, i);

		disk_bytes += bytes_copied(input, position_of(input));
	}
	return sv_max(disk_bytes,
		      OVERHEAD * (int64_t)(sv_store_bytes(&trace->store) +
					   sv_track_store_bytes(&trace->run.track_store) +
					   sv_accumulator_bytes(&trace->accumulator)));
}

static bool mark_halfway(struct sv_retention *retention, const struct sv_trace *trace)
{
	struct sv_milestone *halfway = &retention->halfway;

	if (!SV_EXTEND(halfway->inputs, sv_reader_input_count(trace->reader)))
		return false;
	for (size_t i = 0; i < halfway->inputs.count; i++)
		halfway->inputs.items[i] = position_of(sv_reader_input(trace->reader, i));
	halfway->time_ns = trace->tracker.now_ns;
	halfway->records = sv_log_count(&trace->store.log);
	return retention->past_halfway = true;
}

/* An unpacked copy with a hole in it is made again. */
static void start_over(struct sv_retention *retention, struct sv_trace *trace)
{
	for (size_t i = 0; retention->cuts && i < sv_reader_input_count(trace->reader); i++)
		sv_spool_close(&sv_reader_input(trace->reader, i)->copy);
	sv_retention_free(retention);
	retention->restarts = trace->restarts;
}

bool sv_retention_apply(struct sv_retention *retention, struct sv_trace *trace,
			struct sv_tail *tails, struct sv_error *error)
{
	const int64_t taken = sv_bytes_taken(trace->reader);

	if (retention->restarts != trace->restarts)
		start_over(retention, trace);
	if (!sv_reader_stream_status(trace->reader).streams ||
	    taken - retention->weighed_at < retention->limit_bytes / WEIGHINGS)
		return true;
	retention->weighed_at = taken;
	if (retention->past_halfway && weigh(retention, trace) >= retention->limit_bytes &&
	    !cut(retention, trace, tails, error)) {
		sv_error_locate(error, trace->run.name);
		return false;
	}
	return retention->past_halfway || weigh(retention, trace) < retention->limit_bytes / 2 ||
	       mark_halfway(retention, trace) || sv_fail_memory(error);
}

void sv_retention_free(struct sv_retention *retention)
{
	const int64_t limit_bytes = retention->limit_bytes;

	free(retention->halfway.inputs.items);
	memset(retention, 0, sizeof(*retention));
	retention->limit_bytes = limit_bytes;
}
