#include "formats/chrome/resync.h"

#include <string.h>

enum {
	/* Nested objects are scanned again at each level. Past this many times the input's
	 * length, the inside of an object that is no event is not searched. */
	MOST_PASSES = 16
};

bool sv_chrome_is_event(const struct sv_json_scan *scan)
{
	for (size_t i = 0; i < scan->members.count; i++) {
		const struct sv_json_member *member = &scan->members.items[i];

		if (sv_json_token_is(&member->key, "ph") && sv_json_is_string(&member->value))
			return sv_json_has_key(scan, "ts") || sv_json_token_is(&member->value, "M");
	}
	return false;
}

void sv_chrome_resync_start(struct sv_chrome_resync *resync, int64_t fault_offset)
{
	resync->broken++;
	resync->fault_offset = fault_offset;
	resync->after_object = false;
}

enum trial {
	IS_EVENT,
	IS_OTHER,
	NEEDS_MORE,
	NO_MEMORY,
};

/* Tries the object at the window's start. */
static enum trial try_object(struct sv_chrome_resync *resync, const struct sv_window *window,
			     bool ended)
{
	struct sv_json_scan *scan = &resync->scan;
	const enum sv_json_result result = sv_json_scan(scan, window->at, window->end);
	const bool may_grow = !ended && sv_window_left(window) < SV_RECORD_LIMIT;

	if (result == SV_JSON_NO_MEMORY)
		return NO_MEMORY;
	if (result == SV_JSON_UNFINISHED)
		return may_grow ? NEEDS_MORE : IS_OTHER;
	if (result == SV_JSON_BROKEN && resync->after_object &&
	    sv_window_offset(window, window->at) >= resync->fault_offset)
		sv_chrome_resync_start(resync, sv_window_offset(window, scan->stop));
	if (result == SV_JSON_BROKEN || !sv_chrome_is_event(scan))
		return IS_OTHER;

	const char *const next = scan->stop + strspn(scan->stop, ", \t\r\n");

	if (next == window->end)
		return may_grow ? NEEDS_MORE : IS_EVENT;
	/* Otherwise it is part of the broken event's name or args. */
	return *next != '}' && *next != '"' ? IS_EVENT : IS_OTHER;
}

/* Leaves the window at the last byte that need not be looked at again. */
static void charge(struct sv_chrome_resync *resync, struct sv_window *window)
{
	const char *const stop = resync->scan.stop < window->end ? resync->scan.stop : window->end;

	resync->bytes_tried += stop - window->at;
	if (resync->bytes_tried > MOST_PASSES * sv_window_offset(window, window->end))
		window->at = stop - 1;
}

enum sv_resync_result sv_chrome_resync(struct sv_chrome_resync *resync, struct sv_window *window,
				       bool ended)
{
	static const char key[] = "\"systemTraceEvents\"";

	for (; window->at < window->end; window->at++) {
		const size_t compared = (size_t)sv_min(window->end - window->at, sizeof(key) - 1);

		if (*window->at == '"' && memcmp(window->at, key, compared) == 0) {
			if (compared == sizeof(key) - 1)
				return SV_RESYNC_SYSTEM_TEXT;
			break;
		}
		if (*window->at == '{' && *sv_json_skip_space(window->at + 1) == '"') {
			const enum trial trial = try_object(resync, window, ended);

			if (trial == NEEDS_MORE)
				break;
			if (trial != IS_OTHER)
				return trial == IS_EVENT ? SV_RESYNC_EVENT : SV_RESYNC_NO_MEMORY;
			charge(resync, window);
		}
		if (!strchr(", \t\r\n", *window->at))
			resync->after_object = *window->at == '}';
	}
	return SV_RESYNC_NOTHING;
}
