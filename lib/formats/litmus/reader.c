/* Reads a LITMUS^RT recording in two passes: a survey of each file, then a merge of them all. */
#include "formats/litmus/reader.h"

#include "base/units.h"
#include "formats/litmus/detect.h"
#include "formats/litmus/grouping.h"
#include "formats/litmus/job_stats.h"
#include "formats/litmus/merge.h"
#include "formats/litmus/translate.h"

#include <stdlib.h>

enum {
	ENTRIES_A_STEP = 1024
};

/* Of the time that loading takes. */
static const double survey_share = 0.2;

enum phase {
	SURVEYING,
	SURVEYED,
	MERGING,
	ENDED,
};

struct reader {
	const struct sv_read_settings *settings;
	enum phase phase;
	struct sv_litmus_survey survey;
	struct sv_litmus_merge merge;
	struct sv_litmus_translator translator;
	struct sv_litmus_entry entries[ENTRIES_A_STEP];
	int64_t merged;
	struct sv_faults faults;

	/* For next_record. */
	size_t listed_files;
	struct sv_litmus_block block;

	struct sv_litmus_file files[];
};

static void *open_reader(struct sv_input *input, const struct sv_read_settings *settings,
			 struct sv_error *error)
{
	const struct sv_file_set *set = &settings->files;
	const size_t count = set->other_count + 1;
	struct reader *reader = NULL;

	if (count > SV_LITMUS_CPUS)
		sv_error_set(error, SV_ERROR_INPUT, "more files than the limit of %d",
			     SV_LITMUS_CPUS);
	else
		reader = sv_allocate(sizeof(*reader) + count * sizeof(reader->files[0]), error);
	if (!reader) {
		sv_error_locate(error, input->name);
		return NULL;
	}
	for (size_t i = 0; i < count; i++)
		reader->files[i] = (struct sv_litmus_file){
			.input = i ? &set->others[i - 1] : input,
			.name = count > 1 ? set->paths->list.items[i] : input->name,
			.first_place = (int64_t)i << SV_LITMUS_INDEX_BITS,
		};
	reader->settings = settings;
	reader->survey.name = input->name;
	reader->survey.files = reader->files;
	reader->survey.file_count = count;
	reader->survey.checks_files = set->unchecked;
	return reader;
}

static void close_reader(void *self)
{
	struct reader *reader = self;

	for (size_t i = 0; i < reader->survey.file_count; i++)
		free(reader->files[i].back_window.bytes);
	sv_litmus_translator_free(&reader->translator);
	sv_litmus_merge_free(&reader->merge);
	sv_litmus_survey_free(&reader->survey);
	free(reader);
}

static void note_damage(struct reader *reader)
{
	const struct sv_litmus_survey *survey = &reader->survey;
	struct sv_faults *faults = &reader->faults;

	if (survey->cut_files) {
		struct sv_error *cut = &faults->list[faults->count++];
		const int64_t others = survey->cut_files - 1;

		if (others)
			sv_error_set(cut, SV_ERROR_PARTIAL,
				     "%s, and %s more %s cut too; every whole record is used",
				     survey->first_cut.text, sv_count(others).text,
				     sv_plural(others, "file is", "files are"));
		else
			sv_error_set(cut, SV_ERROR_PARTIAL, "%s; every whole record is used",
				     survey->first_cut.text);
		cut->offset = survey->first_cut.offset;
		sv_error_locate(cut, survey->cut_file);
	}
	if (survey->damaged) {
		struct sv_error *damage = &faults->list[faults->count++];

		sv_error_set(damage, SV_ERROR_PARTIAL, "skipped %s damaged %s %s",
			     sv_count(survey->damaged).text,
			     sv_plural(survey->damaged, "record, which",
				       "records of the recording; the first"),
			     survey->first_damage.text);
		damage->offset = survey->first_damage.offset;
		sv_error_locate(damage, survey->damaged_file);
	}
}

static bool note_left_out(struct reader *reader, struct sv_error *error)
{
	const struct sv_strings *paths = reader->settings->files.paths;
	struct sv_strings left_out = { 0 };
	const bool sound = !paths || sv_litmus_find_left_out(paths, &left_out, error);
	const int64_t count = (int64_t)left_out.list.count;

	if (sound && count) {
		struct sv_error *doubt = &reader->faults.list[reader->faults.count++];

		sv_error_set(
			doubt, SV_ERROR_DOUBT,
			"%s %s of this recording %s left out (%s%s), so its jobs may be missing or wrong; give all its files",
			sv_count(count).text, sv_plural(count, "file", "files"),
			sv_plural(count, "was", "were"), left_out.list.items[0],
			count > 1 ? ", ..." : "");
		sv_error_locate(doubt, reader->survey.name);
	}
	sv_strings_free(&left_out);
	return sound;
}

static void note_count(struct reader *reader, enum sv_error_code code, int64_t count,
		       const char *one, const char *many)
{
	if (count) {
		struct sv_error *fault = &reader->faults.list[reader->faults.count++];

		sv_error_set(fault, code, "%s %s", sv_count(count).text,
			     sv_plural(count, one, many));
		sv_error_locate(fault, reader->survey.name);
	}
}

static void note_misfits(struct reader *reader)
{
	const struct sv_litmus_translator *translator = &reader->translator;

	note_count(
		reader, SV_ERROR_DOUBT, translator->misordered,
		"release is left out, since a higher job number of its pid came before it",
		"releases are left out, since higher job numbers of their pids came before them");
	note_count(
		reader, SV_ERROR_NOTE, translator->unplaced,
		"completion is left out, since its release is neither recorded nor can be estimated",
		"completions are left out, since their releases are neither recorded nor can be estimated");
	note_count(reader, SV_ERROR_NOTE, translator->early,
		   "job completed before its release, and counts as finishing at it",
		   "jobs completed before their releases, and count as finishing at them");
	note_count(
		reader, SV_ERROR_NOTE, translator->passed,
		"job counts as unfinished although the next one completed; records may have been lost",
		"jobs count as unfinished although the next ones completed; records may have been lost");
}

static enum sv_step survey_on(struct reader *reader, struct sv_error *error)
{
	const enum sv_step step = sv_litmus_survey_on(&reader->survey, error);

	if (step != SV_STEP_END)
		return step;
	note_damage(reader);
	reader->phase = SURVEYED;
	return note_left_out(reader, error) ? SV_STEP_END
					    : sv_litmus_fail_memory(reader->survey.name, error);
}

static enum sv_step begin_merging(struct reader *reader, struct sv_tracker *tracker,
				  struct sv_error *error)
{
	struct sv_facts *facts = &tracker->roster->facts;

	reader->phase = MERGING;
	facts->hides_running = !reader->survey.has_type[SV_LITMUS_SWITCH_TO];
	facts->checked_inversions = reader->settings->keeps_schedule && !facts->hides_running;
	return sv_litmus_translate_begin(&reader->translator, &reader->survey, tracker,
					 facts->checked_inversions, error) &&
			       sv_litmus_merge_begin(&reader->merge, &reader->survey)
		       ? SV_STEP_MORE
		       : sv_litmus_fail_memory(reader->survey.name, error);
}

static enum sv_step merge_on(struct reader *reader, struct sv_error *error)
{
	size_t count;
	const enum sv_step step =
		sv_litmus_merge_on(&reader->merge, reader->entries, ENTRIES_A_STEP, &count, error);

	if (step != SV_STEP_FAILED &&
	    !sv_litmus_translate(&reader->translator, reader->entries, count))
		return sv_litmus_fail_changed(reader->survey.name, error);
	reader->merged += (int64_t)count;
	if (step == SV_STEP_END) {
		reader->phase = ENDED;
		note_misfits(reader);
	}
	return step;
}

static enum sv_step track(void *self, struct sv_tracker *tracker, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_litmus_survey *survey = &reader->survey;
	struct sv_facts *facts = &tracker->roster->facts;
	enum sv_step step = SV_STEP_END;

	survey->notes_jobs = true;
	if (reader->phase == SURVEYING) {
		step = survey_on(reader, error);
		facts->origin_ns = survey->dialect.origin_ns;
		/* A window on the recorded clock is placed when the sinks start. */
		if (step == SV_STEP_END)
			step = SV_STEP_RESTART;
	} else if (reader->phase == SURVEYED) {
		step = begin_merging(reader, tracker, error);
	} else if (reader->phase == MERGING) {
		step = merge_on(reader, error);
	}
	facts->end_ns = sv_max(facts->end_ns, 0);
	facts->hides_frequency = facts->hides_sleep = true;
	facts->records = survey->usable;
	facts->skipped_records = survey->damaged + survey->partial;
	return step;
}

static void flush(void *self, struct sv_tracker *tracker)
{
	(void)tracker;
	sv_litmus_translate_end(&((struct reader *)self)->translator);
}

static enum sv_step next_record(void *self, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_litmus_block *block = &reader->block;

	while (reader->listed_files < reader->survey.file_count) {
		enum sv_step step = SV_STEP_MORE;

		if (reader->phase == SURVEYING) {
			step = survey_on(reader, error);
		} else if (!block->count) {
			step = sv_litmus_retake_block(&reader->files[reader->listed_files], block,
						      error);
			reader->listed_files += step == SV_STEP_END;
		} else {
			const bool usable = sv_litmus_fill_record(block->bytes,
								  &reader->survey.dialect, record);

			block->bytes += SV_LITMUS_RECORD_SIZE;
			block->count--;
			if (usable)
				return record->text.failed
					       ? sv_litmus_fail_memory(reader->survey.name, error)
					       : SV_STEP_MORE;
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
	    !sv_litmus_fill_record(window->at, &reader->survey.dialect, record))
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	return !record->text.failed || sv_fail_memory(error);
}

static bool read_back(void *self, int64_t place, struct sv_record *record, struct sv_error *error)
{
	struct reader *reader = self;
	struct sv_litmus_file *file = &reader->files[place >> SV_LITMUS_INDEX_BITS];

	if (reread(reader, file, place - file->first_place, record, error))
		return true;
	sv_error_locate(error, file->name);
	return false;
}

static const struct sv_faults *faults(const void *self)
{
	return &((const struct reader *)self)->faults;
}

static double progress(const void *self)
{
	const struct reader *reader = self;
	const struct sv_litmus_survey *survey = &reader->survey;

	if (reader->phase != SURVEYING)
		return survey_share +
		       (1 - survey_share) * (double)reader->merged / (double)survey->usable;

	const double in_file = survey->surveyed < survey->file_count
				       ? sv_input_progress(reader->files[survey->surveyed].input)
				       : 0;

	return survey_share * ((double)survey->surveyed + in_file) / (double)survey->file_count;
}

/* Each processor's file is flushed in its own time, so any may yet add to a job. */
static struct sv_outlook outlook(const void *self)
{
	const struct reader *reader = self;
	const struct sv_litmus_survey *survey = &reader->survey;
	int64_t reached_ns = INT64_MAX;

	if (reader->phase != ENDED || !survey->new_release.found || survey->dialect.old_numbering)
		return (struct sv_outlook){
			.settled_ns = INT64_MIN,
			.unsettled =
				"no system release has been recorded, and jobs before one do not count",
		};
	for (size_t i = 0; i < survey->file_count; i++)
		reached_ns = sv_min(reached_ns, reader->files[i].end_ns);
	return (struct sv_outlook){
		.completions_hold = true,
		.settled_ns = reached_ns - survey->dialect.origin_ns,
		.unsettled = "not every processor's file has got as far as the job's end",
	};
}

static bool write_job_stats(void *self, const struct sv_listing_filter *filter, FILE *out,
			    struct sv_error *error)
{
	return sv_litmus_write_job_stats(&((struct reader *)self)->survey, filter, out, error);
}

const struct sv_format sv_litmus_format = {
	.name = "litmus",
	.settles_misses = true,
	.listing = { "st-job-stats", "jobs", write_job_stats },
	.probe = sv_litmus_probe,
	.open = open_reader,
	.close = close_reader,
	.track = track,
	.flush = flush,
	.next_record = next_record,
	.read_back = read_back,
	.faults = faults,
	.group = sv_litmus_group,
	.progress = progress,
	.outlook = outlook,
};
