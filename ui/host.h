/* What the viewer needs from whoever runs it: a terminal session, --print or a test. */
#ifndef SV_UI_HOST_H
#define SV_UI_HOST_H

#include <stdbool.h>
#include <stdint.h>

enum {
	/* Long work is done for this long at a time, between keys. */
	SV_STEP_MS = 4
};

struct sv_host {
	int64_t (*now_ms)(void);
	/* Called now and then by work that cannot be done in steps. Shows the status line's
	 * message, and returns whether the user wants the work stopped. It may be NULL. */
	bool (*wants_stop)(struct sv_host *host);
};

#endif
