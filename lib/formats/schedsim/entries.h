/* The usable records of a schedsim trace in file order, and what was wrong with the rest. */
#ifndef SV_SCHEDSIM_ENTRIES_H
#define SV_SCHEDSIM_ENTRIES_H

#include "formats/format.h"
#include "formats/schedsim/decode.h"
#include "input/json_list.h"

/* Zero it, and set the list's input, the decoder's tick and the warnings. */
struct sv_schedsim_entries {
	struct sv_json_list list;
	struct sv_schedsim_decoder decoder;

	int64_t usable, damaged;
	int64_t first_damage_at;
	const char *first_lack;
	bool ended;
	struct sv_warning_list *warnings; /* added to at the end */
};

/* The list's scan is then that of the entry. */
enum sv_step sv_schedsim_next(struct sv_schedsim_entries *entries, struct sv_schedsim_entry *entry,
			      struct sv_error *error);
/* The same, and learns from the record how to decode its like without scanning. */
enum sv_step sv_schedsim_scan_and_learn(struct sv_schedsim_entries *entries,
					struct sv_schedsim_entry *entry, struct sv_error *error);
/* Once the input has been rewound. */
void sv_schedsim_rewind(struct sv_schedsim_entries *entries);
void sv_schedsim_entries_free(struct sv_schedsim_entries *entries);

/* The quick way to the next entry, which is in *room or lasts until the next call. */
static inline enum sv_step sv_schedsim_read(struct sv_schedsim_entries *entries,
					    struct sv_schedsim_entry *room,
					    const struct sv_schedsim_entry **entry,
					    struct sv_error *error)
{
	/* Phrases start with the separator, so they hold only just after a record. */
	if (sv_json_list_is_after_item(&entries->list) && !entries->ended &&
	    (*entry = sv_input_decode(entries->list.input, &sv_schedsim_chunk_decoder,
				      &entries->decoder.style, room))) {
		entries->usable++;
		return SV_STEP_MORE;
	}
	*entry = room;
	return sv_schedsim_scan_and_learn(entries, room, error);
}

#endif
