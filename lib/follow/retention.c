#include "follow/retention.h"

#include "analysis/spans/jobs.h"

#include <stdlib.h>

enum {
	MEASUREMENTS = 256, /* in as much input as the limit */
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

/* Unpacked, of all its inputs. */
static int64_t bytes_taken(struct sv_reader *reader)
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

/* Keeps only the sums of what came before a time, and drops that many records. */
static bool forget(struct sv_trace *trace, int64_t time_ns, size_t records, struct sv_error *error)
{
	struct sv_run *run = &trace->run;

	if (run->track_store.forgets)
		time_ns = sv_max(time_ns, run->track_store.kept_from_ns);
	if (!sv_trace_publish(trace, time_ns, error) || !sv_trace_update_tracks(trace, error) ||
	    !sv_run_resolve(run, &trace->options->timing, false, error))
		return false;
	if (!sv_retire_span_jobs(run, &trace->accumulator, time_ns))
		return sv_fail_memory(error);
	sv_accumulator_fold(&trace->accumulator, run->params.items);
	return ((!run->track_store.grows || sv_forget_spans(run, time_ns)) &&
		(!run->store || sv_store_forget(run->store, time_ns, records))) ||
	       sv_fail_memory(error);
}

static bool cut(struct sv_retention *retention, struct sv_trace *trace, struct sv_inputs *inputs,
		struct sv_error *error)
{
	const struct sv_halfway *halfway = &retention->halfway;
	bool lost_start = false;

	if (!forget(trace, halfway->time_ns, halfway->records, error))
		return false;
	retention->cuts++;
	retention->past_halfway = false;
	retention->copies_freed = 0;
	for (size_t i = 0; i < halfway->inputs.count; i++) {
		struct sv_input *input = sv_reader_input(trace->reader, i);
		const struct sv_input_offsets position = halfway->inputs.items[i];

		retention->copies_freed += bytes_copied(input, position);
		lost_start |= input->source.of_pipe && position.source > HELD_BACK;
		if (!free_copy(&input->copy, position.unpacked, error) ||
		    !free_copy(&inputs->tails.items[i].source->copy, position.source, error))
			return false;
	}
	for (size_t i = 0; i < halfway->inputs.count; i++)
		sv_reader_input(trace->reader, i)->source.lost_start |= lost_start;
	return true;
}

static int64_t size_of(const struct sv_retention *retention, const struct sv_trace *trace)
{
	int64_t disk_bytes = -retention->copies_freed;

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
	struct sv_halfway *halfway = &retention->halfway;

	if (!SV_EXTEND(halfway->inputs, sv_reader_input_count(trace->reader)))
		return false;
	for (size_t i = 0; i < halfway->inputs.count; i++)
		halfway->inputs.items[i] = position_of(sv_reader_input(trace->reader, i));
	halfway->time_ns = trace->tracker.now_ns;
	halfway->records = sv_log_count(&trace->store.log);
	return retention->past_halfway = true;
}

bool sv_retention_apply(struct sv_retention *retention, int64_t limit_bytes, struct sv_trace *trace,
			struct sv_inputs *inputs, struct sv_error *error)
{
	const int64_t taken = bytes_taken(trace->reader);

	if (taken - retention->measured_at < limit_bytes / MEASUREMENTS)
		return true;
	retention->measured_at = taken;
	if (!sv_sink_queue_drain(&trace->store_queue))
		return sv_fail_memory(error);
	if (retention->past_halfway && size_of(retention, trace) >= limit_bytes &&
	    !cut(retention, trace, inputs, error))
		return false;
	return retention->past_halfway || size_of(retention, trace) < limit_bytes / 2 ||
	       mark_halfway(retention, trace) || sv_fail_memory(error);
}

void sv_retention_restart(struct sv_retention *retention, struct sv_trace *trace)
{
	/* An unpacked copy with a hole in it is made again. */
	for (size_t i = 0; retention->cuts && i < sv_reader_input_count(trace->reader); i++)
		sv_spool_close(&sv_reader_input(trace->reader, i)->copy);
	sv_retention_free(retention);
}

void sv_retention_free(struct sv_retention *retention)
{
	free(retention->halfway.inputs.items);
	*retention = (struct sv_retention){ 0 };
}
