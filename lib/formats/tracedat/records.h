/* The events of all a trace.dat's processors and buffers in time order, with a count of what is
 * lost or damaged.
 *
 * What a processor did in a damaged page is unknown, so its next event is marked as following a
 * loss. If it has no next event, because the file is cut or the damage reaches its last page, all
 * events end there: the other processors' alone could show a miss that never was. */
#ifndef SV_TRACEDAT_RECORDS_H
#define SV_TRACEDAT_RECORDS_H

#include "formats/tracedat/stream.h"
#include "formats/tracefs/repeats.h"
#include "formats/warnings.h"
#include "input/merge.h"

struct sv_tracedat_source {
	struct sv_tracedat_stream stream;
	int64_t time_ns; /* of its latest record */
	bool after_loss; /* that record is */
};

struct sv_tracedat_cpu {
	uint32_t losing; /* how many of its sources are within a loss */
	bool lost;       /* one has come out of a loss since the processor's last event */
};

/* Zero it, and set the first two members. */
struct sv_tracedat_records {
	const struct sv_tracedat_headers *headers;
	struct sv_tracedat_file *file;

	SV_ARRAY(struct sv_tracedat_source) sources;
	SV_ARRAY(struct sv_tracedat_cpu) cpus; /* by id */
	struct sv_merge merge;
	struct sv_tracedat_source *taken; /* that of the latest event, until it is moved on */
	struct sv_tracefs_repeats repeats;

	int64_t lost_events;
	bool starts_with_loss;
	struct sv_damage damage; /* a page or a chunk counts as one record */
	/* The source at which all ended early, or NULL; and whether that was at the file's end. */
	const struct sv_tracedat_source *broken;
	bool cut;
};

/* Starts on every buffer that is on that clock. */
bool sv_tracedat_records_start(struct sv_tracedat_records *records, const char *clock,
			       struct sv_error *error);
/* Sets all of the event but its position. Its record is the latest of the `taken` source. */
enum sv_step sv_tracedat_records_next(struct sv_tracedat_records *records,
				      struct sv_linux_event *event, struct sv_error *error);
void sv_tracedat_records_free(struct sv_tracedat_records *records);

#endif
