/* Processors that go through the same frequencies together share a clock. */
#include "formats/linux/machine.h"

#include <stdlib.h>

enum {
	/* A domain's lines for one change are microseconds apart, unless their writer is preempted.
	 */
	TOGETHER_NS = 10000000,
};

static int compare_frequencies(const struct sv_linux_cpu *a, const struct sv_linux_cpu *b)
{
	int order = sv_compare((int64_t)a->clock.count, (int64_t)b->clock.count);

	for (size_t i = 0; !order && i < a->clock.count; i++)
		order = sv_compare(a->clock.items[i].khz, b->clock.items[i].khz);
	return order;
}

static int compare_clocks(const void *left, const void *right)
{
	const struct sv_linux_cpu *a = *(struct sv_linux_cpu *const *)left,
				  *b = *(struct sv_linux_cpu *const *)right;
	int order = compare_frequencies(a, b);

	for (size_t i = 0; !order && i < a->clock.count; i++)
		order = sv_compare(a->clock.items[i].time_ns, b->clock.items[i].time_ns);
	return order;
}

static int compare_ids(const void *left, const void *right)
{
	return sv_compare((*(struct sv_linux_cpu *const *)left)->id,
			  (*(struct sv_linux_cpu *const *)right)->id);
}

static bool share_clock(const struct sv_linux_cpu *a, const struct sv_linux_cpu *b)
{
	bool together = compare_frequencies(a, b) == 0;

	for (size_t i = 0; together && i < a->clock.count; i++)
		together =
			llabs(a->clock.items[i].time_ns - b->clock.items[i].time_ns) < TOGETHER_NS;
	return together;
}

bool sv_linux_find_domains(struct sv_linux_machine *machine)
{
	const size_t count = machine->cpus.count;
	struct sv_linux_cpu **cpus = calloc(count + 1, sizeof(*cpus));
	int64_t *numbers = calloc(count + 1, sizeof(*numbers)); /* from 1, by group */
	const bool sound = cpus && numbers;
	int64_t domains = 0;

	for (size_t i = 0; sound && i < count; i++)
		cpus[i] = &machine->cpus.items[i];
	if (sound) {
		sv_sort(cpus, count, sizeof(*cpus), compare_clocks);
		for (size_t i = 0; i < count; i++)
			cpus[i]->domain = i && share_clock(cpus[i - 1], cpus[i])
						  ? cpus[i - 1]->domain
						  : (int64_t)i;
		sv_sort(cpus, count, sizeof(*cpus), compare_ids);
	}
	for (size_t i = 0; sound && i < count; i++) {
		int64_t *number = &numbers[cpus[i]->domain];

		*number = *number ? *number : ++domains;
		cpus[i]->domain = *number - 1;
	}
	free(cpus);
	free(numbers);
	return sound;
}

bool sv_linux_place_cpus(struct sv_linux_machine *machine, struct sv_error *error)
{
	struct sv_roster *roster = machine->tracker->roster;
	bool any_clock = false;

	for (size_t i = 0; i < machine->cpus.count; i++)
		any_clock |= machine->cpus.items[i].clock.count > 0;
	for (size_t i = 0; any_clock && i < machine->cpus.count; i++) {
		struct sv_linux_cpu *cpu = &machine->cpus.items[i];

		cpu->now.cluster = sv_roster_cluster(roster, cpu->domain, error);
		if (cpu->now.cluster == SV_NONE)
			return false;
		sv_roster_place(roster, cpu->now.processor, cpu->now.cluster);
	}
	return true;
}
