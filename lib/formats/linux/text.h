/* Takes the records of a text trace, bare or inside systrace HTML, in file order. */
#ifndef SV_LINUX_TEXT_H
#define SV_LINUX_TEXT_H

#include "formats/format.h"
#include "formats/linux/line.h"

struct sv_linux_entry {
	struct sv_linux_line line;
	struct sv_linux_words whole; /* without its line ending */
	int64_t position;
	uint32_t type;   /* an index in the text's `types` */
	bool after_loss; /* its processor's events were dropped just before it */
};

struct sv_linux_type {
	char *name;
	enum sv_linux_kind kind;
};

enum sv_linux_section {
	SV_LINUX_AT_START,
	SV_LINUX_IN_PLAIN_TEXT,
	SV_LINUX_IN_PAGE,
	SV_LINUX_AT_BLOCK,
	SV_LINUX_IN_BLOCK,
};

/* Zero it and set the input. */
struct sv_linux_text {
	struct sv_input *input;
	struct sv_names events; /* as lines write them */
	SV_ARRAY(struct sv_linux_type) types;
	struct sv_linux_layout layout;
	struct sv_window back_window;

	struct sv_linux_progress {
		enum sv_linux_section section;
		int64_t lines, usable, damaged, first_damaged_line;
		int64_t processors; /* as a header states, or 0 */
		int64_t lost_events;
		bool lost_uncounted, cut_in_line;
		bool may_start_late;    /* by the header, processors may have lost their start */
		struct sv_idmap losing; /* by processor: 1 until its next record */
		size_t losing_count;
	} read;
};

enum sv_match sv_linux_text_probe(const struct sv_window *head, bool enough);
/* The entry points into the input's window. A failure is not yet located. */
enum sv_step sv_linux_text_next(struct sv_linux_text *text, struct sv_linux_entry *entry,
				struct sv_error *error);
/* Parses the entry's `whole`, setting its line and type. SV_STEP_END if it is no record. */
enum sv_step sv_linux_text_parse(struct sv_linux_text *text, struct sv_linux_entry *entry,
				 struct sv_error *error);
bool sv_linux_text_reread(struct sv_linux_text *text, int64_t position,
			  struct sv_linux_entry *entry, struct sv_error *error);
void sv_linux_text_rewind(struct sv_linux_text *text);
void sv_linux_text_free(struct sv_linux_text *text);

#endif
