/* The table `interrupts`: each run of a handler, with any that are nested in it. */
#include "analysis/causes/handlers.h"
#include "analysis/spans/metrics.h"
#include "tables/tables.h"

struct interrupt_row {
	int64_t cpu;
	const char *name;
	int64_t start_ns, stop_ns;
};

static bool open_interrupts(struct sv_cursor *cursor, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;

	for (uint32_t cpu = 0; cpu < run->registry.processors.count; cpu++) {
		const struct sv_processor *processor = &run->registry.processors.items[cpu];

		if (processor->interrupt_track == SV_NONE || !sv_chosen(&run->scope.cpus, cpu) ||
		    !sv_chosen(&cursor->filter->cpus, cpu))
			continue;

		const struct sv_track *track =
			&run->track_store.tracks.items[processor->interrupt_track];

		for (size_t i = sv_span_seek(track, cursor->window.from_ns),
			    end = sv_span_seek(track, cursor->window.to_ns);
		     i < end; i++) {
			const struct sv_span span = sv_track_span(track, i);
			const struct sv_row_key key = {
				{ span.start_ns, processor->id, (int64_t)i }, cpu, (uint32_t)i
			};

			if (sv_run_is_long_enough(run, &span) && !SV_APPEND(cursor->keys, key))
				return sv_fail_memory(error);
		}
	}
	return true;
}

static const void *read_interrupt(struct sv_cursor *cursor, size_t number, struct sv_error *error)
{
	const struct sv_run *run = cursor->run;
	const struct sv_row_key *key = &cursor->keys.items[number];
	const struct sv_processor *processor = &run->registry.processors.items[key->owner];
	const struct sv_span span = sv_track_store_span(
		&run->track_store, (struct sv_span_ref){ processor->interrupt_track, key->index });
	struct interrupt_row *row = cursor->state;

	(void)error;
	*row = (struct interrupt_row){ processor->id,
				       sv_names_text(&run->track_store.names, span.name),
				       span.start_ns, span.stop_ns };
	return row;
}

static bool add_preface(const struct sv_cursor *cursor, struct sv_text *text)
{
	if (!sv_has_handlers(cursor->run))
		sv_text_add(
			text,
			"The trace records no interrupt handlers. On Linux, record the events irq:*.\n");
	return !text->failed;
}

#define COLUMN(...) SV_COLUMN(struct interrupt_row, __VA_ARGS__)

static const struct sv_column columns[] = {
	{ COLUMN("cpu", ID, cpu), .index = SV_BY_CPU },
	{ COLUMN("name", STRING, name) },
	{ COLUMN("start", INSTANT, start_ns), .index = SV_BY_TIME },
	{ COLUMN("stop", INSTANT, stop_ns) },
	{ 0 },
};

const struct sv_table sv_interrupts_table = {
	.name = "interrupts",
	.columns = columns,
	.needs = SV_KEEP_SCHEDULE,
	.selects = SV_SELECTS_CPUS | SV_SELECTS_DURATIONS,
	.state_size = sizeof(struct interrupt_row),
	.open = open_interrupts,
	.read = read_interrupt,
	.add_preface = add_preface,
};
