#include "input/keywords.h"

#include "base/array.h"
#include "base/decimal.h"

#include <string.h>

static const char *const headers[] = {
	"# tracer:", "entries-in-buffer/entries-written", "# captured on", "\"traceEvents\"",
	"\"ph\":",
};

/* Every schedule, of a kernel or of the simulator, has at least one of these. */
static const char *const events[] = {
	"sched_switch",       "sched_wakeup",       "sched_wakeup_new",   "sched_waking",
	"sched_migrate_task", "sched_process_fork", "sched_process_exec", "sched_process_exit",
	"sched_stat_runtime", "sched_pi_setprio",   "tracing_mark_write", "job_arrival",
	"job_finished",       "job_completion",     "task_scheduled",     "task_preempted",
	"deadline_miss",
};

static bool continues_name(char byte)
{
	return byte == '_' || sv_is_digit(byte) || (byte >= 'a' && byte <= 'z');
}

/* A name that ends the text is not counted, since the next piece may continue it. */
static enum sv_keyword strongest_in(const char *text)
{
	enum sv_keyword found = SV_KEYWORD_NONE;

	for (size_t i = 0; i < SV_COUNT(headers); i++)
		if (strstr(text, headers[i]))
			return SV_KEYWORD_RECORD;
	for (size_t i = 0; i < SV_COUNT(events); i++) {
		for (const char *at = text; (at = strstr(at, events[i]));) {
			at += strlen(events[i]);
			if (*at == ':' || *at == '"')
				return SV_KEYWORD_RECORD;
			if (*at && !continues_name(*at))
				found = SV_KEYWORD_NAME;
		}
	}
	return found;
}

/* An escape sequence is ESC, '[', parameters, and one byte from '@' up. */
static bool is_shown(struct sv_keyword_search *search, char byte)
{
	if (byte == '\0')
		return false;
	if (byte == '\033')
		search->escape = SV_AFTER_ESCAPE;
	else if (search->escape == SV_OUTSIDE_ESCAPE)
		return true;
	else if (search->escape == SV_AFTER_ESCAPE ? byte == '[' : byte >= ' ' && byte < '@')
		search->escape = SV_IN_ESCAPE;
	else
		search->escape = SV_OUTSIDE_ESCAPE;
	return false;
}

void sv_search_keywords(struct sv_keyword_search *search, const char *bytes, size_t length)
{
	const char *const end = bytes + length;
	char text[4096];

	while (bytes < end && search->found != SV_KEYWORD_RECORD) {
		size_t used = search->kept;

		memcpy(text, search->end, used);
		for (; bytes < end && used < sizeof(text) - 1; bytes++)
			if (is_shown(search, *bytes))
				text[used++] = *bytes;
		text[used] = '\0';

		const enum sv_keyword found = strongest_in(text);

		search->found = found > search->found ? found : search->found;
		search->kept = used < sizeof(search->end) ? used : sizeof(search->end);
		memcpy(search->end, text + used - search->kept, search->kept);
	}
}

enum sv_keyword sv_keyword_found(struct sv_keyword_search *search)
{
	sv_search_keywords(search, "\n", 1);
	return search->found;
}

enum sv_keyword sv_keyword_in(const char *bytes, size_t length)
{
	struct sv_keyword_search search = { 0 };

	sv_search_keywords(&search, bytes, length);
	return sv_keyword_found(&search);
}
