/* Which files make one recording. Their content says whether they can, and their names which
 * belong together: those of one folder that differ only in their processor's number. */
#ifndef SV_LITMUS_GROUPING_H
#define SV_LITMUS_GROUPING_H

#include "formats/format.h"

/* See `group` in struct sv_format. */
bool sv_litmus_group(const struct sv_strings *paths, bool vouched, uint32_t *sets,
		     struct sv_error *error);
/* Adds the files that lie beside these, belong with them and are not empty. */
bool sv_litmus_find_left_out(const struct sv_strings *paths, struct sv_strings *left_out,
			     struct sv_error *error);

#endif
