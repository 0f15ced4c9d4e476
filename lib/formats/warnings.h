/* The counts of what is damaged or lost, and the warnings whose words all formats share. */
#ifndef SV_FORMATS_WARNINGS_H
#define SV_FORMATS_WARNINGS_H

#include "base/warnings.h"
#include "input/input.h"

/* The records that had to be skipped. A zeroed one is of nothing. */
struct sv_damage {
	int64_t count, first_offset;
	const char *first_cause; /* words that follow "the first" */
};

static inline void sv_note_damage(struct sv_damage *damage, int64_t offset, const char *cause)
{
	if (!damage->count++)
		*damage = (struct sv_damage){ 1, offset, cause };
}

/* Adds a loss of events. A count below 1 stands for an unknown number, which leaves the total
 * SV_UNKNOWN until another loss is counted. */
static inline void sv_count_lost(int64_t *total, int64_t count)
{
	const int64_t counted = sv_max(*total, 0);

	if (count > 0)
		*total = counted + sv_min(count, INT64_MAX - counted);
	else if (!counted)
		*total = SV_UNKNOWN;
}

/* These add an SV_WARN_PARTIAL, and return it as sv_warn() does. */

/* `where` follows "cut short". */
struct sv_warning *sv_warn_of_cut(struct sv_warning_list *warnings, const char *where,
				  int64_t whole_records);
/* `first_cause` follows "the first". */
struct sv_warning *sv_warn_of_damage(struct sv_warning_list *warnings, int64_t skipped_records,
				     const char *first_cause);

/* Puts a warning about text at an offset, and on the line that sv_input_line_at() finds. */
void sv_warning_set_offset(struct sv_warning *warning, struct sv_input *input, int64_t offset);

#endif
