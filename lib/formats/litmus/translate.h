/* Turns records, in time order, into the tracker's events. */
#ifndef SV_LITMUS_TRANSLATE_H
#define SV_LITMUS_TRANSLATE_H

#include "formats/litmus/inversions.h"
#include "formats/litmus/survey.h"

struct sv_litmus_progress;

/* Tasks have the same indices in the survey and the roster. */
struct sv_litmus_translator {
	struct sv_litmus_survey *survey;
	struct sv_tracker *tracker;
	struct sv_litmus_check *check; /* or NULL */
	struct sv_litmus_progress *tasks;
	uint32_t types[SV_LITMUS_TYPES], cpus[SV_LITMUS_CPUS]; /* in the roster, or SV_NONE */
	uint32_t occupants[SV_LITMUS_CPUS];                    /* by roster index */
	int64_t end_ns;

	/* Counts of what does not fit the model of a job. */
	int64_t unplaced;   /* completions whose release is neither recorded nor estimated */
	int64_t misordered; /* releases that follow a higher number's */
	int64_t early;      /* completions before their release */
	int64_t passed;     /* jobs with no completion, though the next job has one */
};

/* Fills an empty roster, and gives the tracker the records that have no time. Errors are not
 * located. Free the translator even on failure. */
bool sv_litmus_translate_begin(struct sv_litmus_translator *translator,
			       struct sv_litmus_survey *survey, struct sv_tracker *tracker,
			       bool checks_inversions, struct sv_error *error);
/* False if one of them is a record that the survey did not see. */
bool sv_litmus_translate(struct sv_litmus_translator *translator,
			 const struct sv_litmus_entry *entries, size_t count);
void sv_litmus_translate_end(struct sv_litmus_translator *translator);
void sv_litmus_translator_free(struct sv_litmus_translator *translator);

#endif
