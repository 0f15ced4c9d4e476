#include "input/pipeline.h"

enum {
	/* A small trace is read before a thread would have paid for itself. */
	STEPS_ALONE = 2
};

static void fill_next(void *self)
{
	struct sv_pipeline *pipeline = self;

	pipeline->outcome =
		pipeline->stages->fill(pipeline->reader, pipeline->next, &pipeline->error);
	pipeline->filled = true;
}

static enum sv_step take_while_filling(struct sv_pipeline *pipeline, struct sv_error *error)
{
	const unsigned batch = pipeline->next;

	if (pipeline->steps++ == STEPS_ALONE && sv_core_count() > 1)
		sv_runner_start(&pipeline->runner);
	pipeline->next = !batch;
	sv_runner_begin(&pipeline->runner, fill_next, pipeline);

	const enum sv_step step = pipeline->stages->take(pipeline->reader, batch, error);

	sv_runner_join(&pipeline->runner);
	pipeline->filled = step == SV_STEP_MORE;
	return step;
}

enum sv_step sv_pipeline_step(struct sv_pipeline *pipeline, struct sv_error *error)
{
	const struct sv_pipeline_stages *stages = pipeline->stages;

	if (!pipeline->filled)
		fill_next(pipeline);
	pipeline->filled = false;
	if (stages->sync && !stages->sync(pipeline->reader, pipeline->next, error))
		return SV_STEP_FAILED;
	if (pipeline->outcome == SV_STEP_MORE && pipeline->reads_ahead)
		return take_while_filling(pipeline, error);

	const enum sv_step step = stages->take(pipeline->reader, pipeline->next, error);

	if (step != SV_STEP_MORE)
		return step;
	if (pipeline->outcome == SV_STEP_FAILED)
		*error = pipeline->error;
	return pipeline->outcome;
}

void sv_pipeline_stop(struct sv_pipeline *pipeline)
{
	sv_runner_stop(&pipeline->runner);
	pipeline->steps = 0;
	pipeline->filled = false;
}
