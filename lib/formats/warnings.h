/* The warnings whose words all formats share. */
#ifndef SV_FORMATS_WARNINGS_H
#define SV_FORMATS_WARNINGS_H

#include "base/warnings.h"
#include "input/input.h"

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
