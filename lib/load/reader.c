#include "load/reader.h"

#include "load/file_sets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct sv_reader *allocate(const struct sv_options *options, struct sv_error *error)
{
	struct sv_reader *reader = sv_allocate(sizeof(*reader), error);

	if (reader) {
		reader->format = sv_options_or_defaults(options)->format;
		reader->settings = sv_options_or_defaults(options)->reading;
		reader->settings.warnings = &reader->warnings;
	}
	return reader;
}

static int compare_paths(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

static bool is_empty_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
}

/* Records of equal time are taken in the order of their files, so that must not be the user's. */
static void order_paths(struct sv_strings *paths)
{
	char **items = paths->list.items;
	size_t filled = 0;

	SV_SORT(paths->list, compare_paths);
	for (size_t i = 0; i < paths->list.count; i++) {
		char *path = items[i];

		if (!is_empty_file(path)) {
			items[i] = items[filled];
			items[filled++] = path;
		}
	}
}

static bool open_input(struct sv_input *input, const char *path, struct sv_error *error)
{
	if (sv_input_open(input, path, error))
		return true;
	sv_error_locate(error, path);
	return false;
}

/* Finds the whole trace that each path is a part of, if that is one and the same. */
static bool find_whole(struct sv_reader *reader, const struct sv_options *options,
		       struct sv_error *error)
{
	struct sv_strings found = { 0 };
	bool ok = true, is_one = true;

	for (size_t i = 0; ok && is_one && i < reader->paths.list.count; i++) {
		ok = sv_find_whole_traces(reader->paths.list.items[i], options, false, &found,
					  error);
		is_one = found.list.count == i + 1 &&
			 strcmp(found.list.items[i], *found.list.items) == 0;
	}
	if (ok && is_one && found.list.count)
		ok = (reader->whole = strdup(*found.list.items)) || sv_fail_memory(error);
	sv_strings_free(&found);
	return ok;
}

static bool open_paths(struct sv_reader *reader, struct sv_error *error)
{
	struct sv_file_set *set = &reader->settings.files;
	const size_t count = reader->paths.list.count;

	set->paths = &reader->paths;
	set->whole = reader->whole;
	if (reader->whole) {
		reader->format = sv_format_of_folders();
		return sv_input_open_memory(&reader->input,
					    count == 1 ? *reader->paths.list.items : reader->whole,
					    "", 0, error);
	}
	if (count == 1)
		return open_input(&reader->input, reader->paths.list.items[0], error);
	if (reader->format && !reader->format->group)
		return sv_fail(error, SV_ERROR_ARGUMENT, "a %s trace is one file, not %zu",
			       reader->format->name, count);
	set->unchecked = !reader->format;
	reader->format = sv_format_of_file_sets();
	order_paths(&reader->paths);
	set->others = sv_allocate((count - 1) * sizeof(*set->others), error);
	if (!set->others || !open_input(&reader->input, reader->paths.list.items[0], error))
		return false;
	for (size_t i = 1; i < count; i++)
		if (!open_input(&set->others[set->other_count++], reader->paths.list.items[i],
				error))
			return false;

	char *name = sv_name_file_set(&reader->paths);

	if (!name)
		return sv_fail_memory(error);
	free(reader->input.name);
	reader->input.name = name;
	return true;
}

static bool find_in_folder(struct sv_reader *reader, const char *folder,
			   const struct sv_options *options, struct sv_error *error)
{
	reader->folder = strdup(folder);
	if ((reader->folder || sv_fail_memory(error)) &&
	    sv_find_set_in_folder(folder, options, &reader->paths, error))
		return true;
	sv_error_locate(error, folder);
	return false;
}

struct sv_reader *sv_reader_new_files(const char *const *paths, size_t count,
				      const struct sv_options *options, struct sv_error *error)
{
	struct sv_reader *reader = allocate(options, error);
	bool ok = reader && (count || sv_fail(error, SV_ERROR_ARGUMENT, "no file was given"));

	if (ok && count == 1 && sv_is_folder(paths[0]))
		ok = find_in_folder(reader, paths[0], options, error);
	else
		for (size_t i = 0; ok && i < count; i++)
			ok = sv_strings_add(&reader->paths, paths[i], error);
	if (ok && find_whole(reader, options, error) && open_paths(reader, error))
		return reader;
	sv_reader_free(reader);
	return NULL;
}

struct sv_reader *sv_reader_new(const char *path, const struct sv_options *options,
				struct sv_error *error)
{
	return sv_reader_new_files(&path, 1, options, error);
}

static struct sv_reader *open_again(const struct sv_reader *reader,
				    const struct sv_options *options, struct sv_error *error)
{
	const struct sv_strings *paths = &reader->paths;
	bool all_files = paths->list.count > 0;
	struct stat status;

	if (reader->folder)
		return sv_reader_new(reader->folder, options, error);
	/* A file that has gone is left for opening to report. */
	for (size_t i = 0; i < paths->list.count; i++)
		all_files &= strcmp(paths->list.items[i], "-") != 0 &&
			     (stat(paths->list.items[i], &status) != 0 || S_ISREG(status.st_mode));
	if (all_files || reader->whole)
		return sv_reader_new_files((const char *const *)paths->list.items,
					   paths->list.count, options, error);
	sv_error_set(error, SV_ERROR_ARGUMENT,
		     "only a file can be read again, not a pipe or standard input");
	return NULL;
}

struct sv_reader *sv_reader_reopen(const struct sv_reader *reader, const struct sv_options *options,
				   struct sv_error *error)
{
	struct sv_reader *again = open_again(reader, options, error);

	if (again)
		again->excused = reader->excused;
	return again;
}

struct sv_reader *sv_reader_new_memory(const char *name, const char *bytes, size_t length,
				       const struct sv_options *options, struct sv_error *error)
{
	struct sv_reader *reader = allocate(options, error);

	if (reader && sv_input_open_memory(&reader->input, name, bytes, length, error))
		return reader;
	sv_reader_free(reader);
	return NULL;
}

struct sv_reader *sv_reader_new_like(const struct sv_reader *model,
				     const struct sv_options *options, struct sv_error *error)
{
	struct sv_reader *reader = sv_reader_new_memory(model->input.name, "", 0, options, error);
	const struct sv_file_set *like = &model->settings.files;

	if (!reader)
		return NULL;

	struct sv_file_set *set = &reader->settings.files;

	reader->format = model->format;
	reader->folder = model->folder ? strdup(model->folder) : NULL;
	*set = (struct sv_file_set){ &reader->paths,
				     calloc(like->other_count + 1, sizeof(*set->others)), 0,
				     like->unchecked, NULL };

	bool ok = (set->others && (reader->folder || !model->folder)) || sv_fail_memory(error);

	for (size_t i = 0; ok && i < model->paths.list.count; i++)
		ok = sv_strings_add(&reader->paths, model->paths.list.items[i], error);
	for (size_t i = 0; ok && i < like->other_count; i++)
		ok = sv_input_open_memory(&set->others[set->other_count++], like->others[i].name,
					  "", 0, error);
	if (ok)
		return reader;
	sv_reader_free(reader);
	return NULL;
}

static bool check_settings(const struct sv_reader *reader, struct sv_error *error)
{
	static const char *const options[] = { "--time-unit", "--chain", "--pair",
					       "--trace-events or --no-header" };
	const unsigned unused = reader->settings.given & ~(reader->format->takes | reader->excused);

	return !unused || sv_fail(error, SV_ERROR_ARGUMENT, "a %s trace takes no %s",
				  reader->format->name, options[__builtin_ctz(unused)]);
}

static enum sv_step start(struct sv_reader *reader, struct sv_error *error)
{
	const struct sv_file_set *set = &reader->settings.files;
	const enum sv_step step =
		set->other_count || set->whole
			? SV_STEP_END
			: sv_format_detect(&reader->input, &reader->format, error);

	if (step != SV_STEP_END)
		return step;
	if (!check_settings(reader, error))
		return SV_STEP_FAILED;
	for (size_t i = 0; i < set->other_count; i++)
		set->others[i].keep_copy = reader->input.keep_copy;
	reader->state = reader->format->open(&reader->input, &reader->settings, error);
	return reader->state ? SV_STEP_END : SV_STEP_FAILED;
}

enum sv_step sv_reader_start(struct sv_reader *reader, struct sv_error *error)
{
	const enum sv_step step = start(reader, error);

	if (step == SV_STEP_FAILED)
		sv_error_locate(error, reader->input.name);
	return step;
}

void sv_reader_rewind(struct sv_reader *reader)
{
	for (size_t i = 0; i < sv_reader_input_count(reader); i++)
		sv_input_rewind(sv_reader_input(reader, i));
	if (reader->state)
		reader->format->rewind(reader->state);
	sv_warnings_free(&reader->warnings);
}

double sv_reader_progress(const struct sv_reader *reader)
{
	return reader->state && reader->format->progress ? reader->format->progress(reader->state)
							 : sv_input_progress(&reader->input);
}

struct sv_reader *sv_reader_open(const char *path, const struct sv_options *options,
				 struct sv_error *error)
{
	struct sv_reader *reader = sv_reader_new(path, options, error);

	if (reader && sv_reader_start(reader, error) == SV_STEP_END)
		return reader;
	sv_reader_free(reader);
	return NULL;
}

static bool is_shown(const struct sv_warning *warning, const struct sv_choice *tasks)
{
	return warning->task == SV_NONE || sv_chosen(tasks, warning->task);
}

static bool repeats(const struct sv_warning *other, const struct sv_warning *warning,
		    const struct sv_choice *tasks)
{
	return warning->task != SV_NONE && other->task != SV_NONE && other->kind == warning->kind &&
	       other->reason == warning->reason && sv_chosen(tasks, other->task);
}

static bool is_first(const struct sv_warning_list *warnings, const struct sv_warning *warning,
		     const struct sv_choice *tasks)
{
	for (const struct sv_warning *other = warning; other > warnings->list.items;)
		if (repeats(--other, warning, tasks))
			return false;
	return true;
}

static void show_warning(const struct sv_reader *reader, const struct sv_warning *warning,
			 const struct sv_choice *tasks, struct sv_error *shown)
{
	const struct sv_warning *end = reader->warnings.list.items + reader->warnings.list.count;
	const enum sv_error_code code = (enum sv_error_code)warning->kind;
	int64_t others = 0;

	for (const struct sv_warning *other = warning + 1; other < end; other++)
		others += repeats(other, warning, tasks);
	if (others)
		sv_error_set(shown, code, "%s (likewise %" PRId64 " other %s)", warning->text,
			     others, sv_plural(others, "thread", "threads"));
	else
		sv_error_set(shown, code, "%s", warning->text);
	shown->line = warning->line;
	shown->offset = warning->offset;
	sv_error_locate(shown, warning->file ? warning->file : reader->input.name);
}

bool sv_reader_next_warning(const struct sv_reader *reader, const struct sv_choice *tasks,
			    size_t *next, struct sv_error *shown)
{
	while (*next < reader->warnings.list.count) {
		const struct sv_warning *warning = &reader->warnings.list.items[(*next)++];

		if (is_shown(warning, tasks) && is_first(&reader->warnings, warning, tasks)) {
			show_warning(reader, warning, tasks, shown);
			return true;
		}
	}
	return false;
}

bool sv_reader_end(struct sv_reader *reader)
{
	for (size_t i = 0; i < sv_reader_input_count(reader); i++)
		sv_input_warn(sv_reader_input(reader, i), &reader->warnings);
	for (size_t i = 0; i < reader->warnings.list.count; i++)
		if (reader->warnings.list.items[i].kind == SV_WARN_PARTIAL)
			return false;
	return true;
}

static bool end_records(struct sv_reader *reader, struct sv_error *error)
{
	struct sv_error warning;

	reader->ended = true;
	sv_reader_end(reader);

	bool ok = !reader->warnings.failed;

	for (size_t next = 0;
	     ok && sv_reader_next_warning(reader, &(struct sv_choice){ 0 }, &next, &warning);)
		ok = SV_APPEND(reader->shown_warnings, warning);
	return ok || sv_fail_memory(error);
}

const struct sv_record *sv_reader_next(struct sv_reader *reader, struct sv_error *error)
{
	if (!reader->ended && reader->failure.code == SV_OK) {
		const enum sv_step step =
			reader->format->next_record(reader->state, &reader->record, error);

		if (step == SV_STEP_MORE)
			return &reader->record;
		if (step == SV_STEP_FAILED ||
		    (step == SV_STEP_END && !end_records(reader, error))) {
			sv_error_locate(error, reader->input.name);
			reader->failure = *error;
		}
	}
	*error = reader->failure;
	return NULL;
}

bool sv_reader_complete(const struct sv_reader *reader, struct sv_error *warning)
{
	*warning = reader->failure;
	for (size_t i = reader->shown_warnings.count; i-- > 0;)
		if (reader->shown_warnings.items[i].code == SV_ERROR_PARTIAL)
			*warning = reader->shown_warnings.items[i];
	return warning->code == SV_OK;
}

const struct sv_error *sv_reader_warning(const struct sv_reader *reader, size_t index)
{
	return index < reader->shown_warnings.count ? &reader->shown_warnings.items[index] : NULL;
}

void sv_reader_free(struct sv_reader *reader)
{
	if (!reader)
		return;
	if (reader->state)
		reader->format->close(reader->state);
	sv_warnings_free(&reader->warnings);
	free(reader->shown_warnings.items);
	sv_record_release(&reader->record);
	sv_input_close(&reader->input);
	for (size_t i = 0; i < reader->settings.files.other_count; i++)
		sv_input_close(&reader->settings.files.others[i]);
	free(reader->settings.files.others);
	sv_strings_free(&reader->paths);
	free(reader->folder);
	free(reader->whole);
	free(reader);
}

static sv_record_handler *handler_for(const struct sv_analyser *analyser, const char *type)
{
	for (const struct sv_type_handler *handler = analyser->handlers; handler && handler->type;
	     handler++)
		if (strcmp(handler->type, type) == 0)
			return handler->handle;
	return analyser->catch_all;
}

bool sv_analyse(struct sv_reader *reader, const struct sv_analyser *analyser, void *context,
		struct sv_error *error)
{
	const struct sv_record *record;

	if (analyser->begin)
		analyser->begin(context);
	while ((record = sv_reader_next(reader, error))) {
		sv_record_handler *handle = handler_for(analyser, sv_record_type(record));

		if (handle && !handle(record, context))
			break;
	}
	if (!record && error->code != SV_OK)
		return false;
	if (analyser->end)
		analyser->end(context);
	return true;
}
