/* Walks the members of a JSON object that fills an input, whatever the size of their values. */
#ifndef SV_INPUT_JSON_OBJECT_H
#define SV_INPUT_JSON_OBJECT_H

#include "input/json_list.h"

enum sv_json_object_state {
	SV_OBJECT_BEFORE_KEY,
	SV_OBJECT_BEFORE_COLON,
	SV_OBJECT_BEFORE_VALUE,
	SV_OBJECT_AFTER_VALUE,
	SV_OBJECT_CLOSED,
};

/* Zero it and set the input, whose window is just past the '{'. */
struct sv_json_object {
	struct sv_input *input;
	enum sv_json_object_state state;
	struct sv_text key; /* free it afterwards */

	/* Of the value that is being passed over. */
	uint64_t depth;
	bool in_string, passed;
};

/* SV_STEP_MORE gives a key, with the window at the first byte of its value. Take that value or
 * pass over it before calling again. At SV_STEP_END, an object that is not closed is cut short. */
enum sv_step sv_json_object_next(struct sv_json_object *object, struct sv_error *error);
/* Passes over the value, a window at a time, until `passed` is set; SV_STEP_END is a cut. Only
 * its quotes and brackets are looked at. A string is added to `text` unless that is NULL. */
enum sv_step sv_json_object_pass(struct sv_json_object *object, struct sv_text *text,
				 struct sv_error *error);

#endif
