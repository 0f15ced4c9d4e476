/* From a scanned JSON object to the fields of a trace event, and to a record. */
#ifndef SV_CHROME_DECODE_H
#define SV_CHROME_DECODE_H

#include "base/decimal.h"
#include "base/names.h"
#include "input/json.h"
#include "model/record.h"

enum sv_chrome_field {
	SV_CHROME_PH,
	SV_CHROME_TS,
	SV_CHROME_DUR,
	SV_CHROME_NAME,
	SV_CHROME_PID,
	SV_CHROME_TID,
	SV_CHROME_ARGS,
	SV_CHROME_CAT,
	SV_CHROME_ID,
	SV_CHROME_ID2,
	SV_CHROME_SCOPE,
	SV_CHROME_S,
	SV_CHROME_BP,
	SV_CHROME_BIND_ID,
	SV_CHROME_FLOW_IN,
	SV_CHROME_FLOW_OUT,
	/* An export of ours has these where Perfetto could not take the trace's own: */
	SV_CHROME_OWN_PID,
	SV_CHROME_OWN_TID,
	SV_CHROME_OWN_SELF, /* and this, since it gives each async span an id of its own */
	SV_CHROME_NO_FIELD,
	SV_CHROME_FIELDS,
};

/* Its tokens point into the text that it came from. */
struct sv_chrome_event {
	int64_t time_ns; /* on the recorded clock; unknown for metadata */
	int64_t stop_ns; /* of an `X` that has a length; else unknown */
	int64_t position;
	int64_t short_ids; /* its pid and tid as one number, or -1 unless both are short and plain
			    */
	uint32_t present;  /* a bit for each field */
	bool id_is_local;
	char phase; /* 0 if it is not one character */
	/* For async events, flows and counters, the id is that of "id2" if there is no other. */
	struct sv_json_token fields[SV_CHROME_FIELDS];
};

/* Zero it and set the tick. */
struct sv_chrome_decoder {
	struct sv_tick tick;
	struct sv_json_scan inner; /* of "args" or "id2" */
	struct sv_text scratch;
	bool out_of_memory;
	bool too_wide; /* an object was opened that has more members than the scanner takes */
};

/* Positions have this bit, which tells them from those of the kernel's text in the same file. */
#define SV_CHROME_POSITION_MARK (INT64_C(1) << 47)
/* Added to the position of a begin, this stands for it with the "args" of its end merged in. */
#define SV_CHROME_WITH_END 1

static inline int64_t sv_chrome_position(int64_t offset)
{
	return SV_CHROME_POSITION_MARK | offset << 1;
}

static inline int64_t sv_chrome_offset(int64_t position)
{
	return (position & ~SV_CHROME_POSITION_MARK) >> 1;
}

/* NULL if the event lacks it. */
static inline const struct sv_json_token *sv_chrome_field(const struct sv_chrome_event *event,
							  enum sv_chrome_field field)
{
	return event->present >> field & 1 ? &event->fields[field] : NULL;
}

/* The same, if it is a string or a number. */
static inline const struct sv_json_token *sv_chrome_scalar(const struct sv_chrome_event *event,
							   enum sv_chrome_field field)
{
	const struct sv_json_token *token = sv_chrome_field(event, field);

	return token && token->kind <= SV_JSON_ESCAPED_STRING ? token : NULL;
}

static inline const struct sv_json_token *sv_chrome_pid(const struct sv_chrome_event *event)
{
	static const struct sv_json_token zero = { "0", 1, SV_JSON_STRING };
	const struct sv_json_token *pid = sv_chrome_scalar(
		event,
		sv_chrome_field(event, SV_CHROME_OWN_PID) ? SV_CHROME_OWN_PID : SV_CHROME_PID);

	return pid ? pid : &zero;
}

static inline const struct sv_json_token *sv_chrome_tid(const struct sv_chrome_event *event)
{
	const struct sv_json_token *tid = sv_chrome_scalar(
		event,
		sv_chrome_field(event, SV_CHROME_OWN_TID) ? SV_CHROME_OWN_TID : SV_CHROME_TID);

	return tid ? tid : sv_chrome_pid(event);
}

static inline bool sv_chrome_says(const struct sv_chrome_event *event, enum sv_chrome_field field,
				  const char *text)
{
	return sv_chrome_field(event, field) && sv_json_token_is(&event->fields[field], text);
}

enum sv_chrome_field sv_chrome_field_of(struct sv_chrome_decoder *decoder,
					const struct sv_json_token *key);
void sv_chrome_find_fields(struct sv_chrome_decoder *decoder, const struct sv_json_scan *scan,
			   struct sv_chrome_event *event);
/* From its fields. Returns NULL, or what the record lacks to be of any use. */
const char *sv_chrome_decode(struct sv_chrome_decoder *decoder, struct sv_chrome_event *event);
/* These three are its steps, for a phase that is one printable character. Only the last needs the
 * decoder. */
static inline bool sv_chrome_take_plain_phase(struct sv_chrome_event *event)
{
	const struct sv_json_token *phase = sv_chrome_field(event, SV_CHROME_PH);

	if (!phase || phase->kind != SV_JSON_STRING || phase->length != 1)
		return false;
	event->phase = phase->text[0];
	return event->phase > ' ' && event->phase <= '~';
}

const char *sv_chrome_decode_numbers(struct sv_tick tick, struct sv_chrome_event *event);
const char *sv_chrome_decode_id(struct sv_chrome_decoder *decoder, struct sv_chrome_event *event);

/* Puts the members of an object in `inner`; there are none for NULL or any other value. */
void sv_chrome_open(struct sv_chrome_decoder *decoder, const struct sv_json_token *object);
/* The member of `inner` with that key, if it is a string or a number; or NULL. */
const struct sv_json_token *sv_chrome_member(const struct sv_chrome_decoder *decoder,
					     const char *key);
/* Fails for what the decoder has met since the last such failure. */
bool sv_chrome_decoder_fail(struct sv_chrome_decoder *decoder, struct sv_error *error);
void sv_chrome_decoder_free(struct sv_chrome_decoder *decoder);

static inline bool sv_chrome_check_decoder(struct sv_chrome_decoder *decoder,
					   struct sv_error *error)
{
	return (!decoder->out_of_memory && !decoder->too_wide) ||
	       sv_chrome_decoder_fail(decoder, error);
}

/* These take NULL as an empty string. */
/* Adds a string or a number as valid UTF-8. */
void sv_chrome_add_text(struct sv_text *text, const struct sv_json_token *token);
/* The same, but a number such as 1.0 is added as 1. */
void sv_chrome_add_plainly(struct sv_text *text, const struct sv_json_token *token);
/* The same again, and "0x10" is added as 16. */
void sv_chrome_add_id(struct sv_text *text, const struct sv_json_token *token);
/* Finds or adds that text. SV_NONE when memory runs out. */
uint32_t sv_chrome_intern(struct sv_chrome_decoder *decoder, struct sv_names *names,
			  const struct sv_json_token *token);

/* Copies the fields of a decoded event, but for "ph" and "ts". The members of `end_args`, which
 * may be NULL, are merged into its "args". */
void sv_chrome_fill_record(struct sv_chrome_decoder *decoder, const struct sv_json_scan *scan,
			   const struct sv_chrome_event *event, int64_t origin_ns,
			   const struct sv_json_token *end_args, struct sv_record *record);

#endif
