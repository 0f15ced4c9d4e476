/* One file of a recording, read in blocks of whole records. */
#ifndef SV_LITMUS_FILE_H
#define SV_LITMUS_FILE_H

#include "formats/litmus/detect.h"

enum {
	SV_LITMUS_BLOCK_RECORDS = 256,
	/* A position is a file's index, above this many bits of a record's index. */
	SV_LITMUS_INDEX_BITS = 40,
};

/* What the prescan has found in a file. Times are on the recorded clock. */
struct sv_litmus_extent {
	int64_t records;          /* whole, damaged or not */
	int64_t highest_floor_ns; /* a block's floor is its earliest time */
	int64_t lag_ns;           /* the most that a floor is below an earlier block's */
	int64_t end_ns;           /* of the records that are not releases; 0 if it has none */
	bool ended;
	bool paused; /* it may grow, and has no more for now */
};

struct sv_litmus_file {
	struct sv_input *input;
	const char *name;
	int64_t first_position;
	int64_t taken; /* whole records, in this pass */
	struct sv_window back_window;
	struct sv_litmus_extent extent;
	struct sv_litmus_evidence evidence; /* of its byte order */
};

struct sv_litmus_block {
	const char *bytes; /* valid until the file is next read */
	size_t count;
	int64_t position; /* of its first record */
};

/* A block is short only where a file ends, or has yet to grow. An error names the file. */
enum sv_step sv_litmus_take_block(struct sv_litmus_file *file, struct sv_litmus_block *block,
				  struct sv_error *error);
/* The blocks that were prescanned, once more. The file must still have them. */
enum sv_step sv_litmus_retake_block(struct sv_litmus_file *file, struct sv_litmus_block *block,
				    struct sv_error *error);
void sv_litmus_rewind(struct sv_litmus_file *file);
/* Makes the block that holds the record of that index the next. */
bool sv_litmus_go_to_block(struct sv_litmus_file *file, int64_t index, struct sv_error *error);

/* For a file that no longer holds what the prescan saw. Returns SV_STEP_FAILED. */
enum sv_step sv_litmus_fail_changed(const struct sv_litmus_file *file, struct sv_error *error);

#endif
