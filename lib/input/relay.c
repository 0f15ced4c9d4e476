#include "input/relay.h"

#include "base/runner.h"

enum {
	/* A small trace is read before a thread would have paid for itself. */
	STEPS_ALONE = 2
};

static void fill_next(void *self)
{
	struct sv_relay *relay = self;

	relay->outcome = relay->halves->fill(relay->reader, relay->next, &relay->error);
	relay->filled = true;
}

static enum sv_step take_while_filling(struct sv_relay *relay, struct sv_error *error)
{
	const unsigned batch = relay->next;

	if (relay->steps++ == STEPS_ALONE)
		relay->runner = sv_runner_new();
	relay->next = !batch;
	sv_runner_begin(relay->runner, fill_next, relay);

	const enum sv_step step = relay->halves->take(relay->reader, batch, error);

	if (!sv_runner_join(relay->runner))
		fill_next(relay);
	relay->filled = step == SV_STEP_MORE;
	return step;
}

enum sv_step sv_relay_step(struct sv_relay *relay, struct sv_error *error)
{
	const struct sv_relay_halves *halves = relay->halves;

	if (!relay->filled)
		fill_next(relay);
	relay->filled = false;
	if (halves->hand_over && !halves->hand_over(relay->reader, relay->next, error))
		return SV_STEP_FAILED;
	if (relay->outcome == SV_STEP_MORE && relay->reads_ahead)
		return take_while_filling(relay, error);

	const enum sv_step step = halves->take(relay->reader, relay->next, error);

	if (step != SV_STEP_MORE)
		return step;
	if (relay->outcome == SV_STEP_FAILED)
		*error = relay->error;
	return relay->outcome;
}

void sv_relay_stop(struct sv_relay *relay)
{
	sv_runner_free(relay->runner);
	relay->runner = NULL;
	relay->steps = 0;
	relay->filled = false;
}
