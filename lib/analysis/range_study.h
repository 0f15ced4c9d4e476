/* The metrics of a range take time in proportion to it. For a large run that has been read, they
 * are worked out on a thread of their own, so that whoever asks need not wait. */
#ifndef SV_ANALYSIS_RANGE_STUDY_H
#define SV_ANALYSIS_RANGE_STUDY_H

#include "analysis/run.h"

enum sv_study_outcome {
	SV_STUDY_DONE,
	SV_STUDY_UNDER_WAY, /* ask again */
	SV_STUDY_NO_MEMORY,
};

/* Without `at_once`, it waits only a few milliseconds, and nothing in the run may change until the
 * study is done or ended. The metrics last until the next call, or the end. */
enum sv_study_outcome sv_study_range(struct sv_run *run, struct sv_range range, bool at_once,
				     const struct sv_metrics **metrics);
/* Waits for the thread, and forgets what it found. */
void sv_end_range_study(struct sv_run *run);

#endif
