#include "formats/chrome/notes.h"

#include "model/time_sort.h"

#include <stdlib.h>
#include <string.h>

enum {
	TYPE_BITS = 16
};

static uint32_t type_of(struct sv_chrome_notes *notes, struct sv_chrome_decoder *decoder,
			const struct sv_chrome_event *event, struct sv_error *error)
{
	uint32_t *known = &notes->type_of_letter[(unsigned char)event->phase];

	if (event->phase && *known)
		return *known - 1;

	const uint32_t type = sv_chrome_intern(decoder, &notes->types, event->fields[SV_CHROME_PH]);

	if (type == SV_TYPE_LIMIT) {
		sv_error_set(error, SV_ERROR_INPUT, "more record types than the limit of %d",
			     SV_TYPE_LIMIT);
		return SV_NONE;
	}
	if (type == SV_NONE || !SV_EXTEND(notes->counts, (size_t)type + 1) ||
	    !SV_EXTEND(notes->roster_types, (size_t)type + 1)) {
		sv_fail_memory(error);
		return SV_NONE;
	}
	*known = type + 1;
	return type;
}

bool sv_chrome_note(struct sv_chrome_notes *notes, struct sv_chrome_decoder *decoder,
		    const struct sv_chrome_event *event, struct sv_error *error)
{
	const uint32_t type = type_of(notes, decoder, event, error);

	if (type == SV_NONE)
		return false;
	notes->counts.items[type]++;
	return !notes->timed ||
	       SV_APPEND(notes->list,
			 (struct sv_chrome_note){ event->time_ns,
						  (uint64_t)event->place << TYPE_BITS | type }) ||
	       sv_fail_memory(error);
}

void sv_chrome_notes_sort(struct sv_chrome_notes *notes, int64_t metadata_ns)
{
	for (size_t i = 0; i < notes->list.count; i++)
		if (notes->list.items[i].time_ns == SV_UNKNOWN)
			notes->list.items[i].time_ns = metadata_ns;
	/* Every place has the same highest bit, so they compare alike with a sign. */
	SV_TIME_SORT(notes->list, sv_compare_places);
}

static bool next_timed(struct sv_chrome_notes *notes, int64_t origin_ns, int64_t up_to_ns,
		       struct sv_record_note *note)
{
	if (notes->told == notes->list.count)
		return false;

	const struct sv_chrome_note *next = &notes->list.items[notes->told];

	*note = (struct sv_record_note){ next->time_ns == SV_UNKNOWN ? 0
								     : next->time_ns - origin_ns,
					 (int64_t)(next->place_and_type >> TYPE_BITS),
					 (uint16_t)next->place_and_type, SV_NONE, SV_NONE };
	notes->told += note->time_ns <= up_to_ns;
	return note->time_ns <= up_to_ns;
}

static bool next_counted(struct sv_chrome_notes *notes, struct sv_record_note *note)
{
	for (; notes->told < notes->counts.count; notes->told++, notes->told_of_type = 0) {
		if (notes->told_of_type++ < notes->counts.items[notes->told]) {
			*note = (struct sv_record_note){ 0, 0, (uint32_t)notes->told, SV_NONE,
							 SV_NONE };
			return true;
		}
	}
	return false;
}

enum sv_step sv_chrome_next_note(struct sv_chrome_notes *notes, int64_t up_to_ns,
				 struct sv_roster *roster, struct sv_record_note *note,
				 struct sv_error *error)
{
	if (!(notes->timed ? next_timed(notes, roster->facts.origin_ns, up_to_ns, note)
			   : next_counted(notes, note)))
		return SV_STEP_END;

	uint32_t *known = &notes->roster_types.items[note->type];

	if (!*known) {
		const char *name = sv_names_text(&notes->types, note->type);

		*known = sv_roster_type(roster, name, strlen(name), error) + 1;
	}
	note->type = *known - 1;
	return *known ? SV_STEP_MORE : SV_STEP_FAILED;
}

void sv_chrome_notes_rewind(struct sv_chrome_notes *notes)
{
	notes->told = 0;
	notes->told_of_type = 0;
	for (size_t i = 0; i < notes->roster_types.count; i++)
		notes->roster_types.items[i] = 0;
}

void sv_chrome_notes_free(struct sv_chrome_notes *notes)
{
	sv_names_free(&notes->types);
	free(notes->counts.items);
	free(notes->list.items);
	free(notes->roster_types.items);
	*notes = (struct sv_chrome_notes){ 0 };
}
