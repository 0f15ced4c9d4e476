/* The public writers. A memory writer holds the same JSON as a file writer would write, so
 * its metrics come from the same reader. */
#include "formats/schedsim/encode.h"
#include "load/trace.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind {
	NULL_WRITER,
	MEMORY_WRITER,
	FILE_WRITER,
};

struct sv_writer {
	enum kind kind;
	size_t count;
	bool finished;
	struct sv_text line;

	struct sv_text lines; /* JSON Lines */
	SV_ARRAY(struct sv_record) records;

	char *path;
	FILE *file;
	int failure; /* the first errno */
};

static struct sv_writer *allocate(enum kind kind, struct sv_error *error)
{
	struct sv_writer *writer = sv_allocate(sizeof(*writer), error);

	if (writer)
		writer->kind = kind;
	return writer;
}

static void put(struct sv_writer *writer, const char *text)
{
	if (!writer->failure && fputs(text, writer->file) == EOF)
		writer->failure = errno;
}

static bool check_file(const struct sv_writer *writer, struct sv_error *error)
{
	if (!writer->failure)
		return true;
	sv_error_set_system(error, "cannot write", writer->failure);
	sv_error_locate(error, writer->path);
	return false;
}

struct sv_writer *sv_writer_new_null(struct sv_error *error)
{
	return allocate(NULL_WRITER, error);
}

struct sv_writer *sv_writer_new_memory(struct sv_error *error)
{
	return allocate(MEMORY_WRITER, error);
}

struct sv_writer *sv_writer_new_file(const char *path, struct sv_error *error)
{
	struct sv_writer *writer = allocate(FILE_WRITER, error);

	if (!writer)
		return NULL;
	writer->path = strdup(path);
	writer->file = writer->path ? fopen(path, "we") : NULL;
	if (!writer->file) {
		sv_error_set_system(error, "cannot write", errno);
		sv_error_locate(error, path);
		sv_writer_free(writer);
		return NULL;
	}
	/* At once, so that a writer that is killed leaves a trace and not an empty file. */
	put(writer, SV_SCHEDSIM_OPENING);
	if (fflush(writer->file) != 0)
		writer->failure = errno;
	return writer;
}

static bool keep(struct sv_writer *writer, const struct sv_record *record, struct sv_error *error)
{
	struct sv_record copy = { 0 };

	sv_text_add(&writer->line, "\n");
	if (writer->line.failed ||
	    !SV_RESERVE(writer->lines.bytes,
			writer->lines.bytes.count + writer->line.bytes.count + 1) ||
	    !sv_record_copy(&copy, record) || !SV_APPEND(writer->records, copy)) {
		sv_record_release(&copy);
		return sv_fail_memory(error);
	}
	sv_text_add(&writer->lines, sv_text_string(&writer->line));
	return true;
}

static bool check_record(const struct sv_record *record, struct sv_error *error)
{
	struct sv_field field;

	if (record->text.failed)
		return sv_fail_memory(error);
	if (!*sv_record_type(record) || record->time_ns <= -SV_TIME_LIMIT_NS ||
	    record->time_ns >= SV_TIME_LIMIT_NS)
		return sv_fail(error, SV_ERROR_ARGUMENT,
			       "a record needs a type, and a time within 146 years");
	return (!sv_record_field(record, "time", &field) &&
		!sv_record_field(record, "type", &field)) ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "a field may not be named \"time\" or \"type\"");
}

bool sv_writer_emit(struct sv_writer *writer, const struct sv_record *record,
		    struct sv_error *error)
{
	if (writer->finished)
		return sv_fail(error, SV_ERROR_ARGUMENT, "the writer has been finished");
	if (!check_record(record, error))
		return false;
	sv_text_clear(&writer->line);
	if (writer->kind == FILE_WRITER)
		sv_text_add(&writer->line, sv_schedsim_separator(writer->count));
	if (writer->kind != NULL_WRITER)
		sv_schedsim_encode(&writer->line, record);
	if (writer->line.failed)
		return sv_fail_memory(error);
	if (writer->kind == MEMORY_WRITER && !keep(writer, record, error))
		return false;
	if (writer->kind == FILE_WRITER)
		put(writer, sv_text_string(&writer->line));
	writer->count += !writer->failure;
	return check_file(writer, error);
}

bool sv_writer_finish(struct sv_writer *writer, struct sv_error *error)
{
	if (writer->file) {
		put(writer, SV_SCHEDSIM_CLOSING);
		if (fclose(writer->file) != 0 && !writer->failure)
			writer->failure = errno;
	}
	writer->file = NULL;
	writer->finished = true;
	return check_file(writer, error);
}

size_t sv_writer_count(const struct sv_writer *writer)
{
	return writer->count;
}

static bool check_memory_writer(const struct sv_writer *writer, struct sv_error *error)
{
	return writer->kind == MEMORY_WRITER ||
	       sv_fail(error, SV_ERROR_ARGUMENT, "only a memory writer keeps its records");
}

const struct sv_record *sv_writer_record(const struct sv_writer *writer, size_t index,
					 struct sv_error *error)
{
	if (!check_memory_writer(writer, error))
		return NULL;
	if (index < writer->count)
		return &writer->records.items[index];
	sv_error_set(error, SV_ERROR_ARGUMENT, "there is no record %zu: the writer holds %zu",
		     index, writer->count);
	return NULL;
}

static void drop_records(struct sv_writer *writer)
{
	while (writer->records.count)
		sv_record_release(&writer->records.items[--writer->records.count]);
}

bool sv_writer_clear(struct sv_writer *writer, struct sv_error *error)
{
	if (!check_memory_writer(writer, error))
		return false;
	drop_records(writer);
	sv_text_clear(&writer->lines);
	writer->count = 0;
	writer->finished = false;
	return true;
}

struct sv_metrics *sv_metrics_of_writer(const struct sv_writer *writer,
					const struct sv_options *options, struct sv_error *error)
{
	const char *text = writer->count ? sv_text_string(&writer->lines)
					 : SV_SCHEDSIM_OPENING SV_SCHEDSIM_CLOSING;

	if (!check_memory_writer(writer, error))
		return NULL;
	return sv_metrics_of_reader(
		sv_reader_new_memory("memory writer", text, strlen(text), options, error), options,
		error);
}

void sv_writer_free(struct sv_writer *writer)
{
	if (!writer)
		return;
	if (writer->file)
		fclose(writer->file);
	drop_records(writer);
	free(writer->records.items);
	sv_text_free(&writer->lines);
	sv_text_free(&writer->line);
	free(writer->path);
	free(writer);
}
