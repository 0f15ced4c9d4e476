#include "formats/litmus/file.h"

enum sv_step sv_litmus_take_block(struct sv_litmus_file *file, struct sv_litmus_block *block,
				  struct sv_error *error)
{
	struct sv_window *window = &file->input->window;

	while (sv_window_left(window) / SV_LITMUS_RECORD_SIZE < SV_LITMUS_BLOCK_RECORDS &&
	       !file->input->ended) {
		const enum sv_step step = sv_input_fill(file->input, error);

		if (step == SV_STEP_FAILED)
			sv_error_locate(error, file->name);
		if (step == SV_STEP_FAILED || step == SV_STEP_WAIT)
			return step;
	}

	const int64_t count = sv_min((int64_t)(sv_window_left(window) / SV_LITMUS_RECORD_SIZE),
				     SV_LITMUS_BLOCK_RECORDS);

	*block = (struct sv_litmus_block){ window->at, (size_t)count,
					   file->first_place + file->taken };
	window->at += count * SV_LITMUS_RECORD_SIZE;
	file->taken += count;
	return count ? SV_STEP_MORE : SV_STEP_END;
}

enum sv_step sv_litmus_retake_block(struct sv_litmus_file *file, struct sv_litmus_block *block,
				    struct sv_error *error)
{
	const int64_t left = file->records - file->taken;

	if (left <= 0)
		return SV_STEP_END;

	const enum sv_step step = sv_litmus_take_block(file, block, error);

	if (step == SV_STEP_MORE)
		block->count = (size_t)sv_min((int64_t)block->count, left);
	return step == SV_STEP_END ? sv_litmus_fail_changed(file->name, error) : step;
}

void sv_litmus_rewind(struct sv_litmus_file *file)
{
	sv_input_rewind(file->input);
	file->taken = 0;
}

enum sv_step sv_litmus_fail_changed(const char *name, struct sv_error *error)
{
	sv_error_set(error, SV_ERROR_INPUT, SV_CHANGED);
	sv_error_locate(error, name);
	return SV_STEP_FAILED;
}

enum sv_step sv_litmus_fail_memory(const char *name, struct sv_error *error)
{
	sv_fail_memory(error);
	sv_error_locate(error, name);
	return SV_STEP_FAILED;
}
