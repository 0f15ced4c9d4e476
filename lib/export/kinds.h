/* What a trace can be written as. A new kind is a folder beside this file and a row in kinds.c. */
#ifndef SV_EXPORT_KINDS_H
#define SV_EXPORT_KINDS_H

#include "export/request.h"

#include <stdio.h>

struct sv_export_kind {
	const char *name;
	enum sv_keep needs;
	bool takes_selection; /* false if a part would read back with other figures */
	bool draws;           /* it takes a window, an appearance and a second run */
	bool (*write)(const struct sv_export_request *request, FILE *out, struct sv_error *error);
	/* Whether a run of spans is a schedule written this way. NULL if none reads back so. */
	bool (*holds_schedule)(const struct sv_run *run);
	/* Whether a file that starts and ends so was written this way, by this version or an
	 * earlier one. NULL if the file is no trace. */
	bool (*wrote)(const char *head, const char *tail);
};

/* NULL past the last, and for a name that is none. */
const struct sv_export_kind *sv_export_kind_at(size_t index);
const struct sv_export_kind *sv_export_kind_named(const char *name, size_t length);

#endif
