/* Takes what a recorder found out from the system, which no event tells. A fact is a line: a word,
 * and then KEY=VALUE fields. docs/formats/recordings.md lists them. Words and keys that are not
 * known are passed over. */
#ifndef SV_LINUX_FACTS_H
#define SV_LINUX_FACTS_H

#include "linux/kernel.h"

/* The fact holds from the tracker's time. */
bool sv_linux_take_fact(struct sv_linux_kernel *kernel, struct sv_substring fact,
			struct sv_error *error);

#endif
