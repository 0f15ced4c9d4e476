/* Turns the lines of a BTF file into entries. */
#ifndef SV_BTF_DECODE_H
#define SV_BTF_DECODE_H

#include "formats/btf/entry.h"
#include "formats/btf/line.h"
#include "formats/format.h"

enum {
	SV_BTF_NAME_LIMIT = 1000000,
	SV_BTF_LONGEST_TYPE = 127, /* with its event */
};

/* Zero it, and set the first two members. */
struct sv_btf_decoder {
	struct sv_input *input;
	const struct sv_read_settings *settings;

	struct sv_names types;            /* such as "T.activate" */
	SV_ARRAY(enum sv_btf_kind) kinds; /* by type */
	struct sv_names names;
	struct sv_tick tick; /* with no digits until it is known */
	bool is_freertos, overflowed, truncated;

	struct sv_btf_line line; /* the latest, until the next call */
	struct sv_window back_window;
	int64_t usable, damaged;
	int64_t first_damaged, cut_at; /* offsets; the second is 0 unless the last line is cut */
};

/* A file with no records fails. */
enum sv_step sv_btf_next(struct sv_btf_decoder *decoder, struct sv_btf_entry *entry,
			 struct sv_error *error);
/* Starts a record, at its recorded time, from the entry that was just given. */
bool sv_btf_describe(const struct sv_btf_decoder *decoder, struct sv_record *record,
		     struct sv_error *error);
/* The same for an earlier position. */
bool sv_btf_read_back(struct sv_btf_decoder *decoder, int64_t position, struct sv_record *record,
		      struct sv_error *error);
/* Once it has ended. This reads the input again, to count lines. */
void sv_btf_add_warnings(const struct sv_btf_decoder *decoder);
/* Leaves it ready for the start of the input. */
void sv_btf_decoder_clear(struct sv_btf_decoder *decoder);

#endif
