/* Puts what the survey has found into the roster, and readies the translator for it.
 * Errors are not located. */
#ifndef SV_LITMUS_ENROL_H
#define SV_LITMUS_ENROL_H

#include "formats/litmus/translate.h"

/* For an empty roster. Free the translator even on failure. */
bool sv_litmus_enrol(struct sv_litmus_translator *translator, struct sv_litmus_survey *survey,
		     struct sv_tracker *tracker, bool checks_inversions, struct sv_error *error);
/* For a block that has been surveyed since. SV_STEP_RESTART if it changes a task in a way that
 * translation has relied on. */
enum sv_step sv_litmus_enrol_growth(struct sv_litmus_translator *translator,
				    const struct sv_litmus_block *block, struct sv_error *error);

#endif
