/* What may be made of a trace's records so far, while more may follow. A reader keeps it up to date
 * in the registry. One that leaves it zeroed is taken to give the tracker each record as it comes,
 * and never to think better of it. */
#ifndef SV_MODEL_STREAM_STATUS_H
#define SV_MODEL_STREAM_STATUS_H

#include <stdbool.h>
#include <stdint.h>

struct sv_stream_status {
	bool needs_whole_input; /* the tracker gets the records only once the input has ended */
	bool closed;            /* the writer has marked the end */
	bool out_of_order;      /* a late record has changed jobs that had been taken as final */
	bool origin_may_move;   /* to an earlier time */

	/* Static words for why later records may change the jobs, or end an open span in the past;
	 * or NULL. The rest applies only if they may. */
	const char *provisional;
	int64_t known_to_ns;   /* they change nothing before this, or before a task's own */
	bool completions_hold; /* nor a recorded release with its unforced finish */
};

#endif
