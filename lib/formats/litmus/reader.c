/* Reads a LITMUS^RT recording in two passes: a prescan of each file, then a merge of them all. What
 * the files gain after that is streamed. */
#include "formats/litmus/reader.h"

#include "formats/litmus/detect.h"
#include "formats/litmus/grouping.h"
#include "formats/litmus/job_stats.h"
#include "formats/litmus/register.h"
#include "formats/litmus/stream.h"
#include "formats/litmus/warnings.h"
#include "input/pipeline.h"

#include <stdlib.h>

enum {
	ENTRIES_A_STEP = 4096
};

/* Of the time that loading takes. */
static const double prescan_share = 0.1;

enum phase {
	PRESCANNING,
	PRESCANNED,
	STREAMING,
	MERGING,
	ENDED,
};

struct batch {
	size_t count;
	struct sv_litmus_entry entries[ENTRIES_A_STEP];
};

struct reader {
	const struct sv_read_settings *settings;
	enum phase phase;
	struct sv_litmus_prescan prescan;
	struct sv_litmus_stream stream;
	struct sv_strings left_out; /* files of the recording that were not given */

	/* The batches keep the two stages of the pipeline apart. */
	struct sv_litmus_translator translator;
	struct batch batches[2];
	struct sv_litmus_merge merge;
	struct sv_pipeline pipeline;

	/* For next_record. */
	size_t listed_files;
	struct sv_litmus_block block;

	struct sv_litmus_file files[];
};

static enum sv_step merge_batch(void *self, unsigned index, struct sv_error *error)
{
	struct reader *reader = self;
	struct batch *batch = &reader->batches[index];

	return sv_litmus_merge_on(&reader->merge,
				  (struct sv_litmus_bound){ ENTRIES_A_STEP, INT64_MAX },
				  batch->entries, &batch->count, error);
}

static enum sv_step translate_batch(void *self, unsigned index, struct sv_error *error)
{
	struct reader *reader = self;
	const struct batch *batch = &reader->batches[index];

	return sv_step_of(sv_litmus_translate(&reader->translator, batch->entries, batch->count) ||
			  sv_fail(error, SV_ERROR_INPUT, SV_CHANGED));
}

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	static const struct sv_pipeline_stages stages = { merge_batch, NULL, translate_batch };
	const struct sv_file_set *set = &settings->files;
	const size_t count = set->other_count + 1;
	struct reader *reader = NULL;

	if (count > SV_LITMUS_CPUS)
		sv_error_set(error, SV_ERROR_INPUT, "more files than the limit of %d",
			     SV_LITMUS_CPUS);
	else
		reader = sv_allocate(sizeof(*reader) + count * sizeof(reader->files[0]), error);
	if (!reader)
		return NULL;
	for (size_t i = 0; i < count; i++)
		reader->files[i] = (struct sv_litmus_file){
			.input = i ? &set->others[i - 1] : input,
			.name = count > 1 ? set->paths->list.items[i] : input->name,
			.first_position = (int64_t)i << SV_LITMUS_INDEX_BITS,
		};
	reader->settings = settings;
	reader->prescan.files = reader->files;
	reader->prescan.file_count = count;
	reader->prescan.checks_files = set->unchecked;
	reader->stream = (struct sv_litmus_stream){ .prescan = &reader->prescan,
						    .merge = &reader->merge,
						    .translator = &reader->translator,
						    .settings = settings,
						    .held = SV_LITMUS_FIRST_HELD };
	reader->pipeline =
		(struct sv_pipeline){ &stages, reader, .reads_ahead = !input->source.lent };
	if (!set->paths || sv_litmus_find_left_out(set->paths, &reader->left_out, error))
		return reader;
	sv_strings_free(&reader->left_out);
	free(reader);
	return NULL;
}

static void stop_merging(struct reader *reader)
{
	sv_pipeline_stop(&reader->pipeline);
	sv_litmus_translator_free(&reader->translator);
	sv_litmus_merge_free(&reader->merge);
}

static void clear(struct reader *reader)
{
	stop_merging(reader);
	sv_litmus_prescan_clear(&reader->prescan);
	reader->phase = PRESCANNING;
}

/* The restart that follows the prescan is only for the sinks, which need its origin. Files that do
 * not grow need no second prescan after that either. */
static void rewind_reader(void *self)
{
	struct reader *reader = self;

	if (reader->phase == ENDED && !reader->files->input->source.lent) {
		stop_merging(reader);
		sv_litmus_job_flags_untranslate(&reader->prescan.job_flags);
		reader->phase = PRESCANNED;
	} else if (reader->phase != PRESCANNED) {
		clear(reader);
	}
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	for (size_t i = 0; i < reader->prescan.file_count; i++)
		free(reader->files[i].back_window.bytes);
	clear(reader);
	sv_litmus_stream_free(&reader->stream);
	sv_strings_free(&reader->left_out);
	free(reader);
}

static void list_warnings(const struct reader *reader)
{
	sv_litmus_list_warnings(reader->settings->warnings, &reader->left_out, &reader->prescan,
				&reader->translator.anomalies);
}

static enum sv_step prescan_on(struct reader *reader, struct sv_error *error)
{
	const enum sv_step step = sv_litmus_prescan_on(&reader->prescan, error);

	if (step == SV_STEP_END) {
		reader->phase = PRESCANNED;
		list_warnings(reader);
	}
	return step;
}

static enum sv_step begin_merging(struct reader *reader, struct sv_tracker *tracker,
				  struct sv_error *error)
{
	struct sv_litmus_prescan *prescan = &reader->prescan;
	const bool checks_inversions =
		reader->settings->keeps_schedule && prescan->has_type[SV_LITMUS_SWITCH_TO];

	if (!sv_litmus_register(&reader->translator, prescan, tracker, checks_inversions, error))
		return SV_STEP_FAILED;
	sv_litmus_merge_begin(&reader->merge, prescan);
	list_warnings(reader);
	reader->phase = sv_litmus_prescan_is_whole(prescan) ? MERGING : STREAMING;
	sv_litmus_stream_begin(&reader->stream);
	tracker->registry->info.checked_inversions = checks_inversions;
	tracker->track_store->grows = reader->phase == STREAMING;
	return SV_STEP_MORE;
}

static enum sv_step stream_on(struct reader *reader, struct sv_error *error)
{
	const enum sv_step step = sv_litmus_stream_on(&reader->stream, error);

	list_warnings(reader);
	if (step != SV_STEP_END)
		return step;
	reader->phase = MERGING;
	return SV_STEP_MORE;
}

static enum sv_step merge_on(struct reader *reader, struct sv_error *error)
{
	const enum sv_step step = sv_pipeline_step(&reader->pipeline, error);

	if (step == SV_STEP_END) {
		reader->phase = ENDED;
		sv_litmus_translate_end(&reader->translator);
		list_warnings(reader);
	}
	return step;
}

static struct sv_stream_status stream_status(const struct reader *reader)
{
	const bool has_origin = sv_litmus_origin_is_certain(&reader->prescan);

	return (struct sv_stream_status){
		/* The prescan reads ahead, and needs the start again. */
		.needs_whole_input = reader->phase <= PRESCANNED || !reader->prescan.usable,
		.completions_hold = has_origin,
		.provisional =
			has_origin
				? "some of its records may be in a processor's file that has not got that far"
				: "no system release has been recorded, and jobs before one do not count",
	};
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_litmus_prescan *prescan = &reader->prescan;
	struct sv_trace_info *info = &tracker->registry->info;
	enum sv_step step = SV_STEP_END;

	prescan->notes_jobs = true;
	if (reader->phase == PRESCANNING) {
		step = prescan_on(reader, error);
		info->origin_ns = prescan->dialect.origin_ns;
		/* The sinks must know the origin when they start. */
		if (step == SV_STEP_END)
			step = SV_STEP_RESTART;
	} else if (reader->phase == PRESCANNED) {
		step = begin_merging(reader, tracker, error);
	} else if (reader->phase == STREAMING) {
		step = stream_on(reader, error);
	} else if (reader->phase == MERGING) {
		step = merge_on(reader, error);
	}
	info->end_ns = sv_max(tracker->now_ns, 0);
	info->hides_frequency = info->hides_sleep = true;
	info->dispatch_record = "SWITCH_TO";
	info->hides_running = reader->phase > PRESCANNED && !prescan->has_type[SV_LITMUS_SWITCH_TO];
	info->stream = stream_status(reader);
	info->records = sv_litmus_usable_so_far(prescan);
	info->skipped_records = prescan->damage.count + prescan->partial_records;
	return step;
}

static bool flush(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;

	sv_pipeline_stop(&reader->pipeline);

	/* The held records become the tracker's own. */
	const bool ok =
		reader->phase != STREAMING || sv_litmus_trial_flush(&reader->stream, tracker);

	reader->phase = reader->phase == PRESCANNING ? PRESCANNING : ENDED;
	sv_litmus_translator_free(&reader->translator);
	return ok || sv_fail_memory(error);
}

static bool trial_flush(void *self, struct sv_tracker *copy)
{
	struct reader *reader = self;

	return reader->phase != STREAMING || sv_litmus_trial_flush(&reader->stream, copy);
}

/* False if the record is damaged. */
static bool fill_record(const struct reader *reader, const char *bytes, struct sv_record *record)
{
	struct sv_litmus_entry entry;

	if (!sv_litmus_decode_in_time(&reader->prescan, bytes, &entry))
		return false;
	sv_litmus_fill_record(bytes, &entry, &reader->prescan.dialect, record);
	return true;
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_litmus_block *block = &reader->block;

	while (reader->listed_files < reader->prescan.file_count) {
		enum sv_step step = SV_STEP_MORE;

		if (reader->phase == PRESCANNING) {
			step = prescan_on(reader, error);
		} else if (!block->count) {
			step = sv_litmus_retake_block(&reader->files[reader->listed_files], block,
						      error);
			reader->listed_files += step == SV_STEP_END;
		} else {
			const bool usable = fill_record(reader, block->bytes, record);

			block->bytes += SV_LITMUS_RECORD_SIZE;
			block->count--;
			if (usable)
				return sv_step_of(!record->text.failed || sv_fail_memory(error));
		}
		if (step == SV_STEP_WAIT || step == SV_STEP_FAILED)
			return step;
	}
	return SV_STEP_END;
}

static bool reread(struct reader *reader, struct sv_litmus_file *file, int64_t index,
		   struct sv_record *record, struct sv_error *error)
{
	struct sv_window *window = &file->back_window;

	if (!sv_input_seek(file->input, window, index * SV_LITMUS_RECORD_SIZE,
			   SV_LITMUS_RECORD_SIZE, error))
		return false;
	if (sv_window_left(window) < SV_LITMUS_RECORD_SIZE ||
	    !fill_record(reader, window->at, record))
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	return !record->text.failed || sv_fail_memory(error);
}

static bool read_back(void *self, int64_t position, struct sv_record *record,
		      struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_litmus_file *file = &reader->files[position >> SV_LITMUS_INDEX_BITS];

	if (reread(reader, file, position - file->first_position, record, error))
		return true;
	sv_error_locate(error, file->name);
	return false;
}

static double progress(const void *self)
{
	const struct reader *reader = self;
	const struct sv_litmus_prescan *prescan = &reader->prescan;

	if (reader->phase != PRESCANNING)
		return prescan_share + (1 - prescan_share) * (double)reader->merge.given /
					       (double)sv_max(prescan->timed, 1);
	return prescan_share * sv_litmus_prescan_progress(prescan);
}

static bool write_job_stats(void *self, const struct sv_listing_filter *filter, FILE *out,
			    struct sv_error *error)
{
	return sv_litmus_write_job_stats(&((struct reader *)self)->prescan, filter, out, error);
}

struct saved {
	struct sv_litmus_merge_place place;
	size_t flags_checkpoint;
	struct sv_litmus_translator translator; /* its array has only its count */
	struct sv_litmus_progress tasks[];
};

static void *save(void *self)
{
	struct reader *reader = self;
	const struct sv_litmus_translator *translator = &reader->translator;
	const struct batch *used = &reader->batches[!reader->pipeline.next],
			   *unused = &reader->batches[reader->pipeline.next];

	if (reader->phase != MERGING || !reader->pipeline.filled || !used->count)
		return NULL;

	struct saved *saved = malloc(sizeof(*saved) + SV_BYTES(translator->tasks));

	if (saved) {
		sv_litmus_merge_find_place(&reader->merge, &used->entries[used->count - 1],
					   unused->entries, unused->count, &saved->place);
		saved->flags_checkpoint = sv_litmus_job_flags_checkpoint(translator->job_flags);
		saved->translator = *translator;
		sv_array_copy(saved->tasks, &saved->translator.tasks.count, translator->tasks.items,
			      translator->tasks.count, sizeof(*saved->tasks));
	}
	return saved;
}

static bool restore(void *self, const void *block, struct sv_error *error)
{
	struct reader *reader = self;
	const struct saved *saved = block;
	struct sv_litmus_translator *translator = &reader->translator;
	typeof(translator->tasks) tasks = saved->translator.tasks;

	stop_merging(reader);
	reader->phase = MERGING;
	*translator = saved->translator;
	translator->tasks = (typeof(tasks)){ 0 };
	tasks.items = (struct sv_litmus_progress *)saved->tasks;
	if (!SV_COPY(translator->tasks, tasks) ||
	    !sv_litmus_job_flags_rollback(translator->job_flags, saved->flags_checkpoint))
		return sv_fail_memory(error);
	sv_litmus_merge_begin(&reader->merge, &reader->prescan);
	return sv_litmus_merge_go_to(&reader->merge, &saved->place, error);
}

struct sv_litmus_stream *sv_litmus_stream_of(void *self)
{
	return &((struct reader *)self)->stream;
}

const struct sv_format sv_litmus_format = {
	.name = "litmus",
	.listing = { "st-job-stats", "jobs", write_job_stats },
	.probe = sv_litmus_probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.rewind = rewind_reader,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.group = sv_litmus_group,
	.progress = progress,
	.trial_flush = trial_flush,
	.save = save,
	.restore = restore,
};
