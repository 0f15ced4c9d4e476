#include "load/follow.h"

#include <stdlib.h>
#include <time.h>

enum {
	LOOK_EVERY_MS = 100, /* where a change would go unheard */
	LEAST_REST_MS = 20,  /* between two passes; a longer pass is followed by as long a rest */
};

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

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
		if (sv_tail_look(tail, now_ms(), error) == SV_TAIL_FAILED) {
			sv_error_locate(error, input->name);
			return false;
		}
	}
	return true;
}

static void abandon_pass(struct sv_follower *follower, const struct sv_trace *trace)
{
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
	int64_t piped = 0;

	for (size_t i = 0; i < follower->tails.count; i++)
		piped += follower->tails.items[i].is_pipe ? follower->tails.items[i].size : 0;
	return follower->rereads && piped > follower->plan.keep_bytes;
}

static void end_input(struct sv_follower *follower, bool cut)
{
	follower->input_over = follower->owes_pass = true;
	follower->cut = cut;
	sv_watch_close(&follower->watch);
}

static bool look(struct sv_follower *follower, const struct sv_trace *trace, struct sv_error *error)
{
	bool all_ended = true, all_files = true, regrouped, rerun = false;

	sv_watch_clear(&follower->watch);
	regrouped = folder_changed(follower);
	for (size_t i = 0; i < follower->tails.count && !follower->must_reopen; i++) {
		struct sv_tail *tail = &follower->tails.items[i];
		const bool was_empty = tail->size == 0;
		const enum sv_tail_news news = sv_tail_look(tail, now_ms(), error);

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
	follower->must_reopen |= rerun || (regrouped && all_files);
	if (follower->must_reopen) {
		abandon_pass(follower, trace);
		return reopen(follower, error);
	}
	follower->at_limit = !all_ended && is_over_limit(follower);
	if (all_ended || follower->at_limit)
		end_input(follower, !all_ended);
	return true;
}

static bool begin_pass(struct sv_follower *follower, struct sv_error *error)
{
	const struct sv_follow_plan *plan = &follower->plan;
	struct sv_reader *reader = sv_reader_new_like(follower->origin, plan->options, error);

	for (size_t i = 0; reader && i < follower->tails.count; i++) {
		if (!sv_tail_lend(&follower->tails.items[i], &sv_reader_input(reader, i)->source,
				  error)) {
			sv_reader_free(reader);
			reader = NULL;
		}
	}
	follower->reading = sv_trace_begin(reader, plan->options, plan->keep, error);
	if (!follower->reading)
		return false;
	reader->settings.following = true;
	follower->reading->notes_endings = plan->notes_endings;
	follower->starved = follower->frozen = follower->sealed = follower->owes_pass = false;
	follower->began_ms = now_ms();
	follower->kept_from = follower->halfway.offset = 0;
	return true;
}

struct sv_follower *sv_follow_begin(struct sv_reader *reader, const struct sv_follow_plan *plan,
				    struct sv_trace **trace, struct sv_error *error)
{
	struct sv_follower *follower = reader ? sv_allocate(sizeof(*follower), error) : NULL;

	if (!follower) {
		sv_reader_free(reader);
		return NULL;
	}
	*follower = (struct sv_follower){ .plan = *plan, .origin = reader, .watch = { -1, -1 } };
	if (!plan->keep_bytes)
		follower->plan.keep_bytes = SV_DEFAULT_KEEP;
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

static bool forget(struct sv_follower *follower, struct sv_error *error)
{
	struct sv_trace *trace = follower->reading;
	struct sv_input *input = &trace->reader->input;
	const struct sv_milestone cut = follower->halfway;
	struct sv_tail *tail = &follower->tails.items[0];

	if (!sv_run_resolve(&trace->run, &trace->options->timing, false, error))
		return false;
	sv_tally_fold(&trace->tally, trace->run.terms.items);
	if (trace->run.store && !sv_store_forget(trace->run.store, cut.time_ns, cut.records))
		return sv_fail_memory(error);
	follower->kept_from = cut.offset;
	input->source.lost_start = tail->is_pipe;
	return sv_spool_forget(&input->copy, cut.offset, error) &&
	       sv_spool_forget(&tail->source->copy,
			       input->codec ? input->source_offset : cut.offset, error);
}

/* At the limit, the older half goes. */
static bool keep_within_limit(struct sv_follower *follower, struct sv_error *error)
{
	const struct sv_trace *trace = follower->reading;
	const struct sv_window *window = &trace->reader->input.window;
	const int64_t offset = sv_window_offset(window, window->at);

	if (follower->halfway.offset > follower->kept_from &&
	    offset - follower->kept_from >= follower->plan.keep_bytes && !forget(follower, error)) {
		sv_error_locate(error, trace->run.name);
		return false;
	}
	if (follower->halfway.offset == follower->kept_from &&
	    offset - follower->kept_from >= follower->plan.keep_bytes / 2)
		follower->halfway = (struct sv_milestone){ offset, trace->tracker.now_ns,
							   sv_log_count(&trace->store.log) };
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

	return !follower->tails.items[0].is_pipe && sv_reader_outlook(reader).closed &&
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
	read->run.roster.facts.complete &= !read->stopped;
	show(follower, trace);
	follower->reading = NULL;
	follower->next_pass_ms = now_ms() + sv_max(LEAST_REST_MS, now_ms() - follower->began_ms);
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
	follower->next_pass_ms = now_ms() + sv_max(LOOK_EVERY_MS, now_ms() - follower->began_ms);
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
	const bool streams = sv_reader_outlook(reader).streams;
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
	struct sv_input *input = &read->reader->input;
	const unsigned restarts = read->restarts;
	const enum sv_step step = sv_trace_advance(read, error);
	const bool streams = sv_reader_outlook(read->reader).streams;

	follower->changed |= read == *trace;
	follower->caught_up = false;
	if (step == SV_STEP_FAILED)
		return fail_pass(follower, *trace, error);
	if (read->restarts != restarts) {
		if (follower->kept_from)
			sv_spool_close(&input->copy);
		follower->kept_from = follower->halfway.offset = 0;
	}
	if (step == SV_STEP_END) {
		finish_pass(follower, trace);
	} else if (!streams && !follower->frozen && input->source.lost_start) {
		sv_error_set(
			error, SV_ERROR_INPUT,
			"lost events, frequencies, interrupts or markers have begun, which need a second pass, and the start is no longer kept; raise --keep, or follow a file");
		sv_error_locate(error, input->name);
		return fail_pass(follower, *trace, error);
	} else if (streams && !keep_within_limit(follower, error)) {
		return fail_pass(follower, *trace, error);
	} else if (step == SV_STEP_WAIT) {
		run_dry(follower, trace);
	} else if (follower->kept_from) {
		/* Two traces at the limit would be twice the limit. */
		adopt(follower, trace);
	}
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
		for (size_t i = 0; i < follower->tails.count; i++)
			sv_reader_input(follower->reading->reader, i)->source.size =
				follower->tails.items[i].size;
		follower->starved = follower->owes_pass = false;
	}
	if (follower->reading)
		return read_on(follower, trace, error);
	if (!follower->owes_pass || follower->must_reopen)
		return follower->input_over ? SV_STEP_END : SV_STEP_WAIT;
	if (!follower->input_over && now_ms() < follower->next_pass_ms)
		return SV_STEP_WAIT;
	if (begin_pass(follower, error))
		return SV_STEP_MORE;
	follower->owes_pass = false;
	return SV_STEP_FAILED;
}

int sv_follow_patience_ms(const struct sv_follower *follower)
{
	bool unsure = follower->watch.deaf || follower->must_reopen;

	if (follower->owes_pass && !follower->must_reopen)
		return (int)sv_max(0, follower->next_pass_ms - now_ms());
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
	free(follower->tails.items);
	free(follower);
}
