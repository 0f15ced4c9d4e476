#include "follow/trial_flush.h"

static bool flush_copy(const struct sv_trace *trace, const struct sv_sink *sink)
{
	const struct sv_reader *reader = trace->reader;
	struct sv_tracker copy;
	bool ok =
		sv_tracker_copy(&copy, &trace->tracker, sink) &&
		(!reader->format->trial_flush || reader->format->trial_flush(reader->state, &copy));

	if (ok)
		sv_tracker_finish(&copy);
	ok = ok && !copy.out_of_memory;
	sv_tracker_free(&copy);
	return ok;
}

bool sv_trial_flush_to(struct sv_trace *trace, const struct sv_sink *sink)
{
	const int64_t end_ns = trace->run.registry.info.end_ns;
	const bool ok = flush_copy(trace, sink);

	trace->run.registry.info.end_ns = end_ns;
	return ok;
}

bool sv_trial_flush(struct sv_trace *trace, struct sv_error *error)
{
	sv_tracker_rollback(&trace->tracker);
	if (!sv_trace_update_tracks(trace, error)) {
		sv_error_locate(error, trace->run.name);
		return false;
	}
	return trace->ended || !sv_trace_streams(trace) ||
	       (sv_tracker_checkpoint(&trace->tracker) && flush_copy(trace, NULL) &&
		sv_sink_queue_drain(&trace->store_queue)) ||
	       sv_fail_memory(error);
}
