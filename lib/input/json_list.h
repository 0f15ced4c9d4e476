/* Takes the values of a JSON array, or of JSON Lines, from an input one at a time. Text before
 * the first and after the last is passed over. */
#ifndef SV_INPUT_JSON_LIST_H
#define SV_INPUT_JSON_LIST_H

#include "input/input.h"
#include "input/json.h"

enum sv_json_list_state {
	SV_LIST_START,
	SV_LIST_BEFORE_ITEM,
	SV_LIST_AFTER_ITEM,
	SV_LIST_CLOSED,
	SV_LIST_LINES,
};

/* Zero it and set the input. To start again, rewind the input and set SV_LIST_START. */
struct sv_json_list {
	struct sv_input *input;
	enum sv_json_list_state state;
	bool nested;              /* it is part of a larger value, and ends at its ']' */
	struct sv_json_scan scan; /* the value just taken; it points into the input's window */
	int64_t offset;           /* where that value starts; after the end, where the cut is */
	bool cut_in_item;         /* after the end: the last value is unfinished */
	bool broken;              /* the last call failed at broken JSON */
};

/* SV_STEP_MORE gives a value. If the list is `broken`, a failure has
 * the offset of the fault, and the window is at the broken value: the caller may move the window
 * on and set the state, or else calls sv_json_refuse(). */
enum sv_step sv_json_list_next(struct sv_json_list *list, struct sv_error *error);
/* After the end: whether an array lacks its ']'. */
bool sv_json_list_unclosed(const struct sv_json_list *list);
/* Scans the value at an offset that the list has passed, through a second window. */
bool sv_json_list_reread(struct sv_json_list *list, struct sv_window *window, int64_t offset,
			 struct sv_json_scan *scan, struct sv_error *error);

/* For a chunk decoder: the end of the first object that another seems to follow, or NULL. */
const char *sv_json_list_find_item(const char *at, const char *end);

/* Whether the window is just after a value. */
static inline bool sv_json_list_is_after_item(const struct sv_json_list *list)
{
	return list->state == SV_LIST_AFTER_ITEM || list->state == SV_LIST_LINES;
}

/* Gives the failure of a broken list its line, or blames damaged compression. */
enum sv_step sv_json_refuse(struct sv_input *input, struct sv_error *error);
/* The same for a fault at a byte of the input's window. */
enum sv_step sv_json_fail_at(struct sv_input *input, const char *at, const char *expected,
			     struct sv_error *error);

#endif
