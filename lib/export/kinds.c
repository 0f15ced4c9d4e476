#include "export/kinds.h"

#include "export/chrome/export.h"
#include "export/schedsim/export.h"
#include "export/svg/export.h"

#include <string.h>

static bool write_chrome(const struct sv_export_request *request, FILE *out, struct sv_error *error)
{
	return sv_write_chrome(&request->trace->run, out, error);
}

static bool write_schedsim(const struct sv_export_request *request, FILE *out,
			   struct sv_error *error)
{
	return sv_export_schedsim(request->trace, out, error);
}

static const struct sv_export_kind kinds[] = {
	{ "chrome", SV_KEEP_RECORDS, true, false, write_chrome, sv_chrome_holds_schedule,
	  sv_is_chrome_export },
	{ "schedsim", SV_KEEP_RECORDS, false, false, write_schedsim, NULL, sv_is_schedsim_export },
	{ "svg", SV_KEEP_SCHEDULE, true, true, sv_write_svg, NULL, NULL },
};

const struct sv_export_kind *sv_export_kind_at(size_t index)
{
	return index < SV_COUNT(kinds) ? &kinds[index] : NULL;
}

const struct sv_export_kind *sv_export_kind_named(const char *name, size_t length)
{
	for (size_t i = 0; i < SV_COUNT(kinds); i++)
		if (strlen(kinds[i].name) == length && memcmp(kinds[i].name, name, length) == 0)
			return &kinds[i];
	return NULL;
}
