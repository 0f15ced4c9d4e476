/* The warnings that a reader's answer must be read with, and the words that all formats share. */
#ifndef SV_FORMATS_FAULTS_H
#define SV_FORMATS_FAULTS_H

#include "base/error.h"

enum {
	SV_MOST_FAULTS = 8
};

/* Each has its file, and a code that is only for warnings. A zeroed list is empty. */
struct sv_faults {
	size_t count;
	struct sv_error list[SV_MOST_FAULTS];
};

/* A full list keeps the earlier ones. */
void sv_faults_add(struct sv_faults *faults, const struct sv_error *fault);

/* These set an SV_ERROR_PARTIAL, which is not yet located. */

/* `where` follows "cut short". */
void sv_fault_set_cut(struct sv_error *fault, const char *where, int64_t whole_records);
/* `first_cause` follows "the first". */
void sv_fault_set_damage(struct sv_error *fault, int64_t skipped_records, const char *first_cause);

#endif
