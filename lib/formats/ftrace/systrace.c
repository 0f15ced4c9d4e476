#include "formats/ftrace/systrace.h"

#include "formats/ftrace/head.h"

#include <strings.h>

bool sv_ftrace_starts_page(struct sv_substring line)
{
	const char *const at = sv_ftrace_take_spaces(line.at);

	return strncasecmp(at, "<!DOCTYPE html", strlen("<!DOCTYPE html")) == 0 ||
	       strncasecmp(at, "<html", strlen("<html")) == 0;
}

enum sv_ftrace_section sv_ftrace_section_of(struct sv_substring line, enum sv_ftrace_section before)
{
	const char *const at = sv_ftrace_take_spaces(line.at);

	if (!line.length || before == SV_FTRACE_NOT_HTML)
		return before;
	if (before == SV_FTRACE_AT_START)
		return sv_ftrace_starts_page(line) ? SV_FTRACE_IN_PAGE : SV_FTRACE_NOT_HTML;
	if (before == SV_FTRACE_IN_PAGE)
		return sv_ftrace_take(at, "<script class=\"trace-data\"") ? SV_FTRACE_AT_BLOCK
									  : before;
	if (sv_ftrace_take(at, "</script>"))
		return SV_FTRACE_IN_PAGE;
	/* Other blocks hold JSON, which may quote a line, or a list of processes. */
	return before == SV_FTRACE_IN_BLOCK || *at == '#' ||
			       (*at != '{' && sv_ftrace_has_head(line))
		       ? SV_FTRACE_IN_BLOCK
		       : SV_FTRACE_IN_PAGE;
}
