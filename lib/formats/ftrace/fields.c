#include "formats/ftrace/fields.h"

enum {
	MOST_FIELDS = 64, /* the last takes the rest of the line */
	LONGEST_KEY = 63,
};

static void add_text(struct sv_record *record, const char *name, struct sv_substring text)
{
	sv_text_add_bytes(sv_record_begin_string(record, name), text.at, text.length);
}

static void add_task(struct sv_record *record, const char *const names[3],
		     const struct sv_linux_task *task)
{
	add_text(record, names[0], task->comm);
	sv_record_add_integer(record, names[1], task->tid);
	if (task->prio != SV_UNKNOWN)
		sv_record_add_integer(record, names[2], task->prio);
}

/* The '=' of a key that starts at `at` and that the record does not have yet; or NULL. */
static const char *take_key(const struct sv_record *record, const char *at,
			    char key[LONGEST_KEY + 1])
{
	struct sv_field field;
	size_t length = 0;

	for (; length < LONGEST_KEY && sv_ftrace_is_word(at[length]); length++)
		key[length] = at[length];
	key[length] = '\0';
	if (!length || at[length] != '=' || sv_ftrace_take(at, "common_"))
		return NULL;
	return record->text.failed || sv_record_field(record, key, &field) ? NULL : at + length;
}

static void add_value(struct sv_record *record, const char *key, const char *at, const char *end)
{
	int64_t number;
	const char *const stop = sv_ftrace_take_number(at, &number);
	/* Addresses and masks stay in hex, unless the option `fields` has printed all numbers so.
	 */
	const bool is_hex = stop && at[1] == 'x' && (stop[-1] != ')' || number < INT32_MIN);

	if (stop && !is_hex && !strstr(key, "comm") &&
	    (stop == end || sv_ftrace_take(stop, " [ns]") == end))
		sv_record_add_integer(record, key, number);
	else
		add_text(record, key, sv_substring_between(at, end));
}

/* "key=value key=value [key=value]": a value runs to the next key. */
static void add_pairs(struct sv_record *record, struct sv_substring body)
{
	const char *const end = sv_substring_end(body);
	char key[LONGEST_KEY + 1], next_key[LONGEST_KEY + 1];
	const char *equals = take_key(record, body.at, key);
	bool bracketed = false;

	if (!equals) {
		if (body.length)
			add_text(record, "text", body);
		return;
	}
	for (const char *at = equals; at < end && record->fields.count < MOST_FIELDS; at++) {
		const char *const next =
			*at == ' ' ? take_key(record, at + 1 + (at[1] == '['), next_key) : NULL;

		if (!next || strcmp(key, next_key) == 0)
			continue;
		add_value(record, key, equals + 1, at - (bracketed && at[-1] == ']'));
		memcpy(key, next_key, sizeof(key));
		bracketed = at[1] == '[';
		at = equals = next;
	}
	add_value(record, key, equals + 1, end - (bracketed && end[-1] == ']'));
}

void sv_ftrace_make_record(struct sv_record *record, const struct sv_linux_event *event,
			   const struct sv_ftrace_head *head, const struct sv_ftrace_body *body)
{
	static const char *const prev[] = { "prev_comm", "prev_pid", "prev_prio" },
				 *const next[] = { "next_comm", "next_pid", "next_prio" },
				 *const woken[] = { "comm", "pid", "prio" };

	sv_record_start(record, event->time_ns, event->type_name);
	switch (event->kind) {
	case SV_LINUX_SWITCH:
		add_task(record, prev, &event->sched_switch.prev);
		add_text(record, "prev_state", body->state);
		add_task(record, next, &event->sched_switch.next);
		break;
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		add_task(record, woken, &event->wakeup.task);
		sv_record_add_integer(record, "target_cpu", event->wakeup.target_cpu);
		break;
	case SV_LINUX_MARKER:
		add_text(record, "text", event->marker);
		break;
	default:
		add_pairs(record, body->text);
	}
	add_text(record, "common_comm", head->comm);
	sv_record_add_integer(record, "common_pid", event->tid);
	if (event->tgid >= 0)
		sv_record_add_integer(record, "common_tgid", event->tgid);
	sv_record_add_integer(record, "common_cpu", event->cpu);
	if (head->flags.length)
		add_text(record, "common_flags", head->flags);
}
