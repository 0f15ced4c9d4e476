/* What a format of Linux kernel events provides. It turns bytes into events and knows nothing of
 * scheduling; kernel/reader.h makes a whole format of it. */
#ifndef SV_KERNEL_DECODER_H
#define SV_KERNEL_DECODER_H

#include "formats/format.h"
#include "linux/event.h"

/* What a decoder has learnt of the recording so far. */
struct sv_kernel_stats {
	int64_t events, damaged;
	int64_t lost_events; /* SV_UNKNOWN if some were lost and none were counted */
	bool closed;         /* its writer has marked the end */
	/* The rest is final by the first event. */
	int64_t processors;  /* how many there are, whatever their ids; 0 if it is unknown */
	bool may_start_late; /* some processors may have lost their first events */
	bool counts_offline; /* `processors` includes any that were offline */
};

/* Errors and warnings have a line or an offset where that helps; the loader adds the file. */
struct sv_kernel_decoder {
	bool streams; /* it can decode the start of an input whose rest is yet to be written */

	void *(*open)(struct sv_input *input, const struct sv_read_settings *settings,
		      struct sv_error *error);
	void (*close)(void *decoder);
	/* The next event, whose texts last until the next call. It is not given a zeroed one. A
	 * trace with no events fails, and SV_STEP_RESTART asks for another pass. This may run on a
	 * second thread, so it touches only the decoder and the input. */
	enum sv_step (*next)(void *decoder, struct sv_linux_event *event, struct sv_error *error);
	/* Starts a record from the event that `next` has just given, at its recorded time. This and
	 * `read_back` may be NULL if the format describes records itself. */
	bool (*describe)(void *decoder, struct sv_record *record, struct sv_error *error);
	/* The same for the event at a position that `next` gave earlier. */
	bool (*read_back)(void *decoder, int64_t position, struct sv_record *record,
			  struct sv_error *error);
	struct sv_kernel_stats (*stats)(const void *decoder);
	/* Once `next` has ended: says what was cut short or damaged. */
	void (*add_warnings)(const void *decoder, struct sv_warning_list *warnings);

	/* The rest may be NULL. */
	/* Forgets what was read, but not what was learnt. Without it, a restart opens a new
	 * decoder. */
	void (*rewind)(void *decoder);
	/* For a decoder that gives foreign events too: it is shown each event before the kernel's
	 * model is, with its time from the origin. It may run while `next` does. */
	bool (*take)(void *decoder, const struct sv_linux_event *event, int64_t time_ns,
		     struct sv_tracker *tracker, struct sv_error *error);
	/* Adds what it knows to the registry and the track store, after the model has. */
	bool (*publish)(void *decoder, struct sv_tracker *tracker, bool ended,
			struct sv_error *error);
};

#endif
