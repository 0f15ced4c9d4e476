/* The warnings about a LITMUS^RT recording. */
#ifndef SV_LITMUS_WARNINGS_H
#define SV_LITMUS_WARNINGS_H

#include "formats/format.h"
#include "formats/litmus/translate.h"

/* Replaces the warnings by those that hold now. `left_out` has the files of the recording that
 * were not given. */
void sv_litmus_list_warnings(struct sv_warning_list *warnings, const struct sv_strings *left_out,
			     const struct sv_litmus_prescan *prescan,
			     const struct sv_litmus_anomalies *anomalies);

#endif
