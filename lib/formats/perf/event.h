/* What a sample or a record of a loss says by itself. */
#ifndef SV_PERF_EVENT_H
#define SV_PERF_EVENT_H

#include "formats/perf/headers.h"
#include "model/record.h"

struct sv_perf_event {
	struct sv_perf_payload payload; /* its `raw` is empty unless a tracepoint wrote it */
	int64_t tid;                    /* as perf's own records have it, or -1 */
	int64_t lost;
};

/* Sets all of the event but its position, and the name of a thread that only perf knows. Its texts
 * point into the record and the headers. Returns NULL, or words for how the record is damaged. */
const char *sv_perf_decode(const struct sv_perf_headers *headers, const struct sv_perf_item *item,
			   struct sv_perf_event *own, struct sv_linux_event *event);
/* For a record that was decoded to those two. False when memory runs out. */
bool sv_perf_describe(const struct sv_perf_headers *headers, const struct sv_perf_item *item,
		      const struct sv_perf_event *own, const struct sv_linux_event *event,
		      struct sv_record *record);

#endif
