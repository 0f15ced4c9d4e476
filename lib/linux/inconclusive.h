/* What the jobs that were found must be read with. */
#ifndef SV_LINUX_INCONCLUSIVE_H
#define SV_LINUX_INCONCLUSIVE_H

#include "base/warnings.h"
#include "linux/kernel.h"

/* Call it after sv_linux_end_jobs() of every thread. */
void sv_linux_warn_of_jobs(const struct sv_linux_kernel *kernel, struct sv_warning_list *warnings);

#endif
