/* Reads every processor's ring buffer, and merges their records by time. Each page goes to a file
 * and each record to a stream, with the facts that it calls for before it. It holds one page for
 * each processor. */
#ifndef SV_RECORD_RECORDER_H
#define SV_RECORD_RECORDER_H

#include "input/merge.h"
#include "record/page_file.h"
#include "record/stream.h"

struct sv_cpu_buffer {
	int fd; /* borrowed */
	char *bytes;
	struct sv_ring_page page;
	bool has_record;     /* the page's latest, which is yet to be taken */
	int64_t first_ns;    /* of the page */
	int64_t lost_events; /* since the last record that was taken, or SV_UNKNOWN */
};

/* Zero it, and set the first three members. */
struct sv_recorder {
	const struct sv_description *description;
	struct sv_page_file *file; /* or NULL */
	struct sv_stream *stream;

	struct sv_fact_finder finder;
	SV_ARRAY(bool) tells_facts;          /* by tracepoint */
	SV_ARRAY(struct sv_cpu_buffer) cpus; /* by id */
	struct sv_merge merge;
	int64_t polled_ns;
	int failure; /* an errno, or 0 */
};

/* `root` comes before the paths of /proc and /sys. Free the recorder even on failure. */
bool sv_recorder_start(struct sv_recorder *recorder, const char *root, const int *buffers,
		       size_t cpus, struct sv_error *error);
/* Takes the records up to the time of the call before. Every processor has finished writing those,
 * and the cgroups' counters are known for what follows. Time is that of CLOCK_MONOTONIC. */
bool sv_recorder_poll(struct sv_recorder *recorder, int64_t now_ns, struct sv_error *error);
/* Takes the rest, once tracing is off. */
bool sv_recorder_drain(struct sv_recorder *recorder, struct sv_error *error);
void sv_recorder_free(struct sv_recorder *recorder);

#endif
