/* What the figures of a recording must be read with. Each of these adds to the warnings. */
#ifndef SV_LITMUS_WARNINGS_H
#define SV_LITMUS_WARNINGS_H

#include "formats/format.h"
#include "formats/litmus/translate.h"

void sv_litmus_warn_of_damage(struct sv_warnings *warnings,
			      const struct sv_litmus_prescan *prescan);
/* Of files that lie beside those given. Errors are not located. */
bool sv_litmus_warn_of_left_out(struct sv_warnings *warnings, const char *name,
				const struct sv_strings *paths, struct sv_error *error);
void sv_litmus_warn_of_misfits(struct sv_warnings *warnings, const char *name,
			       const struct sv_litmus_misfits *misfits);

#endif
