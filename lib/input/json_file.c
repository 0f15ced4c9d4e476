#include "input/json_file.h"

#include "base/text.h"
#include "base/unicode.h"
#include "input/input.h"

#include <errno.h>
#include <string.h>

enum {
	DOCUMENT_LIMIT = 256 << 20
};

json_t *sv_json_load_text(const char *name, const char *text, size_t length, struct sv_error *error)
{
	/* jansson refuses a byte order mark. */
	const size_t mark = sv_byte_order_mark_in(text, length);
	json_error_t fault;

	errno = 0;

	json_t *document = json_loadb(text + mark, length - mark, 0, &fault);

	if (document)
		return document;
	/* jansson reports a failed allocation as broken JSON. */
	if (errno == ENOMEM) {
		sv_fail_memory(error);
	} else if (length == 0) {
		sv_error_set(error, SV_ERROR_INPUT, "the file is empty");
	} else if (sv_is_utf16(text, length)) {
		sv_error_set(error, SV_ERROR_INPUT, SV_UTF16_ADVICE);
	} else {
		sv_error_set(error, SV_ERROR_INPUT, "broken JSON: %s", fault.text);
		error->line = fault.line > 0 ? fault.line : SV_UNKNOWN;
	}
	sv_error_locate(error, name);
	return NULL;
}

static bool read_whole(struct sv_input *input, struct sv_text *text, struct sv_error *error)
{
	enum sv_step step;

	while ((step = sv_input_fill(input, error)) == SV_STEP_MORE) {
		sv_text_add_bytes(text, input->window.at, sv_window_left(&input->window));
		input->window.at = input->window.end;
		if (text->failed)
			return sv_fail_memory(error);
		if (text->bytes.count > DOCUMENT_LIMIT)
			return sv_fail(error, SV_ERROR_INPUT, "is larger than the limit of %d MiB",
				       DOCUMENT_LIMIT >> 20);
	}
	return step == SV_STEP_END;
}

json_t *sv_json_load_file(const char *path, struct sv_error *error)
{
	struct sv_input input;
	struct sv_text text = { 0 };
	json_t *document = NULL;

	if (sv_input_open(&input, path, error) && read_whole(&input, &text, error))
		document = sv_json_load_text(path, sv_text_string(&text), text.bytes.count, error);
	else
		sv_error_locate(error, path);
	sv_input_close(&input);
	sv_text_free(&text);
	return document;
}
