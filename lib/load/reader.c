#include "load/reader.h"

#include <stdlib.h>
#include <string.h>

static struct sv_reader *allocate(const struct sv_options *options, struct sv_error *error)
{
	struct sv_reader *reader = sv_allocate(sizeof(*reader), error);

	if (reader) {
		reader->format = sv_options_or_defaults(options)->format;
		reader->settings = sv_options_or_defaults(options)->reading;
	}
	return reader;
}

struct sv_reader *sv_reader_new(const char *path, const struct sv_options *options,
				struct sv_error *error)
{
	struct sv_reader *reader = allocate(options, error);

	if (reader && sv_input_open(&reader->input, path, error))
		return reader;
	sv_error_locate(error, path);
	sv_reader_free(reader);
	return NULL;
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

static bool check_settings(const struct sv_reader *reader, struct sv_error *error)
{
	static const char *const options[] = { "--time-unit", "--chain", "--pair",
					       "--trace-events or --no-header" };
	const unsigned unused = reader->settings.given & ~reader->format->takes;

	if (!unused)
		return true;
	sv_error_set(error, SV_ERROR_ARGUMENT, "a %s trace takes no %s", reader->format->name,
		     options[__builtin_ctz(unused)]);
	sv_error_locate(error, reader->input.name);
	return false;
}

enum sv_step sv_reader_start(struct sv_reader *reader, struct sv_error *error)
{
	const enum sv_step step = sv_format_detect(&reader->input, &reader->format, error);

	if (step != SV_STEP_END)
		return step;
	if (!check_settings(reader, error))
		return SV_STEP_FAILED;
	reader->state = reader->format->open(&reader->input, &reader->settings, error);
	return reader->state ? SV_STEP_END : SV_STEP_FAILED;
}

void sv_reader_rewind(struct sv_reader *reader)
{
	if (reader->state)
		reader->format->close(reader->state);
	reader->state = NULL;
	sv_input_rewind(&reader->input);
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

const struct sv_record *sv_reader_next(struct sv_reader *reader, struct sv_error *error)
{
	if (reader->failure.code == SV_OK) {
		const enum sv_step step =
			reader->format->next_record(reader->state, &reader->record, error);

		if (step == SV_STEP_MORE)
			return &reader->record;
		if (step == SV_STEP_FAILED)
			reader->failure = *error;
	}
	*error = reader->failure;
	return NULL;
}

bool sv_reader_complete(const struct sv_reader *reader, struct sv_error *warning)
{
	const struct sv_faults *faults = reader->format->faults(reader->state);

	*warning = reader->failure;
	for (size_t i = faults->count; i-- > 0;)
		if (faults->list[i].code == SV_ERROR_PARTIAL)
			*warning = faults->list[i];
	return warning->code == SV_OK;
}

void sv_reader_free(struct sv_reader *reader)
{
	if (!reader)
		return;
	if (reader->state)
		reader->format->close(reader->state);
	sv_record_release(&reader->record);
	sv_input_close(&reader->input);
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
