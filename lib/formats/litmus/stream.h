/* Translates a recording whose files are still growing, each in its own time.
 *
 * The newest records are held back from the tracker, so that those of a file that lags still find
 * their place, and so that the prescan is far enough ahead to say what each means. They are shown
 * by a trial flush. Whatever arrives too late for that is noticed, and then everything
 * is read again, and twice as much is held back. */
#ifndef SV_LITMUS_STREAM_H
#define SV_LITMUS_STREAM_H

#include "formats/format.h"
#include "formats/litmus/completeness.h"
#include "formats/litmus/merge.h"
#include "formats/litmus/translate.h"

enum {
	SV_LITMUS_FIRST_HELD = 1 << 15,
	SV_LITMUS_MOST_HELD = 1 << 20,
};

/* What translation took to be true of the whole recording. */
struct sv_litmus_premises {
	int64_t origin_ns;
	size_t processors;
	bool old_numbering, has_switches, partitioned;
};

/* Set the first five members of a zeroed stream. */
struct sv_litmus_stream {
	struct sv_litmus_prescan *prescan;
	struct sv_litmus_merge *merge;
	struct sv_litmus_translator *translator;
	const struct sv_read_settings *settings;

	/* These outlast a restart. */
	int64_t held; /* records */
	bool remembers_jobs;

	struct sv_litmus_premises premises;
	struct sv_litmus_completeness completeness;
};

/* Once the merge has begun, and the translator is registered. */
void sv_litmus_stream_begin(struct sv_litmus_stream *stream);
/* SV_STEP_END once every file has ended; the merge then has the held records to give. After
 * SV_STEP_RESTART, prescan the files afresh. */
enum sv_step sv_litmus_stream_on(struct sv_litmus_stream *stream, struct sv_error *error);
/* False when memory runs out. */
bool sv_litmus_trial_flush(struct sv_litmus_stream *stream, struct sv_tracker *copy);
void sv_litmus_stream_free(struct sv_litmus_stream *stream);

#endif
