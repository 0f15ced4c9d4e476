/* Holds what the tracker is to be told of each record, until the origin and the order are known. */
#ifndef SV_CHROME_NOTES_H
#define SV_CHROME_NOTES_H

#include "formats/chrome/decode.h"
#include "input/input.h"
#include "model/roster.h"
#include "model/sink.h"

struct sv_chrome_note {
	int64_t time_ns;
	uint64_t place_and_type; /* the type is in the low 16 bits */
};

/* Zero it, and set `timed` if anything looks at more than how many records each type has. */
struct sv_chrome_notes {
	bool timed;
	struct sv_names types;
	uint32_t type_of_letter[128]; /* plus one */
	SV_ARRAY(int64_t) counts;     /* by type */
	SV_ARRAY(struct sv_chrome_note) list;

	SV_ARRAY(uint32_t) roster_types; /* plus one */
	size_t told;                     /* notes, or types */
	int64_t told_of_type;
};

bool sv_chrome_note(struct sv_chrome_notes *notes, struct sv_chrome_decoder *decoder,
		    const struct sv_chrome_event *event, struct sv_error *error);
/* Metadata has no time. It is sorted at the one given, or first for SV_UNKNOWN, and told at the
 * origin. */
void sv_chrome_notes_sort(struct sv_chrome_notes *notes, int64_t metadata_ns);
/* Gives the next note up to a time from the roster's origin: SV_STEP_MORE, _END or _FAILED. */
enum sv_step sv_chrome_next_note(struct sv_chrome_notes *notes, int64_t up_to_ns,
				 struct sv_roster *roster, struct sv_record_note *note,
				 struct sv_error *error);
/* From the first note again, for a roster that has been emptied. */
void sv_chrome_notes_rewind(struct sv_chrome_notes *notes);
void sv_chrome_notes_free(struct sv_chrome_notes *notes);

#endif
