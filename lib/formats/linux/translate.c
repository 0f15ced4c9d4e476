#include "formats/linux/translate.h"

#include "formats/linux/careers.h"
#include "formats/linux/domains.h"
#include "formats/linux/losses.h"
#include "formats/linux/threads.h"

#include <stdlib.h>

enum {
	MOST_LATE_NS = 100000000,
	THREADS_A_STEP = 64,
};

static void take_loss(struct sv_linux_machine *machine, struct sv_linux_cpu *cpu)
{
	cpu->provisos.count = 0;
	cpu->known = false;
	sv_linux_leave_interrupts(machine, cpu, 0, cpu->last_ns);
	sv_linux_lose_track(machine, cpu);
	sv_linux_note_loss(machine, cpu);
}

static bool begin(struct sv_linux_translator *translator, const struct sv_linux_text *text,
		  int64_t time_ns, struct sv_error *error)
{
	struct sv_linux_machine *machine = &translator->machine;

	translator->begun = true;
	machine->start_ns = machine->end_ns = machine->clocks_ns = time_ns;
	machine->clocks_due_ns = INT64_MAX;
	machine->may_start_late = text->read.may_start_late;
	machine->tracker->registry->info.priority_name = sv_linux_priority_name;
	machine->tracker->registry->info.of_kernel = true;
	sv_tracker_time(machine->tracker, time_ns);
	for (int64_t id = 0; id < text->read.processors; id++)
		if (sv_linux_cpu(machine, id, error) == SV_NONE)
			return false;
	return true;
}

static uint32_t registry_type(struct sv_linux_translator *translator,
			      const struct sv_linux_text *text, uint32_t type,
			      struct sv_error *error)
{
	if (!SV_EXTEND(translator->types, (size_t)type + 1)) {
		sv_fail_memory(error);
		return SV_NONE;
	}

	uint32_t *known = &translator->types.items[type];
	const char *name = text->types.items[type].name;

	if (!*known)
		*known = sv_registry_type(translator->machine.tracker->registry, name, strlen(name),
					  error) +
			 1;
	return *known - 1;
}

static int64_t writer_of(const struct sv_linux_line *line)
{
	return line->kind == SV_LINUX_SWITCH ? line->subject.tid : line->tid;
}

/* Sets *index to the thread that wrote the line, or to SV_NONE. A head's name may be stale, cut
 * or a placeholder, so it stands only until an event gives one. */
static bool find_writer(struct sv_linux_machine *machine, const struct sv_linux_line *line,
			int64_t time_ns, uint32_t *index, struct sv_error *error)
{
	const int64_t tid = writer_of(line);

	*index = tid > 0 ? sv_linux_thread(machine, tid, error) : SV_NONE;
	if (*index == SV_NONE)
		return tid <= 0;

	struct sv_linux_thread *thread = &machine->threads.items[*index];

	if (thread->name_length)
		return true;

	const char *const name = sv_linux_take_spaces(line->comm.at);

	if (*name == '<')
		return true;
	thread->head_named_ns = time_ns;
	return sv_linux_name_thread(machine, thread,
				    sv_linux_between(name, sv_linux_end_of(line->comm)), error);
}

static uint32_t find_concerned(const struct sv_linux_machine *machine,
			       const struct sv_linux_line *line)
{
	const int64_t tid = machine->settings->keeps_records ? sv_linux_thread_concerned(line) : 0;

	return tid > 0 && tid <= UINT32_MAX ? (uint32_t)tid : 0;
}

static bool rename_thread(struct sv_linux_machine *machine, const struct sv_linux_party *party,
			  struct sv_error *error)
{
	if (party->tid <= 0)
		return true;

	const uint32_t index = sv_linux_thread(machine, party->tid, error);

	return index != SV_NONE &&
	       sv_linux_name_thread(machine, &machine->threads.items[index], party->comm, error);
}

static bool take_power(struct sv_linux_machine *machine, const struct sv_linux_line *line,
		       struct sv_error *error)
{
	const uint32_t index = sv_linux_cpu(machine, line->target_cpu, error);
	struct sv_tracker *tracker = machine->tracker;

	if (index == SV_NONE)
		return false;

	struct sv_linux_cpu *cpu = &machine->cpus.items[index];

	if (line->kind == SV_LINUX_IDLE) {
		machine->counts.idles++;
		cpu->touched_ns = tracker->now_ns;
		/* Idle injection enters these states from a thread, which keeps the processor. */
		if (cpu->thread == SV_NONE)
			sv_tracker_power(tracker, cpu->processor,
					 line->value >= 0 && line->value != UINT32_MAX);
		return true;
	}
	machine->counts.frequencies++;
	return sv_linux_take_frequency(machine, index, line->value, error);
}

static bool take_body(struct sv_linux_translator *translator, const struct sv_linux_entry *entry,
		      uint32_t cpu_index, uint32_t writer, struct sv_error *error)
{
	struct sv_linux_machine *machine = &translator->machine;
	struct sv_linux_cpu *cpu = &machine->cpus.items[cpu_index];
	const struct sv_linux_line *line = &entry->line;

	switch (line->kind) {
	case SV_LINUX_SWITCH:
		/* PREEMPT_RT may switch in a softirq; what follows is no part of it. */
		if (cpu->interrupt_depth)
			sv_linux_leave_interrupts(machine, cpu, 0, cpu->last_ns);
		return sv_linux_switch(machine, cpu_index, line, error);
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_BIRTH:
		return sv_linux_wake(machine, cpu_index, writer, line, error);
	case SV_LINUX_INHERIT:
		return sv_linux_inherit(machine, line, error);
	case SV_LINUX_RENAME:
		return rename_thread(machine, &line->subject, error);
	case SV_LINUX_IDLE:
	case SV_LINUX_FREQUENCY:
		return take_power(machine, line, error);
	case SV_LINUX_IRQ_ENTRY:
	case SV_LINUX_SOFTIRQ_ENTRY:
	case SV_LINUX_TIMER_ENTRY:
		return sv_linux_enter_interrupt(&translator->markers, machine, cpu, line,
						entry->position, error);
	case SV_LINUX_INTERRUPT_EXIT:
		if (cpu->interrupt_depth)
			sv_linux_leave_interrupts(machine, cpu, cpu->interrupt_depth - 1,
						  cpu->last_ns);
		break;
	case SV_LINUX_MARKER:
	case SV_LINUX_PRINT:
		return writer == SV_NONE ||
		       sv_linux_take_marker(&translator->markers, machine, writer, line,
					    entry->position, error);
	case SV_LINUX_END_CALL:
		if (writer != SV_NONE)
			sv_linux_call(machine, writer);
		break;
	case SV_LINUX_EXIT:
		if (writer != SV_NONE)
			sv_linux_exit(machine, writer);
		break;
	case SV_LINUX_OTHER:
	case SV_LINUX_PERF_LOSS:
		break;
	}
	return true;
}

bool sv_linux_translate(struct sv_linux_translator *translator, const struct sv_linux_text *text,
			const struct sv_linux_entry *entry, int64_t time_ns, struct sv_error *error)
{
	struct sv_linux_machine *machine = &translator->machine;
	uint32_t writer;

	if (!translator->begun && !begin(translator, text, time_ns, error))
		return false;

	const uint32_t type = registry_type(translator, text, entry->type, error);
	const uint32_t index =
		type == SV_NONE ? SV_NONE : sv_linux_cpu(machine, entry->line.cpu, error);

	if (index == SV_NONE || !find_writer(machine, &entry->line, time_ns, &writer, error))
		return false;
	if (time_ns >= machine->clocks_due_ns) {
		sv_tracker_time(machine->tracker, time_ns);
		if (!sv_linux_pass_clocks(machine, time_ns, error))
			return false;
	}

	struct sv_linux_cpu *cpu = &machine->cpus.items[index];

	machine->end_ns = sv_max(machine->end_ns, time_ns);
	sv_tracker_record(machine->tracker,
			  &(struct sv_record_note){
				  time_ns, entry->position, type,
				  writer == SV_NONE ? SV_NONE : machine->threads.items[writer].task,
				  cpu->processor, find_concerned(machine, &entry->line) });
	if (entry->after_loss)
		take_loss(machine, cpu);
	machine->unheard -= !cpu->heard;
	cpu->heard = true;
	cpu->last_ns = time_ns;
	if (cpu->provisos.count)
		sv_linux_meet_provisos(machine, index);
	if (!take_body(translator, entry, index, writer, error))
		return false;
	if (time_ns < machine->end_ns)
		sv_tracker_time(machine->tracker, machine->end_ns);
	if (machine->queue.count)
		sv_linux_serve_queue(machine, false);
	return true;
}

/* These two give NULL for an id that has not been seen. */
static const struct sv_linux_thread *known_thread(const struct sv_linux_machine *machine,
						  int64_t tid)
{
	const uint32_t index = sv_idmap_find(&machine->thread_ids, tid);

	return index == SV_NONE ? NULL : &machine->threads.items[index];
}

static const struct sv_linux_cpu *known_cpu(const struct sv_linux_machine *machine, int64_t id)
{
	const uint32_t index = sv_idmap_find(&machine->cpu_ids, id);

	return index == SV_NONE ? NULL : &machine->cpus.items[index];
}

static bool cpu_is_past(const struct sv_linux_cpu *cpu, int64_t time_ns)
{
	return cpu && (sv_max(cpu->last_ns, cpu->touched_ns) > time_ns || cpu->provisos.count);
}

/* What befalls a thread also bears on the processor that it is on, or was woken for. */
static bool thread_is_past(const struct sv_linux_machine *machine, int64_t tid, int64_t time_ns)
{
	const struct sv_linux_thread *thread = known_thread(machine, tid);

	return thread && (thread->last_ns > time_ns ||
			  (thread->cpu != SV_NONE &&
			   cpu_is_past(&machine->cpus.items[thread->cpu], time_ns)) ||
			  (thread->woken_ns != SV_UNKNOWN &&
			   cpu_is_past(known_cpu(machine, thread->woken_for_cpu), time_ns)));
}

static bool holder_is_past(const struct sv_linux_machine *machine, int64_t cpu_id, int64_t time_ns)
{
	const struct sv_linux_cpu *cpu = known_cpu(machine, cpu_id);

	return cpu && cpu->thread != SV_NONE &&
	       machine->threads.items[cpu->thread].last_ns > time_ns;
}

static bool named_later(const struct sv_linux_machine *machine, int64_t tid, int64_t time_ns)
{
	const struct sv_linux_thread *thread = known_thread(machine, tid);

	return thread && thread->head_named_ns > time_ns;
}

/* trace_pipe gives a line late if it was still being written when a later one was read. Nothing
 * that depends on it can have happened by then. */
bool sv_linux_can_come_late(const struct sv_linux_translator *translator,
			    const struct sv_linux_entry *entry, int64_t time_ns)
{
	const struct sv_linux_machine *machine = &translator->machine;
	const struct sv_linux_line *line = &entry->line;

	if (time_ns < machine->start_ns || machine->end_ns - time_ns > MOST_LATE_NS ||
	    entry->after_loss || cpu_is_past(known_cpu(machine, line->cpu), time_ns) ||
	    named_later(machine, writer_of(line), time_ns))
		return false;
	switch (line->kind) {
	case SV_LINUX_SWITCH:
		return !holder_is_past(machine, line->cpu, time_ns) &&
		       !thread_is_past(machine, line->subject.tid, time_ns) &&
		       !thread_is_past(machine, line->next.tid, time_ns);
	case SV_LINUX_WAKING:
	case SV_LINUX_WAKEUP:
	case SV_LINUX_BIRTH:
	case SV_LINUX_INHERIT:
	case SV_LINUX_RENAME:
		return !thread_is_past(machine, line->subject.tid, time_ns);
	case SV_LINUX_IDLE:
		return !cpu_is_past(known_cpu(machine, line->target_cpu), time_ns);
	case SV_LINUX_FREQUENCY:
		return machine->clocks_ns <= time_ns;
	default:
		return !thread_is_past(machine, line->tid, time_ns);
	}
}

bool sv_linux_translate_end(struct sv_linux_translator *translator)
{
	struct sv_linux_machine *machine = &translator->machine;
	struct sv_error error;

	if (!translator->begun || translator->finished)
		return false;
	for (uint32_t i = 0; !translator->ended && i < machine->cpus.count; i++) {
		sv_linux_meet_provisos(machine, i);
		sv_tracker_idle(machine->tracker, machine->cpus.items[i].processor);
	}
	for (int i = 0; i < THREADS_A_STEP && translator->ended < machine->threads.count; i++)
		sv_linux_end_career(machine, (uint32_t)translator->ended++);
	if (translator->ended < machine->threads.count)
		return true;
	sv_linux_end_careers(machine);
	machine->tracker->out_of_memory |= !sv_linux_pass_clocks(machine, INT64_MAX, &error);
	translator->finished = true;
	return false;
}

void sv_linux_translator_publish(struct sv_linux_translator *translator)
{
	struct sv_linux_machine *machine = &translator->machine;

	sv_linux_describe_threads(machine);
	machine->tracker->out_of_memory |= !sv_linux_name_tracks(&translator->markers, machine);
}

void sv_linux_translator_clear(struct sv_linux_translator *translator)
{
	sv_linux_machine_clear(&translator->machine);
	sv_linux_markers_free(&translator->markers);
	free(translator->types.items);
	*translator = (struct sv_linux_translator){ .machine = translator->machine };
}
