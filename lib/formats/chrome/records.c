#include "formats/chrome/records.h"

#include <stdlib.h>

/* Times count from the earliest, so the whole input is read once to find it. */
static enum sv_step prescan(struct sv_chrome_records *records, struct sv_chrome_file *file,
			    struct sv_error *error)
{
	struct sv_chrome_event event;
	int64_t first_ns = SV_UNKNOWN;
	enum sv_step step;
	bool usable;

	while ((step = sv_chrome_file_next(file, &event, &usable, error)) == SV_STEP_MORE)
		;
	if (step != SV_STEP_END)
		return step;
	sv_chrome_note_warnings(file);
	if (sv_chrome_kernel_has_text(&file->kernel)) {
		if (!sv_chrome_kernel_peek(&file->kernel, file->input->name, file->settings,
					   &first_ns, error))
			return SV_STEP_FAILED;
		if (first_ns == SV_UNKNOWN)
			sv_chrome_give_up_kernel(file, error);
	}
	if (!sv_chrome_close_extent(&file->extent, first_ns, 0, error))
		return sv_input_fail_at(file->input, SV_UNKNOWN, error);
	records->origin_ns = file->extent.earliest_ns;
	records->kernel_shift_ns = first_ns == SV_UNKNOWN ? 0 : first_ns - records->origin_ns;
	records->part = SV_RECORDS_OWN;
	sv_chrome_document_start(&file->document, file->input, NULL);
	return SV_STEP_MORE;
}

static enum sv_step next_own_record(struct sv_chrome_records *records, struct sv_chrome_file *file,
				    struct sv_record *record, struct sv_error *error)
{
	struct sv_chrome_event event;
	enum sv_step step = SV_STEP_MORE;
	bool usable = false;

	while (step == SV_STEP_MORE && !usable)
		step = sv_chrome_file_scan(file, &event, &usable, error);
	if (step == SV_STEP_END)
		records->part = file->kernel.reader ? SV_RECORDS_OF_KERNEL : SV_RECORDS_OVER;
	if (!usable)
		return step;
	sv_chrome_fill_record(&file->decoder, &file->document.list.scan, &event, records->origin_ns,
			      NULL, record);
	return sv_chrome_check_decoder(&file->decoder, error)
		       ? step
		       : sv_input_fail_at(file->input, file->document.list.offset, error);
}

enum sv_step sv_chrome_next_record(struct sv_chrome_records *records, struct sv_chrome_file *file,
				   struct sv_record *record, struct sv_error *error)
{
	enum sv_step step =
		records->part == SV_RECORDS_UNSCANNED ? prescan(records, file, error) : SV_STEP_END;

	if (records->part == SV_RECORDS_OWN)
		step = next_own_record(records, file, record, error);
	if (records->part != SV_RECORDS_OF_KERNEL)
		return step;
	step = file->kernel.format->next_record(file->kernel.reader, record, error);
	if (step == SV_STEP_MORE)
		record->time_ns += records->kernel_shift_ns;
	if (step == SV_STEP_END) {
		sv_chrome_add_kernel_warnings(file);
		records->part = SV_RECORDS_OVER;
	}
	return step;
}

static bool look_back(struct sv_chrome_file *file, struct sv_chrome_look_back *back,
		      int64_t position, struct sv_error *error)
{
	if (!sv_json_list_reread(&file->document.list, &back->window, sv_chrome_offset(position),
				 &back->scan, error))
		return false;
	sv_chrome_find_fields(&file->decoder, &back->scan, &back->event);
	return !sv_chrome_decode(&file->decoder, &back->event) ||
	       sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
}

bool sv_chrome_reread(struct sv_chrome_records *records, struct sv_chrome_file *file,
		      int64_t position, int64_t end_position, struct sv_record *record,
		      struct sv_error *error)
{
	const bool merges = end_position != SV_UNKNOWN;

	if (!look_back(file, &records->back, position, error) ||
	    (merges && !look_back(file, &records->back_at_end, end_position, error)))
		return false;
	sv_chrome_fill_record(
		&file->decoder, &records->back.scan, &records->back.event, records->origin_ns,
		merges ? sv_chrome_field(&records->back_at_end.event, SV_CHROME_ARGS) : NULL,
		record);
	return sv_chrome_check_decoder(&file->decoder, error);
}

void sv_chrome_records_free(struct sv_chrome_records *records)
{
	free(records->back.window.bytes);
	free(records->back.scan.members.items);
	free(records->back_at_end.window.bytes);
	free(records->back_at_end.scan.members.items);
}
