/* Whether a selector, such as the argument of --task, names something. */
#ifndef SV_MODEL_SELECTOR_H
#define SV_MODEL_SELECTOR_H

#include <stdint.h>

/* How a selector fits something, from worst to best. */
enum sv_fit {
	SV_FIT_NONE,
	SV_FIT_GLOB,
	SV_FIT_LABEL, /* as reports print it: NAME/ID, or a name with escapes */
	SV_FIT_NAME,
	SV_FIT_ID,
};

enum sv_fit sv_fit_name(const char *selector, const char *name);
enum sv_fit sv_fit_task(const char *selector, const char *name, int64_t id);

#endif
