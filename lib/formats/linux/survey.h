/* What follows a first pass: each thread's period, its jobs, and the doubts about them. */
#ifndef SV_LINUX_SURVEY_H
#define SV_LINUX_SURVEY_H

#include "formats/linux/machine.h"

/* A zeroed survey has not begun. */
struct sv_linux_survey {
	size_t searched, planned; /* threads */
	struct sv_terms *given;   /* by task: what the user gave */
	struct sv_terms *implied; /* the same, once the periods found are in the roster */
	struct sv_linux_gaps all_gaps, own_gaps;
	bool has_jobs;
};

/* Does a share of the work, and returns SV_STEP_END after the last. */
enum sv_step sv_linux_survey_step(struct sv_linux_survey *survey, struct sv_linux_machine *machine,
				  struct sv_error *error);
void sv_linux_survey_free(struct sv_linux_survey *survey);

/* Adds what the jobs must be read with, as far as there is room. They are not yet located. */
void sv_linux_add_doubts(const struct sv_linux_machine *machine, struct sv_faults *faults);

#endif
