/* The ranges of a log, as positions in the file, in which events may be missing.
 *
 * QEMU drops events while its buffer is full, and its writer reports them when it next starts on
 * the buffer. If a whole buffer of older events follows the report, the writer was late, and the
 * loss is where they end. If not, the writer stalled while writing, and reported the loss once it
 * had caught up; that is taken to be within one buffer. */
#ifndef SV_QEMU_LOSSES_H
#define SV_QEMU_LOSSES_H

#include "base/array.h"

/* An event may be missing just before any record from `first` to `last`. */
struct sv_qemu_loss_range {
	int64_t first, last;
};

/* The latest time of the records before a position. */
struct sv_qemu_progress {
	int64_t position, latest_ns;
};

/* Zeroed, there are none. The functions that add return false when memory runs out. */
struct sv_qemu_losses {
	SV_ARRAY(struct sv_qemu_loss_range) ranges; /* rising, and apart */
	/* The latest report, while only older events have followed it. */
	bool pending;
	int64_t report_position, report_ns;
	int64_t older_bytes;
	SV_ARRAY(struct sv_qemu_progress) progress;
};

bool sv_qemu_losses_add(struct sv_qemu_losses *losses, int64_t first, int64_t last);
bool sv_qemu_losses_report(struct sv_qemu_losses *losses, int64_t position, int64_t time_ns);
/* Takes every other event while a report is pending, and INT64_MAX as the time of the end. */
bool sv_qemu_losses_follow(struct sv_qemu_losses *losses, int64_t position, int64_t time_ns,
			   size_t payload_size);
/* The first position that a loss yet to be reported could affect, once the log is at `position`. */
int64_t sv_qemu_losses_reach(const struct sv_qemu_losses *losses, int64_t position);
/* Call it after each step. Sets *safe_ns to a time before which no event is missing that has yet to
 * be reported, or to INT64_MIN. */
bool sv_qemu_losses_advance(struct sv_qemu_losses *losses, struct sv_qemu_progress now,
			    int64_t *safe_ns);
/* Keeps only the ranges that matter to spans that end at or after a position. */
void sv_qemu_losses_forget(struct sv_qemu_losses *losses, int64_t position);
/* Whether an event may be missing between the records at these positions. */
bool sv_qemu_losses_between(const struct sv_qemu_losses *losses, int64_t from, int64_t to);

#endif
