#include "ui/document/load.h"

#include <stdlib.h>

static struct sv_document *new_document(struct sv_trace *trace, enum sv_side side)
{
	struct sv_document *doc = malloc(sizeof(*doc));

	sv_must(doc && trace);
	sv_document_open(doc, trace, side);
	return doc;
}

static void free_document(void *doc)
{
	sv_document_free(doc);
}

static void free_misses(void *misses)
{
	sv_misses_free(misses);
}

/* Giving back the memory of a large trace takes longer than a key may. */
static void discard(struct sv_document *doc, void (*free_it)(void *), void *old)
{
	if (!sv_is_large(doc->run) && !(doc->replacement && sv_is_large(doc->replacement->run))) {
		free_it(old);
		return;
	}
	sv_runner_stop(&doc->discarding);
	sv_runner_start_in_background(&doc->discarding);
	sv_runner_begin(&doc->discarding, free_it, old);
}

/* The next refresh gives the document others. */
static void discard_misses(struct sv_document *doc)
{
	discard(doc, free_misses, doc->misses);
	doc->misses = NULL;
	doc->stale = true;
}

static void after_reading(struct sv_document *doc)
{
	doc->stale = true;
	doc->growing = sv_is_large(doc->run);
	if (doc->growing)
		sv_trace_judge_spans(doc->trace);
}

static enum sv_step read_more(struct sv_document *doc, struct sv_error *error)
{
	struct sv_trace *trace = doc->trace;
	const int64_t records = doc->run->registry.info.records;
	const unsigned restarts = trace->restarts;
	const enum sv_step step = sv_trace_advance(trace, error);

	doc->stale = true;
	if (step == SV_STEP_FAILED) {
		doc->growing = false;
		return step;
	}
	if (step == SV_STEP_END)
		after_reading(doc);
	if (step == SV_STEP_WAIT && doc->run->registry.info.records == records &&
	    trace->restarts == restarts)
		return step;
	return doc->growing ? SV_STEP_MORE : SV_STEP_END;
}

static bool read_again(struct sv_document *doc, struct sv_error *error)
{
	if (!doc->live.follower) {
		struct sv_document *old = new_document(sv_trace_move_out(doc->trace), doc->side);

		SV_SWAP(old->misses, doc->misses);
		discard(doc, free_document, old);
		sv_trace_read_again(doc->trace);
	} else if (sv_follow_again(doc->live.follower, error)) {
		doc->live.seen_misses = SV_UNKNOWN;
	} else {
		return false;
	}
	doc->growing = true;
	return true;
}

static bool change_own_deadlines(struct sv_document *doc, struct sv_error *error)
{
	/* The finishing cannot be cut short, so the load comes back here when it has ended. */
	doc->deadlines_changed = doc->finishing && !sv_finishing_try_join(doc->finishing);
	if (doc->deadlines_changed)
		return true;
	sv_document_drop_finishing(doc);
	doc->stale = true;
	if (doc->trace->accumulator.folded)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"the oldest jobs are no longer kept, so they cannot be judged again: give the deadlines on the command line");
	if (sv_trace_depends_on_params(doc->trace))
		return read_again(doc, error);
	if (sv_is_large(doc->run) && !doc->live.follower) {
		discard_misses(doc);
		sv_trace_judge_again(doc->trace);
		doc->growing = true;
	}
	return true;
}

/* The next refresh takes the results. */
static enum sv_step end_finishing(struct sv_document *doc, struct sv_error *error)
{
	if (doc->deadlines_changed)
		return sv_step_of(change_own_deadlines(doc, error));
	discard_misses(doc);
	doc->growing = false;
	return SV_STEP_END;
}

enum sv_step sv_document_advance(struct sv_document *doc, struct sv_error *error)
{
	if (sv_run_is_being_judged(doc->run)) {
		sv_trace_judge_more(doc->trace);
		doc->stale = true;
	} else if (!doc->trace->ended) {
		return read_more(doc, error);
	} else if (!doc->finishing) {
		doc->finishing = doc->stale ? NULL : sv_finishing_begin(doc->trace, &doc->tracks);
	} else if (sv_finishing_try_join(doc->finishing)) {
		return end_finishing(doc, error);
	}
	return SV_STEP_MORE;
}

bool sv_load_awaits_refresh(const struct sv_document *doc)
{
	return doc->stale && (doc->trace->ended || sv_run_is_being_judged(doc->run));
}

bool sv_document_stop_reading(struct sv_document *doc, struct sv_error *error)
{
	if (!sv_trace_stop(doc->trace, error))
		return false;
	after_reading(doc);
	return true;
}

bool sv_document_change_deadlines(struct sv_document *doc, struct sv_error *error)
{
	return change_own_deadlines(doc, error) &&
	       (!doc->replacement || change_own_deadlines(doc->replacement, error));
}

bool sv_has_checked_deadlines(const struct sv_document *doc)
{
	return doc->trace->ended && !doc->stale && !doc->deadlines_changed &&
	       !sv_run_is_being_judged(doc->run);
}

bool sv_document_begin_reload(struct sv_document *doc, struct sv_error *error)
{
	const struct sv_options *options = doc->trace->options;
	struct sv_trace *trace =
		sv_trace_begin(sv_reader_reopen(doc->trace->reader, options, error), options,
			       SV_KEEP_RECORDS, error);

	if (trace)
		doc->replacement = new_document(trace, doc->side);
	return trace != NULL;
}

bool sv_document_end_reload(struct sv_document *doc, struct sv_error *error)
{
	struct sv_document *replacement = doc->replacement;

	/* A trace that has been finished was refreshed before that. */
	if (!replacement->finishing && !sv_trace_refresh(replacement->trace, error))
		return false;
	SV_SWAP(doc->trace, replacement->trace);
	SV_SWAP(doc->run, replacement->run);
	SV_SWAP(doc->finishing, replacement->finishing);
	SV_SWAP(doc->misses, replacement->misses);
	SV_SWAP(doc->wakeups, replacement->wakeups);
	SV_SWAP(doc->tracks, replacement->tracks);
	doc->stale = true;
	sv_document_cancel_reload(doc);
	return true;
}

void sv_document_cancel_reload(struct sv_document *doc)
{
	if (!doc->replacement)
		return;
	/* The finishing reads the options, which the next reload changes. */
	sv_document_drop_finishing(doc->replacement);
	discard(doc, free_document, doc->replacement);
	doc->replacement = NULL;
}
