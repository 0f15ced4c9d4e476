#include "formats/schedsim/entries.h"

#include <stdlib.h>

enum {
	/* This many unusable records before any usable one: it is some other kind of file. */
	FOREIGN_AFTER = 1000
};

static enum sv_step fail_as_foreign(struct sv_schedsim_entries *entries, struct sv_error *error)
{
	sv_error_set(error, SV_ERROR_FOREIGN,
		     "JSON, but not a schedsim trace: no record can be used, and the first %s",
		     entries->first_lack);
	return sv_input_fail_at(entries->list.input, entries->first_damage_at, error);
}

static void note_warnings(struct sv_schedsim_entries *entries)
{
	struct sv_json_list *list = &entries->list;
	const char *cut = list->cut_in_item             ? "in the middle of a record"
			  : sv_json_list_unclosed(list) ? "before the closing ']'"
			  : list->input->cut_short      ? "in its compressed data"
							: NULL;

	entries->ended = true;
	if (cut)
		sv_warning_set_offset(sv_warn_of_cut(entries->warnings, cut, entries->usable),
				      list->input, list->offset);
	if (entries->damaged)
		sv_warning_set_offset(
			sv_warn_of_damage(entries->warnings, entries->damaged, entries->first_lack),
			list->input, entries->first_damage_at);
}

enum sv_step sv_schedsim_next(struct sv_schedsim_entries *entries, struct sv_schedsim_entry *entry,
			      struct sv_error *error)
{
	enum sv_step step = SV_STEP_END;

	while (!entries->ended &&
	       (step = sv_json_list_next(&entries->list, error)) == SV_STEP_MORE) {
		const char *lack;
		const enum sv_decoded decoded = sv_schedsim_decode(
			&entries->decoder, &entries->list.scan, entry, &lack, error);

		entry->position = entries->list.offset;
		if (decoded == SV_DECODED) {
			entries->usable++;
			return SV_STEP_MORE;
		}
		if (decoded == SV_DECODE_FAILED)
			return sv_input_fail_at(entries->list.input, entry->position, error);
		if (entries->damaged++ == 0) {
			entries->first_damage_at = entry->position;
			entries->first_lack = lack;
		}
		if (!entries->usable && entries->damaged == FOREIGN_AFTER)
			return fail_as_foreign(entries, error);
	}
	if (step == SV_STEP_FAILED && entries->list.broken)
		return sv_json_refuse(entries->list.input, error);
	if (step != SV_STEP_END || entries->ended)
		return step;
	if (!entries->usable && entries->damaged)
		return fail_as_foreign(entries, error);
	note_warnings(entries);
	return SV_STEP_END;
}

enum sv_step sv_schedsim_scan_and_learn(struct sv_schedsim_entries *entries,
					struct sv_schedsim_entry *entry, struct sv_error *error)
{
	const struct sv_window *window = &entries->list.input->window;
	const struct sv_schedsim_style *style = &entries->decoder.style;
	const int64_t from = sv_window_offset(window, window->at), damaged = entries->damaged;
	const uint8_t phrases = style->phrases.count;
	const bool may_learn = sv_json_list_is_after_item(&entries->list);
	const enum sv_step step = sv_schedsim_next(entries, entry, error);

	if (step == SV_STEP_MORE && may_learn && entries->damaged == damaged &&
	    from >= window->offset)
		sv_schedsim_learn(&entries->decoder, window->bytes + (from - window->offset),
				  &entries->list.scan, entry);
	if (style->phrases.count != phrases)
		sv_input_set_chunk_decoder(entries->list.input, &sv_schedsim_chunk_decoder, style);
	return step;
}

void sv_schedsim_rewind(struct sv_schedsim_entries *entries)
{
	entries->list.state = SV_LIST_START;
	entries->usable = entries->damaged = 0;
	entries->ended = false;
}

void sv_schedsim_entries_free(struct sv_schedsim_entries *entries)
{
	free(entries->list.scan.members.items);
	sv_schedsim_decoder_free(&entries->decoder);
}
