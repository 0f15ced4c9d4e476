/* A schedule of any format, told in schedsim's records. */
#ifndef SV_EXPORT_SCHEDSIM_RETELL_H
#define SV_EXPORT_SCHEDSIM_RETELL_H

#include "analysis/run.h"

typedef bool sv_record_taker(void *context, const struct sv_record *record, struct sv_error *error);

/* Gives the records in time order. A schedule that they would misrepresent is refused before the
 * first of them. */
bool sv_retell_as_schedsim(const struct sv_run *run, sv_record_taker *take, void *context,
			   struct sv_error *error);

#endif
