/* Takes the place of instance.c in a build without libtracefs. */
#include "record/instance.h"

static bool refuse(struct sv_error *error)
{
	return sv_fail(
		error, SV_ERROR_SYSTEM,
		"this build cannot record: install libtracefs 1.6 or later (Debian: libtracefs-dev), and configure and build again");
}

const char *sv_find_tracefs(struct sv_error *error)
{
	refuse(error);
	return NULL;
}

bool sv_instance_open(struct sv_instance *instance, const struct sv_strings *events,
		      int64_t buffer_bytes, struct sv_error *error)
{
	(void)instance, (void)events, (void)buffer_bytes;
	return refuse(error);
}

bool sv_instance_set_tracing(const struct sv_instance *instance, bool on, struct sv_error *error)
{
	(void)instance, (void)on;
	return refuse(error);
}

bool sv_instance_close(struct sv_instance *instance, struct sv_error *error)
{
	return !instance->handle || refuse(error);
}
