#include "export/overwrite.h"

#include "base/output_file.h"
#include "export/identify.h"

#define ANOTHER_NAME "name another file for the output"

static bool refuse(const char *path, const char *what, const char *remedy, struct sv_error *error)
{
	sv_error_set(error, SV_ERROR_ARGUMENT, "this %s, so it will not be written over: %s", what,
		     remedy);
	sv_error_locate(error, path);
	return false;
}

bool sv_may_overwrite(const char *path, enum sv_overwriter writer, struct sv_error *error)
{
	const char *const remedy =
		writer == SV_WRITING_REPORT ? ANOTHER_NAME : ANOTHER_NAME ", or give --force";
	enum sv_file_kind kind = SV_FILE_OTHER;

	if (!sv_is_written_directly(path) && !sv_identify_file(path, &kind, error))
		return false;
	switch (kind) {
	case SV_FILE_OTHER:
	case SV_FILE_REPORT:
	case SV_FILE_MENTION:
		break;
	case SV_FILE_COMPANION:
		return refuse(path, "is a scenario, a platform or a list of declarations",
			      ANOTHER_NAME, error);
	case SV_FILE_EXPORT:
		return writer != SV_WRITING_REPORT || refuse(path, "is a trace", remedy, error);
	case SV_FILE_TRACE:
		return writer == SV_WRITING_FORCED_EXPORT ||
		       refuse(path, "is a trace", remedy, error);
	case SV_FILE_BINARY:
	case SV_FILE_ARCHIVE:
		return writer == SV_WRITING_FORCED_EXPORT ||
		       refuse(path, "is not text, and may hold a trace", remedy, error);
	}
	return true;
}

bool sv_spares_file(const char *path, const char *input, struct sv_error *error)
{
	return !input || !sv_same_file(path, input) ||
	       refuse(path, "is an input", ANOTHER_NAME, error);
}

bool sv_spares_trace(const char *path, const struct sv_strings *inputs, struct sv_error *error)
{
	struct sv_text companion = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < inputs->list.count; i++) {
		sv_text_clear(&companion);
		sv_format_find_companion(inputs->list.items[i], &companion);
		ok = (!companion.failed || sv_fail_memory(error)) &&
		     sv_spares_file(path, inputs->list.items[i], error) &&
		     sv_spares_file(path, companion.bytes.count ? sv_text_string(&companion) : NULL,
				    error);
	}
	sv_text_free(&companion);
	return ok;
}

bool sv_spares_options(const char *path, const struct sv_options *options, struct sv_error *error)
{
	return sv_spares_file(path, options->timing.scenario.path, error) &&
	       sv_spares_file(path, options->platform.path, error) &&
	       sv_spares_file(path, options->reading.trace_events, error);
}
