/* The ftrace text in "systemTraceEvents", read by the Linux reader into the same tracker. */
#ifndef SV_CHROME_KERNEL_H
#define SV_CHROME_KERNEL_H

#include "formats/chrome/notes.h"
#include "formats/format.h"

/* Zeroed, it has no text and is not open. */
struct sv_chrome_kernel {
	struct sv_text text;
	struct sv_input input;
	const struct sv_format *format;
	void *reader;
};

bool sv_chrome_kernel_has_text(const struct sv_chrome_kernel *kernel);
/* Starts at the first line, even if it is open already. `file` is for messages. */
bool sv_chrome_kernel_open(struct sv_chrome_kernel *kernel, const char *file,
			   const struct sv_read_settings *settings, struct sv_error *error);
/* A step of the Linux reader. The sinks get the notes among its records, in time order. */
enum sv_step sv_chrome_kernel_track(struct sv_chrome_kernel *kernel, struct sv_tracker *tracker,
				    struct sv_chrome_notes *notes, struct sv_error *error);
/* Ends its tracking, and moves what it put in the tracker's track store to one on the recorded
 * clock. */
bool sv_chrome_kernel_end(struct sv_chrome_kernel *kernel, struct sv_tracker *tracker,
			  struct sv_track_store *track_store, struct sv_error *error);
/* The time of the first line, or SV_UNKNOWN. It is left open for `next_record`. */
bool sv_chrome_kernel_peek(struct sv_chrome_kernel *kernel, const char *file,
			   const struct sv_read_settings *settings, int64_t *first_ns,
			   struct sv_error *error);
/* Leaves it zeroed. */
void sv_chrome_kernel_free(struct sv_chrome_kernel *kernel);

#endif
