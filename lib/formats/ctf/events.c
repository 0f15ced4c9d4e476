#include "formats/ctf/events.h"

#include "base/decimal.h"
#include "formats/format.h"

#include <stdlib.h>
#include <string.h>

/* Whether the window holds a whole message. */
static inline bool peek(const struct sv_window *window, struct sv_ctf_head *head)
{
	if (sv_window_left(window) < sizeof(*head))
		return false;
	memcpy(head, window->at, sizeof(*head));
	return sv_window_left(window) - sizeof(*head) >= head->size;
}

static inline struct sv_ctf_event event_at(const struct sv_window *window,
					   const struct sv_ctf_head *head)
{
	return (struct sv_ctf_event){ head->value,
				      sv_window_offset(window, window->at),
				      head->cpu == SV_CTF_NO_CPU ? -1 : head->cpu,
				      head->message,
				      window->at + sizeof(*head),
				      head->size,
				      .tid = SV_UNKNOWN,
				      .woken_ns = SV_UNKNOWN };
}

static bool take_loss(struct sv_ctf_pass *pass, const struct sv_ctf_head *head)
{
	const uint32_t change = head->message == SV_CTF_LOSS ? 1 : UINT32_MAX;

	if (head->value)
		sv_count_lost(&pass->lost_events, head->value);
	if (head->cpu == SV_CTF_NO_CPU) {
		pass->others_losing += change;
		pass->other_losses++;
		return true;
	}
	if (!SV_EXTEND(pass->cpus, (size_t)head->cpu + 1))
		return false;
	pass->cpus.items[head->cpu].losing += change;
	pass->cpus.items[head->cpu].lost = true;
	pass->kernel_losses++;
	return true;
}

static bool fail_without_events(const struct sv_ctf_pass *pass, struct sv_error *error)
{
	for (size_t i = 0; i < pass->warnings.list.count; i++)
		if (pass->warnings.list.items[i].kind == SV_WARN_PARTIAL)
			return sv_fail(error, SV_ERROR_INPUT, "no event is whole: %s",
				       pass->warnings.list.items[i].text);
	return sv_fail(error, SV_ERROR_INPUT,
		       "the trace has no events: were any enabled, and was tracing on?");
}

/* What came before a failure is used. */
static bool take_failure(struct sv_ctf_pass *pass, const struct sv_ctf_head *head, const char *text,
			 struct sv_error *error)
{
	if (!pass->events || head->value != SV_ERROR_INPUT)
		return sv_fail(error, (enum sv_error_code)head->value, "%.*s", (int)head->size,
			       text);
	sv_warn(&pass->warnings, SV_WARN_PARTIAL, "%.*s, so the trace ends there, after %s %s",
		(int)head->size, text, sv_count(pass->events).text,
		sv_plural(pass->events, "record", "records"));
	return pass->ended = true;
}

static bool take_message(struct sv_ctf_events *events, const struct sv_ctf_head *head,
			 const char *body, struct sv_error *error)
{
	struct sv_ctf_pass *pass = &events->pass;

	switch (head->message) {
	case SV_CTF_TYPE:
		return pass->types++ < events->types.list.count ||
		       sv_ctf_add_type(&events->types, head, body) || sv_fail_memory(error);
	case SV_CTF_START:
		pass->kernel_cpus = head->value;
		pass->starts_with_loss = pass->kernel_losses > 0;
		return pass->started = true;
	case SV_CTF_LOSS:
	case SV_CTF_RESUME:
		return take_loss(pass, head) || sv_fail_memory(error);
	case SV_CTF_WARNING:
		sv_warn(&pass->warnings, (enum sv_warning_kind)head->value, "%.*s", (int)head->size,
			body);
		return true;
	case SV_CTF_FAILURE:
		return take_failure(pass, head, body, error);
	case SV_CTF_END:
		pass->ended = true;
		return pass->events || fail_without_events(pass, error);
	default:
		return sv_fail(error, SV_ERROR_SYSTEM,
			       "the output of schedview-ctf makes no sense");
	}
}

/* Takes a message that is no event, or reads on. A failure stays in the window. */
static enum sv_step move_on(struct sv_ctf_events *events, struct sv_error *error)
{
	struct sv_window *window = &events->child.output.window;
	struct sv_ctf_head head;

	if (!peek(window, &head))
		return sv_ctf_child_fill(&events->child, error);
	if (!take_message(events, &head, window->at + sizeof(head), error))
		return SV_STEP_FAILED;
	window->at += sizeof(head) + head.size;
	return SV_STEP_MORE;
}

enum sv_step sv_ctf_events_start(struct sv_ctf_events *events, struct sv_error *error)
{
	enum sv_step step = SV_STEP_MORE;

	if (!events->child.output.name &&
	    !sv_ctf_child_start(&events->child, events->trace, events->all_fields, error)) {
		sv_ctf_child_stop(&events->child);
		return SV_STEP_FAILED;
	}
	while (step == SV_STEP_MORE && !events->pass.started)
		step = move_on(events, error);
	return step == SV_STEP_MORE ? SV_STEP_END : step;
}

/* A loss in one of a processor's streams lasts through its events in the others. */
static inline void note_losses(struct sv_ctf_events *events, struct sv_ctf_event *event)
{
	struct sv_ctf_pass *pass = &events->pass;

	if ((uint64_t)event->cpu < pass->cpus.count && sv_ctf_type_of(events, event)->is_kernel) {
		struct sv_ctf_cpu_losses *cpu = &pass->cpus.items[event->cpu];

		event->after_loss = cpu->lost;
		cpu->lost = cpu->losing > 0;
	}
	event->kernel_losses = pass->kernel_losses;
	event->other_losses = pass->other_losses += pass->others_losing > 0;
}

enum sv_step sv_ctf_events_next(struct sv_ctf_events *events, struct sv_ctf_event *event,
				struct sv_error *error)
{
	struct sv_window *window = &events->child.output.window;
	struct sv_ctf_pass *pass = &events->pass;
	struct sv_ctf_head head;

	while (pass->ended || !peek(window, &head) || head.message >= pass->types) {
		const enum sv_step step = pass->ended ? SV_STEP_END : move_on(events, error);

		if (step != SV_STEP_MORE)
			return step;
	}
	*event = event_at(window, &head);
	if (!pass->events++)
		pass->first_ns = event->time_ns;
	if (event->time_ns - SV_TIME_LIMIT_NS >= pass->first_ns)
		return sv_step_of(
			sv_fail(error, SV_ERROR_INPUT,
				"an event's time is too far from the start of the trace"));
	window->at += sizeof(head) + head.size;
	note_losses(events, event);
	return SV_STEP_MORE;
}

bool sv_ctf_events_read_back(struct sv_ctf_events *events, int64_t position,
			     struct sv_ctf_event *event, struct sv_error *error)
{
	struct sv_window *window = &events->back_window;
	struct sv_ctf_head head = { 0 };

	if (!sv_input_seek(&events->child.output, window, position, sizeof(head), error) ||
	    (!peek(window, &head) && !sv_input_seek(&events->child.output, window, position,
						    sizeof(head) + head.size, error)))
		return false;
	if (!peek(window, &head) || head.message >= events->types.list.count)
		return sv_fail(error, SV_ERROR_INPUT, SV_CHANGED);
	*event = event_at(window, &head);
	return true;
}

static void forget_output(struct sv_ctf_events *events)
{
	sv_ctf_child_stop(&events->child);
	sv_ctf_types_free(&events->types);
	free(events->back_window.bytes);
	events->back_window = (struct sv_window){ 0 };
}

void sv_ctf_events_rewind(struct sv_ctf_events *events)
{
	free(events->pass.cpus.items);
	sv_warnings_free(&events->pass.warnings);
	events->pass = (struct sv_ctf_pass){ 0 };
	/* With no room for a copy, the trace is decoded again. */
	if (events->child.output.source.copy.failure)
		forget_output(events);
	else if (events->child.output.name)
		sv_input_rewind(&events->child.output);
}

void sv_ctf_events_close(struct sv_ctf_events *events)
{
	forget_output(events);
	sv_ctf_events_rewind(events);
}

void sv_ctf_add_warnings(const struct sv_ctf_events *events, struct sv_warning_list *warnings)
{
	const struct sv_warning_list *own = &events->pass.warnings;

	for (size_t i = 0; i < own->list.count; i++)
		sv_warn(warnings, own->list.items[i].kind, "%s", own->list.items[i].text);
	warnings->failed |= own->failed;
}
