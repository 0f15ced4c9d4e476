#include "formats/chrome/file.h"

void sv_chrome_file_start(struct sv_chrome_file *file)
{
	file->decoder.tick = sv_settings_tick(file->settings, SV_UNIT_US);
	file->extent = (struct sv_chrome_extent){ 0, 0, INT64_MAX, INT64_MIN };
	file->strays = (struct sv_chrome_strays){ 0 };
	sv_chrome_kernel_rewind(&file->kernel);
	sv_chrome_document_start(&file->document, file->input,
				 file->kernel.input.name ? NULL : &file->kernel.text);
}

/* False if it is of no use. */
static inline bool decode(struct sv_chrome_file *file, struct sv_chrome_event *event)
{
	const struct sv_json_list *list = &file->document.list;
	const char *lack = sv_chrome_decode(&file->decoder, event);
	struct sv_chrome_extent *extent = &file->extent;

	event->position = sv_chrome_position(list->offset);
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
	return !lack;
}

enum sv_step sv_chrome_file_scan(struct sv_chrome_file *file, struct sv_chrome_event *event,
				 bool *usable, struct sv_error *error)
{
	const struct sv_json_scan *scan = &file->document.list.scan;
	const enum sv_step step = sv_chrome_document_next(&file->document, usable, error);

	if (*usable) {
		sv_chrome_find_fields(&file->decoder, scan, event);
		*usable = decode(file, event);
	}
	return step;
}

enum sv_step sv_chrome_file_next(struct sv_chrome_file *file, struct sv_chrome_event *event,
				 bool *usable, struct sv_error *error)
{
	struct sv_json_list *list = &file->document.list;
	struct sv_window *window = &file->input->window;

	if (file->document.part == SV_CHROME_IN_EVENTS &&
	    ((list->state == SV_LIST_AFTER_ITEM && *window->at == ',') ||
	     list->state == SV_LIST_LINES)) {
		const char *start = sv_json_skip_space(window->at + (*window->at == ','));
		const char *stop = sv_chrome_take_layout(&file->layouts, &file->decoder, start,
							 window->end, event);

		if (stop) {
			list->offset = sv_window_offset(window, start);
			window->at = stop;
			*usable = decode(file, event);
			return SV_STEP_MORE;
		}
	}

	const enum sv_step step = sv_chrome_file_scan(file, event, usable, error);

	if (*usable)
		sv_chrome_learn_layout(&file->layouts, &file->decoder, &list->scan);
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
