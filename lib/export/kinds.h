/* What a trace can be written as. A new kind is a folder beside this file and a row in kinds.c. */
#ifndef SV_EXPORT_KINDS_H
#define SV_EXPORT_KINDS_H

#include "export/request.h"

#include <stdio.h>

struct sv_export_kind {
	const char *name;
	const char *about; /* a few words, for the help */
	enum sv_keep needs;
	unsigned
		selects; /* of enum sv_selects; none if a part would read back with other figures */
	bool draws;      /* it takes a window, an appearance and a second run */
	bool takes_runs; /* those of a batch, in place of a trace */
	bool (*write)(const struct sv_export_request *request, FILE *out, struct sv_error *error);
	/* Whether a run of spans is a schedule written this way. NULL if none reads back so. */
	bool (*holds_schedule)(const struct sv_run *run);
	/* Whether a file that starts and ends so was written this way, by this version or an
	 * earlier one. NULL if the file is no trace. */
	bool (*wrote)(const char *head, const char *tail);
	/* The same for a file that is no trace and no text. It may be NULL. */
	bool (*wrote_report)(const char *head, size_t length);
};

/* NULL past the last, and for a name that is none. */
const struct sv_export_kind *sv_export_kind_at(size_t index);
const struct sv_export_kind *sv_export_kind_named(const char *name, size_t length);
/* The same, but it fails with the list of names. */
const struct sv_export_kind *sv_export_kind_asked(const char *name, size_t length,
						  struct sv_error *error);
/* With `gap` between them, and `last_gap` before the last. */
void sv_add_export_names(struct sv_text *text, const char *gap, const char *last_gap);

#endif
