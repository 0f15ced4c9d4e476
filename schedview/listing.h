/* The traces that a command names. */
#ifndef SCHEDVIEW_LISTING_H
#define SCHEDVIEW_LISTING_H

#include "load/reader.h"
#include "schedview/options.h"

struct listed_trace {
	struct sv_strings paths; /* one, or the files of a recording */
	char *name;              /* the path, or a pattern that stands for the paths */
	size_t row_name_at;      /* where the name for its row starts */
	bool in_folder, is_recording;
};

struct listing {
	SV_ARRAY(struct listed_trace) traces;
};

/* The command's files in the order given, then each folder's in the byte order of their names.
 * A recording stands where its first file does. */
bool listing_make(struct listing *listing, const struct command *command, struct sv_error *error);
/* The recording that is all there is, apart from files in folders that are no traces; or NULL. */
const struct listed_trace *listing_sole_recording(const struct listing *listing,
						  const struct sv_options *options);
void listing_free(struct listing *listing);

struct sv_reader *listed_trace_open(const struct listed_trace *trace,
				    const struct sv_options *options, struct sv_error *error);
void listed_trace_free(struct listed_trace *trace);

/* Whether a file that is in no known format is named like the notes, tables and plots that
 * people keep beside their traces. Any other is taken for a trace that went wrong. */
bool is_named_like_no_trace(const char *path);

#endif
