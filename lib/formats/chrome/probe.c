#include "formats/chrome/probe.h"

#include "formats/chrome/resync.h"
#include "input/json_text.h"

#include <stdlib.h>
#include <string.h>

enum {
	/* An object that is still open after this much is not merely a small file cut short. */
	LARGE_HEAD = 32 << 10
};

/* What the first bytes show. */
struct evidence {
	enum sv_chrome_container container;
	bool sure;     /* they have an event, or the key of the events */
	bool possible; /* they have something that a trace might start with */
	/* The first object is broken, so a later key may yet show it to be the container. */
	bool broken;
};

#define HAS_ANY(scan, ...) has_any(scan, (const char *const[]){ __VA_ARGS__, NULL })

static bool has_any(const struct sv_json_scan *scan, const char *const *keys)
{
	for (; *keys; keys++)
		if (sv_json_has_key(scan, *keys))
			return true;
	return false;
}

static bool holds(const struct sv_window *head, const char *text)
{
	return memmem(head->at, sv_window_left(head), text, strlen(text)) != NULL;
}

/* Goes through a list of objects until one is an event. */
static void look_for_event(struct evidence *evidence, struct sv_chrome_resync *resync,
			   struct sv_window rest, bool enough)
{
	struct sv_json_scan *scan = &resync->scan;
	const bool has_phase = holds(&rest, "\"ph\"");

	for (; *(rest.at += strspn(rest.at, ", \t\r\n")) == '{'; rest.at = scan->stop) {
		const enum sv_json_result result = sv_json_scan(scan, rest.at, rest.end);

		if (result == SV_JSON_NO_MEMORY)
			evidence->container = SV_CHROME_NO_MEMORY;
		evidence->possible |= HAS_ANY(scan, "ph") || (result != SV_JSON_WHOLE &&
							      HAS_ANY(scan, "args", "cat", "ts"));
		evidence->sure = result == SV_JSON_WHOLE && sv_chrome_is_event(scan);
		if (evidence->sure || !has_phase || result == SV_JSON_NO_MEMORY)
			return;
		if (result != SV_JSON_WHOLE)
			break;
	}

	const enum sv_resync_result found =
		has_phase ? sv_chrome_resync(resync, &rest, enough) : SV_RESYNC_NOTHING;

	evidence->sure = found == SV_RESYNC_EVENT;
	if (found == SV_RESYNC_NO_MEMORY)
		evidence->container = SV_CHROME_NO_MEMORY;
}

/* For an object that the first bytes do not finish. Of an event, only the args can be so long. */
static bool is_long_event(const struct sv_json_scan *scan)
{
	return HAS_ANY(scan, "ph") ||
	       (scan->members.count &&
		sv_json_token_is(&scan->members.items[scan->members.count - 1].key, "args"));
}

/* The first object is either the container or an event. */
static struct evidence examine_object(struct sv_chrome_resync *resync, const struct sv_window *head,
				      bool enough)
{
	const struct sv_json_scan *scan = &resync->scan;
	const enum sv_json_result result = sv_json_scan(&resync->scan, head->at, head->end);
	struct evidence evidence = { SV_CHROME_OBJECT, .broken = result == SV_JSON_BROKEN };

	if (result == SV_JSON_NO_MEMORY) {
		evidence.container = SV_CHROME_NO_MEMORY;
	} else if (HAS_ANY(scan, "traceEvents", "systemTraceEvents") ||
		   (result == SV_JSON_BROKEN && holds(head, "\"traceEvents\""))) {
		evidence.sure = true;
	} else if (result == SV_JSON_UNFINISHED && !enough) {
		evidence.container = SV_CHROME_UNDECIDED;
	} else if (result == SV_JSON_UNFINISHED && !is_long_event(scan)) {
		/* The events may follow a key of any size. */
		evidence.possible = sv_window_left(head) >= LARGE_HEAD ||
				    HAS_ANY(scan, "displayTimeUnit", "otherData", "stackFrames",
					    "deviceProperties");
	} else {
		look_for_event(&evidence, resync, *head, enough);
		if (evidence.container == SV_CHROME_OBJECT && (evidence.sure || evidence.possible))
			evidence.container = SV_CHROME_LINES;
	}
	return evidence;
}

static struct evidence examine_head(struct sv_window head, bool enough)
{
	struct sv_chrome_resync resync = { 0 };
	struct evidence evidence = { .container = SV_CHROME_ARRAY };

	if (*head.at == '{') {
		evidence = examine_object(&resync, &head, enough);
	} else {
		head.at++;
		look_for_event(&evidence, &resync, head, enough);
	}
	free(resync.scan.members.items);
	return evidence;
}

enum sv_chrome_container sv_chrome_container_of(const struct sv_window *head, bool enough)
{
	if (*head->at == '[')
		return SV_CHROME_ARRAY;

	const struct evidence evidence = examine_head(*head, enough);
	const bool may_change = evidence.container == SV_CHROME_LINES
					? evidence.broken
					: evidence.container == SV_CHROME_OBJECT && !evidence.sure;

	return may_change && !enough ? SV_CHROME_UNDECIDED : evidence.container;
}

enum sv_match sv_chrome_probe(const struct sv_window *head, bool enough, struct sv_error *error)
{
	struct sv_window json = *head;

	json.at = sv_json_skip_text(head->at, head->end);
	if (*json.at != '[' && *json.at != '{')
		return json.at == json.end && !enough ? SV_MATCH_POSSIBLE : SV_MATCH_NO;

	const struct evidence evidence = examine_head(json, enough);
	const bool after_text = json.at != sv_json_skip_blank(head->at);

	if (evidence.container == SV_CHROME_NO_MEMORY) {
		sv_fail_memory(error);
		return SV_MATCH_COMPANION; /* the one answer that ends detection with an error */
	}
	if (evidence.sure)
		return SV_MATCH_YES;
	if (evidence.container == SV_CHROME_UNDECIDED && !after_text)
		return SV_MATCH_UNDECIDED;
	return !enough || (evidence.possible && !after_text) ? SV_MATCH_POSSIBLE : SV_MATCH_NO;
}
