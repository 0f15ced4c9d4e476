#include "follow/inputs.h"

#include <stdlib.h>
#include <string.h>

static bool folder_changed(struct sv_inputs *inputs)
{
	const struct timespec before = inputs->folder_modified;
	struct stat status;

	if (!inputs->holder->folder || stat(inputs->holder->folder, &status) != 0)
		return false;
	inputs->folder_modified = status.st_mtim;
	return before.tv_sec != status.st_mtim.tv_sec || before.tv_nsec != status.st_mtim.tv_nsec;
}

static enum sv_input_change look_at(struct sv_inputs *inputs, size_t index, int64_t now_ms,
				    struct sv_error *error)
{
	const enum sv_input_change change =
		sv_tail_look(&inputs->tails.items[index], now_ms, error);

	if (change == SV_CHANGE_FAILED)
		sv_error_locate(error, sv_reader_input(inputs->holder, index)->name);
	return change;
}

bool sv_inputs_open(struct sv_inputs *inputs, struct sv_reader *reader, struct sv_error *error)
{
	*inputs = (struct sv_inputs){ .holder = reader };
	sv_watch_open(&inputs->watch);
	if (reader->whole)
		return sv_fail(
			error, SV_ERROR_ARGUMENT,
			"--follow does not go with a %s trace; stop the recording, and open it then",
			reader->format->name);
	if (!SV_EXTEND(inputs->tails, sv_reader_input_count(reader)))
		return sv_fail_memory(error);
	if (reader->folder)
		sv_watch_path(&inputs->watch, reader->folder);
	folder_changed(inputs);
	for (size_t i = 0; i < inputs->tails.count; i++) {
		struct sv_tail *tail = &inputs->tails.items[i];

		sv_tail_start(tail, &sv_reader_input(reader, i)->source,
			      reader->paths.list.items[i]);
		if (tail->is_pipe)
			sv_watch_pipe(&inputs->watch, tail->source->fd);
		else
			sv_watch_path(&inputs->watch, tail->path ? tail->path : "/dev/stdin");
		if (look_at(inputs, i, 0, error) == SV_CHANGE_FAILED)
			return false;
	}
	return true;
}

/* A set's files go by name, with the empty ones last. One may have begun since they were sorted. */
static bool is_misordered(const struct sv_inputs *inputs)
{
	const struct sv_tail *tails = inputs->tails.items;

	for (size_t i = 1; i < inputs->tails.count; i++)
		if (tails[i].size && tails[i].path && tails[i - 1].path &&
		    (!tails[i - 1].size || strverscmp(tails[i - 1].path, tails[i].path) > 0))
			return true;
	return false;
}

enum sv_input_change sv_inputs_look(struct sv_inputs *inputs, int64_t now_ms,
				    struct sv_error *error)
{
	sv_watch_clear(&inputs->watch);

	enum sv_input_change most = SV_CHANGE_NONE;
	bool regrouped = folder_changed(inputs), all_files = true;

	for (size_t i = 0; i < inputs->tails.count && most != SV_CHANGE_FAILED; i++) {
		const struct sv_tail *tail = &inputs->tails.items[i];
		const bool was_empty = tail->size == 0;
		const enum sv_input_change change = look_at(inputs, i, now_ms, error);

		most = change > most ? change : most;
		regrouped |= was_empty && tail->size && inputs->tails.count > 1;
		all_files &= !tail->is_pipe;
		if (sv_tail_has_ended(tail))
			sv_watch_drop_pipe(&inputs->watch, tail->source->fd);
	}
	return most < SV_CHANGE_REGROUPED && all_files && (regrouped || is_misordered(inputs))
		       ? SV_CHANGE_REGROUPED
		       : most;
}

enum sv_step sv_inputs_reopen(struct sv_inputs *inputs, const struct sv_options *options,
			      struct sv_error *error)
{
	const bool is_stdin = inputs->tails.count == 1 && !inputs->tails.items[0].path;
	struct sv_error not_yet;

	sv_watch_clear(&inputs->watch);

	struct sv_reader *fresh =
		is_stdin ? inputs->holder : sv_reader_reopen(inputs->holder, options, &not_yet);

	if (!fresh)
		return SV_STEP_WAIT;
	if (is_stdin)
		inputs->holder = NULL;
	sv_inputs_close(inputs);
	return sv_inputs_open(inputs, fresh, error) ? SV_STEP_END : SV_STEP_FAILED;
}

void sv_inputs_close(struct sv_inputs *inputs)
{
	sv_watch_close(&inputs->watch);
	sv_reader_free(inputs->holder);
	free(inputs->tails.items);
}

struct sv_reader *sv_inputs_new_reader(const struct sv_inputs *inputs,
				       const struct sv_options *options, struct sv_error *error)
{
	struct sv_reader *reader = sv_reader_new_like(inputs->holder, options, error);

	for (size_t i = 0; reader && i < inputs->tails.count; i++) {
		if (!sv_tail_lend(&inputs->tails.items[i], &sv_reader_input(reader, i)->source,
				  error)) {
			sv_reader_free(reader);
			return NULL;
		}
	}
	return reader;
}

void sv_inputs_extend_reader(const struct sv_inputs *inputs, struct sv_reader *reader)
{
	for (size_t i = 0; i < inputs->tails.count; i++)
		sv_reader_input(reader, i)->source.size = inputs->tails.items[i].size;
}

int64_t sv_inputs_bytes(const struct sv_inputs *inputs)
{
	int64_t bytes = 0;

	for (size_t i = 0; i < inputs->tails.count; i++)
		bytes += inputs->tails.items[i].size;
	return bytes;
}

bool sv_inputs_have_ended(const struct sv_inputs *inputs)
{
	for (size_t i = 0; i < inputs->tails.count; i++)
		if (!sv_tail_has_ended(&inputs->tails.items[i]))
			return false;
	return true;
}

bool sv_inputs_need_polling(const struct sv_inputs *inputs)
{
	for (size_t i = 0; i < inputs->tails.count; i++)
		if (inputs->tails.items[i].needs_polling)
			return true;
	return inputs->watch.needs_polling;
}
