#include "formats/tracedat/clock.h"

#include "model/registry.h"

#include <stdlib.h>
#include <string.h>

enum {
	INTERPOLATE = 1, /* a flag of the TIME_SHIFT option */
	NS_PER_US = 1000,
};

/* ---- Reading the options ---- */

static int compare_shifts(const void *left, const void *right)
{
	const struct sv_tracedat_shift *a = left, *b = right;

	return sv_compare(a->time, b->time);
}

/* Sorts one processor's measurements, and keeps one for each time. Returns how many. */
static size_t order_shifts(struct sv_tracedat_shift *shifts, size_t count)
{
	size_t kept = 0;

	sv_sort(shifts, count, sizeof(*shifts), compare_shifts);
	for (size_t i = 0; i < count; i++)
		if (!kept || shifts[i].time != shifts[kept - 1].time)
			shifts[kept++] = shifts[i];
	return kept;
}

static void take_cpu_shifts(struct sv_tracedat_clock *clock, struct sv_tracefs_cursor *option)
{
	const size_t count = (size_t)sv_tracefs_take_u32(option);
	const size_t cpu = clock->shifts.count;

	if (!sv_tracefs_expect(option, (int64_t)count * 3 * 8 <= option->end - option->at))
		return;
	if (!SV_EXTEND(clock->shifts, cpu + 1) || !SV_EXTEND(clock->shifts.items[cpu], count)) {
		option->failed = !sv_fail_memory(option->error);
		return;
	}

	struct sv_tracedat_shift *shifts = clock->shifts.items[cpu].items;

	for (size_t i = 0; i < count; i++)
		shifts[i].time = sv_tracefs_take_offset(option);
	for (size_t i = 0; i < count; i++)
		shifts[i].offset = sv_tracefs_take_number(option, sizeof(uint64_t));
	for (size_t i = 0; i < count; i++)
		shifts[i].scaling = sv_tracefs_take_number(option, sizeof(uint64_t));
}

static void take_time_shift(struct sv_tracedat_clock *clock, struct sv_tracefs_cursor *option)
{
	sv_tracefs_take_number(option, sizeof(uint64_t)); /* the host's trace */
	clock->interpolates = sv_tracefs_take_u32(option) & INTERPOLATE;

	const uint64_t cpus = sv_tracefs_take_u32(option);

	sv_tracefs_expect(option, !clock->shifts.count && cpus <= SV_PROCESSOR_LIMIT &&
					  option->end - option->at <= SV_TRACEFS_BLOCK_LIMIT);
	while (clock->shifts.count < cpus && !option->failed)
		take_cpu_shifts(clock, option);

	/* The first writers of this option left out the fractions. */
	const bool has_fractions = option->at < option->end;

	for (size_t cpu = 0; cpu < clock->shifts.count; cpu++) {
		typeof(clock->shifts.items) shifts = &clock->shifts.items[cpu];

		for (size_t i = 0; has_fractions && i < shifts->count; i++) {
			shifts->items[i].fraction_bits =
				sv_tracefs_take_number(option, sizeof(uint64_t));
			sv_tracefs_expect(option, shifts->items[i].fraction_bits < 64);
		}
		shifts->count = order_shifts(shifts->items, shifts->count);
	}
}

/* It is text: in decimal, or in hex after "0x". */
static uint64_t take_time_offset(struct sv_tracefs_cursor *option)
{
	return (uint64_t)strtoll(sv_tracefs_take_string(option).text, NULL, 0);
}

void sv_tracedat_clock_take_option(struct sv_tracedat_clock *clock, enum sv_tracedat_id id,
				   struct sv_tracefs_cursor *option)
{
	switch (id) {
	case SV_TRACEDAT_DATE:
		clock->offset_ns += take_time_offset(option) * NS_PER_US;
		break;
	case SV_TRACEDAT_OFFSET:
		clock->offset_ns += take_time_offset(option);
		break;
	case SV_TRACEDAT_TIME_SHIFT:
		take_time_shift(clock, option);
		break;
	case SV_TRACEDAT_TSC2NSEC:
		/* An offset follows, which trace-cmd does not apply either. */
		clock->tsc_multiplier = sv_tracefs_take_u32(option);
		clock->tsc_shift = sv_tracefs_take_u32(option);
		sv_tracefs_expect(option, clock->tsc_shift <= 32);
		break;
	default:
		break;
	}
}

bool sv_tracedat_clock_choose_tick(struct sv_tracedat_clock *clock, const char *name,
				   const struct sv_tick *given, struct sv_error *error)
{
	static const char *const in_ns[] = { "local",    "global", "perf", "mono",
					     "mono_raw", "boot",   "tai" };
	bool known = clock->tsc_multiplier != 0;

	for (size_t i = 0; i < SV_COUNT(in_ns); i++)
		known |= strcmp(name, in_ns[i]) == 0;
	if (!known && !given)
		return sv_fail(
			error, SV_ERROR_INPUT,
			"its clock, '%s', does not count nanoseconds; record with -C mono, or give "
			"the length of a tick with --time-unit%s",
			name, strcmp(name, "uptime") == 0 ? " 10ms" : "");
	clock->tick = known ? sv_tick_of(SV_UNIT_NS) : *given;
	return true;
}

void sv_tracedat_clock_free(struct sv_tracedat_clock *clock)
{
	for (size_t cpu = 0; cpu < clock->shifts.count; cpu++)
		free(clock->shifts.items[cpu].items);
	free(clock->shifts.items);
}

/* ---- Converting ----
 * The sums are unsigned, so that nonsense in an option gives a wrong time and nothing worse. */

static uint64_t shift_to_host(const struct sv_tracedat_clock *clock, uint32_t cpu, uint64_t stamp)
{
	const typeof(*clock->shifts.items) *shifts = &clock->shifts.items[cpu];

	if (shifts->count < 2)
		return shifts->count ? stamp + shifts->items->offset : stamp;

	/* The measurements on both sides of the stamp, or else the nearest two. */
	const int64_t reached = (int64_t)SV_COUNT_UP_TO(*shifts, time, (int64_t)stamp);
	const struct sv_tracedat_shift *before =
		&shifts->items[sv_clamp(reached - 1, 0, (int64_t)shifts->count - 2)];
	const int64_t interval = before[1].time - before->time;
	const uint64_t drift =
		(stamp - (uint64_t)before->time) * (before[1].offset - before->offset);
	const int64_t correction = (int64_t)(drift + (uint64_t)interval / 2) / interval;

	return (stamp * before->scaling >> before->fraction_bits) + before->offset +
	       (clock->interpolates ? (uint64_t)correction : 0);
}

/* In halves, since the product has up to 96 bits. */
static uint64_t scale_tsc(const struct sv_tracedat_clock *clock, uint64_t stamp)
{
	return ((stamp & UINT32_MAX) * clock->tsc_multiplier >> clock->tsc_shift) +
	       ((stamp >> 32) * clock->tsc_multiplier << (32 - clock->tsc_shift));
}

bool sv_tracedat_clock_to_ns(const struct sv_tracedat_clock *clock, uint32_t cpu,
			     uint64_t timestamp, int64_t *time_ns)
{
	if (cpu < clock->shifts.count)
		timestamp = shift_to_host(clock, cpu, timestamp);
	if (clock->tsc_multiplier)
		timestamp = scale_tsc(clock, timestamp);
	if (!sv_ticks_to_ns(timestamp, clock->tick, time_ns))
		return false;
	*time_ns = (int64_t)((uint64_t)*time_ns + clock->offset_ns);
	return *time_ns >= 0 && *time_ns < SV_TIME_LIMIT_NS;
}
