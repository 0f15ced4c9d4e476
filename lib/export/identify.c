#include "export/identify.h"

#include "base/unicode.h"
#include "export/kinds.h"
#include "formats/refusals.h"
#include "input/keywords.h"
#include "load/file_sets.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	HEAD_SIZE = 64 << 10,
	REPORT_START_SIZE = 4096,
	TAIL_SIZE = 256,
};

/* How the reports that list events' names begin, as globs. Files outlive the version that wrote
 * them, so a pattern stays here when its report changes. */
static const char *const report_starts[] = {
	"{\n  \"format\": \"*\",\n  \"records\": *",
	"{\n  \"a\": {\n    \"format\": \"*",
	"\\[\n  {\"filename\": \"*\", \"metrics\": {\n*",
	"\\[\n  {\"index\": *, \"time\": *, \"type\": *, \"cpu\": *, \"task\": *, \"fields\": {*",
	"\\[\n  {\"run\": \"*",
	"run,index,time*",
	"index,time,type,cpu,task,fields*",
	"Times are in *s.\n*index  *time  type  *cpu  *task  fields\n*",
	"<?xml *?>\n<svg xmlns=*>\n<title>* of *</title>\n<defs>\n*",
};

static bool is_report(const char *head, size_t length)
{
	const struct sv_export_kind *kind;
	char start[REPORT_START_SIZE];

	for (size_t i = 0; (kind = sv_export_kind_at(i)); i++)
		if (kind->wrote_report && kind->wrote_report(head, length))
			return true;
	snprintf(start, sizeof(start), "%.*s", (int)sv_min(sizeof(start) - 1, (int64_t)length),
		 head);
	for (size_t i = 0; i < SV_COUNT(report_starts); i++)
		if (fnmatch(report_starts[i], start, 0) == 0)
			return true;
	return false;
}

/* We compress nothing, so a compressed export is a file that somebody chose to keep. */
static bool is_export(struct sv_input *input, const char *head)
{
	const struct sv_export_kind *kind;
	char tail[TAIL_SIZE + 1] = "";
	struct sv_error ignored;

	if (input->codec ||
	    sv_source_read(&input->source, sv_max(0, input->source.size - TAIL_SIZE), tail,
			   TAIL_SIZE, &ignored) < 0)
		return false;
	for (size_t i = 0; (kind = sv_export_kind_at(i)); i++)
		if (kind->wrote && kind->wrote(head, tail))
			return true;
	return false;
}

/* Damage that stops the reading may hide anything, so it counts as a trace's. */
static bool judge_failure(enum sv_file_kind *kind, const struct sv_error *error)
{
	*kind = SV_FILE_TRACE;
	return error->code != SV_ERROR_SYSTEM && error->code != SV_ERROR_MEMORY;
}

/* Goes by the file's first bytes, which may leave it as SV_FILE_OTHER. Sets `unreadable` if no
 * reader could tell more. */
static bool look_at_head(struct sv_input *input, enum sv_file_kind *kind, bool *unreadable,
			 struct sv_error *error)
{
	const struct sv_window *window = &input->window;
	enum sv_step step = SV_STEP_MORE;

	while (step == SV_STEP_MORE && sv_window_left(window) < HEAD_SIZE)
		step = sv_input_fill(input, error);
	if (step == SV_STEP_FAILED)
		return judge_failure(kind, error);

	const struct sv_refusal *refusal = sv_refusal_for(window);
	char *head = strndup(window->at, sv_window_left(window));

	if (!head)
		return sv_fail_memory(error);
	*unreadable = refusal ||
		      (input->ended && window->at + strspn(window->at, " \t\r\n") == window->end);
	if (input->cut_short)
		*kind = SV_FILE_TRACE;
	else if (refusal && refusal->what != SV_REFUSED_ENCODING)
		*kind = refusal->what == SV_REFUSED_TRACE ? SV_FILE_TRACE : SV_FILE_ARCHIVE;
	else if (is_report(window->at, sv_window_left(window)))
		*kind = SV_FILE_REPORT;
	else if (is_export(input, head))
		*kind = SV_FILE_EXPORT;
	free(head);
	return true;
}

/* Reads on from the head, to the end or to the first keyword of a record. */
static bool look_for_keywords(struct sv_input *input, enum sv_file_kind *kind,
			      struct sv_error *error)
{
	struct sv_window *window = &input->window;
	const bool is_text = sv_is_text(window->at, sv_window_left(window));
	struct sv_keyword_search search = { 0 };
	enum sv_step step = SV_STEP_MORE;

	do {
		sv_search_keywords(&search, window->at, sv_window_left(window));
		window->at = window->end;
	} while (search.found != SV_KEYWORD_RECORD &&
		 (step = sv_input_fill(input, error)) == SV_STEP_MORE);
	if (step == SV_STEP_FAILED)
		return judge_failure(kind, error);
	if (sv_keyword_found(&search) == SV_KEYWORD_RECORD)
		*kind = SV_FILE_TRACE;
	else if (search.found == SV_KEYWORD_NAME)
		*kind = is_text ? SV_FILE_MENTION : SV_FILE_ARCHIVE;
	else if (!is_text)
		*kind = SV_FILE_BINARY;
	return true;
}

/* A trace may have none of the keywords. A list with no record is no trace here: an empty table in
 * JSON looks the same, and there is nothing to lose. */
static bool try_reading(const char *path, enum sv_file_kind *kind, struct sv_error *error)
{
	struct sv_reader *reader = sv_reader_open(path, NULL, error);
	const bool has_record = reader && sv_reader_next(reader, error);

	if (reader && !has_record)
		sv_reader_complete(reader, error);
	sv_reader_free(reader);
	if (has_record)
		*kind = SV_FILE_TRACE;
	else if (error->code == SV_ERROR_COMPANION)
		*kind = SV_FILE_COMPANION;
	else if (error->code != SV_OK && error->code != SV_ERROR_FOREIGN)
		return judge_failure(kind, error);
	return true;
}

/* A processor that had nothing to record leaves an empty file, which only its name gives away. */
static bool try_name(const char *path, enum sv_file_kind *kind, struct sv_error *error)
{
	struct sv_strings paths = { 0 };
	uint32_t *set =
		sv_strings_add(&paths, path, error) ? sv_find_file_sets(&paths, NULL, error) : NULL;
	const bool ok = set != NULL;

	if (ok && *set != SV_NONE)
		*kind = SV_FILE_TRACE;
	free(set);
	sv_strings_free(&paths);
	return ok;
}

bool sv_identify_file(const char *path, enum sv_file_kind *kind, struct sv_error *error)
{
	struct sv_input input;
	struct stat status;
	bool unreadable = false;

	*kind = SV_FILE_OTHER;
	if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return true;
	if (status.st_size == 0)
		return try_name(path, kind, error);

	const bool ok = sv_input_open(&input, path, error) &&
			look_at_head(&input, kind, &unreadable, error) &&
			(*kind != SV_FILE_OTHER || look_for_keywords(&input, kind, error));

	sv_input_close(&input);
	if (!ok) {
		sv_error_locate(error, path);
		return false;
	}
	return unreadable ||
	       (*kind != SV_FILE_OTHER && *kind != SV_FILE_MENTION && *kind != SV_FILE_BINARY) ||
	       try_reading(path, kind, error);
}
