/* The files of a batch. */
#ifndef SCHEDVIEW_LISTING_H
#define SCHEDVIEW_LISTING_H

#include "schedview/options.h"

struct listed_file {
	char *path;
	size_t name_at; /* where the name for its row starts in the path */
	bool in_folder;
};

struct listing {
	SV_ARRAY(struct listed_file) files;
};

bool is_folder(const char *path);
/* The command's files in the order given, then each folder's in the byte order of their names. */
bool listing_make(struct listing *listing, const struct command *command, struct sv_error *error);
/* Whether a file that is in no known format is named like the notes, tables and plots that
 * people keep beside their traces. Any other is taken for a trace that went wrong. */
bool is_named_like_no_trace(const char *path);
void listing_free(struct listing *listing);

#endif
