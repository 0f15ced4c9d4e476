#include "formats/litmus/stream.h"

#include "formats/litmus/register.h"

#include <stdlib.h>

enum {
	ENTRIES_AT_ONCE = 1024,
	ROUNDS_A_STEP = 16,
};

static struct sv_litmus_premises premises_of(const struct sv_litmus_stream *stream)
{
	const struct sv_litmus_prescan *prescan = stream->prescan;
	struct sv_litmus_premises premises = { .origin_ns = prescan->dialect.origin_ns,
					       .old_numbering = prescan->dialect.old_numbering };

	/* Only inversions and explanations depend on these. */
	if (stream->settings->keeps_schedule) {
		premises.processors = stream->translator->tracker->registry->processors.count;
		premises.has_switches = prescan->has_type[SV_LITMUS_SWITCH_TO];
		premises.partitioned = sv_litmus_is_partitioned(stream->translator);
	}
	return premises;
}

static bool premises_hold(const struct sv_litmus_stream *stream)
{
	const struct sv_litmus_premises then = stream->premises, now = premises_of(stream);

	return then.origin_ns == now.origin_ns && then.old_numbering == now.old_numbering &&
	       then.processors == now.processors && then.has_switches == now.has_switches &&
	       then.partitioned == now.partitioned;
}

static void note_reach(struct sv_litmus_stream *stream)
{
	const struct sv_litmus_prescan *prescan = stream->prescan;

	stream->completeness.reached_ns = INT64_MAX;
	for (size_t i = 0; i < prescan->file_count; i++)
		stream->completeness.reached_ns =
			sv_min(stream->completeness.reached_ns, prescan->files[i].extent.end_ns);
}

void sv_litmus_stream_begin(struct sv_litmus_stream *stream)
{
	stream->premises = premises_of(stream);
	stream->completeness.tasks.count = 0;
	note_reach(stream);
}

/* What may be translated now. A backlog dates each release further back than the last, so twice
 * the furthest so far is held back too. */
static struct sv_litmus_bound due_bound(const struct sv_litmus_stream *stream)
{
	const struct sv_litmus_prescan *prescan = stream->prescan;

	return (struct sv_litmus_bound){
		(size_t)sv_clamp(prescan->timed - stream->merge->given - stream->held, 0,
				 ENTRIES_AT_ONCE),
		prescan->end_ns - 2 * prescan->backdating_ns,
	};
}

/* SV_STEP_END when no more is due. */
static enum sv_step translate_due(struct sv_litmus_stream *stream, struct sv_error *error)
{
	struct sv_litmus_prescan *prescan = stream->prescan;
	const struct sv_litmus_bound bound = due_bound(stream);
	struct sv_litmus_entry entries[ENTRIES_AT_ONCE];
	size_t count = 0;
	const enum sv_step step =
		bound.most ? sv_litmus_merge_on(stream->merge, bound, entries, &count, error)
			   : SV_STEP_END;

	if (!sv_litmus_translate(stream->translator, entries, count))
		return sv_step_of(sv_fail(error, SV_ERROR_INPUT, SV_CHANGED));
	return sv_litmus_prove(&stream->completeness, prescan, entries, count)
		       ? step
		       : sv_step_of(sv_fail_memory(error));
}

static enum sv_step take_growth(struct sv_litmus_stream *stream, struct sv_error *error)
{
	struct sv_litmus_prescan *prescan = stream->prescan;
	struct sv_litmus_block block;
	enum sv_step step =
		stream->remembers_jobs || sv_litmus_job_flags_forget(&prescan->job_flags)
			? sv_litmus_prescan_growth(prescan, &block, error)
			: sv_step_of(sv_fail_memory(error));

	if (step != SV_STEP_MORE)
		return step;
	note_reach(stream);
	step = sv_litmus_register_growth(stream->translator, &block, error);
	if (step != SV_STEP_MORE)
		return step;
	return prescan->overturned || !premises_hold(stream)
		       ? SV_STEP_RESTART
		       : sv_litmus_merge_add(stream->merge, &block, error);
}

enum sv_step sv_litmus_stream_on(struct sv_litmus_stream *stream, struct sv_error *error)
{
	enum sv_step step = SV_STEP_MORE;

	for (int round = 0; step == SV_STEP_MORE && round < ROUNDS_A_STEP; round++) {
		step = translate_due(stream, error);
		if (step == SV_STEP_END)
			step = sv_litmus_merge_read(stream->merge, error);
		if (step == SV_STEP_END)
			step = take_growth(stream, error);
	}
	if (step != SV_STEP_RESTART) {
		sv_litmus_mark_known(&stream->completeness, stream->prescan,
				     stream->translator->tracker->registry);
		return step;
	}
	/* A pid that is used again would otherwise bring this about at each of its jobs. */
	stream->remembers_jobs |= stream->prescan->missed_forgotten;
	if (stream->merge->given)
		stream->held = sv_min(2 * stream->held, SV_LITMUS_MOST_HELD);
	return step;
}

static bool translate_held(struct sv_litmus_stream *stream, struct sv_litmus_translator *translator)
{
	struct sv_litmus_completeness completeness = { .reached_ns =
							       stream->completeness.reached_ns };
	struct sv_litmus_entry entries[ENTRIES_AT_ONCE];
	struct sv_litmus_merge merge;
	struct sv_error none;
	bool ok = sv_litmus_merge_borrow(&merge, stream->merge) &&
		  SV_COPY(completeness.tasks, stream->completeness.tasks);

	while (ok && sv_merge_first(&merge.blocks)) {
		size_t count;

		sv_litmus_merge_on(&merge, (struct sv_litmus_bound){ ENTRIES_AT_ONCE, INT64_MAX },
				   entries, &count, &none);
		ok = sv_litmus_prove(&completeness, stream->prescan, entries, count) &&
		     sv_litmus_translate(translator, entries, count);
	}
	sv_litmus_merge_free(&merge);
	if (ok) {
		sv_litmus_translate_end(translator);
		sv_litmus_mark_known(&completeness, stream->prescan, translator->tracker->registry);
	}
	free(completeness.tasks.items);
	return ok;
}

bool sv_litmus_trial_flush(struct sv_litmus_stream *stream, struct sv_tracker *copy)
{
	if (stream->merge->horizon.time_ns != INT64_MAX)
		return true;

	const struct sv_litmus_translator *original = stream->translator;
	const bool checks = original->check && copy->track_store;
	struct sv_litmus_translator translator = *original;
	/* Translation adds no page, so the rest of the job flags can be shared. */
	struct sv_litmus_job_flags job_flags = *original->job_flags;

	job_flags.pages = (typeof(job_flags.pages)){ 0 };
	translator.tasks = (typeof(translator.tasks)){ 0 };
	translator.job_flags = &job_flags;
	translator.tracker = copy;
	translator.check = checks ? sv_litmus_check_copy(original->check, copy) : NULL;

	const bool ok = (translator.check || !checks) &&
			SV_COPY(job_flags.pages, original->job_flags->pages) &&
			SV_COPY(translator.tasks, original->tasks) &&
			translate_held(stream, &translator);

	sv_litmus_translator_free(&translator);
	free(job_flags.pages.items);
	return ok;
}

void sv_litmus_stream_free(struct sv_litmus_stream *stream)
{
	free(stream->completeness.tasks.items);
}
