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
/* Reads up to `most` of them, and sets *count whatever the outcome. */
enum sv_step sv_schedsim_read(struct sv_schedsim_entries *entries, struct sv_schedsim_entry *read,
			      size_t most, size_t *count, struct sv_error *error);
/* Once the input has been rewound. */
void sv_schedsim_rewind(struct sv_schedsim_entries *entries);
void sv_schedsim_entries_free(struct sv_schedsim_entries *entries);

#endif
