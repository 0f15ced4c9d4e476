/* Puts what the prescan has found into the registry, and readies the translator for it. */
#ifndef SV_FORMATS_LITMUS_REGISTER_H
#define SV_FORMATS_LITMUS_REGISTER_H

#include "formats/litmus/translate.h"

/* For an empty registry. Free the translator even on failure. */
bool sv_litmus_register(struct sv_litmus_translator *translator, struct sv_litmus_prescan *prescan,
			struct sv_tracker *tracker, bool checks_inversions, struct sv_error *error);
/* For a block that has been prescanned since. SV_STEP_RESTART if it changes a task in a way that
 * translation has relied on. */
enum sv_step sv_litmus_register_growth(struct sv_litmus_translator *translator,
				       const struct sv_litmus_block *block, struct sv_error *error);

#endif
