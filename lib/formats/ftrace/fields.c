/* A line as a record. Fields have the kernel's names, whichever tool printed the line. */
#include "formats/ftrace/line.h"

enum {
	MOST_FIELDS = 64, /* the last takes the rest of the line */
	LONGEST_KEY = 63,
};

static void add_words(struct sv_record *record, const char *name, struct sv_linux_text words)
{
	sv_text_add(sv_record_begin_name(record, SV_FIELD_STRING), name);
	sv_text_add_bytes(sv_record_begin_value(record), words.at, words.length);
}

static void add_party(struct sv_record *record, const char *const names[3],
		      const struct sv_linux_task *party)
{
	add_words(record, names[0], party->comm);
	sv_record_add_integer(record, names[1], party->tid);
	sv_record_add_integer(record, names[2], party->prio);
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

	if (stop && !strstr(key, "comm") && (stop == end || sv_ftrace_take(stop, " [ns]") == end))
		sv_record_add_integer(record, key, number);
	else
		add_words(record, key, sv_ftrace_between(at, end));
}

/* "key=value key=value [key=value]": a value runs to the next key. */
static void add_pairs(struct sv_record *record, struct sv_linux_text body)
{
	const char *const end = sv_ftrace_end_of(body);
	char key[LONGEST_KEY + 1], next_key[LONGEST_KEY + 1];
	const char *equals = take_key(record, body.at, key);
	bool bracketed = false;

	if (!equals) {
		if (body.length)
			add_words(record, "text", body);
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

void sv_ftrace_add_fields(struct sv_record *record, const struct sv_ftrace_line *line)
{
	static const char *const previous[] = { "prev_comm", "prev_pid", "prev_prio" },
				 *const next[] = { "next_comm", "next_pid", "next_prio" },
				 *const woken[] = { "comm", "pid", "prio" };
	const char *const comm = sv_ftrace_take_spaces(line->comm.at);

	if (line->kind == SV_LINUX_SWITCH) {
		add_party(record, previous, &line->subject);
		add_words(record, "prev_state", line->text);
		add_party(record, next, &line->next);
	} else if (line->kind == SV_LINUX_WAKING || line->kind == SV_LINUX_WAKEUP ||
		   line->kind == SV_LINUX_WAKEUP_NEW) {
		add_party(record, woken, &line->subject);
		sv_record_add_integer(record, "target_cpu", line->target_cpu);
	} else if (line->kind == SV_LINUX_MARKER) {
		add_words(record, "text", line->text);
	} else {
		add_pairs(record, line->body);
	}
	add_words(record, "common_comm", sv_ftrace_between(comm, sv_ftrace_end_of(line->comm)));
	sv_record_add_integer(record, "common_pid", line->tid);
	if (line->tgid >= 0)
		sv_record_add_integer(record, "common_tgid", line->tgid);
	sv_record_add_integer(record, "common_cpu", line->cpu);
	if (line->flags.length)
		add_words(record, "common_flags", line->flags);
}
