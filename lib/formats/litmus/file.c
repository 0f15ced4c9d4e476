#include "formats/litmus/file.h"

static enum sv_step take(struct sv_litmus_file *file, int64_t wanted, struct sv_litmus_block *block,
			 struct sv_error *error)
{
	struct sv_input *input = file->input;
	struct sv_window *window = &input->window;
	enum sv_step step = SV_STEP_MORE;

	while (step == SV_STEP_MORE && !input->ended &&
	       (int64_t)sv_window_left(window) < wanted * SV_LITMUS_RECORD_SIZE)
		step = sv_input_fill(input, error);
	if (step == SV_STEP_FAILED) {
		sv_error_locate(error, file->name);
		return step;
	}

	const int64_t count =
		sv_min((int64_t)(sv_window_left(window) / SV_LITMUS_RECORD_SIZE), wanted);

	if (step == SV_STEP_WAIT && !(count && input->source.growing))
		return step;
	*block = (struct sv_litmus_block){ window->at, (size_t)count,
					   file->first_position + file->taken };
	window->at += count * SV_LITMUS_RECORD_SIZE;
	file->taken += count;
	return count ? SV_STEP_MORE : SV_STEP_END;
}

enum sv_step sv_litmus_take_block(struct sv_litmus_file *file, struct sv_litmus_block *block,
				  struct sv_error *error)
{
	return take(file, SV_LITMUS_BLOCK_RECORDS, block, error);
}

enum sv_step sv_litmus_retake_block(struct sv_litmus_file *file, struct sv_litmus_block *block,
				    struct sv_error *error)
{
	const int64_t left = file->extent.records - file->taken;

	if (left <= 0)
		return SV_STEP_END;

	const enum sv_step step = take(file, sv_min(left, SV_LITMUS_BLOCK_RECORDS), block, error);

	return step == SV_STEP_END ? sv_litmus_fail_changed(file, error) : step;
}

void sv_litmus_rewind(struct sv_litmus_file *file)
{
	sv_input_rewind(file->input);
	file->taken = 0;
}

bool sv_litmus_go_to_block(struct sv_litmus_file *file, int64_t index, struct sv_error *error)
{
	file->taken = index - index % SV_LITMUS_BLOCK_RECORDS;
	if (sv_input_go_to(file->input, file->taken * SV_LITMUS_RECORD_SIZE, error))
		return true;
	sv_error_locate(error, file->name);
	return false;
}

enum sv_step sv_litmus_fail_changed(const struct sv_litmus_file *file, struct sv_error *error)
{
	sv_error_set(error, SV_ERROR_INPUT, SV_CHANGED);
	sv_error_locate(error, file->name);
	return SV_STEP_FAILED;
}
