/* Records as schedsim JSON, laid out as the simulator writes it: one record a line. */
#ifndef SV_SCHEDSIM_ENCODE_H
#define SV_SCHEDSIM_ENCODE_H

#include "base/decimal.h"
#include "model/record.h"

#define SV_SCHEDSIM_OPENING "["
#define SV_SCHEDSIM_CLOSING "\n]\n"

/* What stands before a record, given how many came before it. */
static inline const char *sv_schedsim_separator(size_t earlier)
{
	return earlier ? ",\n  " : "\n  ";
}

void sv_schedsim_encode(struct sv_text *text, const struct sv_record *record);
/* For a record that was read with that tick: its times are written as seconds. If it is an arrival
 * with no deadline, and the relative deadline is known, it gets one. */
void sv_schedsim_reencode(struct sv_text *text, const struct sv_record *record, struct sv_tick tick,
			  int64_t relative_deadline_ns);
/* Builds the record that names a processor and its cluster, if known, and changes nothing else. */
void sv_schedsim_name_processor(struct sv_record *record, int64_t time_ns, int64_t cpu,
				int64_t cluster);

#endif
