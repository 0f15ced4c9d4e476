/* One line of a BTF file, cut into its fields:
 * TIME,SOURCE,SOURCE_INSTANCE,TYPE,TARGET,TARGET_INSTANCE,EVENT[,NOTE] */
#ifndef SV_BTF_LINE_H
#define SV_BTF_LINE_H

#include "base/decimal.h"
#include "base/substring.h"
#include "model/record.h"

#include <string.h>

enum {
	SV_BTF_NO_INSTANCE = -1
};

struct sv_btf_line {
	uint64_t ticks;
	struct sv_substring source, type, target, event, note;
	int64_t source_instance, instance;
};

/* Takes up to 18 digits off the front of a text, if it starts with any. */
bool sv_btf_take_number(struct sv_substring *text, int64_t *number);
/* Whether the line is "#KEY VALUE", with the key in any case. */
bool sv_btf_header(struct sv_substring line, const char *key, struct sv_substring *value);

/* The text is a line without its newline, and SV_PADDING bytes after it can be read. False unless
 * it is a record. */
bool sv_btf_parse(struct sv_substring text, struct sv_btf_line *line);
/* Adds the fields to a record that has been started. */
void sv_btf_add_fields(const struct sv_btf_line *line, struct sv_record *record);

#endif
