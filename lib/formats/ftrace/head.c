/* A thread's name may hold anything, so a head is read leftwards from its timestamp. No name is
 * long enough to pass for a whole head. */
#include "formats/ftrace/line.h"

#include "base/decimal.h"
#include "input/simd.h"

enum {
	LONGEST_HEAD = 160,
	FEWEST_FLAGS = 4,
	NS_DIGITS = 9,
	US_DIGITS = 6,
	ID_DIGITS = 10,
	CPU_DIGITS = 3,
	SECOND_NS = 1000000000,
};

/* These move leftwards, never past `start`. `at` is just after what they take. */

static inline const char *spaces_before(const char *start, const char *at)
{
	while (at > start && at[-1] == ' ')
		at--;
	return at;
}

static inline const char *number_before(const char *start, const char *at, int64_t *value)
{
	const char *const last = at;
	uint64_t sum = 0;

	for (uint64_t weight = 1; at > start && sv_is_digit(at[-1]); weight *= 10)
		sum += weight * (uint64_t)(*--at - '0');
	*value = (int64_t)sum;
	return at < last && last - at <= ID_DIGITS && at > start ? at : NULL;
}

static const char *stamp_before(const char *start, const char *colon, int64_t *stamp_ns)
{
	int64_t fraction, seconds;
	const char *at = number_before(start, colon, &fraction);

	if (!at || at[-1] != '.' || (colon - at != US_DIGITS && colon - at != NS_DIGITS))
		return NULL;
	if (colon - at == US_DIGITS)
		fraction *= 1000;
	at = number_before(start, at - 1, &seconds);
	if (!at || seconds >= SV_TIME_LIMIT_NS / SECOND_NS)
		return NULL;
	*stamp_ns = seconds * SECOND_NS + fraction;
	return spaces_before(start, at);
}

/* "[001]", "[001] d.h3." or "1d.h3." */
static const char *processor_before(const char *start, const char *at, struct sv_ftrace_line *line)
{
	const char *const last = at;

	while (at > start && at[-1] != ' ' && at[-1] != ']')
		at--;
	line->flags = sv_ftrace_between(at, last);
	at = spaces_before(start, at);
	if (at > start && at[-1] == ']') {
		at = number_before(start, at - 1, &line->cpu);
		return at && at[-1] == '[' ? spaces_before(start, at - 1) : NULL;
	}

	const char *const flags = sv_ftrace_take_number(line->flags.at, &line->cpu);

	if (!flags || last - flags < FEWEST_FLAGS || line->cpu < 0)
		return NULL;
	line->flags = sv_ftrace_between(flags, last);
	return at;
}

/* "(  159)" or "(-----)" */
static const char *group_before(const char *start, const char *at, int64_t *tgid)
{
	const char *const digits = number_before(start, --at, tgid);

	if (digits)
		at = digits;
	else
		*tgid = -1;
	while (at > start && (at[-1] == ' ' || at[-1] == '-'))
		at--;
	return at > start && at[-1] == '(' ? spaces_before(start, at - 1) : NULL;
}

/* "COMM-TID", and perf's "COMM TID", "COMM PID/TID" and ":-1 -1" */
static bool parse_thread(const char *start, const char *at, struct sv_ftrace_line *line)
{
	line->tgid = -1;
	if (at > start && at[-1] == ')')
		at = group_before(start, at, &line->tgid);
	at = at ? number_before(start, at, &line->tid) : NULL;
	if (at && at[-1] == '/')
		at = number_before(start, at - 1, &line->tgid);
	if (!at || (at[-1] != '-' && at[-1] != ' '))
		return false;
	line->comm = sv_ftrace_between(start, spaces_before(start, at - 1));
	if (line->tid == 1 && at[-1] == '-' && line->comm.length >= 3 && at[-2] == ' ' &&
	    sv_ftrace_take(sv_ftrace_end_of(line->comm) - 3, ":-1"))
		line->tid = -1;
	return true;
}

static const char *take_word(const char *at)
{
	while (sv_ftrace_is_word(*at))
		at++;
	return at;
}

static bool parse_event(const char *at, const char *end, struct sv_ftrace_line *line)
{
	const char *name = sv_ftrace_take_spaces(at), *stop = take_word(name);

	/* perf may put a sample's weight first, and puts the event's system before its name. */
	if (*stop == ' ' && sv_is_digit(*name))
		stop = take_word(name = sv_ftrace_take_spaces(stop));
	if (*stop == ':' && sv_ftrace_is_word(stop[1]))
		stop = take_word(name = stop + 1);
	line->event = sv_ftrace_between(name, stop + 1);
	line->body = sv_ftrace_between(sv_ftrace_take_spaces(stop + (*stop == ':')), end);
	if (stop > name && (*stop == ':' || *stop == '(' || sv_ftrace_take(stop, " -> ") ||
			    sv_ftrace_take(name, "PERF_RECORD_")))
		return true;

	/* These kinds of line do not name their events. */
	line->body = sv_ftrace_between(name, end);
	if (sv_ftrace_take(name, "<stack trace>") || sv_ftrace_take(name, "<user stack trace>"))
		line->event = (struct sv_linux_text){ "stack:", sizeof("stack:") - 1 };
	else if (*name == '#' && memmem(name, line->body.length, " timer_latency ", 15))
		line->event = (struct sv_linux_text){ "timerlat:", sizeof("timerlat:") - 1 };
	else if (memmem(name, line->body.length, " <-", 3))
		line->event = (struct sv_linux_text){ "function:", sizeof("function:") - 1 };
	else
		return false;
	return true;
}

/* Only the usual form is learnt: "[001] FLAGS  SECONDS." or "[001]  SECONDS." */
static void learn_layout(const char *start, const char *colon, const struct sv_ftrace_line *line,
			 struct sv_ftrace_layout *layout)
{
	const char *const fraction = (const char *)memrchr(start, '.', (size_t)(colon - start)) + 1;
	const char *const flags_end = sv_ftrace_end_of(line->flags);
	const char *const bracket = line->flags.at - (line->flags.length ? 2 : 1);

	*layout = (struct sv_ftrace_layout){ 0 };
	if (bracket - start <= CPU_DIGITS || *bracket != ']' || bracket[-CPU_DIGITS - 1] != '[' ||
	    *flags_end != ' ' || fraction - flags_end > (ptrdiff_t)sizeof(layout->second))
		return;
	*layout = (struct sv_ftrace_layout){ (size_t)(bracket - CPU_DIGITS - start),
					     (size_t)(line->flags.at - start),
					     (size_t)(flags_end - start),
					     (size_t)(fraction - start),
					     (size_t)(colon - start),
					     .second_ns = line->stamp_ns / SECOND_NS * SECOND_NS };
	memcpy(layout->second, flags_end, (size_t)(fraction - flags_end));
}

static inline int64_t three_digits(const char *at)
{
	return (at[0] - '0') * 100 + (at[1] - '0') * 10 + (at[2] - '0');
}

/* Most heads are laid out as the last, and in the same second: then nothing has to be searched for
 * but the thread. An earlier colon could end another head, and a line must read alike wherever it
 * stands. */
static bool parse_like_last(const char *start, const char *end,
			    const struct sv_ftrace_layout *layout, struct sv_ftrace_line *line)
{
	if (!layout->colon || (size_t)(end - start) <= layout->colon)
		return false;

	const char *const cpu = start + layout->cpu, *const flags = start + layout->flags,
			  *const flags_end = start + layout->flags_end,
			  *const fraction = start + layout->fraction,
			  *const colon = start + layout->colon;

	if (sv_find_either(start, ':', '\n') != colon || sv_skip_digits(fraction) != colon ||
	    memcmp(flags_end, layout->second, layout->fraction - layout->flags_end) != 0 ||
	    cpu[-1] != '[' || sv_skip_digits(cpu) != cpu + CPU_DIGITS || cpu[CPU_DIGITS] != ']' ||
	    cpu[CPU_DIGITS + 1] != ' ' || sv_find_either(flags, ' ', ']') != flags_end)
		return false;
	line->stamp_ns = layout->second_ns + three_digits(fraction) * 1000000 +
			 three_digits(fraction + 3) * 1000 +
			 (colon - fraction == NS_DIGITS ? three_digits(fraction + 6) : 0);
	line->cpu = three_digits(cpu);
	line->flags = sv_ftrace_between(flags, flags_end);
	return parse_thread(start, spaces_before(start, cpu - 1), line);
}

bool sv_ftrace_parse_head(const char *start, const char *end, struct sv_ftrace_layout *layout,
			  struct sv_ftrace_line *line)
{
	if (parse_like_last(start, end, layout, line))
		return parse_event(start + layout->colon + 1, end, line);
	for (const char *colon = sv_find_either(start, ':', '\n');
	     colon < end && colon - start <= LONGEST_HEAD;
	     colon = sv_find_either(colon + 1, ':', '\n')) {
		const char *at = stamp_before(start, colon, &line->stamp_ns);

		at = at ? processor_before(start, at, line) : NULL;
		if (at && parse_thread(start, at, line)) {
			learn_layout(start, colon, line, layout);
			return parse_event(colon + 1, end, line);
		}
	}
	return false;
}

enum sv_linux_context sv_ftrace_context(struct sv_linux_text flags)
{
	/* Some PREEMPT_RT kernels have a column for lazy preemption before the interrupt's. */
	for (size_t column = 2; column < 4 && column < flags.length; column++) {
		if (flags.at[column] == 's')
			return SV_LINUX_IN_SOFTIRQ;
		if ((flags.at[column] | ' ') == 'h' || (flags.at[column] | ' ') == 'z')
			return SV_LINUX_IN_HARDIRQ;
	}
	return flags.length ? SV_LINUX_IN_THREAD : SV_LINUX_CONTEXT_UNKNOWN;
}

void sv_ftrace_add_type(struct sv_text *text, const struct sv_ftrace_line *line)
{
	const char *const last = sv_ftrace_end_of(line->event) - 1;
	const char *const call = *last == ':' ? NULL : sv_ftrace_take(line->event.at, "sys_");
	const char *const name = call ? call : line->event.at;

	if (call)
		sv_text_add(text, *last == '(' ? "sys_enter_" : "sys_exit_");
	sv_text_add_bytes(text, name, (size_t)(last - name));
}
