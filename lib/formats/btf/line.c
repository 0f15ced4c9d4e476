#include "formats/btf/line.h"

#include "input/simd.h"

#include <strings.h>

enum {
	MOST_DIGITS = 18,
	MOST_TIME_DIGITS = 19,
};

static inline size_t count_digits(struct sv_substring text, uint64_t *number)
{
	size_t count = 0;

	for (*number = 0; count < text.length && sv_is_digit(text.at[count]); count++)
		*number = *number * 10 + (uint64_t)(text.at[count] - '0');
	return count;
}

bool sv_btf_take_number(struct sv_substring *text, int64_t *number)
{
	uint64_t value;
	const size_t count = count_digits(*text, &value);

	if (!count || count > MOST_DIGITS)
		return false;
	*number = (int64_t)value;
	sv_substring_skip(text, count);
	return true;
}

bool sv_btf_header(struct sv_substring line, const char *key, struct sv_substring *value)
{
	const size_t length = strlen(key);

	if (!sv_substring_take(&line, "#") || line.length <= length ||
	    strncasecmp(line.at, key, length) != 0 || !sv_is_line_space(line.at[length]))
		return false;
	sv_substring_skip(&line, length);
	*value = sv_substring_trim(line);
	return true;
}

#ifdef SV_BITS_A_MATCH
enum {
	BITS = SV_BITS_A_MATCH,
	STRETCH = 64 / BITS
};

/* A word with one bit for each comma in a stretch of bytes. */
static inline uint64_t find_commas(const char *at)
{
	uint64_t commas = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < STRETCH; i += SV_VECTOR)
		commas |= sv_vector_bits(sv_vector_equal(at + i, ',')) << i * BITS;
	return commas & UINT64_MAX / ((1U << BITS) - 1);
}
#else
enum {
	BITS = 1,
	STRETCH = 1
};

static inline uint64_t find_commas(const char *at)
{
	return *at == ',';
}
#endif

/* Finding all of a line's commas at once spares each field a search that waits for the one before.
 */
struct fields {
	const char *at, *end; /* what is left of the line */
	const char *stretch;
	uint64_t commas; /* those in it that are not yet passed */
};

/* Takes what precedes the next comma, and that comma. Past the line's end, fields are empty. */
SV_ALWAYS_INLINE struct sv_substring take_field(struct fields *fields)
{
	while (!fields->commas && fields->end - fields->stretch > STRETCH)
		fields->commas = find_commas(fields->stretch += STRETCH);

	const char *const start = fields->at;
	const char *const comma = fields->commas
					  ? fields->stretch + __builtin_ctzll(fields->commas) / BITS
					  : fields->end;
	const char *const stop = comma < fields->end ? comma : fields->end;
	const struct sv_substring field = { start, (size_t)(stop - start) };

	fields->commas &= fields->commas - 1;
	fields->at = stop + (comma < fields->end);
	return field.length && ((unsigned char)*start <= ' ' || (unsigned char)stop[-1] <= ' ')
		       ? sv_substring_trim(field)
		       : field;
}

static inline bool to_instance(struct sv_substring text, int64_t *instance)
{
	uint64_t value;

	*instance = SV_BTF_NO_INSTANCE;
	if (!text.length || sv_substring_is(text, "-1"))
		return true;
	if (count_digits(text, &value) != text.length || text.length > MOST_DIGITS)
		return false;
	*instance = (int64_t)value;
	return true;
}

bool sv_btf_parse(struct sv_substring text, struct sv_btf_line *line)
{
	struct fields fields = { text.at, text.at + text.length, text.at, find_commas(text.at) };
	const struct sv_substring time = take_field(&fields);

	line->source = take_field(&fields);

	const struct sv_substring source_instance = take_field(&fields);

	line->type = take_field(&fields);
	line->target = take_field(&fields);

	const struct sv_substring instance = take_field(&fields);

	line->event = take_field(&fields);
	line->note = sv_substring_trim(sv_substring_between(fields.at, fields.end));
	return line->event.length && line->type.length && line->target.length && time.length &&
	       time.length <= MOST_TIME_DIGITS && count_digits(time, &line->ticks) == time.length &&
	       to_instance(source_instance, &line->source_instance) &&
	       to_instance(instance, &line->instance);
}

static void add_text(struct sv_record *record, const char *name, struct sv_substring text)
{
	sv_text_add_bytes(sv_record_begin_string(record, name), text.at,
			  strnlen(text.at, text.length));
}

void sv_btf_add_fields(const struct sv_btf_line *line, struct sv_record *record)
{
	add_text(record, "target", line->target);
	if (line->instance != SV_BTF_NO_INSTANCE)
		sv_record_add_integer(record, "instance", line->instance);
	add_text(record, "source", line->source);
	if (line->source_instance != SV_BTF_NO_INSTANCE)
		sv_record_add_integer(record, "source_instance", line->source_instance);
	if (line->note.length)
		add_text(record, "note", line->note);
}
