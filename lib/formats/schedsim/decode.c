#include "formats/schedsim/decode.h"

#include "input/json_list.h"
#include "input/simd.h"
#include "model/registry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum field {
	NO_FIELD,
	TIME,
	TYPE,
	TASK,
	CPU,
	CLUSTER,
	DEADLINE,
	BUDGET,
	DURATION,
	FREQUENCY,
	ENERGY,
	UTILIZATION,
	CSTATE,
	FIELD_COUNT,
};

_Static_assert((int)FIELD_COUNT <= SV_PHRASE_TAGS, "a field is a tag");

enum {
	ROW_BITS = 8 /* A phrase's note is a type, and then its row among the known ones. */
};

#define NEEDS(field) (1U << (field))

/* A record that lacks a field it needs is damaged: dropping it quietly would falsify a figure. */
static const struct known_type {
	const char *name;
	enum sv_schedsim_kind kind;
	unsigned needs;
	enum field time_value, real_value;
} known_types[] = {
	{ "", SV_SIM_OTHER, 0, NO_FIELD, NO_FIELD },
	{ "job_arrival", SV_SIM_ARRIVAL, NEEDS(TASK), DEADLINE, NO_FIELD },
	{ "task_scheduled", SV_SIM_DISPATCH, NEEDS(TASK) | NEEDS(CPU), NO_FIELD, NO_FIELD },
	{ "job_start", SV_SIM_DISPATCH, NEEDS(TASK) | NEEDS(CPU), NO_FIELD, NO_FIELD },
	{ "task_preempted", SV_SIM_PREEMPTION, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "job_preemption", SV_SIM_PREEMPTION, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "preemption", SV_SIM_PREEMPTION, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "job_finished", SV_SIM_FINISH, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "job_completion", SV_SIM_FINISH, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "deadline_miss", SV_SIM_RUNNING_MISS, 0, NO_FIELD, NO_FIELD },
	{ "job_deadline_miss", SV_SIM_RUNNING_MISS, 0, NO_FIELD, NO_FIELD },
	{ "queued_deadline_miss", SV_SIM_QUEUED_MISS, 0, NO_FIELD, NO_FIELD },
	{ "task_rejected", SV_SIM_REJECTION, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "job_rejected", SV_SIM_REJECTION, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "task_placed", SV_SIM_PLACEMENT, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "migration_cluster", SV_SIM_CLUSTER_MOVE, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "proc_activated", SV_SIM_ACTIVATED, NEEDS(CPU), NO_FIELD, NO_FIELD },
	{ "proc_idled", SV_SIM_IDLED, NEEDS(CPU), NO_FIELD, NO_FIELD },
	{ "proc_sleep", SV_SIM_SLEEP, NEEDS(CPU), NO_FIELD, NO_FIELD },
	{ "proc_change", SV_SIM_STALL, NEEDS(CPU), NO_FIELD, NO_FIELD },
	{ "core_state_change", SV_SIM_CORE_STATE, 0, NO_FIELD, CSTATE },
	{ "frequency_update", SV_SIM_FREQUENCY, NEEDS(FREQUENCY), NO_FIELD, FREQUENCY },
	{ "frequency_change", SV_SIM_FREQUENCY, NEEDS(FREQUENCY), NO_FIELD, FREQUENCY },
	{ "energy", SV_SIM_ENERGY, NEEDS(CPU) | NEEDS(ENERGY), NO_FIELD, ENERGY },
	{ "processor_active", SV_SIM_BUSY_TIME, NEEDS(CPU) | NEEDS(DURATION), DURATION, NO_FIELD },
	{ "serv_ready", SV_SIM_SERVER_READY, NEEDS(TASK), DEADLINE, UTILIZATION },
	{ "serv_running", SV_SIM_SERVER_RUNNING, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "serv_non_cont", SV_SIM_SERVER_NOT_CONTENDING, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "serv_inactive", SV_SIM_SERVER_INACTIVE, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "serv_budget_exhausted", SV_SIM_EXHAUSTED, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "budget_exhausted", SV_SIM_EXHAUSTED, NEEDS(TASK), NO_FIELD, NO_FIELD },
	{ "serv_budget_replenished", SV_SIM_REPLENISHED, NEEDS(TASK), BUDGET, NO_FIELD },
	{ "serv_postpone", SV_SIM_POSTPONED, NEEDS(TASK), DEADLINE, NO_FIELD },
	{ "sim_stopped", SV_SIM_STOPPED, 0, NO_FIELD, NO_FIELD },
	{ "task_info", SV_SIM_TASK_INFO, 0, NO_FIELD, NO_FIELD },
	{ "events_lost", SV_SIM_EVENTS_LOST, 0, NO_FIELD, NO_FIELD },
};

static const char *const lacks[FIELD_COUNT] = {
	[TIME] = "has no usable \"time\"",         [TYPE] = "has no usable \"type\"",
	[TASK] = "has no usable \"tid\"",          [CPU] = "has no usable \"cpu\" or \"proc\"",
	[DURATION] = "has no usable \"duration\"", [FREQUENCY] = "has no usable \"frequency\"",
	[ENERGY] = "has no usable \"energy_mj\"",
};

/* Each comparison has a constant length, which compiles to one or two loads. */
static inline enum field field_named(const char *key, size_t length)
{
#define IS(name) (length == sizeof(name) - 1 && memcmp(key, name, sizeof(name) - 1) == 0)
	switch (length) {
	case 3:
		return IS("tid") ? TASK : IS("cpu") ? CPU : NO_FIELD;
	case 4:
		return IS("time") ? TIME : IS("type") ? TYPE : IS("proc") ? CPU : NO_FIELD;
	case 6:
		return IS("budget") ? BUDGET : IS("cstate") ? CSTATE : NO_FIELD;
	case 7:
		return IS("task_id") ? TASK : IS("proc_id") ? CPU : NO_FIELD;
	case 8:
		return IS("deadline") ? DEADLINE : IS("duration") ? DURATION : NO_FIELD;
	case 9:
		return IS("frequency") ? FREQUENCY : IS("energy_mj") ? ENERGY : NO_FIELD;
	default:
		return IS("cluster_id") || IS("new_cluster_id") ? CLUSTER
		       : IS("utilization")                      ? UTILIZATION
								: NO_FIELD;
	}
#undef IS
}

static struct sv_json_token unescaped(struct sv_text *scratch, const struct sv_json_token *token)
{
	scratch->bytes.count = 0;
	sv_json_add_string(scratch, token);
	return (struct sv_json_token){ sv_text_string(scratch), (uint32_t)scratch->bytes.count,
				       SV_JSON_STRING };
}

static inline enum field field_of(struct sv_text *scratch, const struct sv_json_token *key)
{
	const struct sv_json_token plain =
		key->kind == SV_JSON_STRING ? *key : unescaped(scratch, key);

	return field_named(plain.text, plain.length);
}

static uint8_t row_of(const char *type)
{
	size_t row = SV_COUNT(known_types) - 1;

	while (row && strcmp(known_types[row].name, type) != 0)
		row--;
	return (uint8_t)row;
}

enum sv_schedsim_kind sv_schedsim_kind_of(const char *type)
{
	return known_types[row_of(type)].kind;
}

bool sv_schedsim_is_time_field(const char *name)
{
	const enum field field = field_named(name, strlen(name));

	return field == DEADLINE || field == BUDGET || field == DURATION ||
	       strcmp(name, "virtual_time") == 0;
}

static uint32_t intern_type(struct sv_schedsim_decoder *decoder, const struct sv_json_token *token,
			    struct sv_error *error)
{
	const struct sv_json_token plain =
		token->kind == SV_JSON_STRING ? *token : unescaped(&decoder->scratch, token);
	const uint32_t type = sv_names_add(&decoder->types, plain.text, plain.length);

	if (type < decoder->rows.count)
		return type;
	if (type == SV_TYPE_LIMIT)
		sv_error_set_type_limit(error);
	else if (type == SV_NONE ||
		 !SV_APPEND(decoder->rows, row_of(sv_names_text(&decoder->types, type))))
		sv_fail_memory(error);
	else
		return type;
	return SV_NONE;
}

/* Numbers may be quoted, so these take any token whose text is one. */

static inline int64_t integer_in(const struct sv_json_token *token)
{
	int64_t value;

	if (!token)
		return SV_UNKNOWN;
	if (token->kind == SV_JSON_NUMBER && token->length <= 2 && token->text[0] != '-')
		return (token->text[0] - '0') * (token->length == 2 ? 10 : 0) +
		       token->text[token->length - 1] - '0';
	return sv_decimal_to_integer(token->text, token->length, &value) ? value : SV_UNKNOWN;
}

static inline int64_t time_in(const struct sv_json_token *token, struct sv_tick tick)
{
	int64_t value;

	return token && sv_decimal_ticks_to_ns(token->text, token->length, tick, &value)
		       ? value
		       : SV_UNKNOWN;
}

static inline double real_in(const struct sv_json_token *token)
{
	double value;

	return token && sv_decimal_to_real(token->text, token->length, &value) ? value : NAN;
}

static enum field first_lacking(const struct known_type *known,
				const struct sv_schedsim_entry *entry)
{
	if (entry->task == SV_UNKNOWN && known->needs & NEEDS(TASK))
		return TASK;
	if (entry->cpu == SV_UNKNOWN && known->needs & NEEDS(CPU))
		return CPU;
	if (known->needs & NEEDS(known->time_value) && entry->time_value_ns < 0)
		return known->time_value;
	if (known->needs & NEEDS(known->real_value) && !(entry->real_value >= 0))
		return known->real_value;
	return NO_FIELD;
}

static inline const struct sv_json_token *value_of(const struct sv_tagged *object, enum field field)
{
	return field != NO_FIELD && object->present >> field & 1 ? &object->values[field] : NULL;
}

/* Fills in an entry that has its type, and returns the field that it lacks. */
SV_ALWAYS_INLINE enum field interpret(const struct known_type *known, struct sv_tick tick,
				      const struct sv_tagged *object,
				      struct sv_schedsim_entry *entry)
{
	entry->kind = known->kind;
	entry->task = integer_in(value_of(object, TASK));
	entry->cpu = integer_in(value_of(object, CPU));
	entry->cluster = integer_in(value_of(object, CLUSTER));
	entry->time_value_ns = time_in(value_of(object, known->time_value), tick);
	entry->real_value = real_in(value_of(object, known->real_value));
	return first_lacking(known, entry);
}

enum sv_decoded sv_schedsim_decode(struct sv_schedsim_decoder *decoder,
				   const struct sv_json_scan *scan, struct sv_schedsim_entry *entry,
				   const char **lack, struct sv_error *error)
{
	struct sv_tagged object;

	object.present = 0;
	for (size_t i = 0; i < scan->members.count; i++) {
		const enum field field = field_of(&decoder->scratch, &scan->members.items[i].key);

		object.values[field] = scan->members.items[i].value;
		object.present |= 1U << field;
	}

	const struct sv_json_token *type = value_of(&object, TYPE);

	entry->time_ns = time_in(value_of(&object, TIME), decoder->style.tick);
	if (entry->time_ns == SV_UNKNOWN || !type || !sv_json_is_string(type) || !type->length) {
		*lack = scan->value.kind != SV_JSON_OBJECT
				? "is not an object"
				: lacks[entry->time_ns == SV_UNKNOWN ? TIME : TYPE];
		return SV_DECODED_DAMAGED;
	}
	entry->type = intern_type(decoder, type, error);
	if (entry->type == SV_NONE || (decoder->scratch.failed && !sv_fail_memory(error)))
		return SV_DECODE_FAILED;

	const enum field lacking = interpret(&known_types[decoder->rows.items[entry->type]],
					     decoder->style.tick, &object, entry);

	*lack = lacks[lacking];
	return lacking == NO_FIELD ? SV_DECODED : SV_DECODED_DAMAGED;
}

void sv_schedsim_learn(struct sv_schedsim_decoder *decoder, const char *from,
		       const struct sv_json_scan *scan, const struct sv_schedsim_entry *entry)
{
	const uint32_t note = entry->type << ROW_BITS | decoder->rows.items[entry->type];
	uint32_t meanings[SV_PHRASE_TAGS];
	unsigned types = 0;

	if (scan->members.count > SV_COUNT(meanings))
		return;
	for (size_t i = 0; i < scan->members.count; i++) {
		const struct sv_json_member *member = &scan->members.items[i];
		const enum field field = field_named(member->key.text, member->key.length);
		const bool number = member->value.kind == SV_JSON_NUMBER;

		types += field == TYPE;
		if (member->key.kind != SV_JSON_STRING || types > 1 ||
		    (field != NO_FIELD && number == (field == TYPE)))
			return;
		meanings[i] = number ? field : field == TYPE ? note : SV_NONE;
	}
	sv_phrases_learn(&decoder->style.phrases, from, scan, meanings);
}

static inline int64_t time_of(struct sv_schedsim_style *style, const struct sv_json_token *time)
{
	if (time->length > sizeof(style->last_time))
		return time_in(time, style->tick);
	if (time->length != style->last_time_length ||
	    !sv_same_text(time->text, style->last_time, time->length)) {
		memcpy(style->last_time, time->text, sizeof(style->last_time));
		style->last_time_length = time->length;
		style->last_time_ns = time_in(time, style->tick);
	}
	return style->last_time_ns;
}

static bool decode_known(void *state, struct sv_window *window, void *record)
{
	struct sv_schedsim_style *style = state;
	struct sv_schedsim_entry *entry = record;
	struct sv_tagged object;
	const char *const stop = sv_phrases_take(&style->phrases, window->at, &object);

	if (!stop || !value_of(&object, TIME) || object.note == SV_NONE)
		return false;
	entry->time_ns = time_of(style, &object.values[TIME]);
	entry->position = sv_window_offset(window, object.start);
	entry->type = object.note >> ROW_BITS;
	if (entry->time_ns == SV_UNKNOWN ||
	    interpret(&known_types[(uint8_t)object.note], style->tick, &object, entry) != NO_FIELD)
		return false;
	window->at = stop;
	return true;
}

const struct sv_chunk_decoder sv_schedsim_chunk_decoder = { sizeof(struct sv_schedsim_style),
							    sizeof(struct sv_schedsim_entry),
							    sv_json_list_find_item, decode_known };

bool sv_schedsim_fill_record(const struct sv_schedsim_decoder *decoder,
			     const struct sv_json_scan *scan, const struct sv_schedsim_entry *entry,
			     struct sv_record *record, struct sv_error *error)
{
	struct sv_text scratch = { 0 };

	sv_record_start(record, entry->time_ns, sv_names_text(&decoder->types, entry->type));
	for (size_t i = 0; i < scan->members.count; i++) {
		const struct sv_json_member *member = &scan->members.items[i];
		const enum field field = field_of(&scratch, &member->key);
		const bool string = sv_json_is_string(&member->value);

		if (field == TIME || field == TYPE)
			continue;
		sv_json_add_string(sv_record_begin_name(record, sv_json_field_kind(&member->value)),
				   &member->key);
		(string ? sv_json_add_string : sv_json_add_strict)(sv_record_begin_value(record),
								   &member->value);
	}

	const bool failed = record->text.failed || scratch.failed;

	sv_text_free(&scratch);
	return !failed || sv_fail_memory(error);
}

void sv_schedsim_decoder_free(struct sv_schedsim_decoder *decoder)
{
	sv_names_free(&decoder->types);
	free(decoder->rows.items);
	sv_text_free(&decoder->scratch);
}
