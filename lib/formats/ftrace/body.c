/* A thread's name ends where all the fields that must follow it do, so it may hold spaces, colons
 * and even a key. */
#include "formats/ftrace/body.h"

#include "formats/ftrace/damage.h"

enum {
	LONGEST_COMM = 15 /* in Linux; NuttX has longer ones */
};

SV_ALWAYS_INLINE const char *take_field(const char *at, const char *key, int64_t *value)
{
	return sv_ftrace_take_number(sv_ftrace_take(at, key), value);
}

/* The next position at or after `at` where the key, which ends with '=', starts; or NULL. */
SV_ALWAYS_INLINE const char *find_key(const char *at, const char *key)
{
	const size_t before = strlen(key) - 1;

	for (const char *equals = sv_find_either(at, '=', '\n'); *equals == '=';
	     equals = sv_find_either(equals + 1, '=', '\n'))
		if ((size_t)(equals - at) >= before && sv_ftrace_take(equals - before, key))
			return equals - before;
	return NULL;
}

SV_ALWAYS_INLINE const char *find_value(const char *at, const char *key)
{
	return sv_ftrace_take(find_key(at, key), key);
}

/* Where a line was cut and another follows on it, a name or the last field runs into that one. */

static inline bool is_comm(struct sv_substring comm)
{
	return comm.length <= LONGEST_COMM || !sv_ftrace_shows_event(comm);
}

/* perf may print an address after the last field, and vendors add fields. */
static inline bool is_last_field(const char *after, const char *end)
{
	return after == end ||
	       (after && *after == ' ' && !sv_ftrace_shows_event(sv_substring_between(after, end)));
}

/* Some tools print the priority of SCHED_DEADLINE without its sign. */
static inline int64_t signed_prio(int64_t prio)
{
	return prio == UINT32_MAX ? SV_LINUX_DEADLINE_PRIO : prio;
}

static inline bool check_task(struct sv_linux_task *task)
{
	task->prio = signed_prio(task->prio);
	return task->tid >= 0 && is_comm(task->comm);
}

/* A name, then the two fields, then `then`. */
SV_ALWAYS_INLINE const char *take_task(const char *name, const char *tid_key, const char *prio_key,
				       const char *then, struct sv_linux_task *task)
{
	for (const char *key = name; key && (key = find_key(key, tid_key)); key++) {
		const char *at = sv_ftrace_take_number(key + strlen(tid_key), &task->tid);

		at = sv_ftrace_take(take_field(at, prio_key, &task->prio), then);
		if (at) {
			task->comm = sv_substring_between(name, key);
			return check_task(task) ? at : NULL;
		}
	}
	return NULL;
}

/* The plugin's "NAME:TID [PRIO]", which ends just before `end`. */
static bool parse_plugin_task(const char *name, const char *end, struct sv_linux_task *task)
{
	const char *colon = end - 1;

	if (end <= name || *colon != ']')
		return false;
	while (colon > name && *colon != ':' &&
	       end - colon < (ptrdiff_t)sizeof(":4294967295 [4294967295]"))
		colon--;

	const char *const at = sv_ftrace_take_decimal(sv_ftrace_take(colon, ":"), &task->tid);

	task->comm = sv_substring_between(name, colon);
	return sv_ftrace_take_decimal(sv_ftrace_take(at, " ["), &task->prio) == end - 1 &&
	       check_task(task);
}

/* The same where the name could hold its like, and more may follow. */
static const char *take_last_plugin_task(const char *name, const char *end,
					 struct sv_linux_task *task)
{
	while (end > name && (end = memrchr(name, ']', (size_t)(end - name))))
		if (parse_plugin_task(name, end + 1, task))
			return end + 1;
	return NULL;
}

static bool parse_plugin_switch(struct sv_ftrace_body *body, struct sv_ftrace_states *states,
				struct sv_linux_switch *change)
{
	const char *const start = body->text.at, *const end = sv_substring_end(body->text);

	for (const char *at = start; (at = find_key(at, " =")); at++) {
		const char *const next = sv_ftrace_take(at, " ==> ");
		const char *const space = next ? memrchr(start, ' ', (size_t)(at - start)) : NULL;

		if (space && parse_plugin_task(start, space, &change->prev)) {
			body->state = sv_substring_between(space + 1, at);
			return sv_ftrace_parse_state(states, body->state, true, change) &&
			       is_last_field(take_last_plugin_task(next, end, &change->next), end);
		}
	}
	return false;
}

static bool parse_switch(struct sv_ftrace_body *body, struct sv_ftrace_states *states,
			 struct sv_linux_switch *change)
{
	const char *const state =
		take_task(sv_ftrace_take(body->text.at, "prev_comm="),
			  " prev_pid=", " prev_prio=", " prev_state=", &change->prev);
	const char *at = state;

	if (!state)
		return parse_plugin_switch(body, states, change);
	/* The option `fields` prints a state as "0x1 (1)". */
	while (*at > ' ' || (*at == ' ' && at[1] == '('))
		at++;
	body->state = sv_substring_between(state, at);
	at = take_task(sv_ftrace_take(sv_ftrace_take_optional(at, " ==>"), " next_comm="),
		       " next_pid=", " next_prio=", "", &change->next);
	return is_last_field(at, sv_substring_end(body->text)) &&
	       sv_ftrace_parse_state(states, body->state, false, change);
}

/* Old kernels have a field `success`, and old plugins complain where it is missing. */
SV_ALWAYS_INLINE const char *take_success(const char *at)
{
	int64_t success;
	const char *const after = take_field(at, " success=", &success);

	return after ? after : sv_ftrace_take_optional(at, "<CANT FIND FIELD success>");
}

static bool parse_wakeup(struct sv_substring body, struct sv_linux_wakeup *wakeup)
{
	const char *const name = sv_ftrace_take(body.at, "comm="), *const end =
									   sv_substring_end(body);
	struct sv_linux_task *task = &wakeup->task;

	for (const char *key = name; key && (key = find_key(key, " pid=")); key++) {
		const char *const after_tid =
			sv_ftrace_take_number(key + strlen(" pid="), &task->tid);
		const char *at = take_field(after_tid, " prio=", &task->prio);

		/* NuttX prints no priority. */
		if (!at)
			task->prio = SV_UNKNOWN;
		at = take_field(take_success(at ? at : after_tid),
				" target_cpu=", &wakeup->target_cpu);
		if (at) {
			task->comm = sv_substring_between(name, key);
			return check_task(task) && is_last_field(at, end);
		}
	}
	return is_last_field(take_field(take_success(take_last_plugin_task(body.at, end, task)),
					" CPU:", &wakeup->target_cpu),
			     end);
}

static bool parse_pi_setprio(struct sv_substring body, struct sv_linux_pi_setprio *change)
{
	const char *const at = take_task(sv_ftrace_take(body.at, "comm="),
					 " pid=", " oldprio=", " newprio=", &change->task);

	if (!at)
		return false;
	change->old_prio = change->task.prio;
	return is_last_field(sv_ftrace_take_number(at, &change->task.prio),
			     sv_substring_end(body)) &&
	       check_task(&change->task);
}

/* Some kernels leave out the pid, though one thread may rename another. Then the event is about its
 * writer if the head has the new name, and otherwise a later event will give that name. */
static bool parse_rename(struct sv_substring body, struct sv_linux_event *event)
{
	struct sv_linux_task *task = &event->rename;
	const char *const name = find_value(body.at, " newcomm=");
	const char *const end = name ? find_key(name, " oom_score_adj=") : NULL;

	if (!end)
		return false;
	*task = (struct sv_linux_task){ sv_substring_between(name, end), -1, SV_UNKNOWN };
	if (!take_field(body.at, "pid=", &task->tid) && task->comm.length == event->comm.length &&
	    memcmp(name, event->comm.at, event->comm.length) == 0)
		task->tid = event->tid;
	return is_comm(task->comm);
}

static bool parse_power(struct sv_substring body, struct sv_linux_power *power)
{
	const char *const at = take_field(body.at, "state=", &power->state);

	return is_last_field(take_field(at, " cpu_id=", &power->cpu), sv_substring_end(body)) &&
	       power->cpu >= 0;
}

static bool parse_irq(struct sv_substring body, struct sv_linux_irq *irq)
{
	const char *const name =
		sv_ftrace_take(take_field(body.at, "irq=", &irq->number), " name=");

	if (name)
		irq->name = sv_substring_between(name, sv_substring_end(body));
	return name != NULL;
}

/* Takes such a field if it is next. A time on CLOCK_REALTIME has more digits than
 * sv_ftrace_take_number() takes. */
SV_ALWAYS_INLINE const char *take_time(const char *at, const char *key, int64_t *time_ns)
{
	const char *const value = sv_ftrace_take(at, key);
	const char *end = sv_ftrace_take_number(value, time_ns);

	if (end || !value)
		return end ? end : at;
	end = sv_skip_digits(value);
	return sv_decimal_to_integer(value, (size_t)(end - value), time_ns) ? end : at;
}

/* The plugin puts an offset after a symbol, as in "hrtimer_wakeup/0x0". */
static struct sv_substring without_offset(const char *symbol, const char *end)
{
	const char *const slash = sv_find_either(symbol, '/', '\n');

	return sv_substring_between(symbol, slash < end ? slash : end);
}

/* Old kernels give no function for an expiry, and raw fields may give only its address. */
static void parse_hrtimer(struct sv_substring body, struct sv_linux_hrtimer *timer)
{
	const char *const end = sv_substring_end(body);
	const char *at = sv_find_either(body.at, ' ', '\n');

	*timer = (struct sv_linux_hrtimer){ { at, 0 }, SV_UNKNOWN, SV_UNKNOWN };
	while (at < end) {
		const char *const function = sv_ftrace_take(at, " function=");
		const char *after = take_time(at, " now=", &timer->now_ns);

		after = take_time(after, " softexpires=", &timer->soft_expires_ns);
		at = after > at ? after : sv_find_either(at + 1, ' ', '\n');
		if (function && !sv_is_digit(*function))
			timer->function = without_offset(function, at < end ? at : end);
	}
}

/* After a space, a colon or an equals sign. */
static const char *timerlat_value(struct sv_substring body, const char *key)
{
	const char *const at = sv_ftrace_after(body, key);

	return at && at < sv_substring_end(body) ? sv_ftrace_take_spaces(at + 1) : NULL;
}

/* The tracer prints "#1 context thread timer_latency 932 ns", trace-cmd prints
 * "seq:1 context:1 timer_latency:932", and its raw mode has '=' for ':'. */
static bool parse_timerlat(struct sv_substring body, struct sv_linux_timerlat *timerlat)
{
	const char *const context = timerlat_value(body, "context");
	const char *const end =
		sv_ftrace_take_number(timerlat_value(body, "timer_latency"), &timerlat->latency_ns);
	int64_t number;

	timerlat->in_thread = sv_ftrace_take(context, "thread") ||
			      (sv_ftrace_take_number(context, &number) && number == 1);
	return context && end && (*body.at != '#' || sv_ftrace_take(end, " ns"));
}

/* "MAJOR,MINOR RWBS ...", or as raw fields "dev=NUMBER ...". */
static bool parse_device(struct sv_substring body, struct sv_linux_device *device)
{
	int64_t dev;

	if (take_field(body.at, "dev=", &dev)) {
		*device = sv_linux_device_of((uint32_t)dev);
		return true;
	}
	return take_field(sv_ftrace_take_number(body.at, &device->major), ",", &device->minor);
}

/* "pid=7 iowait=1 caller=io_schedule+0x1c/0x40". The raw field is io_wait, and comes last. */
static bool parse_blocked_reason(struct sv_substring body, struct sv_linux_blocked_reason *reason)
{
	const char *const caller = find_value(body.at, " caller=");

	reason->io_wait = sv_ftrace_after(body, "wait=1") != NULL;
	reason->caller = caller && !sv_is_digit(*caller)
				 ? sv_substring_between(caller, sv_ftrace_take_symbol(caller))
				 : (struct sv_substring){ body.at, 0 };
	return take_field(body.at, "pid=", &reason->tid);
}

/* These events only add to an explanation, so one in a form that is not known is no damage. */
static void pass_over_unless(bool understood, struct sv_linux_event *event)
{
	if (understood)
		return;
	event->kind = SV_LINUX_OTHER;
	event->other_tid = -1;
}

/* "FUNCTION: TEXT", or in raw mode "ip=FUNCTION buf=TEXT" */
static struct sv_substring printed_text(struct sv_substring body)
{
	const char *at = sv_ftrace_take_symbol(body.at);

	at = sv_ftrace_take(body.at, "ip=") ? find_value(at, " buf=") : sv_ftrace_take(at, ": ");
	return at ? sv_substring_between(at, sv_substring_end(body)) : body;
}

/* Scheduler events that are only listed, such as sched_stat_runtime, begin with a thread's name. */
static int64_t find_subject(struct sv_substring body)
{
	const char *const name =
		sv_ftrace_take(sv_ftrace_take_optional(body.at, "parent_"), "comm=");
	int64_t tid;

	return name && (sv_ftrace_take_number(find_value(name, " child_pid="), &tid) ||
			sv_ftrace_take_number(find_value(name, " pid="), &tid))
		       ? tid
		       : -1;
}

bool sv_ftrace_parse_body(struct sv_ftrace_body *body, enum sv_ftrace_form form,
			  struct sv_ftrace_states *states, struct sv_linux_event *event)
{
	/* trace-cmd says this, and prints raw fields, if it cannot follow the kernel's format. */
	if (*body->text.at == '[')
		body->text = sv_substring_between(
			sv_ftrace_take_optional(body->text.at, "[FAILED TO PARSE] "),
			sv_substring_end(body->text));

	const struct sv_substring text = body->text;

	switch (event->kind) {
	case SV_LINUX_SWITCH:
		return parse_switch(body, states, &event->sched_switch);
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_WAKEUP_NEW:
		return parse_wakeup(text, &event->wakeup);
	case SV_LINUX_MIGRATION:
		event->migration.tid = find_subject(text);
		if (!sv_ftrace_take_number(find_value(text.at, " dest_cpu="),
					   &event->migration.dest_cpu))
			event->migration.dest_cpu = -1;
		break;
	case SV_LINUX_PROCESS_EXIT:
		states->exiting_tid = event->tid;
		break;
	case SV_LINUX_PI_SETPRIO:
		return parse_pi_setprio(text, &event->pi_setprio);
	case SV_LINUX_RENAME:
		return parse_rename(text, event);
	case SV_LINUX_CPU_IDLE:
	case SV_LINUX_CPU_FREQUENCY:
		return parse_power(text, &event->power) &&
		       (event->kind == SV_LINUX_CPU_IDLE || event->power.state >= 0);
	case SV_LINUX_IRQ_ENTRY:
		return parse_irq(text, &event->irq);
	case SV_LINUX_SOFTIRQ_ENTRY:
		event->irq.name = (struct sv_substring){ text.at, 0 };
		return take_field(text.at, "vec=", &event->irq.number);
	case SV_LINUX_HRTIMER_START:
	case SV_LINUX_HRTIMER_EXPIRE_ENTRY:
		parse_hrtimer(text, &event->hrtimer);
		break;
	case SV_LINUX_TIMERLAT:
		return parse_timerlat(text, &event->timerlat);
	case SV_LINUX_MARKER:
		event->marker = form == SV_FTRACE_PRINT ? printed_text(text) : text;
		break;
	case SV_LINUX_BLOCK_REQUEST:
		pass_over_unless(parse_device(text, &event->device), event);
		break;
	case SV_LINUX_BLOCKED_REASON:
		pass_over_unless(parse_blocked_reason(text, &event->blocked_reason), event);
		break;
	case SV_LINUX_OTHER:
		event->other_tid = find_subject(text);
		break;
	default:
		break;
	}
	return true;
}
