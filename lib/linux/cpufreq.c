/* All processors start as one domain, which is split wherever only some of them make a change. */
#include "linux/cpufreq.h"

#include <stdlib.h>

enum {
	/* The lines of one change are microseconds apart, unless their writer is preempted. */
	TOGETHER_NS = 10000000,
	CHANGES_TO_BE_FINAL = 256,
};

static double in_mhz(int64_t khz)
{
	return (double)khz / 1000;
}

static uint32_t add_domain(struct sv_linux_kernel *kernel, struct sv_error *error)
{
	const uint32_t index = (uint32_t)kernel->domains.count;
	const struct sv_linux_domain domain = {
		.cluster = sv_registry_cluster(kernel->tracker->registry, index, error),
		.oldest_ns = INT64_MAX,
	};

	return domain.cluster != SV_NONE &&
			       (SV_APPEND(kernel->domains, domain) || sv_fail_memory(error))
		       ? index
		       : SV_NONE;
}

static void join(struct sv_linux_kernel *kernel, struct sv_linux_cpu *cpu, uint32_t domain)
{
	if (cpu->domain != SV_NONE)
		kernel->domains.items[cpu->domain].members--;
	cpu->domain = domain;
	kernel->domains.items[domain].members++;
	kernel->tracker->registry->processors.items[cpu->processor].cluster =
		kernel->domains.items[domain].cluster;
}

struct lowest {
	int64_t cpu_id;
	uint32_t cluster;
};

static int compare_lowest(const void *a, const void *b)
{
	return sv_compare(((const struct lowest *)a)->cpu_id, ((const struct lowest *)b)->cpu_id);
}

/* In the order of their lowest processors. */
static bool number_clusters(const struct sv_linux_kernel *kernel, struct sv_error *error)
{
	struct sv_registry *registry = kernel->tracker->registry;
	const size_t count = kernel->domains.count;
	struct lowest *lowest = sv_allocate(count * sizeof(*lowest), error);
	bool ok = lowest != NULL;

	for (size_t i = 0; ok && i < count; i++)
		lowest[i] = (struct lowest){ INT64_MAX, kernel->domains.items[i].cluster };
	for (size_t i = 0; ok && i < kernel->cpus.count; i++) {
		const struct sv_linux_cpu *cpu = &kernel->cpus.items[i];

		lowest[cpu->domain].cpu_id = sv_min(lowest[cpu->domain].cpu_id, cpu->id);
	}
	if (ok)
		sv_sort(lowest, count, sizeof(*lowest), compare_lowest);
	for (size_t id = 0; ok && id < count; id++) {
		registry->clusters.items[lowest[id].cluster].id = (int64_t)id;
		ok = sv_idmap_put(&registry->cluster_ids, (int64_t)id, lowest[id].cluster) ||
		     sv_fail_memory(error);
	}
	free(lowest);
	return ok;
}

static bool join_unchanged(struct sv_linux_kernel *kernel, uint32_t cpu, struct sv_error *error)
{
	uint32_t domain = 0;

	while (domain < kernel->domains.count && kernel->domains.items[domain].agreed)
		domain++;
	if (domain == kernel->domains.count && add_domain(kernel, error) == SV_NONE)
		return false;
	join(kernel, &kernel->cpus.items[cpu], domain);
	return true;
}

bool sv_linux_place_cpu(struct sv_linux_kernel *kernel, uint32_t cpu, struct sv_error *error)
{
	return join_unchanged(kernel, cpu, error) && number_clusters(kernel, error);
}

/* The member's change beyond the agreed ones, or NULL. */
static const struct sv_linux_clock_change *next_change(const struct sv_linux_kernel *kernel,
						       size_t cpu, uint32_t domain)
{
	const struct sv_linux_cpu *member = &kernel->cpus.items[cpu];
	const size_t agreed = kernel->domains.items[domain].agreed;

	return member->domain == domain && member->clock.count > agreed
		       ? &member->clock.items[agreed]
		       : NULL;
}

/* Brings the domain's counts up to date, and returns the member whose change is the oldest. */
static size_t find_leader(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_domain *domain = &kernel->domains.items[index];
	size_t leader = 0;

	domain->ahead = 0;
	domain->oldest_ns = INT64_MAX;
	for (size_t cpu = 0; cpu < kernel->cpus.count; cpu++) {
		const struct sv_linux_clock_change *change = next_change(kernel, cpu, index);

		domain->ahead += change != NULL;
		if (change && change->time_ns < domain->oldest_ns) {
			domain->oldest_ns = change->time_ns;
			leader = cpu;
		}
	}
	return leader;
}

static bool follows(const struct sv_linux_clock_change *change, struct sv_linux_clock_change first)
{
	return change && change->khz == first.khz && change->time_ns - first.time_ns < TOGETHER_NS;
}

/* The oldest change becomes an agreed one, of a new domain if some members lack it. */
static bool agree(struct sv_linux_kernel *kernel, uint32_t index, struct sv_error *error)
{
	const struct sv_linux_cpu *leader = &kernel->cpus.items[find_leader(kernel, index)];
	const size_t agreed = kernel->domains.items[index].agreed;
	const struct sv_linux_clock_change first = leader->clock.items[agreed];
	size_t followers = 0;

	for (size_t cpu = 0; cpu < kernel->cpus.count; cpu++)
		followers += follows(next_change(kernel, cpu, index), first);

	const bool splits = followers < kernel->domains.items[index].members;
	const uint32_t changed = splits ? add_domain(kernel, error) : index;

	if (changed == SV_NONE)
		return false;
	for (size_t cpu = 0; splits && cpu < kernel->cpus.count; cpu++)
		if (follows(next_change(kernel, cpu, index), first))
			join(kernel, &kernel->cpus.items[cpu], changed);
	for (size_t i = splits ? 0 : agreed; i <= agreed; i++)
		sv_tracker_frequency_since(kernel->tracker, leader->clock.items[i].time_ns,
					   kernel->domains.items[changed].cluster,
					   in_mhz(leader->clock.items[i].khz));
	kernel->domains.items[changed].agreed = agreed + 1;
	find_leader(kernel, index);
	if (splits)
		find_leader(kernel, changed);
	return !splits || number_clusters(kernel, error);
}

/* Only now is it known which cluster the lines so far count for. */
static void make_final(struct sv_linux_kernel *kernel, uint32_t index)
{
	struct sv_linux_domain *domain = &kernel->domains.items[index];

	for (size_t change = 0; change < domain->agreed; change++)
		for (size_t i = 0; i < kernel->cpus.count; i++)
			if (kernel->cpus.items[i].domain == index &&
			    (change || !kernel->cpus.items[i].starts_known))
				sv_tracker_point_event_since(
					kernel->tracker,
					kernel->cpus.items[i].clock.items[change].time_ns,
					SV_POINT_FREQUENCY_REQUEST, SV_NONE, domain->cluster);
	for (struct sv_linux_cpu *cpu = kernel->cpus.items;
	     cpu < kernel->cpus.items + kernel->cpus.count; cpu++) {
		if (cpu->domain == index) {
			free(cpu->clock.items);
			cpu->clock = (typeof(cpu->clock)){ 0 };
		}
	}
	domain->is_final = true;
}

/* Processors that the trace has yet to name may share a first change, so that always waits. */
static bool is_due(const struct sv_linux_domain *domain, int64_t time_ns)
{
	return domain->ahead && ((domain->agreed && domain->ahead == domain->members) ||
				 domain->oldest_ns <= time_ns - TOGETHER_NS);
}

bool sv_linux_pass_clocks(struct sv_linux_kernel *kernel, int64_t time_ns, struct sv_error *error)
{
	kernel->clocks_due_ns = INT64_MAX;
	for (uint32_t index = 0; index < kernel->domains.count; index++) {
		while (is_due(&kernel->domains.items[index], time_ns))
			if (!agree(kernel, index, error))
				return false;

		const struct sv_linux_domain *domain = &kernel->domains.items[index];

		if (domain->ahead)
			kernel->clocks_due_ns =
				sv_min(kernel->clocks_due_ns, domain->oldest_ns + TOGETHER_NS);
		else if (!domain->is_final && domain->agreed &&
			 (domain->members == 1 || domain->agreed >= CHANGES_TO_BE_FINAL ||
			  time_ns == INT64_MAX))
			make_final(kernel, index);
	}
	return true;
}

bool sv_linux_take_frequency(struct sv_linux_kernel *kernel, uint32_t index, int64_t khz,
			     struct sv_error *error)
{
	const int64_t now_ns = kernel->tracker->now_ns;
	struct sv_linux_cpu *cpu = &kernel->cpus.items[index];

	if (!kernel->domains.count)
		for (uint32_t i = 0; i < kernel->cpus.count; i++)
			if (!join_unchanged(kernel, i, error))
				return false;

	struct sv_linux_domain *domain = &kernel->domains.items[cpu->domain];

	if (domain->is_final) {
		sv_tracker_frequency(kernel->tracker, domain->cluster, in_mhz(khz));
		return true;
	}
	if (!SV_APPEND(cpu->clock, (struct sv_linux_clock_change){ now_ns, khz }))
		return sv_fail_memory(error);
	domain->ahead += cpu->clock.count == domain->agreed + 1;
	domain->oldest_ns = sv_min(domain->oldest_ns, now_ns);
	return (domain->ahead > 1 && domain->ahead < domain->members) ||
	       sv_linux_pass_clocks(kernel, now_ns, error);
}
