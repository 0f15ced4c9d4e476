/* One line of kernel, trace-cmd or perf text: its head, and what its body says.
 * A line ends with a newline, and SV_PADDING readable bytes follow that. */
#ifndef SV_LINUX_LINE_H
#define SV_LINUX_LINE_H

#include "base/decimal.h"
#include "model/record.h"

#include <string.h>

struct sv_linux_words {
	const char *at;
	size_t length;
};

enum sv_linux_kind {
	SV_LINUX_OTHER,
	SV_LINUX_SWITCH,
	SV_LINUX_WAKING,
	SV_LINUX_WAKEUP,
	SV_LINUX_BIRTH,
	SV_LINUX_EXIT,
	SV_LINUX_RENAME,
	SV_LINUX_INHERIT,
	SV_LINUX_IDLE,
	SV_LINUX_FREQUENCY,
	SV_LINUX_IRQ_ENTRY,
	SV_LINUX_SOFTIRQ_ENTRY,
	SV_LINUX_TIMER_ENTRY,
	SV_LINUX_INTERRUPT_EXIT,
	SV_LINUX_MARKER,
	SV_LINUX_PRINT,    /* a marker, after the name or address of what wrote it */
	SV_LINUX_END_CALL, /* sched_yield or clock_nanosleep is entered */
	SV_LINUX_PERF_LOSS,
};

enum sv_linux_state {
	SV_LINUX_RUNNABLE,
	SV_LINUX_SLEEPING,  /* S */
	SV_LINUX_SUSPENDED, /* any other sleep */
	SV_LINUX_DEAD,
};

/* Kernel priorities: the lower, the more urgent. */
enum {
	SV_LINUX_DEADLINE_PRIORITY = -1,
	SV_LINUX_FIRST_NORMAL_PRIORITY = 100,
	SV_LINUX_NICE_0_PRIORITY = 120,
};

struct sv_linux_party {
	struct sv_linux_words comm;
	int64_t tid, priority;
};

struct sv_linux_line {
	int64_t stamp_ns; /* on the recorded clock */
	int64_t cpu;
	int64_t tid;  /* 0 is idle, and -1 unknown */
	int64_t tgid; /* or -1 */
	struct sv_linux_words comm, flags;
	/* With the character that follows the name, which tells a call from its return. */
	struct sv_linux_words event;
	struct sv_linux_words body;

	/* The body, by kind. */
	enum sv_linux_kind kind;
	struct sv_linux_party subject; /* of a switch, the thread that leaves */
	struct sv_linux_party next;
	enum sv_linux_state state;
	struct sv_linux_words text; /* a state as written, an interrupt's name, or a marker */
	int64_t value;              /* an idle state, kHz, a vector, an old priority or a count */
	int64_t target_cpu;
};

/* Where the parts of the last head were, from its line's start. A zeroed layout fits no line. */
struct sv_linux_layout {
	size_t cpu, flags, flags_end, fraction, colon;
	char second[16]; /* what lay between the flags and the fraction */
	int64_t second_ns;
};

/* `end` is the line's newline, or the carriage return before it. */
bool sv_linux_parse_head(const char *start, const char *end, struct sv_linux_layout *layout,
			 struct sv_linux_line *line);
/* Whether the flags show a hard or a soft interrupt. */
bool sv_linux_flags_interrupt(struct sv_linux_words flags);
/* The name that the kernel gives the line's event. */
void sv_linux_add_type(struct sv_text *text, const struct sv_linux_line *line);

enum sv_linux_kind sv_linux_kind_of(const char *type);
/* Fills in what the line's kind has. False if the body lacks it. */
bool sv_linux_parse_body(struct sv_linux_line *line);

/* The thread that a parsed line is about, other than by having logged it; or SV_UNKNOWN. */
int64_t sv_linux_thread_concerned(const struct sv_linux_line *line);

/* Adds the fields of a parsed line to a started record. */
void sv_linux_add_fields(struct sv_record *record, const struct sv_linux_line *line);

/* Scanning: each returns the place after what it took, or NULL; and passes NULL on. */

static inline bool sv_linux_is_word(char c)
{
	return (unsigned char)((c | ' ') - 'a') < 26 || c == '_' || sv_is_digit(c);
}

/* The literal is shorter than SV_PADDING. */
static inline const char *sv_linux_take(const char *at, const char *literal)
{
	return at && memcmp(at, literal, strlen(literal)) == 0 ? at + strlen(literal) : NULL;
}

static inline const char *sv_linux_take_spaces(const char *at)
{
	while (at && *at == ' ')
		at++;
	return at;
}

/* At most 18 digits. */
static inline const char *sv_linux_take_number(const char *at, int64_t *value)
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

static inline struct sv_linux_words sv_linux_between(const char *start, const char *end)
{
	return (struct sv_linux_words){ start, end > start ? (size_t)(end - start) : 0 };
}

static inline const char *sv_linux_end_of(struct sv_linux_words words)
{
	return words.at + words.length;
}

#endif
