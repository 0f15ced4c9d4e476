/* What the jobs that were found must be read with. */
#ifndef SV_LINUX_DOUBTS_H
#define SV_LINUX_DOUBTS_H

#include "formats/linux/machine.h"

/* After the careers have ended, as far as there is room. They are not yet located. */
void sv_linux_add_doubts(const struct sv_linux_machine *machine, struct sv_warnings *warnings);

#endif
