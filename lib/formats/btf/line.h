/* One line of a BTF file, cut into its fields:
 * TIME,SOURCE,SOURCE_INSTANCE,TYPE,TARGET,TARGET_INSTANCE,EVENT[,NOTE] */
#ifndef SV_BTF_LINE_H
#define SV_BTF_LINE_H

#include "base/decimal.h"
#include "model/record.h"

#include <string.h>

enum {
	SV_BTF_NO_INSTANCE = -1
};

/* Borrowed bytes, with no NUL after them. */
struct sv_btf_text {
	const char *at;
	size_t length;
};

struct sv_btf_line {
	uint64_t ticks;
	struct sv_btf_text source, type, target, event, note;
	int64_t source_instance, instance;
};

static inline bool sv_btf_is(struct sv_btf_text text, const char *word)
{
	return text.length == strlen(word) && memcmp(text.at, word, text.length) == 0;
}

/* Takes that word off the front of a text, if it is there. */
bool sv_btf_take(struct sv_btf_text *text, const char *word);
/* The same for up to 18 digits. */
bool sv_btf_take_number(struct sv_btf_text *text, int64_t *number);
/* Without the white space at both ends. */
struct sv_btf_text sv_btf_trim(struct sv_btf_text text);
/* Whether the line is "#KEY VALUE", with the key in any case. */
bool sv_btf_header(struct sv_btf_text line, const char *key, struct sv_btf_text *value);

/* The text is a line without its newline, and SV_PADDING bytes after it can be read. False unless
 * it is a record. */
bool sv_btf_parse(struct sv_btf_text text, struct sv_btf_line *line);
/* Adds the fields to a record that has been started. */
void sv_btf_add_fields(const struct sv_btf_line *line, struct sv_record *record);

#endif
