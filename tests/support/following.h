/* Feeds files to a follower in random pieces, and looks at its trace as the viewer or a report
 * would. A failure fails the test, unless it was allowed. */
#ifndef TESTS_FOLLOWING_H
#define TESTS_FOLLOWING_H

#include "tests/support/support.h"

#include "analysis/spans/drawn_tracks.h"
#include "follow/follower.h"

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
struct following {
	struct writer writers[MOST_FILES];
	size_t count;
	bool may_fail, has_failed; /* after a failure, nothing more is read */
	struct sv_follower *follower;
	int64_t now_ms; /* the follower's clock */
	struct sv_drawn_tracks tracks;
	struct sv_miss_gate gate; /* for a plan to point to */
	struct sv_text rows;      /* that the gate listed */
};

void add_writer(struct following *following, const char *path, enum way way);
/* Gives the follower the files as they are. */
void feed_at_once(struct following *following, const struct sv_follow_plan *plan);
void feed_in_pieces(struct following *following, const struct sv_follow_plan *plan, uint64_t seed);
void end_input(struct following *following, enum way way);
void clear_following(struct following *following);

/* Returns how many of the whole trace's misses the gate listed. It may have listed nothing else.
 * Rows that it has called renumbered are only counted. */
size_t check_rows(const struct following *following, struct sv_trace *whole);
/* The tracks that were kept up to date are those that would be drawn afresh. */
void check_tracks(struct following *following);

#endif
