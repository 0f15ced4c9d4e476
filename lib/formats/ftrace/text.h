/* Takes the records of a text trace, bare or inside systrace HTML, in file order. */
#ifndef SV_FTRACE_TEXT_H
#define SV_FTRACE_TEXT_H

#include "formats/format.h"
#include "formats/ftrace/line.h"

struct sv_ftrace_entry {
	struct sv_ftrace_line line;
	struct sv_linux_text whole; /* without its line ending */
	int64_t position;
	uint32_t type;   /* an index in the text's `types` */
	bool after_loss; /* its processor's events were dropped just before it */
};

struct sv_ftrace_type {
	char *name;
	enum sv_linux_event_kind kind;
};

enum sv_ftrace_section {
	SV_FTRACE_AT_START,
	SV_FTRACE_IN_PLAIN_TEXT,
	SV_FTRACE_IN_PAGE,
	SV_FTRACE_AT_BLOCK,
	SV_FTRACE_IN_BLOCK,
};

/* Zero it and set the input. */
struct sv_ftrace_text {
	struct sv_input *input;
	struct sv_names events; /* as lines write them */
	SV_ARRAY(struct sv_ftrace_type) types;
	struct sv_ftrace_layout layout;
	struct sv_window back_window;

	struct sv_ftrace_progress {
		enum sv_ftrace_section section;
		int64_t lines, usable, damaged, first_damaged_line;
		int64_t processors; /* as a header states, or 0 */
		bool counts_offline;
		int64_t lost_events;
		bool lost_uncounted, cut_in_line;
		bool may_start_late;    /* by the header, processors may have lost their start */
		struct sv_idmap losing; /* by processor: 1 until its next record */
		size_t losing_count;
	} read;
};

enum sv_match sv_ftrace_text_probe(const struct sv_window *head, bool enough);
/* The entry points into the input's window. A failure is not yet located. */
enum sv_step sv_ftrace_text_next(struct sv_ftrace_text *text, struct sv_ftrace_entry *entry,
				 struct sv_error *error);
/* Parses the entry's `whole`, setting its line and type. SV_STEP_END if it is no record. */
enum sv_step sv_ftrace_text_parse(struct sv_ftrace_text *text, struct sv_ftrace_entry *entry,
				  struct sv_error *error);
bool sv_ftrace_text_reread(struct sv_ftrace_text *text, int64_t position,
			   struct sv_ftrace_entry *entry, struct sv_error *error);
void sv_ftrace_text_free(struct sv_ftrace_text *text);

#endif
