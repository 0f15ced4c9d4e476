#include "formats/chrome/records.h"

#include <stdlib.h>

/* Sets *first_ns to the time of the first line, unless the text cannot be used. */
static bool peek_at_kernel(struct sv_chrome_file *file, struct sv_record *scratch,
			   int64_t *first_ns, struct sv_error *error)
{
	struct sv_chrome_kernel *kernel = &file->kernel;

	if (!sv_chrome_kernel_open(kernel, file->input->name, file->settings, error))
		return false;
	sv_kernel_set_host(kernel->reader, (struct sv_kernel_host){ .earliest_ns = 0 });
	if (sv_kernel_next_record(kernel->reader, scratch, error) == SV_STEP_MORE)
		*first_ns = scratch->time_ns;
	else if (sv_chrome_kernel_give_up(kernel, error))
		sv_chrome_kernel_warn(kernel, file->settings->warnings);
	else
		return false;
	sv_chrome_kernel_rewind(kernel);
	return true;
}

/* Times count from the earliest, so the whole input is read once to find it. */
static enum sv_step prescan(struct sv_chrome_records *records, struct sv_chrome_file *file,
			    struct sv_record *scratch, struct sv_error *error)
{
	const struct sv_chrome_event *event;
	int64_t first_ns = SV_UNKNOWN;
	enum sv_step step;

	while ((step = sv_chrome_file_next(file, &event, error)) == SV_STEP_MORE)
		;
	if (step != SV_STEP_END)
		return step;
	sv_chrome_note_warnings(file);
	if ((sv_chrome_kernel_has_text(&file->kernel) &&
	     !peek_at_kernel(file, scratch, &first_ns, error)) ||
	    !sv_chrome_close_extent(&file->extent, first_ns, 0, error))
		return SV_STEP_FAILED;
	records->origin_ns = file->extent.earliest_ns;
	if (file->kernel.reader)
		sv_kernel_set_host(file->kernel.reader,
				   (struct sv_kernel_host){ .earliest_ns = records->origin_ns });
	records->part = SV_RECORDS_OWN;
	sv_chrome_document_start(&file->document, file->input, NULL);
	return SV_STEP_MORE;
}

static enum sv_step next_own_record(struct sv_chrome_records *records, struct sv_chrome_file *file,
				    struct sv_record *record, struct sv_error *error)
{
	const struct sv_chrome_event *event = NULL;
	enum sv_step step = SV_STEP_MORE;

	while (step == SV_STEP_MORE && !event)
		step = sv_chrome_file_scan(file, &event, error);
	if (step == SV_STEP_END)
		records->part = file->kernel.reader ? SV_RECORDS_OF_KERNEL : SV_RECORDS_OVER;
	if (!event)
		return step;
	sv_chrome_fill_record(&file->decoder, &file->document.list.scan, event, records->origin_ns,
			      NULL, record);
	return sv_chrome_check_decoder(&file->decoder, error)
		       ? step
		       : sv_input_fail_at(file->input, file->document.list.offset, error);
}

enum sv_step sv_chrome_next_record(struct sv_chrome_records *records, struct sv_chrome_file *file,
				   struct sv_record *record, struct sv_error *error)
{
	enum sv_step step = records->part == SV_RECORDS_UNSCANNED
				    ? prescan(records, file, record, error)
				    : SV_STEP_END;

	if (records->part == SV_RECORDS_OWN)
		step = next_own_record(records, file, record, error);
	return records->part == SV_RECORDS_OF_KERNEL
		       ? sv_kernel_next_record(file->kernel.reader, record, error)
		       : step;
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
