/* One line of kernel, trace-cmd or perf text: its head, and what its body says.
 * A line ends with a newline, and SV_PADDING readable bytes follow that. */
#ifndef SV_FTRACE_LINE_H
#define SV_FTRACE_LINE_H

#include "base/decimal.h"
#include "linux/event.h"
#include "model/record.h"

#include <string.h>

struct sv_ftrace_line {
	int64_t stamp_ns; /* on the recorded clock */
	int64_t cpu;
	int64_t tid;  /* 0 is idle, and -1 unknown */
	int64_t tgid; /* or -1 */
	struct sv_linux_text comm, flags;
	/* With the character that follows the name, which tells a call from its return. */
	struct sv_linux_text event;
	struct sv_linux_text body;

	/* The body, by kind. */
	enum sv_linux_event_kind kind;
	struct sv_linux_task subject; /* of a switch, the thread that leaves */
	struct sv_linux_task next;
	enum sv_linux_state state;
	struct sv_linux_text text; /* a state as written, an interrupt's name, or a marker */
	int64_t value;             /* an idle state, kHz, a vector, an old priority or a count */
	int64_t target_cpu;
	struct sv_linux_hrtimer hrtimer;
	struct sv_linux_timerlat timerlat;
};

/* Where the parts of the last head were, from its line's start. A zeroed layout fits no line. */
struct sv_ftrace_layout {
	size_t cpu, flags, flags_end, fraction, colon;
	char second[16]; /* what lay between the flags and the fraction */
	int64_t second_ns;
};

/* `end` is the line's newline, or the carriage return before it. */
bool sv_ftrace_parse_head(const char *start, const char *end, struct sv_ftrace_layout *layout,
			  struct sv_ftrace_line *line);
enum sv_linux_context sv_ftrace_context(struct sv_linux_text flags);
/* The name that the kernel gives the line's event. */
void sv_ftrace_add_type(struct sv_text *text, const struct sv_ftrace_line *line);

/* Fills in what the line's kind has. False if the body lacks it. */
bool sv_ftrace_parse_body(struct sv_ftrace_line *line);

/* The thread that a parsed line is about, other than by having logged it; or SV_UNKNOWN. */
int64_t sv_ftrace_thread_concerned(const struct sv_ftrace_line *line);

/* Adds the fields of a parsed line to a started record. */
void sv_ftrace_add_fields(struct sv_record *record, const struct sv_ftrace_line *line);

/* Scanning: each returns the place after what it took, or NULL; and passes NULL on. */

static inline bool sv_ftrace_is_word(char c)
{
	return (unsigned char)((c | ' ') - 'a') < 26 || c == '_' || sv_is_digit(c);
}

/* The literal is shorter than SV_PADDING. */
static inline const char *sv_ftrace_take(const char *at, const char *literal)
{
	return at && memcmp(at, literal, strlen(literal)) == 0 ? at + strlen(literal) : NULL;
}

static inline const char *sv_ftrace_take_spaces(const char *at)
{
	while (at && *at == ' ')
		at++;
	return at;
}

/* At most 18 digits. */
static inline const char *sv_ftrace_take_number(const char *at, int64_t *value)
{
	if (!at)
		return NULL;

	const bool negative = *at == '-';
	const char *const first = at + negative;
	uint64_t sum = 0;

	for (at = first; sv_is_digit(*at); at++)
		sum = sum * 10 + (uint64_t)(*at - '0');
	if (at == first || at - first > 18)
		return NULL;
	*value = negative ? -(int64_t)sum : (int64_t)sum;
	return at;
}

static inline struct sv_linux_text sv_ftrace_between(const char *start, const char *end)
{
	return (struct sv_linux_text){ start, end > start ? (size_t)(end - start) : 0 };
}

static inline const char *sv_ftrace_end_of(struct sv_linux_text words)
{
	return words.at + words.length;
}

#endif
