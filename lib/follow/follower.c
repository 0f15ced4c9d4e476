#include "follow/follower.h"

#include <stdlib.h>

enum {
	POLL_MS = 100,
	LEAST_REST_MS = 20, /* between two passes; a longer pass is followed by as long a rest */
};

static bool begin_pass(struct sv_follower *follower, int64_t now_ms, struct sv_error *error)
{
	const struct sv_follow_plan *plan = &follower->plan;
	struct sv_trace *trace =
		sv_trace_begin(sv_inputs_new_reader(&follower->inputs, plan->options, error),
			       plan->options, plan->keep, error);

	follower->has_unread = false;
	if (!trace)
		return false;
	trace->reader->settings.following = true;
	follower->pass = (struct sv_pass){ SV_PASS_READING, trace, .began_ms = now_ms };
	sv_retention_free(&follower->retention);
	if (plan->gate) {
		sv_miss_gate_restart(plan->gate);
		trace->listener = sv_miss_gate_sink(plan->gate);
	}
	return true;
}

static void drop_pass(struct sv_follower *follower)
{
	if (follower->pass.trace != follower->trace)
		sv_trace_free(follower->pass.trace);
	follower->pass = (struct sv_pass){ 0 };
}

static void rest(struct sv_follower *follower, int64_t now_ms, int64_t least_ms)
{
	follower->next_pass_ms = now_ms + sv_max(least_ms, now_ms - follower->pass.began_ms);
	drop_pass(follower);
}

static void fall_behind(struct sv_follower *follower)
{
	if (follower->progress == SV_FOLLOW_CAUGHT_UP)
		follower->progress = SV_FOLLOW_BEHIND;
}

static void start_again(struct sv_follower *follower)
{
	drop_pass(follower);
	fall_behind(follower);
	follower->has_unread = true;
}

/* Makes the pass's trace the follower's. */
static void adopt(struct sv_follower *follower, enum sv_follow_progress progress)
{
	if (follower->pass.trace != follower->trace) {
		sv_trace_free(follower->trace);
		follower->trace = follower->pass.trace;
		follower->traces++;
	}
	follower->changed = true;
	follower->progress = progress;
}

/* A pass has yet to be told of the end, unless there is nothing that it could read. */
static void end_input(struct sv_follower *follower, enum sv_input_state why)
{
	follower->has_unread = follower->input_state != SV_INPUT_REOPENING;
	follower->input_state = why;
	sv_watch_close(&follower->inputs.watch);
}

static enum sv_step give_up(struct sv_follower *follower)
{
	start_again(follower);
	end_input(follower, SV_INPUT_STOPPED);
	follower->has_unread = false;
	return SV_STEP_FAILED;
}

static bool reopen(struct sv_follower *follower, struct sv_error *error)
{
	start_again(follower);

	const enum sv_step step =
		sv_inputs_reopen(&follower->inputs, follower->plan.options, error);

	follower->input_state = step == SV_STEP_END ? SV_INPUT_OPEN : SV_INPUT_REOPENING;
	return step != SV_STEP_FAILED;
}

static bool look(struct sv_follower *follower, int64_t now_ms, struct sv_error *error)
{
	if (follower->input_state != SV_INPUT_OPEN)
		return follower->input_state != SV_INPUT_REOPENING || reopen(follower, error);

	const enum sv_input_change change = sv_inputs_look(&follower->inputs, now_ms, error);

	if (change == SV_CHANGE_FAILED)
		return false;
	follower->changes_seen += change != SV_CHANGE_NONE;
	follower->has_unread |= change != SV_CHANGE_NONE;
	follower->reruns += change == SV_CHANGE_RERUN;
	if (change == SV_CHANGE_RERUN && follower->plan.gate)
		sv_miss_list_clear(&follower->plan.gate->list);
	if (change >= SV_CHANGE_REGROUPED)
		return reopen(follower, error);
	if (sv_inputs_have_ended(&follower->inputs))
		end_input(follower, SV_INPUT_ENDED);
	else if (follower->has_unread && sv_inputs_bytes(&follower->inputs) > follower->most_bytes)
		end_input(follower, SV_INPUT_AT_LIMIT);
	return true;
}

/* Whether the pass has been lent every byte that will be taken in. */
static bool is_last_pass(const struct sv_follower *follower)
{
	return !sv_follow_takes_input(follower) && !follower->has_unread;
}

static enum sv_step fail_pass(struct sv_follower *follower, int64_t now_ms,
			      const struct sv_error *error)
{
	const bool too_soon = follower->pass.state >= SV_PASS_ENDING && !is_last_pass(follower) &&
			      (error->code == SV_ERROR_INPUT || error->code == SV_ERROR_FOREIGN);
	const unsigned reruns = follower->reruns;
	struct sv_error ignored;

	rest(follower, now_ms, POLL_MS);
	follower->changed = true;
	/* A file that is overwritten under the reader is not broken. */
	if (look(follower, now_ms, &ignored) && follower->reruns != reruns)
		return SV_STEP_MORE;
	follower->progress = too_soon ? SV_FOLLOW_NO_TRACE_YET : SV_FOLLOW_BROKEN;
	if (too_soon)
		return SV_STEP_MORE;
	return sv_inputs_are_piped(&follower->inputs) || !sv_follow_takes_input(follower)
		       ? give_up(follower)
		       : SV_STEP_FAILED;
}

static void finish_pass(struct sv_follower *follower, int64_t now_ms)
{
	struct sv_trace *trace = follower->pass.trace;

	trace->stopped = follower->pass.state != SV_PASS_ENDING_AT_MARK &&
			 !(follower->input_state == SV_INPUT_ENDED && is_last_pass(follower));
	trace->run.registry.info.complete &= !trace->stopped;
	adopt(follower, SV_FOLLOW_CAUGHT_UP);
	rest(follower, now_ms, LEAST_REST_MS);
}

static bool marks_its_end(const struct sv_follower *follower)
{
	const struct sv_trace *trace = follower->pass.trace;
	const struct sv_decompressor *decompressor = trace->reader->input.decompressor;

	return !sv_inputs_are_piped(&follower->inputs) && trace->run.registry.info.stream.closed &&
	       (!decompressor || sv_decompressor_between_members(decompressor));
}

/* The reader has taken all that it was lent: it either waits, or is told that the input ends. */
static void run_dry(struct sv_follower *follower)
{
	struct sv_pass *pass = &follower->pass;
	struct sv_reader *reader = pass->trace->reader;
	const bool streams = sv_trace_streams(pass->trace), marked = marks_its_end(follower);
	const bool has_bytes = reader->input.source.size > 0 || sv_reader_input_count(reader) > 1;

	follower->most_bytes = reader->state && !streams ? follower->plan.keep_bytes : INT64_MAX;
	if (marked || is_last_pass(follower) || (has_bytes && !streams)) {
		pass->state = marked ? SV_PASS_ENDING_AT_MARK : SV_PASS_ENDING;
		for (size_t i = 0; i < sv_reader_input_count(reader); i++)
			sv_reader_input(reader, i)->source.growing = false;
		return;
	}
	pass->state = SV_PASS_WAITING;
	if (streams)
		adopt(follower, SV_FOLLOW_CAUGHT_UP);
}

static bool keep_within_limit(struct sv_follower *follower, struct sv_error *error)
{
	struct sv_retention *retention = &follower->retention;
	struct sv_trace *trace = follower->pass.trace;
	const unsigned cuts = retention->cuts;

	if (!sv_trace_streams(trace)) {
		if (follower->pass.state >= SV_PASS_ENDING ||
		    !trace->reader->input.source.lost_start)
			return true;
		sv_error_set(error, SV_ERROR_INPUT, SV_START_IS_LOST);
	} else if (sv_retention_apply(retention, follower->plan.keep_bytes, trace,
				      &follower->inputs, error)) {
		if (retention->cuts != cuts && follower->plan.gate)
			sv_miss_list_cut(&follower->plan.gate->list);
		/* Two traces at the limit would take twice the limit. */
		if (retention->past_halfway || retention->cuts)
			adopt(follower, SV_FOLLOW_BEHIND);
		return true;
	}
	sv_error_locate(error, trace->run.name);
	return false;
}

static bool check_gate(struct sv_follower *follower, enum sv_gate_moment moment,
		       struct sv_error *error)
{
	return !follower->plan.gate ||
	       sv_miss_gate_check(follower->plan.gate, follower->trace, moment, error);
}

static enum sv_gate_moment gate_moment(const struct sv_follower *follower)
{
	if (follower->progress != SV_FOLLOW_CAUGHT_UP)
		return follower->retention.cuts ? SV_GATE_PAST_LIMIT : SV_GATE_BEHIND;
	return sv_follow_is_done(follower) ? SV_GATE_LAST : SV_GATE_CAUGHT_UP;
}

static enum sv_step read_on(struct sv_follower *follower, int64_t now_ms, struct sv_error *error)
{
	struct sv_trace *trace = follower->pass.trace;
	const enum sv_step step = sv_trace_advance(trace, error);
	struct sv_error ignored;

	follower->changed |= trace == follower->trace;
	fall_behind(follower);
	if (trace->restarts != follower->pass.restarts) {
		follower->pass.restarts = trace->restarts;
		sv_retention_restart(&follower->retention, trace);
		if (follower->plan.gate)
			sv_miss_gate_restart(follower->plan.gate);
		if (step == SV_STEP_MORE)
			return step;
	}
	if (step == SV_STEP_FAILED ||
	    (step != SV_STEP_END && !keep_within_limit(follower, error))) {
		if (trace == follower->trace)
			check_gate(follower, SV_GATE_BEHIND, &ignored);
		return fail_pass(follower, now_ms, error);
	}
	if (step == SV_STEP_END)
		finish_pass(follower, now_ms);
	else if (step == SV_STEP_WAIT)
		run_dry(follower);
	return trace != follower->trace || check_gate(follower, gate_moment(follower), error)
		       ? SV_STEP_MORE
		       : give_up(follower);
}

struct sv_follower *sv_follow_begin(struct sv_reader *reader, const struct sv_follow_plan *plan,
				    int64_t now_ms, struct sv_error *error)
{
	struct sv_follower *follower = reader ? sv_allocate(sizeof(*follower), error) : NULL;

	if (!follower) {
		sv_reader_free(reader);
		return NULL;
	}
	follower->plan = *plan;
	follower->plan.keep_bytes = plan->keep_bytes ? plan->keep_bytes : SV_DEFAULT_KEEP;
	follower->most_bytes = INT64_MAX;
	if (!sv_inputs_open(&follower->inputs, reader, error) ||
	    !begin_pass(follower, now_ms, error)) {
		sv_follower_free(follower);
		return NULL;
	}
	follower->trace = follower->pass.trace;
	return follower;
}

enum sv_step sv_follow_advance(struct sv_follower *follower, int64_t now_ms, struct sv_error *error)
{
	struct sv_pass *pass = &follower->pass;
	/* A pipe's writer is held back by a reader that streams, but not for a whole pass. */
	const bool looks = pass->state >= SV_PASS_ENDING ? sv_inputs_are_piped(&follower->inputs)
							 : pass->state != SV_PASS_READING;

	if (looks && !look(follower, now_ms, error))
		return give_up(follower);
	if (pass->state == SV_PASS_WAITING) {
		if (!follower->has_unread)
			return SV_STEP_WAIT;
		sv_inputs_extend_reader(&follower->inputs, pass->trace->reader);
		pass->state = SV_PASS_READING;
		follower->has_unread = false;
	}
	if (pass->state != SV_PASS_NONE)
		return read_on(follower, now_ms, error);
	if (is_last_pass(follower))
		return SV_STEP_END;
	if (!follower->has_unread || follower->input_state == SV_INPUT_REOPENING ||
	    (follower->input_state == SV_INPUT_OPEN && now_ms < follower->next_pass_ms))
		return SV_STEP_WAIT;
	return begin_pass(follower, now_ms, error) ? SV_STEP_MORE : SV_STEP_FAILED;
}

int sv_follow_timeout_ms(const struct sv_follower *follower, int64_t now_ms)
{
	if (follower->input_state == SV_INPUT_REOPENING)
		return POLL_MS;
	if (follower->has_unread)
		return (int)sv_max(0, follower->next_pass_ms - now_ms);
	return follower->input_state == SV_INPUT_OPEN && sv_inputs_need_polling(&follower->inputs)
		       ? POLL_MS
		       : -1;
}

void sv_follow_stop(struct sv_follower *follower, int64_t now_ms)
{
	struct sv_error ignored;

	look(follower, now_ms, &ignored);
	end_input(follower, follower->input_state == SV_INPUT_AT_LIMIT ? SV_INPUT_AT_LIMIT
								       : SV_INPUT_STOPPED);
}

bool sv_follow_again(struct sv_follower *follower, struct sv_error *error)
{
	if (follower->trace->reader->input.source.lost_start)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "that needs the start of the pipe, which is no longer kept");
	start_again(follower);
	return true;
}

void sv_follower_free(struct sv_follower *follower)
{
	if (!follower)
		return;
	drop_pass(follower);
	sv_trace_free(follower->trace);
	sv_inputs_close(&follower->inputs);
	sv_retention_free(&follower->retention);
	free(follower);
}
