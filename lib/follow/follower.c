#include "follow/follower.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

enum {
	LOOK_EVERY_MS = 100,   /* where a change would go unheard */
	LEAST_REST_MS = 20,    /* between two passes; a longer pass is followed by as long a rest */
	UNDERSTUDY_SHARE = 16, /* of the limit */
};

static bool folder_changed(struct sv_follower *follower)
{
	const struct timespec before = follower->folder_modified;
	struct stat status;

	if (!follower->origin->folder || stat(follower->origin->folder, &status) != 0)
		return false;
	follower->folder_modified = status.st_mtim;
	return before.tv_sec != status.st_mtim.tv_sec || before.tv_nsec != status.st_mtim.tv_nsec;
}

/* Starts the tails and the watch afresh, on the origin's inputs. */
static bool attach(struct sv_follower *follower, struct sv_error *error)
{
	struct sv_reader *origin = follower->origin;

	sv_watch_close(&follower->watch);
	sv_watch_open(&follower->watch);
	follower->tails.count = 0;
	if (!SV_EXTEND(follower->tails, sv_reader_input_count(origin)))
		return sv_fail_memory(error);
	if (origin->folder)
		sv_watch_path(&follower->watch, origin->folder);
	folder_changed(follower);
	for (size_t i = 0; i < follower->tails.count; i++) {
		struct sv_tail *tail = &follower->tails.items[i];
		struct sv_input *input = sv_reader_input(origin, i);

		sv_tail_start(tail, &input->source, origin->paths.list.items[i]);
		if (tail->is_pipe)
			sv_watch_pipe(&follower->watch, input->source.fd);
		else
			sv_watch_path(&follower->watch, tail->path ? tail->path : "/dev/stdin");
		if (sv_tail_look(tail, sv_now_ms(), error) == SV_TAIL_FAILED) {
			sv_error_locate(error, input->name);
			return false;
		}
	}
	return true;
}

static void dismiss_understudy(struct sv_follower *follower)
{
	sv_trace_free(follower->understudy);
	follower->understudy = NULL;
	sv_retention_free(&follower->understudy_retention);
}

static void abandon_pass(struct sv_follower *follower, const struct sv_trace *trace)
{
	dismiss_understudy(follower);
	if (follower->reading != trace)
		sv_trace_free(follower->reading);
	follower->reading = NULL;
	follower->caught_up = false;
	follower->owes_pass = true;
}

/* While a rerun's files are missing or unfinished, opening them is tried at each look. */
static bool reopen(struct sv_follower *follower, struct sv_error *error)
{
	const bool named = follower->tails.count > 1 || follower->tails.items[0].path;
	struct sv_error not_yet;
	struct sv_reader *fresh =
		named ? sv_reader_reopen(follower->origin, follower->plan.options, &not_yet)
		      : follower->origin;

	if (!fresh)
		return true;
	if (named)
		sv_reader_free(follower->origin);
	follower->origin = fresh;
	follower->must_reopen = false;
	return attach(follower, error);
}

static bool is_over_limit(const struct sv_follower *follower)
{
	int64_t bytes = 0;

	for (size_t i = 0; i < follower->tails.count; i++)
		bytes += follower->tails.items[i].size;
	return follower->rereads && follower->owes_pass && bytes > follower->plan.keep_bytes;
}

static void end_input(struct sv_follower *follower, bool cut)
{
	follower->input_over = follower->owes_pass = true;
	follower->cut = cut;
	sv_watch_close(&follower->watch);
}

/* A set's files go by name, with the empty ones last. One may have begun since they were sorted. */
static bool is_misordered(const struct sv_follower *follower)
{
	const struct sv_tail *tails = follower->tails.items;

	for (size_t i = 1; i < follower->tails.count; i++)
		if (tails[i].size && tails[i].path && tails[i - 1].path &&
		    (!tails[i - 1].size || strverscmp(tails[i - 1].path, tails[i].path) > 0))
			return true;
	return false;
}

static bool look(struct sv_follower *follower, const struct sv_trace *trace, struct sv_error *error)
{
	bool all_ended = true, all_files = true, regrouped, rerun = false;

	sv_watch_clear(&follower->watch);
	regrouped = folder_changed(follower);
	for (size_t i = 0; i < follower->tails.count && !follower->must_reopen; i++) {
		struct sv_tail *tail = &follower->tails.items[i];
		const bool was_empty = tail->size == 0;
		const enum sv_tail_news news = sv_tail_look(tail, sv_now_ms(), error);

		if (news == SV_TAIL_FAILED) {
			sv_error_locate(error, sv_reader_input(follower->origin, i)->name);
			return false;
		}
		follower->owes_pass |= news == SV_TAIL_GROWN;
		rerun |= news == SV_TAIL_RERUN;
		/* The order of a set's files depends on which are empty. */
		regrouped |= was_empty && tail->size && follower->tails.count > 1;
		all_files &= !tail->is_pipe;
		all_ended &= tail->is_pipe && tail->source->pipe_ended;
		if (tail->is_pipe && tail->source->pipe_ended)
			sv_watch_drop_pipe(&follower->watch, tail->source->fd);
	}
	follower->reruns += rerun;
	follower->must_reopen |= rerun || ((regrouped || is_misordered(follower)) && all_files);
	if (follower->must_reopen) {
		abandon_pass(follower, trace);
		return reopen(follower, error);
	}
	follower->at_limit = !all_ended && is_over_limit(follower);
	if (all_ended || follower->at_limit)
		end_input(follower, !all_ended);
	return true;
}

static struct sv_trace *begin_trace(const struct sv_follower *follower, struct sv_error *error)
{
	const struct sv_follow_plan *plan = &follower->plan;
	struct sv_reader *reader = sv_reader_new_like(follower->origin, plan->options, error);

	if (!reader)
		return NULL;
	for (size_t i = 0; i < follower->tails.count; i++) {
		if (!sv_tail_lend(&follower->tails.items[i], &sv_reader_input(reader, i)->source,
				  error)) {
			sv_reader_free(reader);
			return NULL;
		}
	}

	struct sv_trace *trace = sv_trace_begin(reader, plan->options, plan->keep, error);

	if (trace) {
		reader->settings.following = true;
		trace->notes_endings = plan->notes_endings;
	}
	return trace;
}

static void lend_what_has_come(const struct sv_follower *follower, const struct sv_trace *trace)
{
	for (size_t i = 0; i < follower->tails.count; i++)
		sv_reader_input(trace->reader, i)->source.size = follower->tails.items[i].size;
}

static bool begin_pass(struct sv_follower *follower, struct sv_error *error)
{
	follower->reading = begin_trace(follower, error);
	follower->starved = follower->frozen = follower->sealed = follower->owes_pass = false;
	follower->began_ms = sv_now_ms();
	sv_retention_free(&follower->retention);
	return follower->reading;
}

struct sv_follower *sv_follow_begin(struct sv_reader *reader, const struct sv_follow_plan *plan,
				    struct sv_trace **trace, struct sv_error *error)
{
	struct sv_follower *follower = reader ? sv_allocate(sizeof(*follower), error) : NULL;

	if (!follower) {
		sv_reader_free(reader);
		return NULL;
	}
	*follower = (struct sv_follower){ .plan = *plan,
					  .origin = reader,
					  .watch = { .fd = -1, .notices = -1 } };
	if (!plan->keep_bytes)
		follower->plan.keep_bytes = SV_DEFAULT_KEEP;
	follower->retention.limit_bytes = follower->plan.keep_bytes;
	follower->understudy_retention.limit_bytes = follower->plan.keep_bytes / UNDERSTUDY_SHARE;
	if (attach(follower, error) && begin_pass(follower, error)) {
		*trace = follower->reading;
		return follower;
	}
	sv_follower_free(follower, NULL);
	return NULL;
}

static void adopt(struct sv_follower *follower, struct sv_trace **trace)
{
	if (follower->reading != *trace) {
		sv_trace_free(*trace);
		*trace = follower->reading;
		follower->traces++;
	}
	follower->changed = true;
	follower->too_soon = follower->failed = false;
}

static bool coach_understudy(struct sv_follower *follower, struct sv_error *error)
{
	struct sv_reader *lead = follower->reading->reader;
	enum sv_step step = SV_STEP_MORE;

	if (!sv_reader_stream_status(lead).in_doubt || !lead->input.source.of_pipe) {
		dismiss_understudy(follower);
		return true;
	}
	if (!follower->understudy && !lead->input.source.lost_start) {
		follower->understudy = begin_trace(follower, error);
		if (!follower->understudy)
			return false;
		follower->understudy->reader->settings.assumes_otherwise = true;
	}
	while (follower->understudy && step == SV_STEP_MORE &&
	       sv_bytes_taken(follower->understudy->reader) < sv_bytes_taken(lead)) {
		lend_what_has_come(follower, follower->understudy);
		step = sv_trace_advance(follower->understudy, error);
		if (step == SV_STEP_FAILED ||
		    !sv_retention_apply(&follower->understudy_retention, follower->understudy, NULL,
					error))
			return false;
	}
	return true;
}

/* The reader has failed, perhaps for want of the pipe's start when its doubt came true. */
static bool understudy_takes_over(struct sv_follower *follower, struct sv_trace **trace)
{
	const struct sv_stream_status stream_status =
		sv_reader_stream_status(follower->reading->reader);

	if (!follower->understudy || stream_status.in_doubt || !stream_status.streams ||
	    !follower->reading->reader->input.source.lost_start)
		return false;
	if (follower->reading != *trace)
		sv_trace_free(follower->reading);
	follower->reading = follower->understudy;
	follower->reading->reader->input.source.lost_start = true;
	lend_what_has_come(follower, follower->reading);
	follower->understudy = NULL;
	follower->frozen = follower->sealed = false;
	sv_retention_free(&follower->retention);
	follower->retention.cuts = follower->understudy_retention.cuts;
	follower->retention.cut_at = follower->understudy_retention.cut_at;
	adopt(follower, trace);
	return true;
}

static void show(struct sv_follower *follower, struct sv_trace **trace)
{
	adopt(follower, trace);
	follower->caught_up = true;
}

static bool marks_its_end(const struct sv_follower *follower)
{
	const struct sv_reader *reader = follower->reading->reader;
	const struct sv_decoder *decoder = reader->input.decoder;

	return !follower->tails.items[0].is_pipe && sv_reader_stream_status(reader).closed &&
	       (!decoder || sv_decoder_between_members(decoder));
}

/* Tells the reader that the input ends where it was last told that it reaches. */
static void freeze(struct sv_follower *follower)
{
	follower->frozen = true;
	follower->sealed = marks_its_end(follower);
	for (size_t i = 0; i < follower->tails.count; i++)
		sv_reader_input(follower->reading->reader, i)->source.growing = false;
}

static void finish_pass(struct sv_follower *follower, struct sv_trace **trace)
{
	struct sv_trace *read = follower->reading;
	const bool has_all = follower->input_over && !follower->cut && !follower->owes_pass;

	read->stopped = !has_all && !follower->sealed;
	read->run.registry.info.complete &= !read->stopped;
	show(follower, trace);
	dismiss_understudy(follower);
	follower->reading = NULL;
	follower->next_pass_ms =
		sv_now_ms() + sv_max(LEAST_REST_MS, sv_now_ms() - follower->began_ms);
}

static enum sv_step fail_pass(struct sv_follower *follower, const struct sv_trace *trace,
			      struct sv_error *error)
{
	const bool too_soon = follower->frozen && (!follower->input_over || follower->owes_pass) &&
			      (error->code == SV_ERROR_INPUT || error->code == SV_ERROR_FOREIGN);
	const bool owed = follower->owes_pass;
	const unsigned reruns = follower->reruns;
	struct sv_error ignored;

	abandon_pass(follower, trace);
	follower->owes_pass = owed;
	follower->next_pass_ms =
		sv_now_ms() + sv_max(LOOK_EVERY_MS, sv_now_ms() - follower->began_ms);
	follower->changed = true;
	if (!follower->input_over && look(follower, trace, &ignored) && follower->reruns != reruns)
		return SV_STEP_MORE;
	follower->too_soon = too_soon;
	follower->failed = !too_soon;
	if (too_soon)
		return SV_STEP_MORE;
	if (follower->tails.items[0].is_pipe || follower->input_over) {
		end_input(follower, true);
		follower->owes_pass = false;
	}
	return SV_STEP_FAILED;
}

/* The reader has taken all that it was lent. */
static void run_dry(struct sv_follower *follower, struct sv_trace **trace)
{
	const struct sv_reader *reader = follower->reading->reader;
	const bool streams = sv_reader_stream_status(reader).streams;
	const bool has_bytes = reader->input.source.size > 0 || follower->tails.count > 1;

	follower->rereads = reader->state && !streams;
	if ((follower->input_over && !follower->owes_pass) || marks_its_end(follower) ||
	    (has_bytes && !streams)) {
		freeze(follower);
		return;
	}
	follower->starved = true;
	if (streams)
		show(follower, trace);
}

static enum sv_step read_on(struct sv_follower *follower, struct sv_trace **trace,
			    struct sv_error *error)
{
	struct sv_trace *read = follower->reading;
	const enum sv_step step = sv_trace_advance(read, error);

	follower->changed |= read == *trace;
	follower->caught_up = false;
	if (step == SV_STEP_FAILED && understudy_takes_over(follower, trace))
		return SV_STEP_MORE;
	if (step == SV_STEP_FAILED)
		return fail_pass(follower, *trace, error);
	if (step == SV_STEP_END) {
		finish_pass(follower, trace);
		return SV_STEP_MORE;
	}
	if (!sv_reader_stream_status(read->reader).streams && !follower->frozen &&
	    read->reader->input.source.lost_start) {
		sv_error_set(error, SV_ERROR_INPUT, SV_START_IS_LOST);
		sv_error_locate(error, read->run.name);
		return fail_pass(follower, *trace, error);
	}
	if (!coach_understudy(follower, error) ||
	    !sv_retention_apply(&follower->retention, read, follower->tails.items, error))
		return fail_pass(follower, *trace, error);
	if (step == SV_STEP_WAIT)
		run_dry(follower, trace);
	else if (follower->retention.past_halfway || follower->retention.cuts)
		adopt(follower, trace); /* Two traces at the limit would be twice the limit. */
	return SV_STEP_MORE;
}

enum sv_step sv_follow_advance(struct sv_follower *follower, struct sv_trace **trace,
			       struct sv_error *error)
{
	/* A pipe's writer is held back by a reader that streams, but not for a whole pass. */
	const bool looks = !follower->reading || follower->starved ||
			   (follower->frozen && follower->tails.items[0].is_pipe);

	if (looks && !follower->input_over && !look(follower, *trace, error)) {
		abandon_pass(follower, *trace);
		end_input(follower, true);
		follower->owes_pass = false;
		return SV_STEP_FAILED;
	}
	if (follower->reading && follower->starved) {
		if (!follower->owes_pass)
			return SV_STEP_WAIT;
		lend_what_has_come(follower, follower->reading);
		follower->starved = follower->owes_pass = false;
	}
	if (follower->reading)
		return read_on(follower, trace, error);
	if (!follower->owes_pass || follower->must_reopen)
		return follower->input_over ? SV_STEP_END : SV_STEP_WAIT;
	if (!follower->input_over && sv_now_ms() < follower->next_pass_ms)
		return SV_STEP_WAIT;
	return begin_pass(follower, error) ? SV_STEP_MORE : SV_STEP_FAILED;
}

int sv_follow_patience_ms(const struct sv_follower *follower)
{
	bool unsure = follower->watch.deaf || follower->must_reopen;

	if (follower->owes_pass && !follower->must_reopen)
		return (int)sv_max(0, follower->next_pass_ms - sv_now_ms());
	for (size_t i = 0; i < follower->tails.count; i++)
		unsure |= follower->tails.items[i].unsure;
	return unsure && !follower->input_over ? LOOK_EVERY_MS : -1;
}

void sv_follow_stop(struct sv_follower *follower, const struct sv_trace *trace)
{
	struct sv_error ignored;

	if (!follower->input_over)
		look(follower, trace, &ignored);
	end_input(follower, true);
}

bool sv_follow_again(struct sv_follower *follower, const struct sv_trace *trace,
		     struct sv_error *error)
{
	if (trace->reader->input.source.lost_start)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "that needs the start of the pipe, which is no longer kept");
	abandon_pass(follower, trace);
	return true;
}

void sv_follower_free(struct sv_follower *follower, const struct sv_trace *trace)
{
	if (!follower)
		return;
	abandon_pass(follower, trace);
	sv_watch_close(&follower->watch);
	sv_reader_free(follower->origin);
	sv_retention_free(&follower->retention);
	free(follower->tails.items);
	free(follower);
}
