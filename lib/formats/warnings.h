/* The warnings that a reader's answer must be read with, and the words that all formats share. */
#ifndef SV_FORMATS_WARNINGS_H
#define SV_FORMATS_WARNINGS_H

#include "base/warnings.h"

enum {
	SV_MOST_WARNINGS = 8
};

/* Each has its file, and a code that is only for warnings. A zeroed list is empty. */
struct sv_warnings {
	size_t count;
	struct sv_error list[SV_MOST_WARNINGS];
};

/* A full list keeps the earlier ones. */
void sv_warnings_add(struct sv_warnings *warnings, const struct sv_error *warning);

/* These set an SV_ERROR_PARTIAL, which is not yet located. */

/* `where` follows "cut short". */
void sv_warning_set_cut(struct sv_error *warning, const char *where, int64_t whole_records);
/* `first_cause` follows "the first". */
void sv_warning_set_damage(struct sv_error *warning, int64_t skipped_records,
			   const char *first_cause);

/* These add an SV_WARN_PARTIAL, and return it as sv_warn() does. */

/* `where` follows "cut short". */
struct sv_warning *sv_warn_of_cut(struct sv_warning_list *warnings, const char *where,
				  int64_t whole_records);
/* `first_cause` follows "the first". */
struct sv_warning *sv_warn_of_damage(struct sv_warning_list *warnings, int64_t skipped_records,
				     const char *first_cause);

#endif
