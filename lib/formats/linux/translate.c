#include "formats/linux/translate.h"

#include "formats/linux/threads.h"

#include <stdlib.h>

static double in_mhz(int64_t khz)
{
	return (double)khz / 1000;
}

static void begin_loss(struct sv_linux_machine *machine, struct sv_linux_cpu *cpu)
{
	sv_linux_leave_interrupts(machine, cpu, 0);
	sv_linux_vacate(machine, cpu);
	sv_track_gap(machine->tracker, cpu->now.processor, true);
	cpu->now.known = false;
	cpu->now.lost_until_ns = INT64_MAX;
	cpu->now.losses_begun++;
	machine->counts.losses++;
}

/* A loss is reported at its end, so only a second pass knows where one begins. */
static bool loss_follows(const struct sv_linux_machine *machine, const struct sv_linux_cpu *cpu)
{
	return machine->surveyed && cpu->now.losses_begun < cpu->losses.count &&
	       cpu->losses.items[cpu->now.losses_begun].after_place == cpu->now.last_place;
}

static bool end_loss(struct sv_linux_machine *machine, struct sv_linux_cpu *cpu)
{
	const struct sv_linux_loss loss = {
		{ cpu->now.last_place == SV_UNKNOWN ? machine->start_ns : cpu->now.last_ns,
		  machine->tracker->now_ns },
		cpu->now.last_place,
	};

	if (!machine->surveyed)
		begin_loss(machine, cpu);
	sv_track_gap(machine->tracker, cpu->now.processor, false);
	cpu->now.lost_until_ns = loss.range.to_ns;
	return machine->surveyed || SV_APPEND(cpu->losses, loss);
}

static bool begin(struct sv_linux_translator *translator, const struct sv_linux_text *text,
		  int64_t time_ns, struct sv_error *error)
{
	struct sv_linux_machine *machine = &translator->machine;

	translator->begun = true;
	machine->start_ns = time_ns;
	machine->tracker->roster->facts.priority_name = sv_linux_priority_name;
	machine->tracker->roster->facts.of_kernel = true;
	sv_track_time(machine->tracker, time_ns);
	if (machine->surveyed && !sv_linux_machine_begin_again(machine, error))
		return false;
	for (int64_t id = 0; id < text->read.processors; id++)
		if (sv_linux_cpu(machine, id, error) == SV_NONE)
			return false;
	for (size_t i = 0; i < machine->cpus.count; i++)
		if (loss_follows(machine, &machine->cpus.items[i]))
			begin_loss(machine, &machine->cpus.items[i]);
	return sv_linux_agenda_fill(&translator->agenda, machine) || sv_fail_memory(error);
}

static uint32_t roster_type(struct sv_linux_translator *translator,
			    const struct sv_linux_text *text, uint32_t type, struct sv_error *error)
{
	if (!SV_EXTEND(translator->types, (size_t)type + 1)) {
		sv_fail_memory(error);
		return SV_NONE;
	}

	uint32_t *known = &translator->types.items[type];
	const char *name = text->types.items[type].name;

	if (!*known)
		*known = sv_roster_type(translator->machine.tracker->roster, name, strlen(name),
					error) +
			 1;
	return *known - 1;
}

/* Sets *index to the thread that wrote the line, or to SV_NONE. A head's name may be stale, cut
 * or a placeholder, so it stands only until an event gives one. */
static bool find_writer(struct sv_linux_machine *machine, const struct sv_linux_line *line,
			uint32_t *index, struct sv_error *error)
{
	const int64_t tid = line->kind == SV_LINUX_SWITCH ? line->subject.tid : line->tid;

	*index = tid > 0 ? sv_linux_thread(machine, tid, error) : SV_NONE;
	if (*index == SV_NONE)
		return tid <= 0;

	struct sv_linux_thread *thread = &machine->threads.items[*index];

	if (thread->now.name_length)
		return true;

	const char *const name = sv_linux_take_spaces(line->comm.at);

	return *name == '<' ||
	       sv_linux_name_thread(machine, thread,
				    sv_linux_between(name, sv_linux_end_of(line->comm)), error);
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
		/* Idle injection enters these states from a thread, which keeps the processor. */
		if (cpu->now.thread == SV_NONE)
			sv_track_power(tracker, cpu->now.processor,
				       line->value >= 0 && line->value != UINT32_MAX);
		return true;
	}
	machine->counts.frequencies++;
	if (cpu->now.cluster != SV_NONE)
		sv_track_frequency(tracker, cpu->now.cluster, in_mhz(line->value));
	return machine->surveyed ||
	       SV_APPEND(cpu->clock,
			 (struct sv_linux_clock_change){ tracker->now_ns, line->value }) ||
	       sv_fail_memory(error);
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
		if (cpu->now.interrupt_depth)
			sv_linux_leave_interrupts(machine, cpu, 0);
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
						entry->place, error);
	case SV_LINUX_INTERRUPT_EXIT:
		if (cpu->now.interrupt_depth)
			sv_linux_leave_interrupts(machine, cpu, cpu->now.interrupt_depth - 1);
		break;
	case SV_LINUX_MARKER:
	case SV_LINUX_PRINT:
		return writer == SV_NONE || sv_linux_take_marker(&translator->markers, machine,
								 writer, line, entry->place, error);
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

	const uint32_t type = roster_type(translator, text, entry->type, error);
	const uint32_t index =
		type == SV_NONE ? SV_NONE : sv_linux_cpu(machine, entry->line.cpu, error);

	if (index == SV_NONE || !find_writer(machine, &entry->line, &writer, error))
		return false;
	if (translator->agenda.heap.count)
		sv_linux_agenda_advance(&translator->agenda, machine, time_ns);
	machine->end_ns = time_ns;
	sv_track_record(machine->tracker,
			&(struct sv_record_note){ time_ns, entry->place, type,
						  writer == SV_NONE
							  ? SV_NONE
							  : machine->threads.items[writer].now.task,
						  machine->cpus.items[index].now.processor });
	if (entry->after_loss && !end_loss(machine, &machine->cpus.items[index]))
		return sv_fail_memory(error);
	if (!take_body(translator, entry, index, writer, error))
		return false;

	struct sv_linux_cpu *cpu = &machine->cpus.items[index];

	cpu->now.last_ns = time_ns;
	cpu->now.last_place = entry->place;
	if (loss_follows(machine, cpu))
		begin_loss(machine, cpu);
	return true;
}

struct clock_line {
	struct sv_linux_clock_change change;
	size_t order;
	uint32_t cluster;
};

static int compare_clock_lines(const void *left, const void *right)
{
	const struct clock_line *a = left, *b = right;

	return a->change.time_ns != b->change.time_ns
		       ? sv_compare(a->change.time_ns, b->change.time_ns)
		       : sv_compare((int64_t)a->order, (int64_t)b->order);
}

bool sv_linux_translate_clocks(struct sv_linux_translator *translator, struct sv_error *error)
{
	struct sv_linux_machine *machine = &translator->machine;
	SV_ARRAY(struct clock_line) lines = { 0 };

	if (!sv_linux_place_cpus(machine, error))
		return false;
	if (!SV_RESERVE(lines, (size_t)machine->counts.frequencies))
		return sv_fail_memory(error);
	for (size_t i = 0; lines.items && i < machine->cpus.count; i++) {
		const struct sv_linux_cpu *cpu = &machine->cpus.items[i];

		for (size_t change = 0; change < cpu->clock.count; change++)
			lines.items[lines.count++] =
				(struct clock_line){ cpu->clock.items[change], change,
						     cpu->now.cluster };
	}
	SV_SORT(lines, compare_clock_lines);
	for (size_t i = 0; lines.items && i < lines.count; i++) {
		sv_track_mark_since(machine->tracker, lines.items[i].change.time_ns,
				    SV_MARK_FREQUENCY_REQUEST, SV_NONE, lines.items[i].cluster);
		sv_track_frequency_since(machine->tracker, lines.items[i].change.time_ns,
					 lines.items[i].cluster, in_mhz(lines.items[i].change.khz));
	}
	free(lines.items);
	return true;
}

void sv_linux_translate_end(struct sv_linux_translator *translator)
{
	struct sv_linux_machine *machine = &translator->machine;

	if (!translator->begun)
		return;
	sv_linux_describe_threads(machine);
	if (!sv_linux_name_tracks(&translator->markers, machine))
		machine->tracker->out_of_memory = true;
}

void sv_linux_translator_restart(struct sv_linux_translator *translator)
{
	sv_linux_markers_free(&translator->markers);
	free(translator->agenda.heap.items);
	free(translator->types.items);
	*translator = (struct sv_linux_translator){ .machine = translator->machine };
}
