/* The timed records of all files, in order of time, file and position.
 *
 * Releases are stamped with their nominal times, so a file is only nearly sorted. Each block is
 * sorted as it is read, and a heap merges the blocks, as far as the earliest time that the prescan
 * says the unread part of some file can hold. So memory follows how far records are out of order,
 * and not how many there are. */
#ifndef SV_LITMUS_MERGE_H
#define SV_LITMUS_MERGE_H

#include "formats/litmus/prescan.h"
#include "input/merge.h"

struct sv_litmus_merge {
	struct sv_litmus_prescan *prescan;
	struct sv_merge blocks; /* each is a stream, numbered by the position of its next entry */
	bool borrows;           /* its blocks are another merge's */

	int64_t floors_ns[SV_LITMUS_CPUS]; /* by file: its unread part holds nothing earlier */
	struct sv_merge_head horizon;      /* the least of those; INT64_MAX once all are read */

	int64_t given;
	struct sv_merge_head last_given;
};

/* How far to merge: at most that many entries, and those before that time. */
struct sv_litmus_bound {
	size_t most;
	int64_t before_ns;
};

/* Rewinds the prescanned files. */
void sv_litmus_merge_begin(struct sv_litmus_merge *merge, struct sv_litmus_prescan *prescan);
/* Gives some entries, and perhaps none. SV_STEP_END comes once it has got to the bound's time, or
 * has given all that was prescanned. */
enum sv_step sv_litmus_merge_on(struct sv_litmus_merge *merge, struct sv_litmus_bound bound,
				struct sv_litmus_entry *entries, size_t *count,
				struct sv_error *error);
void sv_litmus_merge_free(struct sv_litmus_merge *merge);

/* Where a merge can be taken up again. */
struct sv_litmus_merge_place {
	struct sv_merge_head last_used;
	int64_t used;                         /* entries */
	int64_t first_needed[SV_LITMUS_CPUS]; /* by file: an index that no later entry is before */
};

/* The place after the last entry that was used. The others were given, but not used. */
void sv_litmus_merge_find_place(const struct sv_litmus_merge *merge,
				const struct sv_litmus_entry *last_used,
				const struct sv_litmus_entry *unused, size_t unused_count,
				struct sv_litmus_merge_place *place);
/* For a merge that has just begun. */
bool sv_litmus_merge_go_to(struct sv_litmus_merge *merge, const struct sv_litmus_merge_place *place,
			   struct sv_error *error);

/* The rest is for files that grow. */

/* Reads a block that was prescanned, and gives nothing. SV_STEP_END if none is left. */
enum sv_step sv_litmus_merge_read(struct sv_litmus_merge *merge, struct sv_error *error);
/* Takes a block of new growth. SV_STEP_RESTART if it has a record that should have been given. */
enum sv_step sv_litmus_merge_add(struct sv_litmus_merge *merge, const struct sv_litmus_block *block,
				 struct sv_error *error);
/* A second merge of what one that has read everything has yet to give. Free it before the first
 * goes on, and even when memory runs out. */
bool sv_litmus_merge_borrow(struct sv_litmus_merge *copy, const struct sv_litmus_merge *merge);

#endif
