/* Writes single trace events, for the schedule (export.c) and for the tracks (tracks.c). */
#ifndef SV_EXPORT_CHROME_EVENTS_H
#define SV_EXPORT_CHROME_EVENTS_H

#include "analysis/run.h"
#include "base/text.h"

#include <stdio.h>

/* Where Perfetto is to put an event. If the trace's own id could not be used there, the event
 * carries that too, so that it reads back to the same process and thread. */
struct sv_exported_thread {
	int32_t pid, tid;
	const char *own_pid, *own_tid; /* or NULL */
};

struct sv_chrome_writer {
	struct sv_run *run;
	FILE *out;
	struct sv_text text;
	struct sv_idmap taken_ids;
	int32_t last_fresh_id;
	uint64_t events, last_link;
	int64_t origin_ns; /* is added to every time that is written */
	int64_t earliest_ns, latest_ns;
	int64_t begun_ns; /* the time of the event under way */
};

/* A pid or tid that nothing else has. */
int32_t sv_chrome_fresh_id(struct sv_chrome_writer *writer);

/* An event is begun, given more members through these or straight into `text`, and ended. */
void sv_chrome_begin(struct sv_chrome_writer *writer, char phase, const char *name,
		     struct sv_exported_thread thread, int64_t time_ns);
void sv_chrome_add_length(struct sv_chrome_writer *writer, int64_t length_ns);
void sv_chrome_add_string(struct sv_chrome_writer *writer, const char *key, const char *value);
/* The id of a flow or of an async span. */
void sv_chrome_add_link(struct sv_chrome_writer *writer, uint64_t link);
void sv_chrome_end(struct sv_chrome_writer *writer);

void sv_chrome_put_counter(struct sv_chrome_writer *writer, const char *name,
			   struct sv_exported_thread thread, int64_t time_ns, double value);
/* `what` is "process" or "thread". A NULL name or an order of 0 is left out. */
void sv_chrome_put_heading(struct sv_chrome_writer *writer, const char *what,
			   struct sv_exported_thread thread, const char *name, int64_t order);
/* A new process, and a new thread of one. */
struct sv_exported_thread sv_chrome_put_process(struct sv_chrome_writer *writer, const char *name);
struct sv_exported_thread sv_chrome_put_thread(struct sv_chrome_writer *writer,
					       struct sv_exported_thread process, const char *name);

static inline bool sv_chrome_going(const struct sv_chrome_writer *writer)
{
	return !writer->text.failed && !ferror(writer->out);
}

#endif
