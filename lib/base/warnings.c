#include "base/warnings.h"

#include "base/text.h"

#include <stdlib.h>

struct sv_warning *sv_warn(struct sv_warning_list *warnings, enum sv_warning_kind kind,
			   const char *format, ...)
{
	struct sv_text text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	sv_text_vformat(&text, format, arguments);
	va_end(arguments);

	const uint32_t index = text.failed ? SV_NONE
					   : sv_names_add(&warnings->texts, sv_text_string(&text),
							  text.bytes.count);

	sv_text_free(&text);
	warnings->failed |=
		index == SV_NONE ||
		!SV_APPEND(warnings->list,
			   (struct sv_warning){ kind, sv_names_text(&warnings->texts, index),
						.line = SV_UNKNOWN, .offset = SV_UNKNOWN,
						.task = SV_NONE });
	return warnings->failed ? &warnings->spare
				: &warnings->list.items[warnings->list.count - 1];
}

void sv_warnings_free(struct sv_warning_list *warnings)
{
	free(warnings->list.items);
	sv_names_free(&warnings->texts);
	*warnings = (struct sv_warning_list){ 0 };
}
