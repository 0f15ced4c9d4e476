/* Feeds files to a follower in random pieces, and looks at its trace as the viewer or a report
 * would. A failure fails the test. */
#ifndef TESTS_FOLLOWING_H
#define TESTS_FOLLOWING_H

#include "tests/support/support.h"

#include "analysis/spans/drawn_tracks.h"
#include "follow/miss_gate.h"

enum {
	MOST_FILES = 4,
	MEBIBYTE = 1 << 20,
};

enum way {
	BY_FILE,
	BY_PIPE,
	UNPACKED, /* a file, of what a compressed sample holds */
	WAYS,
};

struct writer {
	struct path path;
	struct sv_text bytes;
	size_t given;
	int fd;
};

/* Zero it, and add a writer for each file. */
struct bench {
	struct writer writers[MOST_FILES];
	size_t count;
	struct sv_follower *follower;
	struct sv_trace *trace;
	struct sv_drawn_tracks tracks;
	struct sv_miss_gate miss_gate;
	struct sv_text rows; /* that the alarm gave */
	size_t row_count;
};

void add_writer(struct bench *bench, const char *path, enum way way);
void feed_in_pieces(struct bench *bench, const struct sv_follow_plan *plan, uint64_t seed);
void end_input(struct bench *bench, enum way way);
void clear_bench(struct bench *bench);

/* Returns how many of the whole trace's misses the alarm gave. It may have given nothing else.
 * Rows that it has called outdated are only counted. */
size_t check_rows(const struct bench *bench, struct sv_trace *whole);
/* The tracks that were kept up to date are those that would be drawn afresh. */
void check_tracks(struct bench *bench);

#endif
