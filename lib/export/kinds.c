#include "export/kinds.h"

#include "export/chrome/export.h"
#include "export/schedsim/export.h"
#include "export/sqlite/export.h"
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
	{ "chrome", "Trace Event JSON", SV_KEEP_RECORDS, SV_SELECTS_ALL, .write = write_chrome,
	  .holds_schedule = sv_chrome_holds_schedule, .wrote = sv_is_chrome_export },
	{ "schedsim", "its JSON", SV_KEEP_RECORDS, .write = write_schedsim,
	  .wrote = sv_is_schedsim_export },
	{ "svg", "the timeline", SV_KEEP_SCHEDULE, SV_SELECTS_ALL, .draws = true,
	  .write = sv_write_svg },
	{ "sqlite", "the tables of --query", SV_KEEP_RECORDS, SV_SELECTS_ALL, .takes_runs = true,
	  .write = sv_write_sqlite, .wrote_report = sv_is_sqlite_export },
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

const struct sv_export_kind *sv_export_kind_asked(const char *name, size_t length,
						  struct sv_error *error)
{
	const struct sv_export_kind *kind = sv_export_kind_named(name, length);
	struct sv_text names = { 0 };

	if (kind)
		return kind;
	sv_add_export_names(&names, ", ", " or ");
	sv_error_set(error, SV_ERROR_ARGUMENT, "'%.*s' is not accepted: give %s", (int)length, name,
		     sv_text_string(&names));
	sv_text_free(&names);
	return NULL;
}

void sv_add_export_names(struct sv_text *text, const char *gap, const char *last_gap)
{
	for (size_t i = 0; i < SV_COUNT(kinds); i++) {
		sv_text_add(text, sv_list_gap(i, i + 1 == SV_COUNT(kinds), gap, last_gap));
		sv_text_add(text, kinds[i].name);
	}
}
