#include "formats/litmus/prescan.h"

#include "base/parallel.h"
#include "base/runner.h"
#include "formats/litmus/prescan_records.h"

#include <stdlib.h>

enum {
	BLOCKS_A_STEP = 512,
	PAGES_A_STEP = 16384,
};

/* Each core prescans some of the files, and the results are joined. */
struct sv_litmus_part {
	struct sv_litmus_prescan prescan;
	enum sv_step step;
	struct sv_error error;
	bool joined; /* but for its pages */
	size_t joined_pages;
};

static enum sv_step score_file(struct sv_litmus_prescan *prescan, struct sv_error *error)
{
	struct sv_litmus_file *file = &prescan->files[prescan->scored];
	struct sv_input *input = file->input;
	enum sv_step step = SV_STEP_END;

	if (!input->ended && sv_window_left(&input->window) < SV_LITMUS_HEAD)
		step = sv_input_fill(input, error);
	if (step == SV_STEP_FAILED)
		sv_error_locate(error, file->name);
	if (step != SV_STEP_END && !(step == SV_STEP_WAIT && input->source.growing))
		return step;

	const struct sv_litmus_evidence evidence = sv_litmus_score(&input->window);

	if (prescan->checks_files && evidence.records && !sv_litmus_is_likely(&evidence)) {
		if (step == SV_STEP_WAIT)
			return step;
		sv_error_set(error, SV_ERROR_FOREIGN,
			     "not a LITMUS^RT file, and only those make one trace together");
		sv_error_locate(error, file->name);
		return SV_STEP_FAILED;
	}
	file->evidence = evidence;
	prescan->big_endian_lead += evidence.big_endian_lead;
	prescan->dialect.big_endian = prescan->big_endian_lead > 0;
	prescan->scored++;
	return SV_STEP_MORE;
}

static void end_file(struct sv_litmus_prescan *prescan, struct sv_litmus_file *file)
{
	const struct sv_window *window = &file->input->window;
	const bool partial = sv_window_left(window) > 0;

	prescan->partial_records += partial;
	if (partial || file->input->cut_short)
		sv_litmus_note_defect(&prescan->cuts, file, window->at,
				      partial ? "in the middle of a record"
					      : "in its compressed data");
	file->extent.ended = true;
	prescan->ended_files++;
}

/* Works out what follows from all the records so far. */
static bool conclude(struct sv_litmus_prescan *prescan, struct sv_error *error)
{
	struct sv_litmus_dialect *dialect = &prescan->dialect;

	if (!prescan->usable && sv_litmus_prescan_is_whole(prescan)) {
		sv_error_set(error, SV_ERROR_INPUT, "the recording has no records: %s",
			     prescan->damage.count || prescan->cuts.count
				     ? "none is whole and sound"
				     : "its files are all empty");
		return false;
	}
	dialect->old_numbering = prescan->old_release.found && !prescan->has_actions &&
				 !prescan->has_type[SV_LITMUS_SYS_RELEASE] &&
				 !prescan->has_type[SV_LITMUS_NP_ENTER] &&
				 !prescan->has_type[SV_LITMUS_NP_EXIT];

	const struct sv_litmus_announcement *zero =
		dialect->old_numbering ? &prescan->old_release : &prescan->new_release;

	dialect->origin_ns = zero->found ? zero->release_ns : prescan->earliest_ns;
	return true;
}

static enum sv_step prescan_block(struct sv_litmus_prescan *prescan, struct sv_litmus_file *file,
				  struct sv_litmus_block *block, struct sv_error *error)
{
	const enum sv_step step = sv_litmus_take_block(file, block, error);

	if (step == SV_STEP_END)
		end_file(prescan, file);
	if (step != SV_STEP_MORE)
		return step;
	file->extent.records = file->taken;
	return sv_step_of(sv_litmus_note_block(prescan, file, block) || sv_fail_memory(error));
}

static enum sv_step scan_on(struct sv_litmus_prescan *prescan, struct sv_error *error)
{
	for (int i = 0; i < BLOCKS_A_STEP && prescan->prescanned < prescan->file_count; i++) {
		struct sv_litmus_file *file = &prescan->files[prescan->prescanned];
		struct sv_litmus_block block = { 0 };
		const enum sv_step step = prescan_block(prescan, file, &block, error);
		const bool growing = file->input->source.growing;

		if (step == SV_STEP_FAILED || (step == SV_STEP_WAIT && !growing))
			return step;
		/* The merge must get the same blocks, so a short one is the last. */
		if (step == SV_STEP_END || (growing && block.count < SV_LITMUS_BLOCK_RECORDS)) {
			sv_litmus_rewind(file);
			prescan->prescanned++;
		}
	}
	return prescan->prescanned < prescan->file_count ? SV_STEP_MORE : SV_STEP_END;
}

static bool scan_part(void *parts, size_t index)
{
	struct sv_litmus_part *part = (struct sv_litmus_part *)parts + index;

	if (part->step != SV_STEP_FAILED)
		part->step = scan_on(&part->prescan, &part->error);
	return true;
}

static bool make_parts(struct sv_litmus_prescan *prescan)
{
	const size_t files = prescan->file_count,
		     count = (size_t)sv_min(sv_min(sv_core_count(), SV_MOST_WORKERS),
					    (int64_t)files);

	prescan->tasks_by_pid = calloc(UINT16_MAX + 1, sizeof(*prescan->tasks_by_pid));
	prescan->occupants = calloc(files, sizeof(*prescan->occupants));
	prescan->parts = calloc(count, sizeof(*prescan->parts));

	bool ok = prescan->tasks_by_pid && prescan->occupants && prescan->parts;

	for (size_t first = 0; ok && prescan->part_count < count;) {
		struct sv_litmus_prescan *part = &prescan->parts[prescan->part_count++].prescan;

		*part = (struct sv_litmus_prescan){
			prescan->files + first,
			files * prescan->part_count / count - first,
			.notes_jobs = prescan->notes_jobs,
			.dialect = prescan->dialect,
			.tasks_by_pid = calloc(UINT16_MAX + 1, sizeof(*part->tasks_by_pid)),
			.occupants = prescan->occupants + first,
		};
		prescan->parts[prescan->part_count - 1].step = SV_STEP_MORE;
		first += part->file_count;
		ok = part->tasks_by_pid != NULL;
	}
	return ok;
}

static void free_notes(struct sv_litmus_prescan *prescan)
{
	free(prescan->tasks.items);
	free(prescan->tasks_by_pid);
	sv_litmus_job_flags_free(&prescan->job_flags);
	free(prescan->untimed.items);
}

static void free_parts(struct sv_litmus_prescan *prescan)
{
	while (prescan->part_count)
		free_notes(&prescan->parts[--prescan->part_count].prescan);
	free(prescan->parts);
	prescan->parts = NULL;
}

/* SV_STEP_END once all are done. */
static enum sv_step scan_parts(struct sv_litmus_prescan *prescan, struct sv_error *error)
{
	enum sv_step step = SV_STEP_END;
	size_t records = 0;

	for (size_t i = 0; i < prescan->file_count; i++)
		records += (size_t)sv_max(0, prescan->files[i].input->source.size) /
			   SV_LITMUS_RECORD_SIZE;
	sv_for_each(prescan->part_count, records, scan_part, prescan->parts);
	for (size_t i = 0; i < prescan->part_count; i++) {
		const struct sv_litmus_part *part = &prescan->parts[i];

		/* An earlier file may yet fail, and its error comes first. */
		if (part->step == SV_STEP_FAILED && step != SV_STEP_END)
			break;
		if (part->step == SV_STEP_FAILED) {
			*error = part->error;
			return SV_STEP_FAILED;
		}
		step = step == SV_STEP_END || part->step == SV_STEP_MORE ? part->step : step;
	}
	return step;
}

static enum sv_step join_parts(struct sv_litmus_prescan *prescan)
{
	size_t left = PAGES_A_STEP;

	for (size_t i = 0; i < prescan->part_count; i++) {
		struct sv_litmus_part *part = &prescan->parts[i];

		if (!part->joined && !sv_litmus_join_prescans(prescan, &part->prescan))
			return SV_STEP_FAILED;
		part->joined = true;
		while (part->joined_pages < part->prescan.job_flags.pages.count) {
			if (!left--)
				return SV_STEP_MORE;
			if (!sv_litmus_join_page(prescan, &part->prescan, part->joined_pages++))
				return SV_STEP_FAILED;
		}
	}
	free_parts(prescan);
	prescan->finished = true;
	return SV_STEP_END;
}

enum sv_step sv_litmus_prescan_on(struct sv_litmus_prescan *prescan, struct sv_error *error)
{
	if (prescan->scored < prescan->file_count)
		return score_file(prescan, error);

	const bool has_parts = prescan->finished || prescan->parts || make_parts(prescan);
	const enum sv_step step = has_parts ? scan_parts(prescan, error) : SV_STEP_END;

	if (step != SV_STEP_END)
		return step;

	const enum sv_step joining = has_parts ? join_parts(prescan) : SV_STEP_FAILED;

	if (joining == SV_STEP_MORE)
		return joining;
	if (joining == SV_STEP_END)
		return conclude(prescan, error) ? SV_STEP_END : SV_STEP_FAILED;
	sv_litmus_prescan_clear(prescan);
	return sv_step_of(sv_fail_memory(error));
}

int64_t sv_litmus_usable_so_far(const struct sv_litmus_prescan *prescan)
{
	int64_t usable = prescan->usable;

	for (size_t i = 0; i < prescan->part_count; i++)
		usable += prescan->parts[i].joined ? 0 : prescan->parts[i].prescan.usable;
	return usable;
}

double sv_litmus_prescan_progress(const struct sv_litmus_prescan *prescan)
{
	double files = 0;

	for (size_t i = 0; i < prescan->part_count; i++) {
		const struct sv_litmus_prescan *part = &prescan->parts[i].prescan;

		files += (double)part->prescanned;
		if (part->prescanned < part->file_count)
			files += sv_input_progress(part->files[part->prescanned].input);
	}
	return files / (double)prescan->file_count;
}

static struct sv_litmus_file *furthest_behind(const struct sv_litmus_prescan *prescan)
{
	struct sv_litmus_file *found = NULL;

	for (struct sv_litmus_file *file = prescan->files;
	     file < prescan->files + prescan->file_count; file++)
		if (!file->extent.ended && !file->extent.paused &&
		    (!found || file->extent.end_ns < found->extent.end_ns))
			found = file;
	return found;
}

static void score_growth(struct sv_litmus_prescan *prescan, struct sv_litmus_evidence *evidence,
			 const struct sv_litmus_block *block)
{
	prescan->big_endian_lead -= evidence->big_endian_lead;
	sv_litmus_score_more(evidence, block->bytes, block->count * SV_LITMUS_RECORD_SIZE);
	prescan->big_endian_lead += evidence->big_endian_lead;
	prescan->overturned |= prescan->dialect.big_endian != (prescan->big_endian_lead > 0);
}

enum sv_step sv_litmus_prescan_growth(struct sv_litmus_prescan *prescan,
				      struct sv_litmus_block *block, struct sv_error *error)
{
	for (struct sv_litmus_file *file; (file = furthest_behind(prescan));) {
		const enum sv_step step = prescan_block(prescan, file, block, error);

		if (step == SV_STEP_FAILED || !conclude(prescan, error))
			return SV_STEP_FAILED;
		if (step == SV_STEP_MORE) {
			score_growth(prescan, &file->evidence, block);
			return step;
		}
		file->extent.paused = true;
	}
	for (size_t i = 0; i < prescan->file_count; i++)
		prescan->files[i].extent.paused = false;
	return sv_litmus_prescan_is_whole(prescan) ? SV_STEP_END : SV_STEP_WAIT;
}

void sv_litmus_prescan_clear(struct sv_litmus_prescan *prescan)
{
	free_parts(prescan);
	free_notes(prescan);
	free(prescan->occupants);
	for (size_t i = 0; i < prescan->file_count; i++) {
		prescan->files[i].extent = (struct sv_litmus_extent){ 0 };
		prescan->files[i].taken = 0;
	}
	*prescan = (struct sv_litmus_prescan){ .files = prescan->files,
					       .file_count = prescan->file_count,
					       .checks_files = prescan->checks_files,
					       .notes_jobs = prescan->notes_jobs };
}

int64_t sv_litmus_period_ns(const struct sv_litmus_task *task)
{
	if (!sv_litmus_has_params(task))
		return SV_UNKNOWN;
	/* The field wraps at 4.29 s, which shows where the deadline is the period. */
	if (task->relative_deadline_ns &&
	    (uint32_t)task->relative_deadline_ns == task->params.period_ns)
		return task->relative_deadline_ns;
	return task->params.period_ns ? (int64_t)task->params.period_ns : SV_UNKNOWN;
}

bool sv_litmus_decode_in_time(const struct sv_litmus_prescan *prescan, const char *bytes,
			      struct sv_litmus_entry *entry)
{
	if (!sv_litmus_decode(bytes, prescan->dialect.big_endian, entry))
		return false;
	if (sv_litmus_is_timed(entry))
		return true;

	const uint32_t task = sv_litmus_task_of(prescan, entry->pid);

	if (task != SV_NONE)
		entry->time_ns =
			sv_min(prescan->tasks.items[task].first_ns, sv_litmus_end_ns(prescan));
	return task != SV_NONE;
}
