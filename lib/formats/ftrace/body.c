/* Parses what follows a line's event. A thread's name ends where all the fields that must follow
 * it do, so it may hold spaces, colons and even a key. */
#include "formats/ftrace/line.h"

#include "input/simd.h"

#define TAKE_FIELD(at, key, value) sv_ftrace_take_number(sv_ftrace_take(at, key), value)

/* The next place at or after `at` where the key, which ends with '=', starts; or NULL. */
static inline const char *find_key(const char *at, const char *key)
{
	const size_t before = strlen(key) - 1;

	for (const char *equals = sv_find_either(at, '=', '\n'); *equals == '=';
	     equals = sv_find_either(equals + 1, '=', '\n'))
		if ((size_t)(equals - at) >= before && sv_ftrace_take(equals - before, key))
			return equals - before;
	return NULL;
}

/* NAME, then the two fields, then `then`. */
static inline __attribute__((always_inline)) const char *
take_party(const char *name, const char *tid_key, const char *priority_key, const char *then,
	   struct sv_linux_task *party)
{
	for (const char *key = name; key && (key = find_key(key, tid_key)); key++) {
		const char *at = TAKE_FIELD(key, tid_key, &party->tid);

		at = sv_ftrace_take(TAKE_FIELD(at, priority_key, &party->prio), then);
		if (at) {
			party->comm = sv_ftrace_between(name, key);
			return party->tid >= 0 ? at : NULL;
		}
	}
	return NULL;
}

/* The plugin's "NAME:TID [PRIORITY]", which ends at `end`. */
static bool parse_short_party(const char *name, const char *end, struct sv_linux_task *party)
{
	const char *const colon = end > name ? memrchr(name, ':', (size_t)(end - name)) : NULL;
	const char *at = TAKE_FIELD(colon, ":", &party->tid);

	at = sv_ftrace_take(TAKE_FIELD(at, " [", &party->prio), "]");
	party->comm = sv_ftrace_between(name, colon ? colon : name);
	/* Some versions print the priority of SCHED_DEADLINE without its sign. */
	if (at && party->prio == UINT32_MAX)
		party->prio = SV_LINUX_DEADLINE_PRIO;
	return at == end && party->tid >= 0;
}

static bool parse_state(struct sv_ftrace_line *line)
{
	enum {
		SLEEP_BITS = 0xff,
		INTERRUPTIBLE = 1,
		UNINTERRUPTIBLE = 2,
		NO_LOAD = 1024,
		DEAD_BITS = 16 | 32 | 64,
	};
	const char letter = *line->text.at;
	int64_t bits;

	if (sv_ftrace_take_number(line->text.at, &bits))
		line->state = !(bits & SLEEP_BITS)                   ? SV_LINUX_RUNNABLE
			      : (bits & SLEEP_BITS) == INTERRUPTIBLE ? SV_LINUX_INTERRUPTIBLE
			      : bits & DEAD_BITS                     ? SV_LINUX_DEAD
			      : (bits & (UNINTERRUPTIBLE | NO_LOAD)) == UNINTERRUPTIBLE
				      ? SV_LINUX_UNINTERRUPTIBLE
				      : SV_LINUX_INACTIVE;
	else if (letter == 'X' || letter == 'Z' || letter == 'x')
		line->state = SV_LINUX_DEAD;
	else
		line->state = letter == 'R'   ? SV_LINUX_RUNNABLE
			      : letter == 'S' ? SV_LINUX_INTERRUPTIBLE
			      : letter == 'D' && !sv_ftrace_take(line->text.at, "D|N")
				      ? SV_LINUX_UNINTERRUPTIBLE
				      : SV_LINUX_INACTIVE;
	return line->text.length && sv_ftrace_is_word(letter);
}

static bool parse_short_switch(struct sv_ftrace_line *line)
{
	const char *const start = line->body.at, *const end = sv_ftrace_end_of(line->body);

	for (const char *arrow = start; (arrow = memmem(arrow, (size_t)(end - arrow), " ==> ", 5));
	     arrow++) {
		const char *const space = memrchr(start, ' ', (size_t)(arrow - start));

		if (space && space > start && space[-1] == ']' &&
		    parse_short_party(start, space, &line->subject)) {
			line->text = sv_ftrace_between(space + 1, arrow);
			return parse_state(line) && parse_short_party(arrow + 5, end, &line->next);
		}
	}
	return false;
}

static bool parse_switch(struct sv_ftrace_line *line)
{
	const char *const state =
		take_party(sv_ftrace_take(line->body.at, "prev_comm="),
			   " prev_pid=", " prev_prio=", " prev_state=", &line->subject);
	const char *at = state;

	if (!state)
		return parse_short_switch(line);
	while (*at > ' ')
		at++;
	line->text = sv_ftrace_between(state, at);
	if (sv_ftrace_take(at, " ==>"))
		at += strlen(" ==>");
	return parse_state(line) && take_party(sv_ftrace_take(at, " next_comm="),
					       " next_pid=", " next_prio=", "", &line->next);
}

static bool parse_wake(struct sv_ftrace_line *line)
{
	const char *const start = line->body.at, *const name = sv_ftrace_take(start, "comm=");
	const char *at = take_party(name, " pid=", " prio=", " target_cpu=", &line->subject);

	if (!at)
		at = take_party(name, " pid=", " prio=", " success=1 target_cpu=", &line->subject);
	if (at)
		return sv_ftrace_take_number(at, &line->target_cpu);

	const char *const bracket = memrchr(start, ']', line->body.length);

	if (!bracket || !parse_short_party(start, bracket + 1, &line->subject))
		return false;
	at = sv_ftrace_take(bracket, "] success=1");
	return TAKE_FIELD(at ? at : bracket + 1, " CPU:", &line->target_cpu);
}

static bool parse_inheritance(struct sv_ftrace_line *line)
{
	const char *const at = take_party(sv_ftrace_take(line->body.at, "comm="),
					  " pid=", " oldprio=", " newprio=", &line->subject);

	if (at)
		line->value = line->subject.prio;
	return sv_ftrace_take_number(at, &line->subject.prio);
}

/* Newer kernels leave out the pid: a thread renames itself. */
static bool parse_rename(struct sv_ftrace_line *line)
{
	const char *const name = sv_ftrace_take(find_key(line->body.at, " newcomm="), " newcomm=");
	const char *const end = name ? find_key(name, " oom_score_adj=") : NULL;

	if (!TAKE_FIELD(line->body.at, "pid=", &line->subject.tid))
		line->subject.tid = line->tid;
	if (end)
		line->subject.comm = sv_ftrace_between(name, end);
	return end != NULL;
}

static bool parse_power(struct sv_ftrace_line *line)
{
	const char *const at = TAKE_FIELD(line->body.at, "state=", &line->value);

	return TAKE_FIELD(at, " cpu_id=", &line->target_cpu) && line->target_cpu >= 0;
}

static bool parse_irq(struct sv_ftrace_line *line)
{
	const char *const name =
		sv_ftrace_take(TAKE_FIELD(line->body.at, "irq=", &line->value), " name=");

	if (name)
		line->text = sv_ftrace_between(name, sv_ftrace_end_of(line->body));
	return name != NULL;
}

static int64_t time_field(const char *body, const char *key)
{
	const char *const at = sv_ftrace_take(find_key(body, key), key);
	int64_t time_ns;

	return at && sv_decimal_to_integer(at, (size_t)(sv_skip_digits(at) - at), &time_ns)
		       ? time_ns
		       : SV_UNKNOWN;
}

/* The kernel and the plugin give the fields in different orders, and old kernels lack some. */
static void parse_hrtimer(struct sv_ftrace_line *line)
{
	const char *const body = line->body.at;
	const char *const function = sv_ftrace_take(find_key(body, " function="), " function=");
	const char *end = function;

	while (end && (sv_ftrace_is_word(*end) || *end == '.'))
		end++;
	line->hrtimer = (struct sv_linux_hrtimer){ function && !sv_is_digit(*function)
							   ? sv_ftrace_between(function, end)
							   : sv_ftrace_between(body, body),
						   time_field(body, " softexpires="),
						   time_field(body, " expires="),
						   time_field(body, " now=") };
}

/* The tracer's "#1 context irq timer_latency 932 ns", trace-cmd's "seq:1 context:0
 * timer_latency:932", or raw fields. */
static bool parse_timerlat(struct sv_ftrace_line *line)
{
	const char *const context = memmem(line->body.at, line->body.length, "context", 7);
	const char *const latency = memmem(line->body.at, line->body.length, "timer_latency", 13);

	if (!context || !latency || latency + 13 == sv_ftrace_end_of(line->body))
		return false;

	const char *const value = sv_ftrace_take_spaces(context + 8);

	line->timerlat.in_thread = *value == 't' || *value == '1';
	return sv_ftrace_take_number(sv_ftrace_take_spaces(latency + 14),
				     &line->timerlat.latency_ns);
}

static void parse_print(struct sv_ftrace_line *line)
{
	const char *at = line->body.at;

	while (sv_ftrace_is_word(*at) || *at == '.')
		at++;
	at = sv_ftrace_take(at, ": ");
	line->text = at ? sv_ftrace_between(at, sv_ftrace_end_of(line->body)) : line->body;
}

bool sv_ftrace_parse_body(struct sv_ftrace_line *line)
{
	switch (line->kind) {
	case SV_LINUX_SWITCH:
		return parse_switch(line);
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		return parse_wake(line);
	case SV_LINUX_PI_SETPRIO:
		return parse_inheritance(line);
	case SV_LINUX_RENAME:
		return parse_rename(line);
	case SV_LINUX_CPU_IDLE:
		return parse_power(line);
	case SV_LINUX_CPU_FREQUENCY:
		return parse_power(line) && line->value >= 0;
	case SV_LINUX_IRQ_ENTRY:
		return parse_irq(line);
	case SV_LINUX_SOFTIRQ_ENTRY:
		return TAKE_FIELD(line->body.at, "vec=", &line->value);
	case SV_LINUX_HRTIMER_START:
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		parse_hrtimer(line);
		break;
	case SV_LINUX_TIMERLAT:
		return parse_timerlat(line);
	case SV_LINUX_MARKER:
		line->text = line->body;
		if (sv_ftrace_take(line->event.at, "print"))
			parse_print(line);
		break;
	default:
		break;
	}
	return true;
}

/* Scheduler events that are only listed, such as sched_migrate_task, begin "comm=NAME pid=TID". */
int64_t sv_ftrace_thread_concerned(const struct sv_ftrace_line *line)
{
	const char *const name = sv_ftrace_take(line->body.at, "comm=");
	int64_t tid;

	return name && (TAKE_FIELD(find_key(name, " child_pid="), " child_pid=", &tid) ||
			TAKE_FIELD(find_key(name, " pid="), " pid=", &tid))
		       ? tid
		       : -1;
}
