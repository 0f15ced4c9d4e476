/* Joins a reader, the tracker and the sinks. A trace can be loaded at once or a step at a time. */
#ifndef SV_LOAD_TRACE_H
#define SV_LOAD_TRACE_H

#include "analysis/findings/outliers.h"
#include "analysis/metrics/accumulator.h"
#include "analysis/refresh.h"
#include "load/given_params.h"
#include "load/resume.h"
#include "model/sink_queue.h"

#define SV_START_IS_LOST                                                                           \
	"a late record changes how the earlier ones are to be read, and those are no longer kept; raise --keep, or follow a file"

struct sv_trace {
	struct sv_run run;
	const struct sv_options *options;
	bool ended, stopped;
	unsigned restarts; /* after each, indices into the run mean something new */

	struct sv_reader *reader;
	struct sv_given_params given_params;
	enum sv_keep keep;
	struct sv_tracker tracker;
	struct sv_accumulator accumulator;
	struct sv_outliers outliers;
	struct sv_store store;
	struct sv_sink_queue store_queue;
	struct sv_resume_points resume_points;
	int64_t stores_from_ns; /* INT64_MIN unless it was read again for a stretch */
	size_t judging_stride;  /* how many of the log's sampled times a step of judging passes */
	bool published;         /* since the last step */
	bool keeps_all_spans;   /* thinning them has failed */
	size_t steps_unthinned;
	struct sv_sink listener; /* a further sink, if it has a `self`; set it before reading */
};

/* Takes the reader over, even on failure. A NULL reader, whose error is set, gives NULL. */
struct sv_trace *sv_trace_begin(struct sv_reader *reader, const struct sv_options *options,
				enum sv_keep keep, struct sv_error *error);
/* Reads for a millisecond or so: SV_STEP_MORE, _WAIT, _END or _FAILED. Refresh the trace before
 * looking at its run again. */
enum sv_step sv_trace_advance(struct sv_trace *trace, struct sv_error *error);
/* Whether a change of deadlines needs it read again. */
bool sv_trace_depends_on_params(const struct sv_trace *trace);
/* Starts from the first record, under the options as they now are. Advance the trace again. */
void sv_trace_read_again(struct sv_trace *trace);
/* Comes just before that, if the caller cannot wait for a large store to be freed. Returns the bulk
 * of what has been read, as a trace that any thread may free, or NULL when memory runs out. */
struct sv_trace *sv_trace_move_out(struct sv_trace *trace);
/* Reads again a trace that was only streamed. It then stores its schedule from that time on, and
 * may skip most of what comes before, so its metrics mean nothing. */
bool sv_trace_read_again_storing(struct sv_trace *trace, int64_t from_ns, struct sv_error *error);
/* Ends the trace where reading has got to; it is then incomplete. */
bool sv_trace_stop(struct sv_trace *trace, struct sv_error *error);
/* Makes the run true to what has been read, and to the options as they now are. */
bool sv_trace_refresh(struct sv_trace *trace, struct sv_error *error);

/* These have a trace that keeps its records judged in steps: its spans once it has just ended, or
 * all its jobs after a change of deadlines. While sv_run_is_being_judged(), call
 * sv_trace_judge_more() and refresh, which takes a few milliseconds. */
void sv_trace_judge_spans(struct sv_trace *trace);
void sv_trace_judge_again(struct sv_trace *trace);
void sv_trace_judge_more(struct sv_trace *trace);

/* The first part of refreshing: the track store, and the jobs of its spans. It costs what is new.
 */
bool sv_trace_update_tracks(struct sv_trace *trace, struct sv_error *error);
/* Calls the format's `publish`, as updating the tracks does if it has not been since the step. */
bool sv_trace_publish(struct sv_trace *trace, int64_t forget_before_ns, struct sv_error *error);

/* Whether the tracker is given the records as they come. */
static inline bool sv_trace_streams(const struct sv_trace *trace)
{
	return trace->reader->state && !trace->run.registry.info.stream.needs_whole_input;
}

/* The listing of that format's older tool, for a refreshed trace. */
bool sv_trace_write_listing(struct sv_trace *trace, const struct sv_format *format, FILE *out,
			    struct sv_error *error);

/* Begins, reads to the end and refreshes. */
struct sv_trace *sv_trace_read(struct sv_reader *reader, const struct sv_options *options,
			       enum sv_keep keep, struct sv_error *error);
struct sv_metrics *sv_metrics_of_reader(struct sv_reader *reader, const struct sv_options *options,
					struct sv_error *error);

#endif
