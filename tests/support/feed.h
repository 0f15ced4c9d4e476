/* A sample trace given out through a FIFO, so that a load lasts as long as a test wants. */
#ifndef TESTS_FEED_H
#define TESTS_FEED_H

#include "tests/support/support.h"

struct feed {
	struct path path;
	int fd;
	struct sv_text trace;
	size_t given;
};

void feed_open(struct feed *feed, const char *sample);
/* Gives whole lines, up to that share of the trace. It never blocks. */
void feed_up_to(struct feed *feed, int percent);
void feed_text(struct feed *feed, const char *text);
/* The reader then sees the end. Harmless on a zeroed or closed feed. */
void feed_close(struct feed *feed);

#endif
