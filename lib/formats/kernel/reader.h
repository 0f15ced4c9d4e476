/* The reader of every format of Linux kernel events: it gives a decoder's events, in time order, to
 * the model of the kernel. */
#ifndef SV_KERNEL_READER_H
#define SV_KERNEL_READER_H

#include "formats/kernel/decoder.h"

/* A file that has records of its own beside the kernel's events. The two streams are merged. */
struct sv_kernel_host {
	void *self;
	int64_t earliest_ns; /* on the recorded clock; the origin is no later */
	/* Before each event: gives the tracker the host's records up to a time from the origin. */
	bool (*catch_up)(void *self, int64_t time_ns, struct sv_error *error);
};

void *sv_kernel_open(const struct sv_kernel_decoder *decoder, struct sv_input *input,
		     const struct sv_read_settings *settings, struct sv_error *error);
void sv_kernel_set_host(void *self, struct sv_kernel_host host);
struct sv_kernel_stats sv_kernel_stats(const void *self);

/* The rest is as in struct sv_format. */
void sv_kernel_close(void *self);
void sv_kernel_rewind(void *self);
enum sv_step sv_kernel_track(void *self, struct sv_tracker *tracker, struct sv_error *error);
bool sv_kernel_flush(void *self, struct sv_tracker *tracker, struct sv_error *error);
enum sv_step sv_kernel_next_record(void *self, struct sv_record *record, struct sv_error *error);
bool sv_kernel_read_back(void *self, int64_t position, struct sv_record *record,
			 struct sv_error *error);
bool sv_kernel_publish(void *self, struct sv_tracker *tracker, int64_t forget_before_ns,
		       struct sv_error *error);
bool sv_kernel_trial_flush(void *self, struct sv_tracker *copy);

/* The members of a struct sv_format that all such formats share. Its `open` calls sv_kernel_open().
 */
#define SV_KERNEL_READER                                                                           \
	.jobs_depend_on_params = true, .close = sv_kernel_close, .track = sv_kernel_track,         \
	.flush = sv_kernel_flush, .next_record = sv_kernel_next_record,                            \
	.read_back = sv_kernel_read_back, .rewind = sv_kernel_rewind,                              \
	.publish = sv_kernel_publish, .trial_flush = sv_kernel_trial_flush

#endif
