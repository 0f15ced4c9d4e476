/* What the jobs that were found must be read with. */
#ifndef SV_LINUX_INCONCLUSIVE_H
#define SV_LINUX_INCONCLUSIVE_H

#include "linux/kernel.h"

typedef void sv_linux_warner(void *context, const struct sv_error *warning);

/* After the histories have ended, as far as there is room. They are not yet located. */
void sv_linux_warn_of_jobs(const struct sv_linux_kernel *kernel, sv_linux_warner *warn,
			   void *context);

#endif
