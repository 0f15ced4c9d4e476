#include "formats/chrome/kernel.h"

#include "formats/ftrace/reader.h"

#include <string.h>

bool sv_chrome_kernel_has_text(const struct sv_chrome_kernel *kernel)
{
	static const char header[] = "# tracer";

	/* If memory ran out, opening it says so. */
	return kernel->text.failed ||
	       strncmp(sv_text_string(&kernel->text), header, strlen(header)) == 0;
}

bool sv_chrome_kernel_open(struct sv_chrome_kernel *kernel, const char *file,
			   const struct sv_read_settings *settings, struct sv_error *error)
{
	struct sv_text name = { 0 };

	if (kernel->input.name)
		return true;
	sv_text_format(&name, "%s: systemTraceEvents", file);
	if (name.failed || kernel->text.failed)
		sv_fail_memory(error);
	else if (sv_input_open_memory(&kernel->input, sv_text_string(&name),
				      sv_text_string(&kernel->text), kernel->text.bytes.count,
				      error))
		kernel->reader =
			sv_kernel_open(&sv_ftrace_decoder, &kernel->input, settings, error);
	sv_text_free(&name);
	return kernel->reader != NULL;
}

void sv_chrome_kernel_rewind(struct sv_chrome_kernel *kernel)
{
	if (!kernel->input.name)
		sv_text_free(&kernel->text);
	if (kernel->reader) {
		sv_input_rewind(&kernel->input);
		sv_kernel_rewind(kernel->reader);
	}
}

bool sv_chrome_kernel_give_up(struct sv_chrome_kernel *kernel, const struct sv_error *error)
{
	sv_kernel_close(kernel->reader);
	kernel->reader = NULL;
	kernel->failure = *error;
	return error->code != SV_ERROR_MEMORY;
}

void sv_chrome_kernel_warn(const struct sv_chrome_kernel *kernel, struct sv_warning_list *warnings)
{
	const struct sv_error *failure = &kernel->failure;
	/* A text with only its header is not damaged. */
	const bool is_empty = failure->code == SV_ERROR_INPUT && failure->line == SV_UNKNOWN;
	struct sv_warning *warning =
		sv_warn(warnings, is_empty ? SV_WARN_NOTE : SV_WARN_PARTIAL, "%s", failure->text);

	warning->file = kernel->input.name;
	warning->line = failure->line;
	warning->offset = failure->offset;
}

void sv_chrome_kernel_free(struct sv_chrome_kernel *kernel)
{
	if (kernel->reader)
		sv_kernel_close(kernel->reader);
	if (kernel->input.name)
		sv_input_close(&kernel->input);
	sv_text_free(&kernel->text);
}
