#include "formats/chrome/file.h"

void sv_chrome_file_start(struct sv_chrome_file *file)
{
	file->decoder.tick = file->layouts.tick = sv_settings_tick(file->settings, SV_UNIT_US);
	file->extent = (struct sv_chrome_extent){ 0, 0, INT64_MAX, INT64_MIN };
	file->strays = (struct sv_chrome_strays){ 0 };
	sv_chrome_kernel_rewind(&file->kernel);
	sv_chrome_document_start(&file->document, file->input,
				 file->kernel.input.name ? NULL : &file->kernel.text);
}

/* Returns the event, or NULL if it has a lack. */
static inline const struct sv_chrome_event *
count(struct sv_chrome_file *file, const struct sv_chrome_event *event, const char *lack)
{
	const struct sv_json_list *list = &file->document.list;
	struct sv_chrome_extent *extent = &file->extent;

	if (lack && extent->skipped++ == 0) {
		file->first_skipped_at = list->offset;
		file->first_lack = lack;
	}
	if (!lack && event->time_ns != SV_UNKNOWN) {
		const int64_t stop_ns = sv_max(event->time_ns, event->stop_ns);

		extent->earliest_ns = sv_min(extent->earliest_ns, event->time_ns);
		extent->latest_ns = sv_max(extent->latest_ns, stop_ns);
		sv_chrome_count_time(&file->strays, event->time_ns, stop_ns, list->offset);
	}
	extent->usable += !lack;
	return lack ? NULL : event;
}

enum sv_step sv_chrome_file_scan(struct sv_chrome_file *file, const struct sv_chrome_event **event,
				 struct sv_error *error)
{
	const struct sv_json_list *list = &file->document.list;
	bool found;
	const enum sv_step step = sv_chrome_document_next(&file->document, &found, error);

	*event = NULL;
	if (found) {
		sv_chrome_find_fields(&file->decoder, &list->scan, &file->event);
		file->event.position = sv_chrome_position(list->offset);
		*event = count(file, &file->event, sv_chrome_decode(&file->decoder, &file->event));
	}
	return step;
}

enum sv_step sv_chrome_file_next(struct sv_chrome_file *file, const struct sv_chrome_event **event,
				 struct sv_error *error)
{
	struct sv_json_list *list = &file->document.list;
	struct sv_chrome_event *known;

	if (file->document.part == SV_CHROME_IN_EVENTS && sv_json_list_is_after_item(list) &&
	    (known = sv_input_decode(file->input, &sv_chrome_chunk_decoder, &file->layouts,
				     &file->event))) {
		list->offset = sv_chrome_offset(known->position);
		*event = count(file, known, sv_chrome_decode_id(&file->decoder, known));
		return SV_STEP_MORE;
	}

	const uint8_t pieces = file->layouts.count;
	const enum sv_step step = sv_chrome_file_scan(file, event, error);

	if (*event)
		sv_chrome_learn_layout(&file->layouts, &file->decoder, &list->scan);
	if (file->layouts.count != pieces)
		sv_input_set_chunk_decoder(file->input, &sv_chrome_chunk_decoder, &file->layouts);
	return step;
}

void sv_chrome_file_free(struct sv_chrome_file *file)
{
	sv_chrome_document_free(&file->document);
	sv_chrome_decoder_free(&file->decoder);
	sv_chrome_kernel_free(&file->kernel);
}

bool sv_chrome_fail_extent(struct sv_error *error)
{
	return sv_fail(
		error, SV_ERROR_INPUT,
		"its times reach past the limit of 146 years; if they are not microseconds, give --time-unit");
}

bool sv_chrome_close_extent(struct sv_chrome_extent *extent, int64_t first_ns, int64_t length_ns,
			    struct sv_error *error)
{
	if (first_ns != SV_UNKNOWN) {
		extent->earliest_ns = sv_min(extent->earliest_ns, first_ns);
		extent->latest_ns = sv_max(extent->latest_ns, first_ns + length_ns);
	}
	if (extent->earliest_ns == INT64_MAX)
		extent->earliest_ns = extent->latest_ns = 0;
	return sv_chrome_check_extent(extent, error);
}

void sv_chrome_note_warnings(struct sv_chrome_file *file)
{
	struct sv_warning_list *warnings = file->settings->warnings;
	struct sv_input *input = file->input;
	const struct sv_error *broken = &file->document.first_fault;
	const char *where = sv_chrome_document_cut(&file->document);
	const int64_t usable = file->extent.usable;
	struct sv_error ignored;

	if (where)
		sv_warning_set_offset(sv_warn_of_cut(warnings, where, usable), input,
				      sv_window_offset(&input->window, input->window.at));
	if (file->document.resync.broken) {
		char cause[sizeof(broken->text) + 3];

		snprintf(cause, sizeof(cause), "is %s", broken->text);
		sv_warning_set_offset(
			sv_warn_of_damage(warnings, file->document.resync.broken, cause), input,
			broken->offset);
	}
	if (file->extent.latest_ns != INT64_MIN && sv_chrome_check_extent(&file->extent, &ignored))
		sv_chrome_warn_of_strays(&file->strays, input, warnings);
	/* Writers leave a few such records, so they are news only if nothing is left. */
	if (file->extent.skipped && !usable)
		sv_warning_set_offset(sv_warn(warnings, SV_WARN_NOTE,
					      "no record can be used, and the first %s",
					      file->first_lack),
				      input, file->first_skipped_at);
}
