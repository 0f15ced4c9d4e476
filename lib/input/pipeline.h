/* Overlaps the two stages of a reader: while one batch of records is taken, a second thread fills
 * the next. That thread works only inside sv_pipeline_step(), so between steps nothing is shared.
 * With one core the same calls are made in turn, and the result is the same. */
#ifndef SV_INPUT_PIPELINE_H
#define SV_INPUT_PIPELINE_H

#include "base/runner.h"
#include "input/input.h"

/* `batch` is 0 or 1: the reader keeps two. */
struct sv_pipeline_stages {
	/* Empties the batch, and fills it with a millisecond's worth or less. It is taken whatever
	 * the outcome, which the step then returns. */
	enum sv_step (*fill)(void *reader, unsigned batch, struct sv_error *error);
	/* Runs alone before each `take`, to pass on what `fill` has learnt. It may be NULL. */
	bool (*sync)(void *reader, unsigned batch, struct sv_error *error);
	/* Must not touch the input, or anything else that `fill` writes. Any outcome but
	 * SV_STEP_MORE is returned at once, and drops what `fill` has read ahead. */
	enum sv_step (*take)(void *reader, unsigned batch, struct sv_error *error);
};

/* Zero it and set the first three. */
struct sv_pipeline {
	const struct sv_pipeline_stages *stages;
	void *reader;
	bool reads_ahead; /* not where the input is followed: its position must be the tracker's */

	unsigned next;
	bool filled; /* the next batch, with this outcome */
	enum sv_step outcome;
	struct sv_error error;

	uint64_t steps;
	struct sv_runner runner;
};

enum sv_step sv_pipeline_step(struct sv_pipeline *pipeline, struct sv_error *error);
/* Drops what was read ahead, and ends the thread. The pipeline can be used again. */
void sv_pipeline_stop(struct sv_pipeline *pipeline);

#endif
