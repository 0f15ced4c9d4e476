/* The timed records of all files, in order of time, file and position.
 *
 * Releases are stamped with their nominal times, so a file is only nearly sorted. Each block is
 * sorted as it is read, and a heap merges the blocks. The unread part of a file stands in that
 * heap too, at the earliest time that the survey says it can hold, and is read from when it comes
 * to the top. So memory follows how far records are out of order, and not how many there are. */
#ifndef SV_LITMUS_MERGE_H
#define SV_LITMUS_MERGE_H

#include "formats/litmus/survey.h"

struct sv_litmus_run;

struct sv_litmus_head {
	int64_t time_ns, place;
	struct sv_litmus_run *run; /* NULL for the unread part of a file */
};

struct sv_litmus_merge {
	struct sv_litmus_survey *survey;
	SV_ARRAY(struct sv_litmus_head) heap;
};

/* Rewinds the files of a whole survey. False when memory runs out; free the merge even then. */
bool sv_litmus_merge_begin(struct sv_litmus_merge *merge, struct sv_litmus_survey *survey);
/* Gives up to `most` entries, and perhaps none. SV_STEP_END comes with the last of them. */
enum sv_step sv_litmus_merge_on(struct sv_litmus_merge *merge, struct sv_litmus_entry *entries,
				size_t most, size_t *count, struct sv_error *error);
void sv_litmus_merge_free(struct sv_litmus_merge *merge);

#endif
