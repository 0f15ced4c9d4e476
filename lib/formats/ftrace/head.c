/* A thread's name may hold anything, so a head is read leftwards from its timestamp. No name is
 * long enough to pass for a whole head whose time is in seconds. */
#include "formats/ftrace/head.h"

enum {
	FEWEST_FLAGS = 4,
	NS_DIGITS = 9,
	US_DIGITS = 6,
	ID_DIGITS = 10,
	TICK_DIGITS = 19,
	CPU_DIGITS = 3,
	SECOND_NS = 1000000000,
	/* A name is padded to one of these widths. */
	COMM_WIDTH = 16,
	SHORT_COMM_WIDTH = 8,
};

/* These move leftwards, never past `start`. `at` is just after what they take. */

static inline const char *spaces_before(const char *start, const char *at)
{
	while (at > start && at[-1] == ' ')
		at--;
	return at;
}

/* Something must precede the number. */
SV_ALWAYS_INLINE const char *number_before(const char *start, const char *at, int most_digits,
					   int64_t *value)
{
	const char *const last = at;
	uint64_t sum = 0;

	for (uint64_t weight = 1; at > start && sv_is_digit(at[-1]); weight *= 10)
		sum += weight * (uint64_t)(*--at - '0');
	*value = (int64_t)sum;
	return at < last && last - at <= most_digits && at > start ? at : NULL;
}

static const char *seconds_before(const char *start, const char *colon, int64_t *time_ns)
{
	int64_t fraction, seconds;
	const char *at = number_before(start, colon, NS_DIGITS, &fraction);

	if (!at || at[-1] != '.' || (colon - at != US_DIGITS && colon - at != NS_DIGITS))
		return NULL;
	if (colon - at == US_DIGITS)
		fraction *= 1000;
	at = number_before(start, at - 1, ID_DIGITS, &seconds);
	if (!at || seconds >= SV_TIME_LIMIT_NS / SECOND_NS)
		return NULL;
	*time_ns = seconds * SECOND_NS + fraction;
	return at;
}

/* One character between the unit and the colon shows how long it is until the next event. */
static const char *microseconds_before(const char *start, const char *colon, int64_t *time_ns)
{
	int64_t us;
	const char *const at = colon - start > 3 && sv_ftrace_take(colon - 3, "us")
				       ? number_before(start, colon - 3, TICK_DIGITS - 4, &us)
				       : NULL;

	if (at)
		*time_ns = us * 1000;
	return at;
}

static const char *stamp_before(const char *start, const char *colon, enum sv_ftrace_stamp stamp,
				int64_t *time)
{
	if (stamp == SV_FTRACE_SECONDS)
		return seconds_before(start, colon, time);

	const char *const at = stamp == SV_FTRACE_TICKS
				       ? number_before(start, colon, TICK_DIGITS, time)
				       : microseconds_before(start, colon, time);

	return at && at[-1] == ' ' && *time >= 0 ? at : NULL;
}

/* "[001]", "[001] d.h3.", "[001]-0x9" or "1d.h3." */
static const char *processor_before(const char *start, const char *at, struct sv_substring *flags,
				    int64_t *cpu, int *comm_width)
{
	const char *const last = at;

	while (at > start && at[-1] != ' ' && at[-1] != ']')
		at--;
	*flags = sv_substring_between(at, last);
	at = spaces_before(start, at);
	if (at > start && at[-1] == ']') {
		at = number_before(start, at - 1, ID_DIGITS, cpu);
		*comm_width = COMM_WIDTH;
		return at && at[-1] == '[' ? at - 1 : NULL;
	}

	const char *const first = sv_ftrace_take_decimal(flags->at, cpu);

	if (!first || last - first < FEWEST_FLAGS || *cpu < 0 || !sv_ftrace_starts_flags(first))
		return NULL;
	*flags = sv_substring_between(first, last);
	*comm_width = SHORT_COMM_WIDTH;
	return at;
}

/* "(  159)" or "(-----)" */
static const char *tgid_before(const char *start, const char *at, int64_t *tgid)
{
	const char *const digits = number_before(start, --at, ID_DIGITS, tgid);

	if (digits)
		at = digits;
	else
		*tgid = -1;
	while (at > start && (at[-1] == ' ' || at[-1] == '-'))
		at--;
	return at > start && at[-1] == '(' ? spaces_before(start, at - 1) : NULL;
}

/* perf prints -1 for an id that an exiting thread no longer has. */
SV_ALWAYS_INLINE const char *id_before(const char *start, const char *at, int64_t *id)
{
	at = number_before(start, at, ID_DIGITS, id);
	if (!at || *id != 1 || at - start < 2 || at[-1] != '-' || (at[-2] != ' ' && at[-2] != '/'))
		return at;
	*id = -1;
	return at - 1;
}

/* trace-cmd report puts "BUFFER: " before the padded name, if the file has named buffers. */
static inline struct sv_substring comm_before(const char *start, const char *at, int width)
{
	if (at - start > width + 2 && sv_ftrace_take(at - width - 2, ": "))
		start = at - width;
	start = sv_ftrace_take_spaces(start);
	return sv_substring_between(start, spaces_before(start, at));
}

/* "COMM-TID" and "COMM-TID (TGID)"; and perf's "COMM TID" and "COMM TGID/TID" */
SV_ALWAYS_INLINE bool parse_thread(const char *start, const char *at, int comm_width,
				   struct sv_ftrace_head *head, struct sv_linux_event *event)
{
	at = spaces_before(start, at);
	event->tgid = -1;
	if (at > start && at[-1] == ')')
		at = tgid_before(start, at, &event->tgid);
	at = at ? id_before(start, at, &event->tid) : NULL;
	if (at && at[-1] == '/')
		at = id_before(start, at - 1, &event->tgid);
	if (!at || (at[-1] != '-' && at[-1] != ' '))
		return false;
	if (at[-1] == ' ')
		at = spaces_before(start, at) + 1;
	event->comm = head->comm = comm_before(start, at - 1, comm_width);
	/* The placeholders are <idle>, <...> and <TID>, and perf's :TID. */
	if (*head->comm.at == '<' ||
	    (*head->comm.at == ':' &&
	     sv_skip_digits(head->comm.at + 1) == sv_substring_end(head->comm)))
		event->comm.length = 0;
	return true;
}

static enum sv_linux_context context_of_bits(struct sv_substring flags)
{
	int64_t bits;

	return sv_ftrace_take_hex(flags.at + 1, &bits) ? sv_linux_context_of((uint64_t)bits)
						       : SV_LINUX_CONTEXT_UNKNOWN;
}

/* The interrupt's column is the third, or the fourth after one for lazy preemption. No other column
 * uses its letters. */
static inline enum sv_linux_context context_of(struct sv_substring flags)
{
	static const uint8_t by_letter[UINT8_MAX + 1] = {
		['s'] = SV_LINUX_IN_SOFTIRQ, ['h'] = SV_LINUX_IN_HARDIRQ,
		['H'] = SV_LINUX_IN_HARDIRQ, ['z'] = SV_LINUX_IN_HARDIRQ,
		['Z'] = SV_LINUX_IN_HARDIRQ,
	};

	if (flags.length < FEWEST_FLAGS)
		return SV_LINUX_CONTEXT_UNKNOWN;
	if (*flags.at == '-')
		return context_of_bits(flags);

	const uint8_t third = by_letter[(uint8_t)flags.at[2]],
		      fourth = by_letter[(uint8_t)flags.at[3]];

	return third ? third : fourth ? fourth : SV_LINUX_IN_THREAD;
}

/* The second column has N, or B if a lazy switch is due as well; some kernels write them small. */
static inline bool needs_resched(struct sv_substring flags)
{
	return flags.length >= FEWEST_FLAGS &&
	       ((flags.at[1] | ' ') == 'n' || (flags.at[1] | ' ') == 'b');
}

/* Only the usual form is learnt: "[001] FLAGS  SECONDS." or "[001]  SECONDS." */
static void learn_layout(const char *start, const char *colon, struct sv_substring flags,
			 int64_t time_ns, struct sv_ftrace_layout *layout)
{
	const char *const fraction = (const char *)memrchr(start, '.', (size_t)(colon - start)) + 1;
	const char *const flags_end = sv_substring_end(flags);
	const char *const bracket = flags.at - (flags.length ? 2 : 1);

	if (bracket - start <= CPU_DIGITS || *bracket != ']' || bracket[-CPU_DIGITS - 1] != '[' ||
	    *flags_end != ' ' || fraction - flags_end > (ptrdiff_t)sizeof(layout->second))
		return;
	layout->cpu = (size_t)(bracket - CPU_DIGITS - start);
	layout->flags = (size_t)(flags.at - start);
	layout->flags_end = (size_t)(flags_end - start);
	layout->fraction = (size_t)(fraction - start);
	layout->colon = (size_t)(colon - start);
	layout->second_ns = time_ns / SECOND_NS * SECOND_NS;
	memcpy(layout->second, flags_end, sizeof(layout->second));
	memset(layout->second_mask, 0, sizeof(layout->second_mask));
	memset(layout->second_mask, UINT8_MAX, (size_t)(fraction - flags_end));
}

static inline bool is_same_second(const char *flags_end, const struct sv_ftrace_layout *layout)
{
	uint64_t words[2];

	memcpy(words, flags_end, sizeof(words));
	return !((words[0] ^ layout->second[0]) & layout->second_mask[0]) &&
	       !((words[1] ^ layout->second[1]) & layout->second_mask[1]);
}

static inline int64_t three_digits(const char *at)
{
	return (at[0] - '0') * 100 + (at[1] - '0') * 10 + (at[2] - '0');
}

/* Most heads are laid out as an earlier one, and in the same second: then nothing has to be
 * searched for but the thread. An earlier colon could end another head, and a line must read alike
 * wherever it stands. */
static bool parse_by_layout(struct sv_substring line, const struct sv_ftrace_layout *layout,
			    struct sv_ftrace_head *head, struct sv_linux_event *event)
{
	if (!layout->colon || line.length <= layout->colon)
		return false;

	const char *const start = line.at, *const cpu = start + layout->cpu,
			  *const flags = start + layout->flags,
			  *const flags_end = start + layout->flags_end,
			  *const fraction = start + layout->fraction,
			  *const colon = start + layout->colon;

	if (sv_find_either(start, ':', '\n') != colon || sv_skip_digits(fraction) != colon ||
	    !is_same_second(flags_end, layout) || cpu[-1] != '[' ||
	    sv_skip_digits(cpu) != cpu + CPU_DIGITS || cpu[CPU_DIGITS] != ']' ||
	    cpu[CPU_DIGITS + 1] != ' ' || sv_find_either(flags, ' ', ']') != flags_end)
		return false;
	event->time_ns = layout->second_ns + three_digits(fraction) * 1000000 +
			 three_digits(fraction + 3) * 1000 +
			 (colon - fraction == NS_DIGITS ? three_digits(fraction + 6) : 0);
	event->cpu = three_digits(cpu);
	head->flags = sv_substring_between(flags, flags_end);
	head->stamp = SV_FTRACE_SECONDS;
	head->is_nuttx = false;
	return parse_thread(start, cpu - 1, COMM_WIDTH, head, event);
}

/* The first colon that ends a head whose timestamp has the form that the head is set to, or NULL.
 */
static const char *find_colon(struct sv_substring line, struct sv_ftrace_head *head,
			      struct sv_linux_event *event)
{
	const char *const start = line.at;

	for (const char *colon = sv_find_either(start, ':', '\n');
	     *colon == ':' && colon - start <= SV_FTRACE_LONGEST_HEAD;
	     colon = sv_find_either(colon + 1, ':', '\n')) {
		const char *at = stamp_before(start, colon, head->stamp, &event->time_ns);
		int comm_width;

		at = at ? processor_before(start, spaces_before(start, at), &head->flags,
					   &event->cpu, &comm_width)
			: NULL;
		if (at && parse_thread(start, at, comm_width, head, event)) {
			head->is_nuttx = at[0] == '[' && at[2] == ']';
			return colon;
		}
	}
	return NULL;
}

static __attribute__((noinline)) const char *parse_by_search(struct sv_substring line,
							     struct sv_ftrace_layout *layout,
							     struct sv_ftrace_head *head,
							     struct sv_linux_event *event)
{
	const enum sv_ftrace_stamp last = layout->stamp ? layout->stamp : SV_FTRACE_TICKS;

	for (head->stamp = layout->stamp ? layout->stamp : SV_FTRACE_SECONDS; head->stamp <= last;
	     head->stamp++) {
		const char *const colon = find_colon(line, head, event);

		if (colon && layout->stamp == SV_FTRACE_SECONDS)
			learn_layout(line.at, colon, head->flags, event->time_ns, layout);
		if (colon)
			return colon;
	}
	return NULL;
}

const char *sv_ftrace_parse_head(struct sv_substring line, struct sv_ftrace_layout *layout,
				 struct sv_ftrace_head *head, struct sv_linux_event *event)
{
	const char *const colon = parse_by_layout(line, layout, head, event)
					  ? line.at + layout->colon
					  : parse_by_search(line, layout, head, event);

	if (!colon)
		return NULL;
	event->context = context_of(head->flags);
	event->needs_resched = needs_resched(head->flags);
	return colon + 1;
}

bool sv_ftrace_has_head(struct sv_substring line)
{
	struct sv_ftrace_layout layout = { 0 };
	struct sv_ftrace_head head;
	struct sv_linux_event event;

	return parse_by_search(line, &layout, &head, &event);
}
