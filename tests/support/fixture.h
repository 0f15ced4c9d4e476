/* What a test of the built program has open, and teardowns that close it even after a failure. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include "tests/support/feed.h"
#include "tests/support/pty.h"

extern struct pty pty;
extern struct feed feed;

/* Opens the viewer on `pty`, and waits until it is at rest. The sample is biglittle.json. */
void start_on_trace(const char *trace, struct pty_plan plan);
void start_on_sample(struct pty_plan plan);
/* On `feed`, which has given half of the sample. */
void start_loading(struct pty_plan plan);

int end_pty(void **state);
int end_tmux(void **state);

#endif
